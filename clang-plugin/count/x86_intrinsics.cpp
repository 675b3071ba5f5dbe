// What x86-64's intrinsics access.
#include "count/intrinsic_call.h"

#include <llvm/IR/IntrinsicsX86.h>

#include <numeric>

using namespace llvm;

namespace memprof {
namespace {

// Prefetches, cache control, monitors, and the shadow stack, which is never in the heap.
bool accesses_nothing(const IntrinsicCall &call) {
    return call.starts_with({"prefetch", "avx512.gatherpf", "avx512.scatterpf", "cldemote",
                             "clflush", "sse2.clflush", "clwb", "monitor", "sse3.monitor",
                             "umonitor", "clrssbsy", "rstorssp", "wrss", "wruss", "seh."});
}

// Widths that follow from a type.
constexpr uint64_t as_result = 0;
constexpr uint64_t as_second_argument = 1;
// The part of the state that every form of xsave has; the rest depends on the processor.
constexpr uint64_t saved_state_bytes = 576;

// One access at the first pointer. The first prefix that matches decides.
constexpr struct {
    const char *prefix;
    Direction direction;
    uint64_t bytes;
} whole_accesses[] = {
    {"sse3.ldu.dq", reading, as_result},
    {"avx.ldu.dq", reading, as_result},
    {"movrs", reading, as_result},
    {"avx10.vmovrs", reading, as_result},
    {"vcvtnee", reading, as_result},
    {"vcvtneo", reading, as_result},
    {"vbcstne", reading, 2},
    {"mmx.movnt", writing, 8},
    {"directstore", writing, as_second_argument},
    {"aadd", updating, as_second_argument},
    {"aand", updating, as_second_argument},
    {"aor", updating, as_second_argument},
    {"axor", updating, as_second_argument},
    {"cmpccxadd", updating, as_second_argument},
    {"atomic.btc.rm", updating, as_second_argument},
    {"atomic.btr.rm", updating, as_second_argument},
    {"atomic.bts.rm", updating, as_second_argument},
    {"atomic.bt", updating, as_result},
    {"atomic.", updating, as_second_argument},
    {"aesenc128kl", reading, 48},
    {"aesdec128kl", reading, 48},
    {"aesencwide128kl", reading, 48},
    {"aesdecwide128kl", reading, 48},
    {"aesenc256kl", reading, 64},
    {"aesdec256kl", reading, 64},
    {"aesencwide256kl", reading, 64},
    {"aesdecwide256kl", reading, 64},
    {"sse.ldmxcsr", reading, 4},
    {"sse.stmxcsr", writing, 4},
    {"fxrstor", reading, 512},
    {"fxsave", writing, 512},
    {"xrstor", reading, saved_state_bytes},
    {"xsave", writing, saved_state_bytes},
    {"ldtilecfg", reading, 64},
    {"sttilecfg", writing, 64},
    {"invpcid", reading, 16},
};

bool describe_whole_access(IntrinsicCall &call) {
    for (auto [prefix, direction, bytes] : whole_accesses) {
        if (!call.name.starts_with(prefix))
            continue;
        if (bytes == as_result || bytes == as_second_argument)
            bytes = call.instruction.getDataLayout().getTypeStoreSize(
                bytes == as_result ? call.result_type() : call.argument(1)->getType());
        call.add_whole(direction, call.pointer(), bytes);
        return true;
    }
    return false;
}

unsigned lane_count(Type *vector) {
    return cast<FixedVectorType>(vector)->getNumElements();
}

// The first lanes of a mask, which is an integer's bits or the sign bits of a vector.
Value *first_lanes(IRBuilder<> &builder, Value *mask, unsigned count) {
    Type *type = mask->getType();
    if (type->isIntegerTy()) {
        mask = builder.CreateBitCast(
            mask, FixedVectorType::get(builder.getInt1Ty(), type->getIntegerBitWidth()));
    } else {
        mask = builder.CreateBitCast(mask, VectorType::getInteger(cast<VectorType>(type)));
        mask = builder.CreateIsNeg(mask);
    }
    SmallVector<int, 64> lanes(count);
    std::iota(lanes.begin(), lanes.end(), 0);
    return builder.CreateShuffleVector(mask, lanes);
}

// The data or the indexes may have lanes to spare.
void describe_indexed(IntrinsicCall &call, Direction direction, Value *data, Value *mask) {
    Value *indexes = call.argument(2);
    unsigned count = std::min(lane_count(data->getType()), lane_count(indexes->getType()));
    call.add_lanes({direction, call.word(call.pointer()), call.word(count),
                    call.word(call.element_bytes(data->getType())), call.word(call.argument(4)),
                    first_lanes(call.builder, mask, count), indexes});
}

void describe_masked(IntrinsicCall &call, Direction direction, Value *mask) {
    call.add_masked(direction, call.pointer(),
                    first_lanes(call.builder, mask, lane_count(mask->getType())),
                    call.element_bytes(mask->getType()));
}

// In "pmov.qw.mem", each quadword is stored as a word.
void describe_truncating_store(IntrinsicCall &call) {
    char stored = call.name.split(".mem.").first.back();
    unsigned count = lane_count(call.argument(1)->getType());
    call.add_masked(writing, call.pointer(), first_lanes(call.builder, call.argument(2), count),
                    uint64_t{1} << StringRef("bwd").find(stored));
}

// The rows of a tile register, and the bytes in each, from the processor's tile configuration.
std::pair<Value *, Value *> configured_shape(IntrinsicCall &call, uint64_t tile) {
    constexpr uint64_t configuration_bytes = 64, row_bytes_offset = 16, rows_offset = 48;
    IRBuilder<> &builder = call.builder;
    Value *configuration =
        IRBuilder<>(&*call.instruction.getFunction()->getEntryBlock().getFirstInsertionPt())
            .CreateAlloca(ArrayType::get(builder.getInt64Ty(), configuration_bytes / 8));
    builder.CreateIntrinsic(builder.getVoidTy(), Intrinsic::x86_sttilecfg, {configuration});
    auto load = [&](Type *type, uint64_t offset) {
        return builder.CreateLoad(type, builder.CreatePtrAdd(configuration, call.word(offset)));
    };
    Value *rows = load(builder.getInt8Ty(), rows_offset + tile);
    return {rows, load(builder.getInt16Ty(), row_bytes_offset + 2 * tile)};
}

// Each row is one access.
void describe_tile(IntrinsicCall &call) {
    bool has_shape = call.name.ends_with(".internal");
    auto [rows, row_bytes] =
        has_shape ? std::pair(call.argument(0), call.argument(1))
                  : configured_shape(call, cast<ConstantInt>(call.argument(0))->getZExtValue());
    call.add_lanes({call.name.starts_with("tilestore") ? writing : reading,
                    call.word(call.pointer()), call.word(rows), call.word(row_bytes),
                    call.argument(has_shape ? 3 : 2)});
}

} // namespace

bool describe_x86_intrinsic(IntrinsicCall &call) {
    constexpr uint64_t line_bytes = 64;
    IRBuilder<> &builder = call.builder;
    if (!call.pointer() || accesses_nothing(call))
        return true;

    if (call.starts_with({"avx2.gather", "avx512.gather", "avx512.mask.gather"})) {
        describe_indexed(call, reading, call.argument(0), call.argument(3));
    } else if (call.starts_with({"avx512.scatter", "avx512.mask.scatter"})) {
        describe_indexed(call, writing, call.argument(3), call.argument(1));
    } else if (call.starts_with({"avx.maskload", "avx2.maskload"})) {
        describe_masked(call, reading, call.argument(1));
    } else if (call.starts_with({"avx.maskstore", "avx2.maskstore", "sse2.maskmov"})) {
        describe_masked(call, writing, call.argument(1));
    } else if (call.name == "mmx.maskmovq") {
        describe_masked(
            call, writing,
            builder.CreateBitCast(call.argument(1), FixedVectorType::get(builder.getInt8Ty(), 8)));
    } else if (call.name.starts_with("avx512.mask.pmov")) {
        describe_truncating_store(call);
    } else if (call.starts_with({"tileload", "tilestore"})) {
        describe_tile(call);
    } else if (call.starts_with({"movdir64b", "enqcmd"})) {
        call.add_whole(reading, call.argument(1), line_bytes);
        call.add_whole(writing, call.argument(0), line_bytes);
    } else if (call.name == "clzero") {
        Value *line = builder.CreateAnd(call.word(call.pointer()), ~(line_bytes - 1));
        call.add_row(writing, builder.CreateIntToPtr(line, builder.getPtrTy()), call.word(1),
                     call.word(line_bytes));
    } else {
        return describe_whole_access(call);
    }
    return true;
}

} // namespace memprof
