// Applies a layout plan. It runs first in the pipeline, while calls are still where the source has
// them.
#ifndef MEMPROF_PLUGIN_LAYOUT_PASS_H
#define MEMPROF_PLUGIN_LAYOUT_PASS_H

#include <llvm/IR/PassManager.h>

namespace memprof {

struct ApplyLayoutPass : llvm::PassInfoMixin<ApplyLayoutPass> {
    std::string plan_path;

    llvm::PreservedAnalyses run(llvm::Module &module, llvm::ModuleAnalysisManager &analyses) const;

    static bool isRequired() {
        return true;
    }
};

} // namespace memprof

#endif
