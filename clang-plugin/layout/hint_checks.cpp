#include "layout/hint_checks.h"

#include "base/invariant.h"

#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

using namespace llvm;

namespace memprof {

// Whether an exception from the call leaves the function without running any of its code.
static bool may_unwind_past(const CallBase &call) {
    if (const auto *invoke = dyn_cast<InvokeInst>(&call))
        return !invoke->getLandingPadInst()->isCleanup();
    return !call.doesNotThrow() && !call.getFunction()->doesNotThrow();
}

static void check_restored(const LoadInst &saved) {
    const Function &function = *saved.getFunction();
    const CallBase *hinted = nullptr;
    SmallVector<const Instruction *> work{saved.getNextNode()};
    SmallPtrSet<const BasicBlock *, 4> seen;
    while (!work.empty()) {
        const Instruction *instruction = work.pop_back_val();
        const auto *store = dyn_cast<StoreInst>(instruction);
        if (store && store->getValueOperand() == &saved &&
            store->getPointerOperand() == saved.getPointerOperand())
            continue;
        if (const auto *call = dyn_cast<CallBase>(instruction)) {
            require(!std::exchange(hinted, call), function,
                    "a hint is not restored after its call");
            require(!may_unwind_past(*call), function, "a hint is not restored if its call throws");
        }
        if (!instruction->isTerminator()) {
            work.push_back(instruction->getNextNode());
            continue;
        }
        require(!succ_empty(instruction), function,
                "a hint is not restored before the function is left");
        for (const BasicBlock *next : successors(instruction))
            if (seen.insert(next).second)
                work.push_back(&next->front());
    }
}

void check_hints(const Function &function, const GlobalVariable *variable) {
    for (const Instruction &instruction : instructions(function))
        if (const auto *load = dyn_cast<LoadInst>(&instruction);
            load && load->getPointerOperand() == variable)
            check_restored(*load);
}

} // namespace memprof
