// Counts the intrinsics for memcpy, memmove and memset.
#pragma once

#include "base/accesses.h"

#include <llvm/IR/IntrinsicInst.h>

namespace memprof {

// A small range is counted like a load or a store. This appends its accesses; a larger range has
// none, because the runtime counts it.
void add_range_accesses(llvm::MemIntrinsic &range, std::vector<Access> &accesses);

// Replaces the intrinsic with inline code or a call to the runtime. Left as it is, it might become
// a call to libc, which would be counted again.
void lower_range(llvm::MemIntrinsic &range);

// Stops later optimisation from turning accesses that are already counted into calls to libc.
void forbid_new_library_calls(llvm::Function &function);

} // namespace memprof
