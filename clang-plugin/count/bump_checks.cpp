// Walks the function with the amount that is *owed*: what the sites have counted, less what the
// bumps have added. Where paths meet, they must owe the same, or a phi must hold what each owes.
#include "count/bump_checks.h"

#include "base/invariant.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Instructions.h>

using namespace llvm;

namespace memprof {
namespace {

// A sum of values, each with a factor that is not zero. The null value stands for the number 1.
using Amount = std::map<const Value *, int64_t>;

void add(Amount &amount, const Amount &other, int64_t sign) {
    for (auto [value, factor] : other)
        if ((amount[value] += sign * factor) == 0)
            amount.erase(value);
}

// A site or a bump.
struct Entry {
    const Instruction *position;
    const Value *count;
    int64_t sign;
};

} // namespace

class BumpChecker::Ledger {
public:
    Ledger(const BumpChecker &checker, ArrayRef<Site> sites, ArrayRef<Bump> bumps,
           ArrayRef<WeakVH> all_sums)
        : checker(checker), function(*checker.order.front()->getParent()),
          sums(all_sums.begin(), all_sums.end()) {
        for (const Site &site : sites) {
            page_of(site.block()).entries.push_back({site.position, site.count, 1});
            site_values.insert(site.count);
            site_values.insert(site.address);
        }
        for (const Bump &bump : bumps) {
            Page &page = page_of(bump.position->getParent());
            if (bump.edge_to)
                page.edge_counts[bump.edge_to].push_back(bump.count);
            else
                page.entries.push_back({bump.position, bump.count, -1});
        }
        for (const Value *source : sources_of(bumps, &Bump::count, true))
            if (const auto *phi = dyn_cast<PHINode>(source); phi && !site_values.contains(phi))
                page_of(phi->getParent()).phis.push_back(phi);
    }

    void check_counts() {
        for (auto &[position, page] : pages) { // visits the pages that it adds, too
            const BasicBlock *block = checker.order[position];
            open(block, page);
            close(checker.barriers[position], page);
            if (!page.owed_at_end.empty())
                for (const BasicBlock *next : successors(block))
                    page_of(next);
        }
        for (auto &[position, page] : pages) {
            const BasicBlock *block = checker.order[position];
            for (const BasicBlock *previous : predecessors(block))
                if (checker.rank.contains(previous))
                    require(owed_on(previous, block) ==
                                (page.carrier
                                     ? amount_of(page.carrier->getIncomingValueForBlock(previous))
                                     : page.owed_at_start),
                            function, "a count is lost or added twice on some path");
        }
    }

    void check_addresses(ArrayRef<Bump> bumps) const {
        std::vector<Bump> untested;
        copy_if(bumps, std::back_inserter(untested),
                [](const Bump &bump) { return !bump.may_be_zero; });
        for (const Value *source : sources_of(untested, &Bump::count, false))
            require(!isa<Constant>(source) || !cast<Constant>(source)->isNullValue(), function,
                    "a count that may be zero, and so have no address, is added without a test");
        for (const Value *source : sources_of(untested, &Bump::address, false))
            require(isa<PHINode>(source) || site_values.contains(source), function,
                    "a count is added at an address that was not accessed");
    }

private:
    // One basic block's part.
    struct Page {
        SmallVector<Entry, 2> entries;
        SmallDenseMap<const BasicBlock *, SmallVector<const Value *, 1>> edge_counts;
        SmallVector<const PHINode *, 1> phis; // those that lead to a bump's count
        const PHINode *carrier = nullptr;     // the one that holds what is owed at the start
        Amount owed_at_start, owed_at_end;
    };

    Page &page_of(const BasicBlock *block) {
        return pages[checker.rank.at(block)];
    }

