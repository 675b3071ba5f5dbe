#include "count/regions.h"

#include <llvm/IR/CFG.h>

using namespace llvm;

namespace memprof {

// A count that is carried past a branch needs a flush on every path that does not meet another
// site. That is never slower, but it is more code, so it must be likely to pay.
constexpr double min_join_chance = 0.3;
constexpr unsigned max_successors = 4;
// Each exit and barrier of a promoted loop needs a flush.
constexpr unsigned max_loop_flushes = 12;
// The search for the next site, in basic blocks per site.
constexpr size_t max_reach = 24;
// These keep the work linear, here and in the code generator. A promoted count needs two phis at
// each join in its loop; in a loop larger than this, or beside more others, it would be spilled.
constexpr unsigned max_loop_blocks = 200;
constexpr unsigned max_promotions = 32;
constexpr unsigned max_predecessors = 32;
// In a state machine of gotos, every new phi and edge slows the code generator more than the last.
// So with more ways than this into the middle of a cycle, counts are carried only through loops.
constexpr unsigned max_irreducible_edges = 50;

RegionPlanner::RegionPlanner(Function &function, FunctionAnalysisManager &analyses,
                             ArrayRef<BasicBlock *> order, const Origins &origins, const Runs &runs)
    : function(function), analyses(analyses), loops(analyses.getResult<LoopAnalysis>(function)),
      origins(origins), runs(runs) {
    for (const BasicBlock *block : order)
        rank.try_emplace(block, rank.size());
    for (const BasicBlock *block : order) {
        for (const BasicBlock *next : successors(block)) {
            bool closes_loop = loops.isLoopHeader(next) && loops.getLoopFor(next)->contains(block);
            irreducible_edges += rank.lookup(next) <= rank.lookup(block) && !closes_loop;
        }
    }
}

Region RegionPlanner::plan(OriginId origin, ArrayRef<Site> sites) {
    Region region;
    for (const Site &site : sites) {
        RegionBlock &state = add(region, site.block());
        if (site.opens_block)
            state.first_site = &site;
        if (site.closes_block)
            state.last_site = &site;
    }
    promote_loops(region, origin, sites);
    if (region.size() == 1 && !region.begin()->second.in_promoted_loop)
        return region;

    // Forward: where could a count be pending? Backward: what would it meet? Forward: decide.
    explore(region);
    for (auto &[position, state] : reverse(region)) {
        if (state.pending_in && (state.first_site || state.in_promoted_loop))
            state.join_chance = 1;
        else if (state.pending_in && !state.has_barrier)
            state.join_chance = join_chance_after(region, state);
    }
    for (auto &[position, state] : region) {
        state.pending_in = can_enter_pending(region, state);
        bool has_count = state.last_site || (state.pending_in && !state.has_barrier);
        state.pending_out = has_count && (state.in_promoted_loop ||
                                          join_chance_after(region, state) >= min_join_chance);
        state.nonzero_in = state.pending_in && is_entered_nonzero(region, state);
        state.nonzero_out = state.pending_out && (state.last_site || state.nonzero_in);
    }
    return region;
}

const RegionBlock *RegionPlanner::find(const Region &region, const BasicBlock *block) const {
    auto position = rank.find(block);
    auto found = position == rank.end() ? region.end() : region.find(position->second);
    return found == region.end() ? nullptr : &found->second;
}

RegionBlock &RegionPlanner::add(Region &region, BasicBlock *block) const {
    RegionBlock &state = region[rank.lookup(block)];
    state.block = block;
    state.has_barrier = runs.blocks_with_barrier.contains(block);
    return state;
}

// Around each site, picks the outermost loop through which the count should stay in a register.
void RegionPlanner::promote_loops(Region &region, OriginId origin, ArrayRef<Site> sites) {
    SmallDenseMap<const Loop *, bool> verdicts;
    for (const Site &site : sites) {
        if (add(region, site.block()).in_promoted_loop)
            continue;
        const Loop *chosen = nullptr;
        for (const Loop *loop = loops.getLoopFor(site.block());
             loop && loop->getNumBlocks() <= max_loop_blocks && origins.is_invariant(origin, *loop);
             loop = loop->getParentLoop()) {
            auto [verdict, is_new] = verdicts.try_emplace(loop, false);
            if (is_new)
                verdict->second = is_worth_promoting(*loop, region);
            if (verdict->second)
                chosen = loop;
        }
        for (BasicBlock *block : chosen ? chosen->getBlocks() : ArrayRef<BasicBlock *>())
            if (!std::exchange(add(region, block).in_promoted_loop, true))
                promotions[block]++;
    }
}

// Weighs the bumps that promotion saves against the flushes at the loop's exits and barriers.
bool RegionPlanner::is_worth_promoting(const Loop &loop, const Region &region) {
    if (any_of(loop.blocks(),
               [&](BasicBlock *block) { return promotions.lookup(block) >= max_promotions; }))
        return false;
    SmallVector<BasicBlock *, 8> flush_blocks;
    loop.getUniqueExitBlocks(flush_blocks);
    size_t flushes = flush_blocks.size();
    double cost = 0;
    for (const BasicBlock *block : loop.blocks()) {
        if (!runs.blocks_with_barrier.contains(block))
            continue;
        if (++flushes > max_loop_flushes)
            return false;
        cost += frequency(block);
    }
    // A loop that never ends would never flush.
    if (flushes == 0 || flushes > max_loop_flushes)
        return false;
    const auto &branches = analyses.getResult<BranchProbabilityAnalysis>(function);
    for (const BasicBlock *entry : predecessors(loop.getHeader())) {
        if (loop.contains(entry))
            continue;
        BranchProbability taken = branches.getEdgeProbability(entry, loop.getHeader());
        cost += frequency(entry) * taken.getNumerator() / BranchProbability::getDenominator();
    }
    double saving = 0;
    for (const BasicBlock *block : loop.blocks()) {
        const RegionBlock *state = find(region, block);
        if (state && state->first_site)
            saving += frequency(block);
        if (state && state->last_site && state->last_site != state->first_site)
            saving += frequency(block);
    }
    return saving > 2 * cost;
}

// Grows the region forward, as if every count were carried as far as it can go.
void RegionPlanner::explore(Region &region) const {
    size_t limit = region.size() * max_reach;
    for (auto &[position, state] : region) { // visits the blocks that it adds, too
        state.pending_in = can_enter_pending(region, state);
        state.pending_out = state.last_site || (state.pending_in && !state.has_barrier);
        if (!state.pending_out || (region.size() > limit && !state.in_promoted_loop))
            continue;
        if (state.in_promoted_loop || succ_size(state.block) <= max_successors)
            for (BasicBlock *next : successors(state.block))
                add(region, next);
    }
}

// Outside promoted loops, a count crosses only forward edges. A predecessor without a pending
// count brings zero, which costs nothing where the block's own site supplies the address.
bool RegionPlanner::can_enter_pending(const Region &region, const RegionBlock &state) const {
    if (state.block->isEHPad())
        return false;
    if (state.in_promoted_loop)
        return true;
    if (state.block->hasNPredecessorsOrMore(max_predecessors + 1))
        return false;
    bool any_pending = false;
    bool all_pending = true;
    for (const BasicBlock *previous : predecessors(state.block)) {
        if (rank.lookup(previous) >= rank.lookup(state.block))
            return false;
        const RegionBlock *before = find(region, previous);
        bool is_pending = before && before->pending_out;
        any_pending = any_pending || is_pending;
        all_pending = all_pending && is_pending;
    }
    return any_pending && (all_pending || state.first_site);
}

bool RegionPlanner::is_entered_nonzero(const Region &region, const RegionBlock &state) const {
    const Loop *loop = loops.getLoopFor(state.block);
    bool heads_unbroken_loop =
        loop && loop->getHeader() == state.block && !runs.loops_with_barrier.contains(loop);
    return all_of(predecessors(state.block), [&](const BasicBlock *previous) {
        if (heads_unbroken_loop && loop->contains(previous))
            return true; // the count only grows on the way round
        const RegionBlock *before = find(region, previous);
        return before && before->nonzero_out;
    });
}

double RegionPlanner::join_chance_after(const Region &region, const RegionBlock &state) {
    const Instruction *branch = state.block->getTerminator();
    if (branch->getNumSuccessors() > max_successors || irreducible_edges > max_irreducible_edges)
        return 0;
    double chance = 0;
    for (unsigned index = 0; index < branch->getNumSuccessors(); index++) {
        const BasicBlock *next = branch->getSuccessor(index);
        const RegionBlock *after = find(region, next);
        if (!after || after->join_chance == 0 || rank.lookup(next) <= rank.lookup(state.block))
            continue;
        BranchProbability taken =
            analyses.getResult<BranchProbabilityAnalysis>(function).getEdgeProbability(state.block,
                                                                                       index);
        chance += after->join_chance * taken.getNumerator() / BranchProbability::getDenominator();
    }
    return chance;
}

double RegionPlanner::frequency(const BasicBlock *block) {
    const auto &frequencies = analyses.getResult<BlockFrequencyAnalysis>(function);
    return static_cast<double>(frequencies.getBlockFreq(block).getFrequency());
}

} // namespace memprof
