// The pass that instruments each function of a module, and ties the object file to the runtime.
#pragma once

#include <llvm/IR/PassManager.h>

namespace memprof {

struct CountOptions {
    bool is_atomic;
    bool counts_fields;
    std::string profile_directory; // may be empty, like the next
    std::string default_options;
};

struct CountAccessesPass : llvm::PassInfoMixin<CountAccessesPass> {
    CountOptions options;

    llvm::PreservedAnalyses run(llvm::Module &module, llvm::ModuleAnalysisManager &analyses) const;

    static bool isRequired() {
        return true;
    }
};

} // namespace memprof
