// The shadow and the field map both have one entry for each granule of the address space.
#pragma once

#include <llvm/IR/IRBuilder.h>

namespace memprof {

// The number of the granule that holds an address, which is a pointer or an i64.
llvm::Value *granule_of(llvm::IRBuilder<> &builder, llvm::Value *address);

} // namespace memprof
