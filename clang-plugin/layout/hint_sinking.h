// After inlining, a hint that stood around push_back stands around its fast path too. This moves a
// function's hints onto the calls that are left and could allocate, so that other paths pay
// nothing.
#pragma once

#include <llvm/IR/Function.h>

namespace memprof {

// Leaves the function as it is unless the hint at each such call is known.
void sink_hints(llvm::Function &function, llvm::GlobalVariable &variable);

} // namespace memprof
