// Checks that the counts by offset add up to the blocks' counts.
#pragma once

#include "base/accesses.h"
#include "base/origins.h"

namespace memprof {

// `counted` holds each access that may touch a byte of the heap, once.
void check_field_accesses(llvm::ArrayRef<Access> accesses, Origins &origins,
                          llvm::ArrayRef<const Access *> counted);

// No barrier comes between the first access of a group and the place where it is counted.
void check_field_group(const Access &first, const llvm::Instruction &position);

// The additions, from a plane and an offset as one index to an amount, come to `count` accesses.
// Each lies within reach of the lookup, and each range that starts also ends.
void check_field_additions(const llvm::Function &function,
                           llvm::ArrayRef<std::pair<int64_t, uint64_t>> additions, uint64_t count);

} // namespace memprof
