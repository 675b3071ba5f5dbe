// Checks that no hint outlasts its call.
#pragma once

#include <llvm/IR/Function.h>
#include <llvm/IR/GlobalVariable.h>

namespace memprof {

// Each hint that is read is written back on every path, whether the one call between returns or
// throws. This holds for hints that add_hint has just made, before the optimiser merges any.
void check_hints(const llvm::Function &function, const llvm::GlobalVariable *variable);

} // namespace memprof
