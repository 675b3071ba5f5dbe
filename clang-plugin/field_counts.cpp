#include "field_counts.h"

#include "intrinsics.h"

#include <memprof/field_counters.h>
#include <memprof/shadow.h>

#include <llvm/IR/Module.h>

using namespace llvm;

namespace memprof {
namespace {

constexpr int64_t most_group_bytes =
    MEMPROF_FIELD_REACH_BYTES / 4; // on each side of the first access
constexpr uint64_t most_access_bytes = MEMPROF_FIELD_REACH_BYTES / 2;

// 0 if it is not a constant.
uint64_t width_of(const Access &access) {
    Instruction *instruction = access.instruction;
    if (auto *range = dyn_cast<MemIntrinsic>(instruction))
        return cast<ConstantInt>(range->getLength())->getZExtValue();
    Type *type = instruction->getType();
    if (!isa<LoadInst>(instruction))
        type = instruction->getOperand(isa<StoreInst>(instruction) ? 0 : 1)->getType();
    TypeSize size = instruction->getDataLayout().getTypeStoreSize(type);
    return size.isScalable() ? 0 : size.getFixedValue();
}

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

void add_access(Additions &additions, const Access &access, int64_t offset) {
    auto add = [&](int plane, int64_t at, uint64_t count) {
        additions[int64_t{plane} * MEMPROF_FIELD_INDEXES + at] += count;
    };
    uint64_t width = width_of(access);
    if (access.reads != access.writes && access.count == 1 && isPowerOf2_64(width) &&
        Log2_64(width) < MEMPROF_FIELD_WIDTHS) {
        add(MEMPROF_FIELD_WIDTH_PLANE(static_cast<int>(Log2_64(width)), access.writes), offset, 1);
        return;
    }
    for (bool is_write : {false, true}) {
        if (is_write ? access.writes : access.reads) {
            add(MEMPROF_FIELD_START_PLANE(is_write), offset, 1);
            add(MEMPROF_FIELD_LAST_PLANE(is_write), offset + static_cast<int64_t>(width) - 1, 1);
        }
    }
    add(MEMPROF_FIELD_TOTAL_PLANE, offset, access.count);
}

void emit_lanes(Instruction &instruction) {
    // NOLINTNEXTLINE(bugprone-unchecked-optional-access): the caller has checked
    MaskedAccess access = *as_masked_access(instruction);
    auto *vector = dyn_cast<FixedVectorType>(access.type);
    if (!vector || vector->getNumElements() > 64)
        return;
    IRBuilder<> builder(&instruction);
    Type *word = builder.getInt64Ty();
    FunctionCallee count = instruction.getModule()->getOrInsertFunction(
        "__memprof_count_lanes_v1", builder.getVoidTy(), builder.getPtrTy(), word, word,
        builder.getInt32Ty());
    Value *lanes = builder.CreateBitCast(access.mask, builder.getIntNTy(vector->getNumElements()));
    uint64_t lane_bytes = instruction.getDataLayout().getTypeStoreSize(vector->getElementType());
    builder
        .CreateCall(count, {access.address, builder.CreateZExt(lanes, word),
                            builder.getInt64(lane_bytes), builder.getInt32(access.is_store)})
        ->setDoesNotThrow();
}

} // namespace

FieldCounts::FieldCounts(Function &function, ArrayRef<Access> accesses, Origins &origins)
    : function(function) {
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
    for (BasicBlock &block : function)
        for (Instruction &instruction : block)
            if (as_masked_access(instruction))
                masked_accesses.push_back(&instruction);
}

void FieldCounts::add_to_group(const Access &access, DenseMap<Value *, size_t> &open) {
    if (width_of(access) == 0 || width_of(access) > most_access_bytes)
        return;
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

void FieldCounts::emit_group(const Group &group, Value *counters) {
    const Member &lowest =
        *min_element(group, [](const Member &a, const Member &b) { return a.offset < b.offset; });
    Additions additions;
    for (const Member &member : group)
        add_access(additions, *member.access, member.offset - lowest.offset);

    Instruction *last = group.back().access->instruction;
    IRBuilder<> builder(is_barrier(*last) ? last : last->getNextNode());
    Type *word = builder.getInt64Ty();
    Value *address = builder.CreatePtrToInt(lowest.access->address, word);
    Value *map = load_runtime_word(builder, "__memprof_field_map_v1", builder.getPtrTy(), false);
    Value *entry = builder.CreateGEP(builder.getInt32Ty(), map,
                                     builder.CreateLShr(address, MEMPROF_GRANULE_SHIFT));
    // Volatile, for the same reason as the shadow's counters.
    Value *index = builder.CreateAdd(
        builder.CreateZExt(builder.CreateLoad(builder.getInt32Ty(), entry, true), word),
        builder.CreateAnd(address, MEMPROF_GRANULE_BYTES - 1));
    Value *first = builder.CreateGEP(word, counters, index);
    for (auto [position, count] : additions) {
        Value *counter =
            builder.CreateGEP(word, first, builder.getInt64(static_cast<uint64_t>(position)));
        builder.CreateStore(
            builder.CreateAdd(builder.CreateLoad(word, counter, true), builder.getInt64(count)),
            counter, true);
    }
}

void FieldCounts::emit() {
    for (Instruction *access : masked_accesses)
        emit_lanes(*access);
    if (groups.empty())
        return;
    IRBuilder<> builder(&*function.getEntryBlock().getFirstInsertionPt());
    Value *shared =
        load_runtime_word(builder, "__memprof_field_counters_v1", builder.getPtrTy(), false);
    Value *counters =
        builder.CreatePtrAdd(shared, load_runtime_word(builder, "__memprof_field_thread_offset_v1",
                                                       builder.getInt64Ty(), true));
    for (const Group &group : groups)
        emit_group(group, counters);
}

} // namespace memprof
