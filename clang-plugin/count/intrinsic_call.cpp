#include "count/intrinsic_call.h"

#include "base/message.h"

#include <llvm/Demangle/Demangle.h>

using namespace llvm;

namespace memprof {

IntrinsicCall::IntrinsicCall(IntrinsicInst &instruction, std::vector<Access> &accesses,
                             std::vector<Lanes> &lanes)
    : instruction(instruction), builder(instruction.getNextNode()),
      name(Intrinsic::getBaseName(instruction.getIntrinsicID())), accesses(accesses),
      all_lanes(lanes) {
    name.consume_front("llvm.");
    builder.SetCurrentDebugLocation(instruction.getDebugLoc());
}

bool IntrinsicCall::starts_with(std::initializer_list<const char *> prefixes) const {
    return any_of(prefixes, [&](const char *prefix) { return name.starts_with(prefix); });
}

Value *IntrinsicCall::argument(int index) const {
    return *((index < 0 ? instruction.arg_end() : instruction.arg_begin()) + index);
}

Value *IntrinsicCall::pointer() const {
    for (auto [index, type] : enumerate(instruction.getFunctionType()->params()))
        if (type->isPtrOrPtrVectorTy())
            return argument(static_cast<int>(index));
    return nullptr;
}

Type *IntrinsicCall::result_type() const {
    Type *type = instruction.getType();
    return type->isStructTy() ? type->getStructElementType(0) : type;
}

uint64_t IntrinsicCall::element_bytes(Type *type) const {
    return instruction.getDataLayout().getTypeStoreSize(type->getScalarType());
}

Value *IntrinsicCall::word(Value *value) {
    return value->getType()->isPointerTy() ? builder.CreatePtrToInt(value, builder.getInt64Ty())
                                           : builder.CreateZExtOrTrunc(value, builder.getInt64Ty());
}

Value *IntrinsicCall::word(uint64_t number) {
    return builder.getInt64(number);
}

Value *IntrinsicCall::length_of(Value *vector) {
    return builder.CreateElementCount(builder.getInt64Ty(),
                                      cast<VectorType>(vector->getType())->getElementCount());
}

Value *IntrinsicCall::below(Value *mask, Value *limit) {
    Value *is_below = builder.CreateIntrinsic(mask->getType(), Intrinsic::get_active_lane_mask,
                                              {builder.getInt64(0), word(limit)});
    return builder.CreateLogicalAnd(is_below, mask);
}

void IntrinsicCall::add_whole(Direction direction, Value *address, uint64_t bytes) {
    if (is_counted_pointer(address))
        accesses.push_back({&instruction, address, 1, direction, TypeSize::getFixed(bytes)});
}

void IntrinsicCall::add_row(Direction direction, Value *address, Value *count, Value *lane_bytes) {
    if (is_counted_pointer(address))
        add_lanes({direction, word(address), word(count), lane_bytes, lane_bytes, nullptr, nullptr,
                   true, true});
}

void IntrinsicCall::add_masked(Direction direction, Value *address, Value *mask,
                               uint64_t lane_bytes) {
    if (is_counted_pointer(address))
        add_lanes({direction, word(address), length_of(mask), word(lane_bytes), word(lane_bytes),
                   mask, nullptr, true, true});
}

void IntrinsicCall::add_lanes(Lanes lanes) {
    lanes.position = &*builder.GetInsertPoint();
    all_lanes.push_back(lanes);
}

static void warn_of_gap(const IntrinsicInst &instruction) {
    const Function &function = *instruction.getFunction();
    function.getContext().diagnose(
        Message(DS_Warning, "the accesses of " + instruction.getCalledFunction()->getName() +
                                " in " + demangle(function.getName()) + " are not counted"));
}

void add_intrinsic_accesses(IntrinsicInst &instruction, std::vector<Access> &accesses,
                            std::vector<Lanes> &lanes) {
    if (instruction.doesNotAccessMemory() || instruction.onlyAccessesInaccessibleMemory())
        return;
    IntrinsicCall call(instruction, accesses, lanes);
    Value *pointer = call.pointer();
    if (pointer && pointer->getType()->getPointerAddressSpace() != 0)
        return;
    bool is_known = call.name.consume_front("x86.")       ? describe_x86_intrinsic(call)
                    : call.name.consume_front("aarch64.") ? describe_aarch64_intrinsic(call)
                                                          : describe_generic_intrinsic(call);
    if (!is_known && pointer)
        warn_of_gap(instruction);
}

} // namespace memprof
