// What the intrinsics that belong to no one processor access.
#include "count/intrinsic_call.h"

#include <llvm/TargetParser/Triple.h>

using namespace llvm;

namespace memprof {
namespace {

// These take pointers, but are hints, markers, or calls to code that counts for itself or not at
// all.
bool accesses_nothing(const IntrinsicCall &call) {
    return call.starts_with({"lifetime.", "invariant.", "prefetch", "clear_cache", "stackrestore",
                             "stackprotector", "va_end", "coro.", "objc.", "instrprof.", "xray.",
                             "asan.", "hwasan.", "eh.return", "eh.sjlj.functioncontext", "gcroot",
                             "adjust.trampoline", "experimental.gc.", "experimental.patchpoint"});
}

// The active lanes of a masked or vector-predicated operation. The mask is its last argument of
// that type; where it stands depends on LLVM's version.
Value *mask_of(IntrinsicCall &call) {
    Value *mask = nullptr;
    for (Value *argument : call.instruction.args())
        if (argument->getType()->isVectorTy() && argument->getType()->isIntOrIntVectorTy(1))
            mask = argument;
    if (call.name == "vp.load.ff") // it returns how many lanes it got through
        return call.below(mask, call.builder.CreateExtractValue(&call.instruction, 1));
    return call.name.contains("vp.") ? call.below(mask, call.argument(-1)) : mask;
}

bool describe_vector_operation(IntrinsicCall &call) {
    bool is_histogram = call.name.starts_with("experimental.vector.histogram.");
    bool is_store = call.instruction.getType()->isVoidTy();
    Direction direction = is_histogram ? updating : is_store ? writing : reading;
    Type *data = is_store ? call.argument(is_histogram ? 1 : 0)->getType() : call.result_type();
    // Lanes that are not whole bytes have no addresses of their own.
    if (call.instruction.getDataLayout().getTypeSizeInBits(data->getScalarType()) % 8 != 0)
        return false;
    uint64_t lane_bytes = call.element_bytes(data);
    Value *pointer = call.pointer();
    Value *mask = mask_of(call);
    IRBuilder<> &builder = call.builder;

    if (pointer->getType()->isVectorTy()) {
        call.add_lanes({direction, builder.getInt64(0), call.length_of(mask), call.word(lane_bytes),
                        call.word(1), mask, pointer});
    } else if (call.name.contains(".strided.")) {
        Value *stride = builder.CreateSExtOrTrunc(call.argument(-3), builder.getInt64Ty());
        call.add_lanes({direction, call.word(pointer), call.length_of(mask), call.word(lane_bytes),
                        stride, mask});
    } else if (call.starts_with({"masked.expandload", "masked.compressstore"})) {
        Value *ones =
            builder.CreateZExt(mask, mask->getType()->getWithNewType(builder.getInt16Ty()));
        call.add_row(direction, pointer, builder.CreateAddReduce(ones), call.word(lane_bytes));
    } else {
        call.add_masked(direction, pointer, mask, lane_bytes);
    }
    return true;
}

// Each column is one vector.
void describe_matrix(IntrinsicCall &call) {
    bool is_store = call.instruction.getType()->isVoidTy();
    Value *element_bytes =
        call.word(call.element_bytes(is_store ? call.argument(0)->getType() : call.result_type()));
    auto in_bytes = [&](Value *elements) {
        return call.builder.CreateMul(call.word(elements), element_bytes);
    };
    call.add_lanes({is_store ? writing : reading, call.word(call.pointer()),
                    call.word(call.argument(-1)), in_bytes(call.argument(-2)),
                    in_bytes(call.argument(-4))});
}

// Each element of these copies and fills is an access of its own.
void describe_elements(IntrinsicCall &call) {
    Value *element_bytes = call.word(call.argument(3));
    Value *count = call.builder.CreateUDiv(call.word(call.argument(2)), element_bytes);
    if (!call.name.starts_with("memset"))
        call.add_row(reading, call.argument(1), count, element_bytes);
    call.add_row(writing, call.argument(0), count, element_bytes);
}

uint64_t argument_list_bytes(const IntrinsicCall &call) {
    return Triple(call.instruction.getModule()->getTargetTriple()).isAArch64() ? 32 : 24;
}

} // namespace

bool describe_generic_intrinsic(IntrinsicCall &call) {
    constexpr uint64_t jump_buffer_bytes = 24;
    Value *pointer = call.pointer();
    if (!pointer || accesses_nothing(call))
        return true;
    if (call.starts_with({"masked.", "vp.load", "vp.store", "vp.gather", "vp.scatter",
                          "experimental.vp.strided.", "experimental.vector.histogram."}))
        return describe_vector_operation(call);

    if (call.name.starts_with("matrix.column.major.")) {
        describe_matrix(call);
    } else if (call.name.ends_with(".element.unordered.atomic")) {
        describe_elements(call);
    } else if (call.name == "experimental.memset.pattern") {
        TypeSize bytes =
            call.instruction.getDataLayout().getTypeAllocSize(call.argument(1)->getType());
        call.add_row(writing, pointer, call.argument(2),
                     call.builder.CreateTypeSize(call.builder.getInt64Ty(), bytes));
    } else if (call.name == "load.relative") {
        call.add_row(reading, call.builder.CreatePtrAdd(pointer, call.argument(1)), call.word(1),
                     call.word(4));
    } else if (call.name == "va_start" || call.name == "va_copy") {
        if (call.name == "va_copy")
            call.add_whole(reading, call.argument(1), argument_list_bytes(call));
        call.add_whole(writing, pointer, argument_list_bytes(call));
    } else if (call.name == "eh.sjlj.setjmp" || call.name == "eh.sjlj.longjmp") {
        call.add_whole(call.name.ends_with("setjmp") ? writing : reading, pointer,
                       jump_buffer_bytes);
    } else {
        return false;
    }
    return true;
}

} // namespace memprof
