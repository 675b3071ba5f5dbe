// The two passes that apply a layout plan.
#pragma once

#include <llvm/IR/PassManager.h>

namespace memprof {

// Runs first, while calls are still where the source has them.
struct ApplyLayoutPass : llvm::PassInfoMixin<ApplyLayoutPass> {
    std::string plan_path;

    llvm::PreservedAnalyses run(llvm::Module &module, llvm::ModuleAnalysisManager &analyses) const;

    static bool isRequired() {
        return true;
    }
};

// Runs last, to make the hints cheap and safe.
struct FinishLayoutPass : llvm::PassInfoMixin<FinishLayoutPass> {
    static llvm::PreservedAnalyses run(llvm::Module &module, llvm::ModuleAnalysisManager &analyses);

    static bool isRequired() {
        return true;
    }
};

} // namespace memprof
