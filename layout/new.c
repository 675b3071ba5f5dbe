/* Every operator new and delete. As the standard has it, each form calls the next simpler one, so a
 * program may replace any. mimalloc's own would abort instead of throwing, and ignore the hint. */
#include "base/cxx_library.h"
#include "functions.h"
#include "heaps.h"
#include "mapped.h"

#include <stdlib.h>

/* LLVM's hints are 1 for cold and 254 for hot, with 128 and 222 for neither. */
enum { MOST_COLD_HINT = 63, LEAST_HOT_HINT = 240 };

static SLOW_PATH void *allocate_or_throw(size_t size_bytes) {
    void *memory;
    while (!(memory = malloc(size_bytes)))
        if (!cxx_run_new_handler())
            cxx_throw_bad_alloc();
    return memory;
}

void *layout_new(size_t size_bytes) {
    void *memory = heaps_try_small(size_bytes);
    return LIKELY(memory) ? memory : allocate_or_throw(size_bytes);
}

void *layout_new_aligned(size_t size_bytes, size_t alignment) {
    void *memory;
    while (!is_power_of_two(alignment) || !(memory = aligned_alloc(alignment, size_bytes)))
        if (!is_power_of_two(alignment) || !cxx_run_new_handler())
            cxx_throw_bad_alloc();
    return memory;
}

/* The mangled names hold the parameters: m is size_t, and Pv is void *. */
REPLACEABLE __typeof__(layout_new) _Znwm __attribute__((alias("layout_new")));
REPLACEABLE __typeof__(layout_new_aligned) _ZnwmSt11align_val_t
    __attribute__((alias("layout_new_aligned")));

REPLACEABLE void *_Znam(size_t size_bytes) {
    return _Znwm(size_bytes);
}

REPLACEABLE void *_ZnamSt11align_val_t(size_t size_bytes, size_t alignment) {
    return _ZnwmSt11align_val_t(size_bytes, alignment);
}

struct request {
    size_t size_bytes;
    size_t alignment; /* 0 for the forms without one */
    bool is_array;
};

static void *call_throwing_form(const void *argument) {
    const struct request *request = argument;
    if (!request->alignment)
        return (request->is_array ? _Znam : _Znwm)(request->size_bytes);
    return (request->is_array ? _ZnamSt11align_val_t : _ZnwmSt11align_val_t)(request->size_bytes,
                                                                             request->alignment);
}

static void *call_nothrow_form(const void *request) {
    return cxx_call_catching(call_throwing_form, request);
}

static void *call_our_form(const void *argument) {
    const struct request *request = argument;
    return request->alignment ? layout_new_aligned(request->size_bytes, request->alignment)
                              : layout_new(request->size_bytes);
}

void *layout_new_aligned_nothrow(size_t size_bytes, size_t alignment) {
    return cxx_call_catching(call_our_form, &(struct request){size_bytes, alignment, false});
}

void *layout_new_nothrow(size_t size_bytes) {
    return layout_new_aligned_nothrow(size_bytes, 0);
}

static void restore_hint(const unsigned char *before) {
    __memprof_layout_hint_v1 = *before;
}

static void *call_with_hint(void *(*call)(const void *), struct request request,
                            unsigned char hint) {
    // NOLINTNEXTLINE(clang-analyzer-deadcode.DeadStores): the cleanup reads it
    __attribute__((cleanup(restore_hint))) unsigned char before = __memprof_layout_hint_v1;
    __memprof_layout_hint_v1 = hint <= MOST_COLD_HINT   ? MEMPROF_HEAP_COLD
                               : hint >= LEAST_HOT_HINT ? MEMPROF_HEAP_HOT
                                                        : MEMPROF_HEAP_ORDINARY;
    return call(&request);
}

#define TAG const void *nothrow __attribute__((unused))

/* The nothrow form, and the two that -fmemory-profile-use calls. */
#define DEFINE_NEW_VARIANTS(base, is_array, alignment, ...)                                        \
    REPLACEABLE void *base##RKSt9nothrow_t(__VA_ARGS__, TAG) {                                     \
        return call_nothrow_form(&(struct request){size_bytes, alignment, is_array});              \
    }                                                                                              \
    REPLACEABLE void *base##12__hot_cold_t(__VA_ARGS__, unsigned char hint) {                      \
        return call_with_hint(call_throwing_form,                                                  \
                              (struct request){size_bytes, alignment, is_array}, hint);            \
    }                                                                                              \
    REPLACEABLE void *base##RKSt9nothrow_t12__hot_cold_t(__VA_ARGS__, TAG, unsigned char hint) {   \
        return call_with_hint(call_nothrow_form,                                                   \
                              (struct request){size_bytes, alignment, is_array}, hint);            \
    }

DEFINE_NEW_VARIANTS(_Znwm, false, 0, size_t size_bytes)
DEFINE_NEW_VARIANTS(_Znam, true, 0, size_t size_bytes)
DEFINE_NEW_VARIANTS(_ZnwmSt11align_val_t, false, alignment, size_t size_bytes, size_t alignment)
DEFINE_NEW_VARIANTS(_ZnamSt11align_val_t, true, alignment, size_t size_bytes, size_t alignment)

#define SIZE size_t size_bytes __attribute__((unused))
#define ALIGNMENT size_t alignment __attribute__((unused))

#define DEFINE_DELETE(symbol, simpler_form, ...)                                                   \
    REPLACEABLE void symbol(__VA_ARGS__) {                                                         \
        simpler_form;                                                                              \
    }

#define DEFINE_RARE_DELETES(base, aligned_form)                                                    \
    DEFINE_DELETE(base##RKSt9nothrow_t, base(pointer), void *pointer, TAG)                         \
    DEFINE_DELETE(base##St11align_val_t, aligned_form, void *pointer, ALIGNMENT)                   \
    DEFINE_DELETE(base##mSt11align_val_t, base##St11align_val_t(pointer, alignment),               \
                  void *pointer, SIZE, ALIGNMENT)                                                  \
    DEFINE_DELETE(base##St11align_val_tRKSt9nothrow_t, base##St11align_val_t(pointer, alignment),  \
                  void *pointer, ALIGNMENT, TAG)

/* A pointer with one of these bits can go straight to mimalloc. There are none if the program has
 * its own delete or free. */
static uintptr_t shortcut_bits;

static void plain_delete(void *pointer) {
    if (LIKELY((uintptr_t)pointer & shortcut_bits))
        mi_free(pointer);
    else
        free(pointer);
}

REPLACEABLE __typeof__(plain_delete) _ZdlPv __attribute__((alias("plain_delete")));

void layout_shorten_deletes(void) {
    if (_ZdlPv == plain_delete && free == layout_free)
        shortcut_bits = MAPPED_ALIGNMENT - 1;
}

DEFINE_DELETE(_ZdlPvm,
              LIKELY((uintptr_t)pointer &shortcut_bits) ? mi_free(pointer) : _ZdlPv(pointer),
              void *pointer, SIZE)
DEFINE_DELETE(_ZdaPv, _ZdlPv(pointer), void *pointer)
DEFINE_DELETE(_ZdaPvm, _ZdaPv(pointer), void *pointer, SIZE)
DEFINE_RARE_DELETES(_ZdlPv, free(pointer))
DEFINE_RARE_DELETES(_ZdaPv, _ZdlPvSt11align_val_t(pointer, alignment))
