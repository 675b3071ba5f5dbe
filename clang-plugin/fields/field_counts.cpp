#include "fields/field_counts.h"

#include "base/granules.h"
#include "base/invariant.h"
#include "fields/field_checks.h"

#include <memprof/field_counters.h>
#include <memprof/shadow.h>

#include <llvm/ADT/MapVector.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace memprof {
namespace {

constexpr int64_t most_group_bytes =
    MEMPROF_FIELD_REACH_BYTES / 4; // on each side of the first access
constexpr uint64_t most_access_bytes = MEMPROF_FIELD_REACH_BYTES / 2;

Value *load_runtime_word(IRBuilder<> &builder, const char *name, Type *type, bool is_thread_local) {
    auto *variable =
        cast<GlobalVariable>(builder.GetInsertBlock()->getModule()->getOrInsertGlobal(name, type));
    if (is_thread_local)
        variable->setThreadLocalMode(GlobalValue::InitialExecTLSModel);
    LoadInst *load = builder.CreateLoad(type, variable);
    if (!is_thread_local)
        load->setMetadata(LLVMContext::MD_invariant_load, MDNode::get(builder.getContext(), {}));
    return load;
}

// From a plane and an offset, as one index, to what is added there.
using Additions = SmallMapVector<int64_t, uint64_t, 8>;

void add_access(Additions &additions, Direction direction, uint64_t bytes, uint64_t count,
                int64_t offset) {
    auto add = [&](int plane, int64_t at, uint64_t amount) {
        additions[int64_t{plane} * MEMPROF_FIELD_INDEXES + at] += amount;
    };
    if (direction.reads != direction.writes && count == 1 && isPowerOf2_64(bytes) &&
        Log2_64(bytes) < MEMPROF_FIELD_WIDTHS) {
        add(MEMPROF_FIELD_WIDTH_PLANE(static_cast<int>(Log2_64(bytes)), direction.writes), offset,
            1);
        return;
    }
    for (bool is_write : {false, true}) {
        if (is_write ? direction.writes : direction.reads) {
            add(MEMPROF_FIELD_START_PLANE(is_write), offset, 1);
            add(MEMPROF_FIELD_LAST_PLANE(is_write), offset + static_cast<int64_t>(bytes) - 1, 1);
        }
    }
    add(MEMPROF_FIELD_TOTAL_PLANE, offset, count);
}

// Volatile, for the same reason as the shadow's counters.
void emit_addition(IRBuilder<> &builder, Value *first, int64_t position, uint64_t count) {
    Type *word = builder.getInt64Ty();
    Value *counter =
        builder.CreateGEP(word, first, builder.getInt64(static_cast<uint64_t>(position)));
    builder.CreateStore(
        builder.CreateAdd(builder.CreateLoad(word, counter, true), builder.getInt64(count)),
        counter, true);
}

// Where an access is counted: after it, unless the block may be gone by then.
Instruction *position_of(const Access &access) {
    return is_barrier(*access.instruction) ? access.instruction : access.instruction->getNextNode();
}

} // namespace

FieldCounts::FieldCounts(Function &function, ArrayRef<Access> accesses, Origins &origins)
    : function(function) {
    const ArrayRef<Access> all_accesses = accesses;
    while (!accesses.empty()) {
        DenseMap<Value *, size_t> open;
        for (Instruction &instruction : *accesses.front().instruction->getParent()) {
            for (; !accesses.empty() && accesses.front().instruction == &instruction;
                 accesses = accesses.drop_front())
                if (origins.may_be_heap(origins.of(accesses.front().address)))
                    add_to_group(accesses.front(), open);
            if (is_barrier(instruction))
                open.clear();
        }
    }
    if constexpr (is_checked_build) {
        std::vector<const Access *> counted = wide_accesses;
        for (const Group &group : groups) {
            check_field_group(*group.front().access, *position_of(*group.back().access));
            for (const Member &member : group)
                counted.push_back(member.access);
        }
        check_field_accesses(all_accesses, origins, counted);
    }
}

void FieldCounts::add_to_group(const Access &access, DenseMap<Value *, size_t> &open) {
    if (access.bytes.isZero())
        return;
    if (access.bytes.isScalable() || access.bytes.getFixedValue() > most_access_bytes) {
        wide_accesses.push_back(&access);
        return;
    }
    APInt offset(64, 0);
    Value *base =
        access.address->stripAndAccumulateConstantOffsets(function.getDataLayout(), offset, true);
    auto [entry, is_new] = open.try_emplace(base, groups.size());
    if (is_new || (offset - static_cast<uint64_t>(groups[entry->second].front().offset))
                      .abs()
                      .uge(most_group_bytes)) {
        entry->second = groups.size();
        groups.emplace_back();
    }
    groups[entry->second].push_back({&access, offset.getSExtValue()});
}

