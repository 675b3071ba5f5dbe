// Counts reads and writes by offset, as <memprof/field_counters.h> lays down.
#pragma once

#include "base/accesses.h"
#include "base/origins.h"

#include <llvm/IR/IRBuilder.h>

namespace memprof {

class FieldCounts {
public:
    // Looks at the function before anything has been added to it.
    FieldCounts(llvm::Function &function, llvm::ArrayRef<Access> accesses, Origins &origins);

    // Counts the accesses that the constructor was given. Like the next, it splits basic blocks.
    void emit();

    // Counts one more access, just before `position`. `bytes` is an i64, and not zero.
    void emit_access(llvm::Instruction *position, llvm::Value *address, llvm::Value *bytes,
                     Direction direction);

private:
    struct Member {
        const Access *access;
        int64_t offset; // from the group's base
    };
    // The accesses of one straight run at constant offsets from one pointer, which share one
    // lookup.
    using Group = llvm::SmallVector<Member, 4>;

    void add_to_group(const Access &access, llvm::DenseMap<llvm::Value *, size_t> &open);
    void emit_group(const Group &group);
    llvm::Value *thread_counters();
    llvm::Instruction *if_started(llvm::Instruction *position);
    llvm::Value *look_up(llvm::IRBuilder<> &builder, llvm::Value *address);

    llvm::Function &function;
    std::vector<Group> groups;
    std::vector<const Access *> wide_accesses; // too wide for a group, or scalable
    llvm::Value *counters = nullptr;
};

} // namespace memprof
