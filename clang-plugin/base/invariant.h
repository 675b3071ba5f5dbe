// The rules that exact counts rest on are checked by the *_checks files. They cost compile time,
// and are linked in by -DMEMPROF_CHECKS=ON.
#pragma once

#include <llvm/IR/Function.h>
#include <llvm/Support/ErrorHandling.h>

namespace memprof {

// Call a check only under `if constexpr (is_checked_build)`.
constexpr bool is_checked_build = MEMPROF_CHECKS;

// Ends the compilation unless the rule holds.
inline void require(bool holds, const llvm::Function &function, const char *breach) {
    if (!holds)
        llvm::report_fatal_error("memprof: internal error in " + function.getName() + ": " +
                                     breach + "; please report this with the source file",
                                 false);
}

} // namespace memprof
