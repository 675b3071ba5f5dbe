#include "count/runs.h"

#include <llvm/IR/Constants.h>

using namespace llvm;

namespace memprof {

namespace {
struct OpenSite {
    Instruction *position = nullptr;
    Value *address = nullptr;
    uint64_t count = 0;
};
} // namespace

// Consumes the block's accesses from the front of `accesses`. Returns whether it has a barrier.
static bool scan_block(BasicBlock &block, ArrayRef<Access> &accesses, Origins &origins,
                       Runs &runs) {
    Type *count_type = Type::getInt64Ty(block.getContext());
    SmallMapVector<OriginId, OpenSite, 8> open;
    bool is_first_run = true;
    auto end_run = [&](bool is_last_run) {
        for (auto &[origin, site] : open)
            runs.sites[origin].push_back({site.position, site.address,
                                          ConstantInt::get(count_type, site.count), is_first_run,
                                          is_last_run});
        open.clear();
    };

    for (Instruction &instruction : block) {
        bool barrier = is_barrier(instruction);
        for (; !accesses.empty() && accesses.front().instruction == &instruction;
             accesses = accesses.drop_front()) {
            const Access &access = accesses.front();
            OriginId origin = origins.of(access.address);
            if (!origins.may_be_heap(origin))
                continue;
            // Counting after the access lets a bad pointer fault in the program's own instruction.
            // After an atomic one, though, another thread may already have freed the block.
            OpenSite &site = open[origin];
            site.position = barrier ? &instruction : instruction.getNextNode();
            site.address = access.address;
            site.count += access.count;
        }
        if (barrier) {
            end_run(false);
            is_first_run = false;
        }
    }
    end_run(true);
    return !is_first_run;
}

Runs find_runs(ArrayRef<BasicBlock *> order, ArrayRef<Access> accesses, Origins &origins,
               const LoopInfo &loops) {
    Runs runs;
    for (BasicBlock *block : order) {
        if (!scan_block(*block, accesses, origins, runs))
            continue;
        runs.blocks_with_barrier.insert(block);
        const Loop *loop = loops.getLoopFor(block);
        while (loop && runs.loops_with_barrier.insert(loop).second)
            loop = loop->getParentLoop();
    }
    return runs;
}

} // namespace memprof
