// What counts as an access, and what a pending count may not be carried across.
#pragma once

#include <llvm/IR/Function.h>
#include <llvm/IR/Instruction.h>

#include <cstdint>
#include <optional>
#include <vector>

namespace memprof {

struct Direction {
    bool reads, writes;
};
constexpr Direction reading{true, false}, writing{false, true}, updating{true, true};

// `count` accesses that `instruction` makes, all in the heap block (if any) that holds `address`.
struct Access {
    llvm::Instruction *instruction;
    llvm::Value *address;
    uint64_t count;
    Direction direction;
    llvm::TypeSize bytes;
};

// The access of a load, store or atomic operation, if stock's pass counts it.
std::optional<Access> plain_access(llvm::Instruction &instruction);

// Whether stock's pass counts an access through this pointer.
bool is_counted_pointer(const llvm::Value *pointer);

// Whether a heap block may be freed or published, or control may leave the function, at this
// instruction. Every count must be in the shadow before it runs.
bool is_barrier(const llvm::Instruction &instruction);

} // namespace memprof
