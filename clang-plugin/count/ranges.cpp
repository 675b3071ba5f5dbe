#include "count/ranges.h"

#include <memprof/shadow.h>

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace memprof {

constexpr uint64_t max_inline_bytes = 128;
// memmove must load everything before it stores anything.
constexpr uint64_t max_inline_move_bytes = 64;

static std::optional<uint64_t> inline_size(const MemIntrinsic &range) {
    const auto *length = dyn_cast<ConstantInt>(range.getLength());
    uint64_t limit = isa<MemMoveInst>(range) ? max_inline_move_bytes : max_inline_bytes;
    if (!length || length->getValue().ugt(limit))
        return std::nullopt;
    return length->getZExtValue();
}

static bool is_in_plain_memory(const MemIntrinsic &range) {
    const auto *copy = dyn_cast<MemTransferInst>(&range);
    return range.getDestAddressSpace() == 0 && (!copy || copy->getSourceAddressSpace() == 0);
}

void add_range_accesses(MemIntrinsic &range, std::vector<Access> &accesses) {
    uint64_t bytes = inline_size(range).value_or(0);
    if (bytes == 0 || !is_in_plain_memory(range))
        return;
    uint64_t count = MEMPROF_RANGE_ACCESSES(bytes);
    if (auto *copy = dyn_cast<MemTransferInst>(&range))
        accesses.push_back(
            {&range, copy->getRawSource(), count, reading, TypeSize::getFixed(bytes)});
    accesses.push_back({&range, range.getRawDest(), count, writing, TypeSize::getFixed(bytes)});
}

static void emit_inline_move(IRBuilder<> &builder, MemMoveInst &move, uint64_t bytes) {
    if (bytes == 0)
        return;
    // Pieces of one size; the last may overlap the one before it.
    uint64_t piece_bytes = std::min<uint64_t>(bit_floor(bytes), 16);
    Type *piece_type = builder.getIntNTy(static_cast<unsigned>(piece_bytes) * 8);
    if (piece_bytes == 16)
        piece_type = FixedVectorType::get(builder.getInt64Ty(), 2);
    auto at = [&](Value *base, uint64_t offset) {
        return builder.CreateConstGEP1_64(builder.getInt8Ty(), base,
                                          std::min(offset, bytes - piece_bytes));
    };
    SmallVector<Value *, 4> pieces;
    for (uint64_t offset = 0; offset < bytes; offset += piece_bytes)
        pieces.push_back(builder.CreateAlignedLoad(piece_type, at(move.getRawSource(), offset),
                                                   Align(1), move.isVolatile()));
    for (size_t index = 0; index < pieces.size(); index++)
        builder.CreateAlignedStore(pieces[index], at(move.getRawDest(), index * piece_bytes),
                                   Align(1), move.isVolatile());
}

static void emit_inline(IRBuilder<> &builder, MemIntrinsic &range, uint64_t bytes) {
    if (auto *move = dyn_cast<MemMoveInst>(&range))
        emit_inline_move(builder, *move, bytes);
    else if (auto *copy = dyn_cast<MemTransferInst>(&range))
        builder.CreateMemCpyInline(copy->getRawDest(), copy->getDestAlign(), copy->getRawSource(),
                                   copy->getSourceAlign(), copy->getLength(), copy->isVolatile());
    else
        builder.CreateMemSetInline(range.getRawDest(), range.getDestAlign(),
                                   cast<MemSetInst>(range).getValue(), range.getLength(),
                                   range.isVolatile());
}

static void emit_runtime_call(IRBuilder<> &builder, MemIntrinsic &range) {
    const char *name = "__memprof_memset";
    Value *source = range.getArgOperand(1);
    if (isa<MemTransferInst>(range))
        name = isa<MemMoveInst>(range) ? "__memprof_memmove" : "__memprof_memcpy";
    else
        source = builder.CreateZExt(source, builder.getInt32Ty());
    FunctionCallee callee = range.getModule()->getOrInsertFunction(
        name, builder.getPtrTy(), builder.getPtrTy(), source->getType(), builder.getInt64Ty());
    // Under an ifunc resolver, a library's procedure linkage table may not work yet.
    if (auto *declaration = dyn_cast<Function>(callee.getCallee()))
        declaration->addFnAttr(Attribute::NonLazyBind);
    Value *bytes = builder.CreateZExtOrTrunc(range.getLength(), builder.getInt64Ty());
    builder.CreateCall(callee, {range.getRawDest(), source, bytes})->setDoesNotThrow();
}

void lower_range(MemIntrinsic &range) {
    if (!is_in_plain_memory(range))
        return;
    IRBuilder<> builder(&range);
    if (std::optional<uint64_t> bytes = inline_size(range))
        emit_inline(builder, range, *bytes);
    else
        emit_runtime_call(builder, range);
    range.eraseFromParent();
}

void forbid_new_library_calls(Function &function) {
    for (const char *name : {"no-builtin-memcpy", "no-builtin-memmove", "no-builtin-memset",
                             "no-builtin-strlen", "no-builtin-wcslen"})
        function.addFnAttr(name);
}

} // namespace memprof
