#include "base/origins.h"

#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/GetElementPtrTypeIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Support/KnownBits.h>

using namespace llvm;

namespace memprof {

// The ids of the two sums that the constructor interns first.
constexpr OriginId no_terms = 0;
constexpr OriginId outside_heap = 1;

constexpr unsigned max_terms = 4;
constexpr int64_t max_scale = int64_t{1} << 30;
// No program can count on two blocks lying closer together than this.
constexpr unsigned small_offset_bits = 15;
// Limits that keep the analysis linear. Past them, it assumes the worst.
constexpr unsigned max_rounds = 12;
constexpr unsigned max_distance_search = 64;

static bool is_outside_heap(const Value *value) {
    if (isa<Constant>(value))
        return isa<GlobalValue>(value->stripInBoundsConstantOffsets());
    if (const auto *argument = dyn_cast<Argument>(value))
        return argument->hasByValAttr();
    if (const auto *intrinsic = dyn_cast<IntrinsicInst>(value))
        return intrinsic->getIntrinsicID() == Intrinsic::threadlocal_address;
    return isa<AllocaInst>(value);
}

// Whether the analysis looks through the instruction to its operands.
static bool is_arithmetic(const Instruction &instruction) {
    if (!instruction.getType()->isIntOrPtrTy())
        return false;
    return isa<GetElementPtrInst, PHINode, SelectInst, BinaryOperator, ZExtInst, SExtInst,
               TruncInst, FreezeInst, MinMaxIntrinsic>(instruction);
}

// The operands that the result's value is made from.
static SmallVector<Value *, 4> sources(Instruction &instruction) {
    if (auto *select = dyn_cast<SelectInst>(&instruction))
        return {select->getTrueValue(), select->getFalseValue()};
    if (auto *call = dyn_cast<CallBase>(&instruction))
        return SmallVector<Value *, 4>(call->args());
    return SmallVector<Value *, 4>(instruction.operand_values());
}

Origins::Origins(const DataLayout &layout, ArrayRef<BasicBlock *> order,
                 ArrayRef<Value *> addresses)
    : layout(layout) {
    intern({});
    intern({{nullptr, 1}});
    collect_slice(addresses);
    for (unsigned round = 1; !solve_once(order); round++)
        if (round == max_rounds)
            for (Instruction *instruction : slice)
                if (isa<PHINode>(instruction))
                    opaque_phis.insert(instruction);
}

void Origins::collect_slice(ArrayRef<Value *> addresses) {
    SmallVector<Value *, 64> work(addresses);
    while (!work.empty()) {
        auto *instruction = dyn_cast<Instruction>(work.pop_back_val());
        if (instruction && is_arithmetic(*instruction) && slice.insert(instruction).second)
            work.append(sources(*instruction));
    }
}

// Evaluates the slice on the guess that no loop changes a phi's origin, then checks the guess.
// The phis that fail become terms of their own, and the caller tries again.
bool Origins::solve_once(ArrayRef<BasicBlock *> order) {
    known.clear();
    SmallVector<PHINode *, 16> guessed;
    for (BasicBlock *block : order) {
        for (Instruction &instruction : *block) {
            if (!slice.contains(&instruction))
                continue;
            OriginId origin = evaluate(instruction);
            known[&instruction] = origin;
            if (auto *phi = dyn_cast<PHINode>(&instruction); phi && origin != opaque(phi))
                guessed.push_back(phi);
        }
    }
    bool solved = true;
    for (PHINode *phi : guessed) {
        if (common_origin(sources(*phi)) != known[phi]) {
            opaque_phis.insert(phi);
            solved = false;
        }
    }
    return solved;
}

OriginId Origins::of(Value *value) {
    if (auto found = known.find(value); found != known.end())
        return found->second;
    if (isa<ConstantInt>(value))
        return no_terms;
    return is_outside_heap(value) ? outside_heap : opaque(value);
}

OriginId Origins::evaluate(Instruction &instruction) {
    if (opaque_phis.contains(&instruction))
        return opaque(&instruction);
    if (isa<PHINode, SelectInst, MinMaxIntrinsic>(instruction))
        return common_origin(sources(instruction)).value_or(opaque(&instruction));
    if (auto *address = dyn_cast<GEPOperator>(&instruction))
        return evaluate_address(*address);
    if (instruction.getType()->isIntegerTy())
        return evaluate_integer(instruction);
    return opaque(&instruction);
}

// The origin that all the values share, leaving out those not yet evaluated.
std::optional<OriginId> Origins::common_origin(ArrayRef<Value *> values) {
    std::optional<OriginId> common;
    for (Value *value : values) {
        auto *instruction = dyn_cast<Instruction>(value);
        if (instruction && slice.contains(instruction) && !known.contains(value))
            continue;
        OriginId origin = of(value);
        if (common && *common != origin)
            return std::nullopt;
        common = origin;
    }
    return common;
}

OriginId Origins::evaluate_address(GEPOperator &address) {
    Value *pointer = address.getPointerOperand();
    // An offset from null, or from a fixed number, is the real pointer.
    if (isa<Constant>(pointer) && !is_outside_heap(pointer))
        return opaque(&address);
    OriginId base = of(pointer);
    Sum sum = sums[base];
    for (auto step = gep_type_begin(address); step != gep_type_end(address); ++step) {
        if (step.isStruct())
            continue;
        TypeSize stride = step.getSequentialElementStride(layout);
        if (stride.isScalable() || stride.getFixedValue() > max_scale)
            return opaque(&address);
        auto element_bytes = static_cast<int64_t>(stride.getFixedValue());
        OriginId index = of(step.getOperand());
        for (Term term : Sum(sums[index])) {
            term.second *= element_bytes;
            if (!stays_in_object(term, element_bytes == 1, base))
                sum.push_back(term);
        }
    }
    return sum.size() <= max_terms ? intern(sum) : opaque(&address);
}

OriginId Origins::evaluate_integer(Instruction &instruction) {
    if (all_of(sources(instruction), [&](Value *source) { return of(source) == no_terms; }))
        return no_terms;

    Sum sum;
    bool fits = true;
    auto add_operand = [&](unsigned operand, int64_t factor) {
        OriginId origin = of(instruction.getOperand(operand));
        for (Term term : Sum(sums[origin])) {
            term.second *= factor;
            fits = fits && std::abs(term.second) <= max_scale;
            // A small value that is still to be scaled may not stay small; a summand is final.
            if (std::abs(factor) != 1 || !is_small(term))
                sum.push_back(term);
        }
    };
    auto *right = dyn_cast<ConstantInt>(instruction.getOperand(instruction.getNumOperands() - 1));
    auto *disjoint = dyn_cast<PossiblyDisjointInst>(&instruction);
    unsigned opcode = instruction.getOpcode();

    if (isa<ZExtInst, SExtInst>(instruction))
        return of(instruction.getOperand(0));
    if (opcode == Instruction::Add || opcode == Instruction::Sub ||
        (disjoint && disjoint->isDisjoint())) {
        add_operand(0, 1);
        add_operand(1, opcode == Instruction::Sub ? -1 : 1);
    } else if (opcode == Instruction::Mul && right && right->getValue().isSignedIntN(30)) {
        add_operand(0, right->getSExtValue());
    } else if (opcode == Instruction::Shl && right && right->getValue().ult(30)) {
        add_operand(0, int64_t{1} << right->getZExtValue());
    } else {
        fits = false;
    }
    return fits && sum.size() <= max_terms ? intern(sum) : opaque(&instruction);
}

// Whether adding the term, in bytes, to a pointer leaves it in the same object.
bool Origins::stays_in_object(Term term, bool is_byte_offset, OriginId base) {
    if (is_small(term))
        return true;
    // Only a full-width offset can reach the heap from a stack slot or a global.
    if (base == outside_heap && term.first->getType()->getIntegerBitWidth() < 64)
        return true;
    if (std::abs(term.second) == 1)
        return false;
    // Relative pointers are stored offsets: scaled by hand, or kept in the block they start from.
    if (auto *load = dyn_cast<LoadInst>(term.first))
        if (is_byte_offset || of(load->getPointerOperand()) == base)
            return false;
    return !may_be_distance(term.first);
}

bool Origins::is_small(Term term) {
    auto [entry, is_new] = magnitude_bits.try_emplace(term.first, 0);
    if (is_new)
        entry->second = computeKnownBits(term.first, layout).countMaxActiveBits();
    auto scale = static_cast<uint64_t>(std::abs(term.second));
    return scale == 0 || entry->second + Log2_64_Ceil(scale) <= small_offset_bits;
}

// Whether the operation can carry a signed distance from its operands to its result.
static bool keeps_distance(const Instruction &instruction) {
    switch (instruction.getOpcode()) {
    case Instruction::Add:
    case Instruction::Sub:
    case Instruction::AShr:
    case Instruction::SDiv:
    case Instruction::PHI:
    case Instruction::Select:
    case Instruction::Freeze:
        return true;
    default:
        return false;
    }
}

// Whether an array index could be `b - a` for two blocks: it is computed from a pointer, or it is
// a pointer-sized value whose computation is out of sight.
bool Origins::may_be_distance(Value *value) {
    auto [entry, is_new] = distances.try_emplace(value, true);
    if (!is_new)
        return entry->second;

    using Visit = PointerIntPair<Value *, 1, bool>; // true while a distance would come through
    SmallVector<Visit, 16> work{Visit(value, true)};
    SmallPtrSet<Visit, 16> seen;
    while (!work.empty()) {
        Visit visit = work.pop_back_val();
        Value *source = visit.getPointer();
        if (isa<ConstantInt, UndefValue>(source) || !seen.insert(visit).second)
            continue;
        if (seen.size() > max_distance_search || isa<Constant>(source) ||
            source->getType()->isPointerTy())
            return true;
        auto *instruction = dyn_cast<Instruction>(source);
        if (instruction && (is_arithmetic(*instruction) || isa<CastInst>(instruction))) {
            for (Value *operand : sources(*instruction))
                work.emplace_back(operand, visit.getInt() && keeps_distance(*instruction));
        } else if (visit.getInt() && source->getType()->isIntegerTy(64)) {
            return true;
        }
    }
    entry->second = false;
    return false;
}

bool Origins::may_be_heap(OriginId origin) const {
    return origin != outside_heap;
}

bool Origins::is_invariant(OriginId origin, const Loop &loop) const {
    return all_of(sums[origin],
                  [&](Term term) { return !term.first || loop.isLoopInvariant(term.first); });
}

OriginId Origins::intern(Sum sum) {
    llvm::sort(sum);
    auto [entry, is_new] = ids.try_emplace(sum, static_cast<OriginId>(sums.size()));
    if (is_new)
        sums.push_back(std::move(sum));
    return entry->second;
}

OriginId Origins::opaque(Value *value) {
    return intern({{value, 1}});
}

} // namespace memprof
