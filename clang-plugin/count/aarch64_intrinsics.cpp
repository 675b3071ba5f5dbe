// What aarch64's intrinsics access: the scalar ones, NEON, SVE and SME.
#include "count/intrinsic_call.h"

#include <memprof/shadow.h>

#include <llvm/IR/IntrinsicsAArch64.h>

using namespace llvm;

namespace memprof {
namespace {

// A scalable vector is a whole number of these.
constexpr unsigned quadword_bytes = 16;

// Prefetches, memory tags without their data, and the guarded control stack.
bool accesses_nothing(const IntrinsicCall &call) {
    return call.starts_with({"prefetch", "range.prefetch", "sve.prf", "gcs"}) ||
           is_contained({"irg", "ldg", "stg", "settag"}, call.name);
}

// The vectors that a load returns, or a store takes: their type, and how many there are.
struct Data {
    Direction direction;
    Type *type;
    unsigned count;
};

Data data_of(const IntrinsicCall &call) {
    Type *result = call.instruction.getType();
    if (!result->isVoidTy())
        return {reading, call.result_type(),
                result->isStructTy() ? result->getStructNumElements() : 1};
    Type *type = call.argument(0)->getType();
    int count = 1;
    while (call.argument(count)->getType() == type)
        count++;
    return {writing, type, static_cast<unsigned>(count)};
}

// NEON has no masks, so each of these is one access, as any vector load is.
void describe_neon(IntrinsicCall &call) {
    Data data = data_of(call);
    bool takes_one_element = call.name.ends_with("lane") || call.name.ends_with("r");
    uint64_t bytes = takes_one_element
                         ? call.element_bytes(data.type)
                         : call.instruction.getDataLayout().getTypeStoreSize(data.type);
    call.add_whole(data.direction, call.argument(-1), data.count * bytes);
}

// A store between the two of a pair may make it fail for ever. So the load is counted before it
// runs, as any barrier is, and the store afterwards, if it succeeded.
void describe_exclusive(IntrinsicCall &call) {
    Type *element = call.instruction.getParamElementType(call.instruction.arg_size() - 1);
    uint64_t bytes = element ? call.element_bytes(element) : quadword_bytes;
    if (call.name.starts_with("ld"))
        call.add_whole(reading, call.pointer(), bytes);
    else
        call.add_row(writing, call.pointer(), call.builder.CreateIsNull(&call.instruction),
                     call.word(bytes));
}

Type *predicate_type(IRBuilder<> &builder, uint64_t element_bytes) {
    return ScalableVectorType::get(builder.getInt1Ty(),
                                   quadword_bytes / static_cast<unsigned>(element_bytes));
}

// The same predicate register, as it governs elements of another size.
Value *reinterpret(IRBuilder<> &builder, Value *predicate, Type *type) {
    Type *bytes = predicate_type(builder, 1);
    if (predicate->getType() != bytes)
        predicate =
            builder.CreateIntrinsic(bytes, Intrinsic::aarch64_sve_convert_to_svbool, {predicate});
    return type == bytes ? predicate
                         : builder.CreateIntrinsic(type, Intrinsic::aarch64_sve_convert_from_svbool,
                                                   {predicate});
}

// LLVM can do little with a vector of one lane to a quadword. So such lanes become the even ones of
// twice as many.
Value *as_even_lanes(IRBuilder<> &builder, Value *predicate) {
    Type *type = predicate_type(builder, quadword_bytes / 2);
    Value *numbers = builder.CreateStepVector(type->getWithNewType(builder.getInt64Ty()));
    Value *is_even = builder.CreateIsNull(builder.CreateAnd(numbers, 1));
    return builder.CreateAnd(reinterpret(builder, predicate, type), is_even);
}

void add_quadword_lanes(IntrinsicCall &call, Direction direction, Value *predicate,
                        uint64_t lane_bytes) {
    Value *mask = as_even_lanes(call.builder, predicate);
    call.add_lanes({direction, call.word(call.pointer()), call.length_of(mask),
                    call.word(lane_bytes), call.word(lane_bytes / 2), mask, nullptr, true, true});
}

// A predicate-as-counter governs several vectors that follow each other in memory.
void describe_counted(IntrinsicCall &call, const Data &data, Value *counter) {
    IRBuilder<> &builder = call.builder;
    uint64_t lane_bytes = call.element_bytes(data.type);
    for (unsigned part = 0; part < data.count; part++) {
        Value *mask =
            builder.CreateIntrinsic(predicate_type(builder, lane_bytes),
                                    Intrinsic::aarch64_sve_pext, {counter, builder.getInt32(part)});
        call.add_masked(data.direction, builder.CreateConstGEP1_64(data.type, call.pointer(), part),
                        mask, lane_bytes);
    }
}

// The last two arguments are a base and a vector of offsets, or a vector of bases and an offset.
void describe_indexed(IntrinsicCall &call, const Data &data, Value *mask) {
    uint64_t element_bytes = call.element_bytes(data.type);
    bool has_quadwords = call.starts_with({"sve.ld1q.", "sve.st1q."});
    if (has_quadwords)
        mask = as_even_lanes(call.builder, mask);
    Value *base = call.argument(-2);
    Value *indexes = call.argument(-1);
    if (call.name.ends_with(".scalar.offset"))
        std::swap(base, indexes);
    call.add_lanes({data.direction, call.word(base), call.length_of(mask),
                    call.word(has_quadwords ? quadword_bytes : element_bytes),
                    call.word(call.name.ends_with(".index") ? element_bytes : 1), mask, indexes,
                    call.name.contains(".sxtw")});
}

// The lane of a structure load or store is the whole structure.
void describe_sve(IntrinsicCall &call) {
    IRBuilder<> &builder = call.builder;
    Data data = data_of(call);
    uint64_t element_bytes = call.element_bytes(data.type);
    Value *mask = call.argument(data.direction.writes ? static_cast<int>(data.count) : 0);
    StringRef operation = call.name.split('.').second.split('.').first;

    // The first-fault register tells which lanes these have loaded.
    if (operation == "ldff1" || operation == "ldnf1") {
        Value *loaded =
            builder.CreateIntrinsic(predicate_type(builder, 1), Intrinsic::aarch64_sve_rdffr_z,
                                    {reinterpret(builder, mask, predicate_type(builder, 1))});
        mask = reinterpret(builder, loaded, mask->getType());
    }
    // These load one or two quadwords, and repeat them.
    if (operation == "ld1rq" || operation == "ld1ro") {
        uint64_t bytes = operation == "ld1rq" ? quadword_bytes : 2 * quadword_bytes;
        mask = call.below(mask, call.word(bytes / element_bytes));
    }

    if (call.name.contains(".gather") || call.name.contains(".scatter"))
        describe_indexed(call, data, mask);
    else if (call.name.contains(".pn."))
        describe_counted(call, data, mask);
    else if (operation.ends_with("q") && operation != "ld1rq")
        add_quadword_lanes(call, data.direction, mask,
                           data.count == 1 ? element_bytes : data.count * quadword_bytes);
    else
        call.add_masked(data.direction, call.pointer(), mask, data.count * element_bytes);
}

void describe_sme(IntrinsicCall &call) {
    constexpr uint64_t lookup_table_bytes = 64;
    IRBuilder<> &builder = call.builder;
    Direction direction = call.name.starts_with("sme.st") ? writing : reading;
    if (call.name.ends_with(".zt")) {
        call.add_whole(direction, call.pointer(), lookup_table_bytes);
    } else if (call.name == "sme.ldr" || call.name == "sme.str") {
        // One streaming vector, a number of them away from the pointer.
        Type *word = builder.getInt64Ty();
        Value *bytes =
            builder.CreateShl(builder.CreateIntrinsic(word, Intrinsic::aarch64_sme_cntsd, {}), 3);
        Value *offset = builder.CreateMul(builder.CreateSExt(call.argument(2), word), bytes);
        call.add_row(direction, builder.CreatePtrAdd(call.pointer(), offset), call.word(1), bytes);
    } else {
        Value *mask = call.argument(0);
        unsigned lanes = cast<ScalableVectorType>(mask->getType())->getMinNumElements();
        if (lanes == 1)
            add_quadword_lanes(call, direction, mask, quadword_bytes);
        else
            call.add_masked(direction, call.pointer(), mask, quadword_bytes / lanes);
    }
}

// It sets tags as it fills whole quadwords, and counts as memset does.
void describe_tagging_fill(IntrinsicCall &call) {
    constexpr uint64_t access_bytes = 8;
    static_assert(MEMPROF_RANGE_ACCESSES(quadword_bytes) == quadword_bytes / access_bytes);
    call.add_row(writing, call.pointer(),
                 call.builder.CreateUDiv(call.argument(-1), call.word(access_bytes)),
                 call.word(access_bytes));
}

} // namespace

bool describe_aarch64_intrinsic(IntrinsicCall &call) {
    constexpr uint64_t single_copy_bytes = 64;
    if (accesses_nothing(call))
        return true;
    if (call.starts_with({"neon.ld", "neon.st"}))
        describe_neon(call);
    else if (call.starts_with({"sve.ld", "sve.st"}))
        describe_sve(call);
    else if (call.starts_with({"sme.ld1", "sme.st1", "sme.ldr", "sme.str"}))
        describe_sme(call);
    else if (call.starts_with({"ldx", "ldax", "stx", "stlx"}))
        describe_exclusive(call);
    else if (call.starts_with({"ld64b", "st64b"}))
        call.add_whole(call.name == "ld64b" ? reading : writing, call.pointer(), single_copy_bytes);
    else if (call.name == "stgp")
        call.add_whole(writing, call.pointer(), quadword_bytes);
    else if (call.name == "settag.zero" || call.name == "mops.memset.tag")
        describe_tagging_fill(call);
    else
        return false;
    return true;
}

} // namespace memprof
