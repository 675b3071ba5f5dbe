// A call to an intrinsic, and the words in which the files that know the intrinsics say what it
// accesses. The code that works out masks and addresses goes right after the call.
#pragma once

#include "count/lanes.h"

#include <llvm/IR/IntrinsicInst.h>

namespace memprof {

class IntrinsicCall {
public:
    IntrinsicCall(llvm::IntrinsicInst &instruction, std::vector<Access> &accesses,
                  std::vector<Lanes> &lanes);

    llvm::IntrinsicInst &instruction;
    llvm::IRBuilder<> builder;
    llvm::StringRef name; // without "llvm." and the types

    bool starts_with(std::initializer_list<const char *> prefixes) const;

    // A negative index counts from the end.
    llvm::Value *argument(int index) const;
    // The first argument that is a pointer, or a vector of them; null if there is none.
    llvm::Value *pointer() const;
    // The type of the result, or of the first of several.
    llvm::Type *result_type() const;
    uint64_t element_bytes(llvm::Type *type) const;

    // As an i64: a pointer or an unsigned integer, a constant, and a vector's length.
    llvm::Value *word(llvm::Value *value);
    llvm::Value *word(uint64_t number);
    llvm::Value *length_of(llvm::Value *vector);

    // The mask, with every lane from `limit` on turned off.
    llvm::Value *below(llvm::Value *mask, llvm::Value *limit);

    // One access, like a load or a store.
    void add_whole(Direction direction, llvm::Value *address, uint64_t bytes);
    // Lanes that follow each other: `count` of them, or the active ones of a mask.
    void add_row(Direction direction, llvm::Value *address, llvm::Value *count,
                 llvm::Value *lane_bytes);
    void add_masked(Direction direction, llvm::Value *address, llvm::Value *mask,
                    uint64_t lane_bytes);
    void add_lanes(Lanes lanes);

private:
    std::vector<Access> &accesses;
    std::vector<Lanes> &all_lanes;
};

// Each adds the call's accesses, if it has any, and returns whether it knows the intrinsic.
bool describe_generic_intrinsic(IntrinsicCall &call);
bool describe_x86_intrinsic(IntrinsicCall &call);
bool describe_aarch64_intrinsic(IntrinsicCall &call);

// Appends the accesses of any intrinsic but memcpy, memmove and memset. Warns if it may have some
// that cannot be counted.
void add_intrinsic_accesses(llvm::IntrinsicInst &instruction, std::vector<Access> &accesses,
                            std::vector<Lanes> &lanes);

} // namespace memprof
