/* Attributes and arithmetic that every layer uses. */
#ifndef MEMPROF_BASE_COMPILER_H
#define MEMPROF_BASE_COMPILER_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define FAST_PATH static inline __attribute__((always_inline))
#define SLOW_PATH __attribute__((noinline))
#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

/* -fvisibility does not cover declarations, and without this they are reached through the GOT. */
#define HIDDEN __attribute__((visibility("hidden")))
#define EXPORTED __attribute__((visibility("default")))
/* For a function that stands in for libc's. It is weak, so that a program may have its own. */
#define INTERPOSE __attribute__((weak)) EXPORTED
#define ALIAS_OF(name) __attribute__((weak, alias(#name))) EXPORTED
/* Other TLS models may call malloc. */
#define THREAD_LOCAL _Thread_local __attribute__((tls_model("initial-exec")))

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define KIB ((size_t)1 << 10)
#define MIB ((size_t)1 << 20)
#define CACHE_LINE_BYTES 64

#define LOAD_RELAXED(object) atomic_load_explicit(object, memory_order_relaxed)
#define LOAD_ACQUIRE(object) atomic_load_explicit(object, memory_order_acquire)
#define STORE_RELAXED(object, value) atomic_store_explicit(object, value, memory_order_relaxed)
#define STORE_RELEASE(object, value) atomic_store_explicit(object, value, memory_order_release)

__extension__ typedef unsigned __int128 uint128_t;

/* A cast would call into libgcc. */
static inline double wide_to_double(uint128_t value) {
    return (double)(uint64_t)(value >> 64) * 0x1p64 + (double)(uint64_t)value;
}

static inline uint64_t min_u64(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

static inline uint64_t max_u64(uint64_t a, uint64_t b) {
    return a > b ? a : b;
}

static inline uint64_t saturating_product(uint64_t a, uint64_t b) {
    uint64_t product;
    return __builtin_mul_overflow(a, b, &product) ? UINT64_MAX : product;
}

/* `alignment` is a power of two. */
static inline uintptr_t align_down(uintptr_t value, size_t alignment) {
    return value & ~(alignment - 1);
}

static inline uintptr_t align_up(uintptr_t value, size_t alignment) {
    return align_down(value + alignment - 1, alignment);
}

/* `value` is not zero. */
static inline unsigned floor_log2(uint64_t value) {
    return 63 - (unsigned)__builtin_clzll(value);
}

static inline bool is_power_of_two(size_t value) {
    return value && !(value & (value - 1));
}

/* `value` is at most 2^63. */
static inline size_t round_up_to_power_of_two(size_t value) {
    return value <= 1 ? 1 : (size_t)2 << floor_log2(value - 1);
}

#endif