Value *FieldCounts::thread_counters() {
    if (counters)
        return counters;
    IRBuilder<> builder(&*function.getEntryBlock().getFirstInsertionPt());
    Value *shared =
        load_runtime_word(builder, "__memprof_field_counters_v1", builder.getPtrTy(), false);
    counters =
        builder.CreatePtrAdd(shared, load_runtime_word(builder, "__memprof_field_thread_offset_v1",
                                                       builder.getInt64Ty(), true));
    return counters;
}

// Code can run before there are counters: under an ifunc resolver, or in a library whose
// constructor is still to come. No block has a place in the map then, so it has nothing to count.
Instruction *FieldCounts::if_started(Instruction *position) {
    Value *is_started = IRBuilder<>(position).CreateIsNotNull(thread_counters());
    return SplitBlockAndInsertIfThen(is_started, position->getIterator(), false,
                                     MDBuilder(function.getContext()).createLikelyBranchWeights());
}

// The address's counter in plane 0.
Value *FieldCounts::look_up(IRBuilder<> &builder, Value *address) {
    Type *word = builder.getInt64Ty();
    address = builder.CreatePtrToInt(address, word);
    Value *map = load_runtime_word(builder, "__memprof_field_map_v1", builder.getPtrTy(), false);
    Value *entry = builder.CreateGEP(builder.getInt32Ty(), map, granule_of(builder, address));
    Value *index = builder.CreateZExt(builder.CreateLoad(builder.getInt32Ty(), entry, true), word);
    index = builder.CreateAdd(index, builder.CreateAnd(address, MEMPROF_GRANULE_BYTES - 1));
    return builder.CreateGEP(word, thread_counters(), index);
}

void FieldCounts::emit_group(const Group &group) {
    const Member &lowest =
        *min_element(group, [](const Member &a, const Member &b) { return a.offset < b.offset; });
    Additions additions;
    for (auto [access, offset] : group)
        add_access(additions, access->direction, access->bytes.getFixedValue(), access->count,
                   offset - lowest.offset);
    if constexpr (is_checked_build) {
        uint64_t count = 0;
        for (const Member &member : group)
            count += member.access->count;
        check_field_additions(function, {additions.begin(), additions.end()}, count);
    }

    IRBuilder<> builder(if_started(position_of(*group.back().access)));
    Value *first = look_up(builder, lowest.access->address);
    for (auto [position, count] : additions)
        emit_addition(builder, first, position, count);
}

void FieldCounts::emit_access(Instruction *position, Value *address, Value *bytes,
                              Direction direction) {
    IRBuilder<> builder(if_started(position));
    Value *first = look_up(builder, address);
    auto *known = dyn_cast<ConstantInt>(bytes);
    if (known && known->getZExtValue() <= most_access_bytes) {
        Additions additions;
        add_access(additions, direction, known->getZExtValue(), 1, 0);
        if constexpr (is_checked_build)
            check_field_additions(function, {additions.begin(), additions.end()}, 1);
        for (auto [place, count] : additions)
            emit_addition(builder, first, place, count);
        return;
    }
    Value *end = builder.CreateAdd(builder.CreatePtrToInt(address, builder.getInt64Ty()), bytes);
    Value *last = look_up(builder, builder.CreateSub(end, builder.getInt64(1)));
    auto add = [&](Value *counter, int plane) {
        emit_addition(builder, counter, int64_t{plane} * MEMPROF_FIELD_INDEXES, 1);
    };
    for (bool is_write : {false, true}) {
        if (is_write ? direction.writes : direction.reads) {
            add(first, MEMPROF_FIELD_START_PLANE(is_write));
            add(last, MEMPROF_FIELD_LAST_PLANE(is_write));
        }
    }
    add(first, MEMPROF_FIELD_TOTAL_PLANE);
}

void FieldCounts::emit() {
    // From the end, so that each split of a basic block moves only a few instructions.
    llvm::sort(groups,
               [](const Group &a, const Group &b) { return a.back().access > b.back().access; });
    for (const Group &group : groups)
        emit_group(group);
    for (const Access *access : reverse(wide_accesses)) {
        if constexpr (is_checked_build)
            require(access->count == 1, function, "several accesses are counted by offset as one");
        IRBuilder<> builder(position_of(*access));
        Value *bytes = builder.CreateTypeSize(builder.getInt64Ty(), access->bytes);
        emit_access(&*builder.GetInsertPoint(), access->address, bytes, access->direction);
    }
}

} // namespace memprof
