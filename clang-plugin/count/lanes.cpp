#include "count/lanes.h"

#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace memprof {
namespace {

constexpr uint64_t max_unrolled_lanes = 16;

Value *address_of(IRBuilder<> &builder, const Lanes &lanes, Value *lane) {
    Type *word = builder.getInt64Ty();
    Value *index = lanes.indexes ? builder.CreateExtractElement(lanes.indexes, lane) : lane;
    index = index->getType()->isPointerTy()
                ? builder.CreatePtrToInt(index, word)
                : builder.CreateIntCast(index, word, lanes.has_signed_indexes);
    return builder.CreateAdd(lanes.base, builder.CreateMul(index, lanes.stride_bytes));
}

// A mask of fixed length as one integer, or null.
Value *bits_of(IRBuilder<> &builder, Value *mask) {
    auto *fixed = dyn_cast<FixedVectorType>(mask->getType());
    return fixed ? builder.CreateBitCast(mask, builder.getIntNTy(fixed->getNumElements()))
                 : nullptr;
}

// Adds the number of active lanes at the first of them: the others may lie outside the block.
void count_together(const Lanes &lanes, const ShadowWriter &writer) {
    IRBuilder<> builder(lanes.position);
    Type *word = builder.getInt64Ty();
    Value *count = lanes.count;
    Value *first = builder.getInt64(0);
    if (Value *bits = lanes.mask ? bits_of(builder, lanes.mask) : nullptr) {
        count = builder.CreateUnaryIntrinsic(Intrinsic::ctpop, bits);
        first = builder.CreateBinaryIntrinsic(Intrinsic::cttz, bits, builder.getFalse());
    } else if (lanes.mask) {
        Type *mask_type = lanes.mask->getType();
        count = builder.CreateAddReduce(
            builder.CreateZExt(lanes.mask, mask_type->getWithNewType(builder.getInt16Ty())));
        first = builder.CreateIntrinsic(Intrinsic::experimental_cttz_elts, {word, mask_type},
                                        {lanes.mask, builder.getFalse()});
    }
    Value *address = address_of(builder, lanes, builder.CreateZExtOrTrunc(first, word));
    Bump bump{lanes.position, nullptr, address, builder.CreateZExtOrTrunc(count, word),
              !isa<ConstantInt>(count)};
    writer.emit(bump);
}

// Gets the place for one lane's code, and the lane's number. It may split the basic block there.
using LaneVisitor = function_ref<void(Instruction *position, Value *lane)>;

void visit_in_loop(const Lanes &lanes, LaneVisitor visit) {
    BasicBlock *before = lanes.position->getParent();
    BasicBlock *after = before->splitBasicBlock(lanes.position);
    Function *function = before->getParent();
    auto *header = BasicBlock::Create(function->getContext(), "memprof.lanes", function, after);
    auto *body = BasicBlock::Create(function->getContext(), "memprof.lane", function, after);
    before->getTerminator()->setSuccessor(0, header);

    IRBuilder<> builder(lanes.position);
    builder.SetInsertPoint(header);
    PHINode *lane = builder.CreatePHI(builder.getInt64Ty(), 2);
    builder.CreateCondBr(builder.CreateICmpULT(lane, lanes.count), body, after);
    builder.SetInsertPoint(body);
    lane->addIncoming(builder.getInt64(0), before);
    lane->addIncoming(builder.CreateAdd(lane, builder.getInt64(1)), body);
    Instruction *position = builder.CreateBr(header);
    if (lanes.mask) {
        builder.SetInsertPoint(position);
        Value *bits = bits_of(builder, lanes.mask);
        Value *is_active =
            bits ? builder.CreateTrunc(
                       builder.CreateLShr(bits, builder.CreateZExtOrTrunc(lane, bits->getType())),
                       builder.getInt1Ty())
                 : builder.CreateExtractElement(lanes.mask, lane);
        position = SplitBlockAndInsertIfThen(is_active, position->getIterator(), false);
    }
    visit(position, lane);
}

void visit_active_lanes(const Lanes &lanes, LaneVisitor visit) {
    auto *count = dyn_cast<ConstantInt>(lanes.count);
    auto *mask = dyn_cast_or_null<Constant>(lanes.mask);
    if (!count || count->getZExtValue() > max_unrolled_lanes ||
        (lanes.mask && (!mask || isa<ConstantExpr>(mask) || mask->containsConstantExpression()))) {
        visit_in_loop(lanes, visit);
        return;
    }
    for (unsigned lane = 0; lane < count->getZExtValue(); lane++)
        if (!mask || mask->getAggregateElement(lane)->isOneValue())
            visit(lanes.position, ConstantInt::get(count->getType(), lane));
}

} // namespace

void count_lanes(const Lanes &lanes, const ShadowWriter &writer, FieldCounts *fields) {
    if (lanes.is_in_one_block)
        count_together(lanes, writer);
    if (lanes.is_in_one_block && !fields)
        return;
    visit_active_lanes(lanes, [&](Instruction *position, Value *lane) {
        IRBuilder<> builder(position);
        Value *address = address_of(builder, lanes, lane);
        if (!lanes.is_in_one_block)
            writer.emit_add(builder, address, builder.getInt64(1));
        if (fields)
            fields->emit_access(position, address, lanes.lane_bytes, lanes.direction);
    });
}

} // namespace memprof