    // All that the bumps' counts or addresses are made from, back to the sites' own values.
    SetVector<const Value *> sources_of(ArrayRef<Bump> bumps, Value *Bump::*part,
                                        bool looks_through_sums) const {
        SetVector<const Value *> sources;
        for (const Bump &bump : bumps)
            sources.insert(bump.*part);
        for (size_t index = 0; index < sources.size(); index++) {
            const Value *value = sources[index];
            if (looks_through_sums && sums.contains(value))
                sources.insert(cast<User>(value)->getOperand(0));
            if (const auto *phi = dyn_cast<PHINode>(value); phi && !site_values.contains(phi))
                for (const Use &incoming : phi->incoming_values())
                    if (checker.rank.contains(phi->getIncomingBlock(incoming)))
                        sources.insert(incoming);
        }
        return sources;
    }

    Amount amount_of(const Value *value) {
        Amount amount;
        if (const auto *constant = dyn_cast<ConstantInt>(value)) {
            add(amount, {{nullptr, constant->getSExtValue()}}, 1);
        } else if (!sums.contains(value)) {
            amount[value] = 1;
        } else if (auto known = sum_amounts.find(value); known != sum_amounts.end()) {
            amount = known->second;
        } else {
            for (const Value *operand : cast<User>(value)->operand_values())
                add(amount, amount_of(operand), 1);
            sum_amounts[value] = amount;
        }
        return amount;
    }

    Amount owed_on(const BasicBlock *from, const BasicBlock *to) {
        auto page = pages.find(checker.rank.at(from));
        if (page == pages.end())
            return {};
        Amount owed = page->second.owed_at_end;
        for (const Value *count : page->second.edge_counts.lookup(to))
            add(owed, amount_of(count), -1);
        return owed;
    }

    // Goes by the forward edges. check_counts holds every edge against the result.
    void open(const BasicBlock *block, Page &page) {
        SmallVector<const BasicBlock *> earlier;
        for (const BasicBlock *previous : predecessors(block))
            if (checker.rank.contains(previous) &&
                checker.rank.at(previous) < checker.rank.at(block))
                earlier.push_back(previous);
        for (const PHINode *phi : page.phis)
            if (all_of(earlier, [&](const BasicBlock *previous) {
                    return owed_on(previous, block) ==
                           amount_of(phi->getIncomingValueForBlock(previous));
                }))
                page.carrier = phi;
        if (page.carrier)
            page.owed_at_start = amount_of(page.carrier);
        else if (!earlier.empty())
            page.owed_at_start = owed_on(earlier.front(), block);
    }

    // A basic block that leaves the function ends in a barrier.
    void close(ArrayRef<const Instruction *> barriers, Page &page) {
        llvm::sort(page.entries, [](const Entry &first, const Entry &second) {
            return first.position->comesBefore(second.position);
        });
        Amount owed = page.owed_at_start;
        ArrayRef<Entry> entries = page.entries;
        auto enter_up_to = [&](const Instruction *barrier) {
            for (; !entries.empty() && !(barrier && barrier->comesBefore(entries.front().position));
                 entries = entries.drop_front())
                add(owed, amount_of(entries.front().count), entries.front().sign);
        };
        for (const Instruction *barrier : barriers) {
            enter_up_to(barrier);
            require(owed.empty(), function,
                    "the bumps differ from the accesses where a block may be freed or published, "
                    "or the function is left");
        }
        enter_up_to(nullptr);
        page.owed_at_end = owed;
    }

    const BumpChecker &checker;
    const Function &function;
    DenseSet<const Value *> sums;
    DenseSet<const Value *> site_values;
    DenseMap<const Value *, Amount> sum_amounts;
    std::map<unsigned, Page> pages; // by rank; a basic block without one owes nothing
};

BumpChecker::BumpChecker(ArrayRef<BasicBlock *> order) : order(order) {
    for (const BasicBlock *block : order) {
        rank.try_emplace(block, rank.size());
        barriers.emplace_back();
        for (const Instruction &instruction : *block)
            if (is_barrier(instruction))
                barriers.back().push_back(&instruction);
    }
}

void BumpChecker::check(ArrayRef<Site> sites, ArrayRef<Bump> bumps, ArrayRef<WeakVH> sums) const {
    Ledger ledger(*this, sites, bumps, sums);
    ledger.check_counts();
    ledger.check_addresses(bumps);
}

} // namespace memprof
