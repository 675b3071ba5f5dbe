#include "count/trip_counts.h"

#include "base/invariant.h"
#include "count/site_checks.h"

#include <llvm/Analysis/CFG.h>
#include <llvm/Analysis/LoopIterator.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/Transforms/Utils/LoopUtils.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>

using namespace llvm;

namespace memprof {

// For each loop, scalar evolution recurses through the conditions of all those before it. In a
// function with more loops than this, they count in registers.
constexpr size_t max_counted_loops = 500;

// Whether every iteration that starts also reaches the latch.
static bool leaves_only_at_latch(const Loop &loop) {
    return loop.getLoopLatch() && loop.getExitingBlock() == loop.getLoopLatch() &&
           loop.getExitBlock();
}

void prepare_loops(Function &function, FunctionAnalysisManager &analyses) {
    auto &loops = analyses.getResult<LoopAnalysis>(function);
    auto &dominators = analyses.getResult<DominatorTreeAnalysis>(function);
    for (Loop *loop : loops.getLoopsInPreorder()) {
        auto has_barrier = [](BasicBlock *block) { return any_of(*block, is_barrier); };
        if (any_of(loop->blocks(), has_barrier))
            continue;
        if (!loop->getLoopPreheader())
            InsertPreheaderForLoop(loop, &dominators, &loops, nullptr, false);
        if (leaves_only_at_latch(*loop))
            formDedicatedExitBlocks(loop, &dominators, &loops, nullptr, false);
    }
    PreservedAnalyses kept;
    kept.preserve<LoopAnalysis>();
    kept.preserve<DominatorTreeAnalysis>();
    analyses.invalidate(function, kept);
}

namespace {
class TripCounter {
public:
    TripCounter(Function &function, FunctionAnalysisManager &analyses)
        : evolution(analyses.getResult<ScalarEvolutionAnalysis>(function)),
#if LLVM_VERSION_MAJOR >= 22
          expander(evolution, "memprof", false)
#else
          expander(evolution, function.getDataLayout(), "memprof", false)
#endif
    {
    }

    // The site that stands for all the loop's executions of `site`, if the trip count is known.
    std::optional<Site> after_loop(const Site &site, const Loop &loop) {
        Instruction *position = &*loop.getExitBlock()->getFirstInsertionPt();
        const SCEV *back_edges = evolution.getBackedgeTakenCount(&loop);
        Type *count_type = site.count->getType();
        if (isa<SCEVCouldNotCompute>(back_edges) ||
            evolution.getTypeSizeInBits(back_edges->getType()) > 64 ||
            !is_cheap(back_edges, position))
            return std::nullopt;
        if constexpr (is_checked_build)
            check_counted_site(site, loop);
        const SCEV *trips = evolution.getAddExpr(
            evolution.getNoopOrZeroExtend(back_edges, count_type), evolution.getOne(count_type));
        const SCEV *total = evolution.getMulExpr(trips, evolution.getSCEV(site.count));

        return Site{position, first_address(site, loop, position),
                    expand(total, count_type, position), true, false};
    }

    // The first iteration's address, unlike the latest one's, need not be carried round the loop.
    Value *first_address(const Site &site, const Loop &loop, Instruction *position) {
        const auto *walk = dyn_cast<SCEVAddRecExpr>(evolution.getSCEV(site.address));
        if (walk && walk->getLoop() == &loop && is_cheap(walk->getStart(), position))
            return expand(walk->getStart(), site.address->getType(), position);
        return site.address;
    }

private:
    bool is_cheap(const SCEV *expression, const Instruction *position) const {
        auto is_division = [](const SCEV *part) {
            const auto *division = dyn_cast<SCEVUDivExpr>(part);
            return division && !isa<SCEVConstant>(division->getRHS());
        };
        return expression->getExpressionSize() <= 32 &&
               !SCEVExprContains(expression, is_division) &&
               expander.isSafeToExpandAt(expression, position);
    }

    Value *expand(const SCEV *expression, Type *type, Instruction *position) {
        return expander.expandCodeFor(expression, type, position->getIterator());
    }

    ScalarEvolution &evolution;
    SCEVExpander expander;
};
} // namespace

// The last iteration may leave the loop before it.
static bool runs_in_every_iteration(const Site &site, const Loop &loop,
                                    const DominatorTree &dominators) {
    SmallVector<BasicBlock *, 4> latches;
    loop.getLoopLatches(latches);
    return all_of(latches,
                  [&](BasicBlock *latch) { return dominators.dominates(site.block(), latch); });
}

// A cycle with several ways in, such as Duff's device, is no loop to LLVM. A site in it seems to
// belong to the loop around it, but may run many times in one of that loop's iterations.
static bool has_irreducible_cycle(Loop &loop, const LoopInfo &loops) {
    LoopBlocksRPO order(&loop);
    order.perform(&loops);
    return containsIrreducibleCFG<const BasicBlock *>(order, loops);
}

// Adds a site at the start of its basic block, joining the block's first run if that has one.
static void add_leading_site(Site site, std::vector<Site> &sites, const Runs &runs) {
    auto first = find_if(sites, [&](const Site &other) { return other.block() == site.block(); });
    if (first != sites.end() && first->opens_block) {
        if (first->position->comesBefore(site.position))
            first->position = site.position;
        first->count = IRBuilder<>(first->position).CreateAdd(first->count, site.count);
        return;
    }
    site.closes_block = !runs.blocks_with_barrier.contains(site.block());
    sites.insert(first, site);
}

void count_from_trip_counts(Function &function, FunctionAnalysisManager &analyses,
                            const Origins &origins, Runs &runs) {
    auto &loops = analyses.getResult<LoopAnalysis>(function);
    auto &dominators = analyses.getResult<DominatorTreeAnalysis>(function);
    if (loops.empty() || loops.getLoopsInPreorder().size() > max_counted_loops)
        return;
    SmallPtrSet<const Loop *, 8> countable;
    for (Loop *loop : loops.getLoopsInPreorder())
        if (!runs.loops_with_barrier.contains(loop) && leaves_only_at_latch(*loop) &&
            loop->getExitBlock()->getSinglePredecessor() && !has_irreducible_cycle(*loop, loops))
            countable.insert(loop);
    TripCounter counter(function, analyses);
    for (auto &[origin, sites] : runs.sites) {
        std::vector<Site> kept;
        std::vector<Site> moved;
        for (Site site : sites) {
            const Loop *loop = loops.getLoopFor(site.block());
            std::optional<Site> after;
            if (loop && !runs.loops_with_barrier.contains(loop) &&
                origins.is_invariant(origin, *loop) &&
                runs_in_every_iteration(site, *loop, dominators)) {
                if (countable.contains(loop))
                    after = counter.after_loop(site, *loop);
                if (BasicBlock *preheader = loop->getLoopPreheader(); !after && preheader)
                    site.address = counter.first_address(site, *loop, preheader->getTerminator());
            }
            (after ? moved : kept).push_back(after.value_or(site));
        }
        for (const Site &site : moved)
            add_leading_site(site, kept, runs);
        sites = std::move(kept);
    }
}

} // namespace memprof
