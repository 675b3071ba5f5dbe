/* Every form of operator new and delete, for the runtime and for the layout library. The C++
 * standard defines most in terms of a simpler one, and a program may replace any:
 *
 *   new[] nothrow ── new[] ──┬─ new ── malloc       sized, nothrow delete[] ── delete[] ──┐
 *   new nothrow ─────────────┘                      sized, nothrow delete ── delete ──────┴─ free
 *
 * The aligned forms make two more such families, on aligned_alloc and free. The mangled names hold
 * the parameters: m is size_t, and Pv is void *. */
#ifndef MEMPROF_ALLOC_NEW_FORMS_H
#define MEMPROF_ALLOC_NEW_FORMS_H

#include "base/compiler.h"

#define SIZE size_t size_bytes __attribute__((unused))
#define ALIGNMENT size_t alignment __attribute__((unused))
#define TAG const void *nothrow __attribute__((unused))

enum new_form { NEW_PLAIN, NEW_ARRAY, NEW_NOTHROW, NEW_ARRAY_NOTHROW };

/* X(symbol, shown name, form, its alignment or 0, (arguments), parameters...) */
#define NEW_FAMILY(X, base, shown, form, nothrow_form)                                             \
    X(base, shown "(unsigned long)", form, 0, (size_bytes), SIZE)                                  \
    X(base##RKSt9nothrow_t, shown "(unsigned long, std::nothrow_t const&)", nothrow_form, 0,       \
      (size_bytes, nothrow), SIZE, TAG)                                                            \
    X(base##St11align_val_t, shown "(unsigned long, std::align_val_t)", form, alignment,           \
      (size_bytes, alignment), SIZE, ALIGNMENT)                                                    \
    X(base##St11align_val_tRKSt9nothrow_t,                                                         \
      shown "(unsigned long, std::align_val_t, std::nothrow_t const&)", nothrow_form, alignment,   \
      (size_bytes, alignment, nothrow), SIZE, ALIGNMENT, TAG)
#define NEW_FORMS(X)                                                                               \
    NEW_FAMILY(X, _Znwm, "operator new", NEW_PLAIN, NEW_NOTHROW)                                   \
    NEW_FAMILY(X, _Znam, "operator new[]", NEW_ARRAY, NEW_ARRAY_NOTHROW)

/* X(symbol, shown name, the call of the next simpler form, (arguments), parameters...) */
#define DELETE_FAMILY(X, base, shown, simpler, simpler_aligned)                                    \
    X(base, shown, simpler, (pointer), void *pointer)                                              \
    X(base##m, shown, base(pointer), (pointer, size_bytes), void *pointer, SIZE)                   \
    X(base##RKSt9nothrow_t, shown, base(pointer), (pointer, nothrow), void *pointer, TAG)          \
    X(base##St11align_val_t, shown, simpler_aligned, (pointer, alignment), void *pointer,          \
      ALIGNMENT)                                                                                   \
    X(base##mSt11align_val_t, shown, base##St11align_val_t(pointer, alignment),                    \
      (pointer, size_bytes, alignment), void *pointer, SIZE, ALIGNMENT)                            \
    X(base##St11align_val_tRKSt9nothrow_t, shown, base##St11align_val_t(pointer, alignment),       \
      (pointer, alignment, nothrow), void *pointer, ALIGNMENT, TAG)
#define DELETE_FORMS(X)                                                                            \
    DELETE_FAMILY(X, _ZdlPv, "operator delete", free(pointer), free(pointer))                      \
    DELETE_FAMILY(X, _ZdaPv, "operator delete[]", _ZdlPv(pointer),                                 \
                  _ZdlPvSt11align_val_t(pointer, alignment))

/* All their symbols in one string, as base/redirect.h takes them. */
#define FORM_SYMBOL(symbol, ...) #symbol " "
#define DELETE_SYMBOLS DELETE_FORMS(FORM_SYMBOL)

#define DECLARE_NEW(symbol, shown, form, alignment, arguments, ...)                                \
    INTERPOSE void *symbol(__VA_ARGS__);
#define DECLARE_DELETE(symbol, shown, simpler, arguments, ...) INTERPOSE void symbol(__VA_ARGS__);
NEW_FORMS(DECLARE_NEW)
DELETE_FORMS(DECLARE_DELETE)

struct new_request {
    size_t size_bytes;
    size_t alignment; /* 0 for the forms without one */
    enum new_form form;
};

/* Calls the next simpler form, by its public name, for any request but a plain one. */
static inline void *new_by_simpler_form(const void *argument) {
    const struct new_request *request = argument;
    bool is_array = request->form == NEW_ARRAY_NOTHROW;
    if (!request->alignment)
        return (is_array ? _Znam : _Znwm)(request->size_bytes);
    return (is_array ? _ZnamSt11align_val_t : _ZnwmSt11align_val_t)(request->size_bytes,
                                                                    request->alignment);
}

#endif
