// Counts the lanes of a masked, gathering or strided operation: one access for each active lane.
#pragma once

#include "count/shadow_writer.h"
#include "fields/field_counts.h"

namespace memprof {

// Lane I lies at `base + I * stride_bytes`, or with indexes, at `base + indexes[I] * stride_bytes`.
// The scalar values are all i64.
struct Lanes {
    Direction direction;
    llvm::Value *base;
    llvm::Value *count;
    llvm::Value *lane_bytes;
    llvm::Value *stride_bytes;
    llvm::Value *mask = nullptr; // `count` bits, as a vector; without it, every lane is active
    llvm::Value *indexes = nullptr;
    bool has_signed_indexes = true;
    bool is_in_one_block = false;          // the active lanes are, at least; there are no indexes
    llvm::Instruction *position = nullptr; // the lanes are counted just before this instruction
};

// Splits the basic block at the position, which is cheapest from the last lanes to the first.
// `fields` may be null.
void count_lanes(const Lanes &lanes, const ShadowWriter &writer, FieldCounts *fields);

} // namespace memprof
