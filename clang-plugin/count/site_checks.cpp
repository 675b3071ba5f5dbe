#include "count/site_checks.h"

#include "base/invariant.h"

#include <llvm/IR/CFG.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;

namespace memprof {
namespace {

// An address as its own instructions spell it, worked out without the help of Origins.
struct Spelling {
    Value *base;
    SmallVector<std::pair<Value *, Value *>, 1> distances; // each is one pointer minus another
    bool has_other_offsets;
};

Spelling spell(Value *address) {
    using namespace PatternMatch;
    Spelling spelling{address, {}, false};
    while (auto *step = dyn_cast<GetElementPtrInst>(spelling.base)) {
        for (Value *index : step->indices()) {
            Value *to = nullptr, *from = nullptr;
            if (match(index, m_Sub(m_Value(to), m_Value(from))) && isa<PtrToIntInst>(to) &&
                isa<PtrToIntInst>(from) && index->getType()->isIntegerTy(64))
                spelling.distances.emplace_back(to, from);
            else if (!isa<ConstantInt>(index))
                spelling.has_other_offsets = true;
        }
        spelling.base = step->getPointerOperand();
    }
    llvm::sort(spelling.distances);
    return spelling;
}

// Whether the pointer is not made from any other in this function.
bool is_independent(const Value *pointer) {
    if (const auto *argument = dyn_cast<Argument>(pointer))
        return !argument->hasByValAttr();
    return isa<LoadInst, CallBase>(pointer) && !isa<IntrinsicInst>(pointer);
}

// The accesses to one origin that no site has taken yet.
struct Uncounted {
    uint64_t count = 0;
    SmallPtrSet<const Value *, 4> addresses;
};

// Whether control can get from `from` to `to` within one iteration, without entering `avoided`.
bool leads_to(const BasicBlock *from, const BasicBlock *to, const BasicBlock *avoided,
              const Loop &loop) {
    SmallVector<const BasicBlock *> work(successors(from));
    SmallPtrSet<const BasicBlock *, 16> seen{loop.getHeader()};
    while (!work.empty()) {
        const BasicBlock *block = work.pop_back_val();
        if (block == avoided || !loop.contains(block) || !seen.insert(block).second)
            continue;
        if (block == to)
            return true;
        append_range(work, successors(block));
    }
    return false;
}

} // namespace

void check_origins(ArrayRef<Access> accesses, Origins &origins) {
    DenseMap<OriginId, Spelling> known;
    for (const Access &access : accesses) {
        Spelling spelling = spell(access.address);
        if (!is_independent(spelling.base))
            continue;
        Spelling &other = known.try_emplace(origins.of(access.address), spelling).first->second;
        const Function &function = *access.instruction->getFunction();
        require(other.base == spelling.base, function, "two unrelated pointers share a count");
        if (other.has_other_offsets)
            other = spelling;
        require(spelling.has_other_offsets || other.distances == spelling.distances, function,
                "an offset that may be the distance between two blocks was folded");
    }
}

void check_runs(ArrayRef<BasicBlock *> order, ArrayRef<Access> accesses, Origins &origins,
                const Runs &runs) {
    const Function &function = *order.front()->getParent();
    DenseMap<const Instruction *, SmallVector<std::pair<OriginId, const Site *>, 1>> sites_before;
    for (const auto &[origin, sites] : runs.sites)
        for (const Site &site : sites)
            sites_before[site.position].emplace_back(origin, &site);

    std::map<OriginId, Uncounted> uncounted;
    auto note_accesses = [&](const Instruction &instruction) {
        for (; !accesses.empty() && accesses.front().instruction == &instruction;
             accesses = accesses.drop_front()) {
            OriginId origin = origins.of(accesses.front().address);
            if (origins.may_be_heap(origin)) {
                uncounted[origin].count += accesses.front().count;
                uncounted[origin].addresses.insert(accesses.front().address);
            }
        }
    };
    for (const BasicBlock *block : order) {
        for (const Instruction &instruction : *block) {
            // A barrier's own accesses are counted before it, and all others afterwards.
            bool ends_run = is_barrier(instruction) || instruction.isTerminator();
            if (ends_run)
                note_accesses(instruction);
            for (auto [origin, site] : sites_before.lookup(&instruction)) {
                require(cast<ConstantInt>(site->count)->equalsInt(uncounted[origin].count),
                        function, "a site's count is not that of the accesses before it");
                require(uncounted[origin].addresses.contains(site->address), function,
                        "a site has an address that its run does not access");
                uncounted.erase(origin);
            }
            require(!ends_run || uncounted.empty(), function,
                    "an access is not counted by the end of its run");
            note_accesses(instruction);
        }
    }
    require(accesses.empty(), function, "the accesses are not in program order");
}

void check_counted_site(const Site &site, const Loop &loop) {
    const BasicBlock *block = site.block(), *latch = loop.getLoopLatch();
    const Function &function = *block->getParent();
    require(latch && loop.getExitingBlock() == latch && loop.getExitBlock() &&
                loop.getExitBlock()->getSinglePredecessor() == latch,
            function, "a loop is counted by its trips, but has no single exit of its own");
    for (const BasicBlock *part : loop.blocks())
        require(none_of(*part, is_barrier), function,
                "a loop is counted by its trips, but holds a barrier");
    require(block == loop.getHeader() || !leads_to(loop.getHeader(), latch, block, loop), function,
            "a site is counted by its loop's trips, but an iteration can skip it");
    require(!leads_to(block, block, nullptr, loop), function,
            "a site is counted by its loop's trips, but an iteration can repeat it");
}

} // namespace memprof
