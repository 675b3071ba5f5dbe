/* The C++ standard defines most forms in terms of a simpler one, and a program may replace any. So
 * a form does the work itself only if all those under it are ours:
 *
 *   new[] nothrow ── new[] ──┬─ new ── malloc       sized, nothrow delete[] ── delete[] ──┐
 *   new nothrow ─────────────┘                      sized, nothrow delete ── delete ──────┴─ free
 *
 * The aligned forms make two more such families, on aligned_alloc and free. If the replacements are
 * in a shared library, our definitions hide them, so every form passes its call on. */
#include "alloc/new.h"

#include "alloc/blocks.h"
#include "base/cxx_library.h"
#include "process/failures.h"
#include "process/interpose.h"

/* The mangled names hold the parameters: m is size_t, and Pv is void *. */
INTERPOSE void *_Znwm(size_t size_bytes);
INTERPOSE void *_Znam(size_t size_bytes);
INTERPOSE void *_ZnwmSt11align_val_t(size_t size_bytes, size_t alignment);
INTERPOSE void *_ZnamSt11align_val_t(size_t size_bytes, size_t alignment);
INTERPOSE void _ZdlPv(void *pointer);
INTERPOSE void _ZdaPv(void *pointer);
INTERPOSE void _ZdlPvSt11align_val_t(void *pointer, size_t alignment);
INTERPOSE void _ZdaPvSt11align_val_t(void *pointer, size_t alignment);

#define NEW_FAMILY(X, base)                                                                        \
    X(base) X(base##RKSt9nothrow_t) X(base##St11align_val_t) X(base##St11align_val_tRKSt9nothrow_t)
#define DELETE_FAMILY(X, base) NEW_FAMILY(X, base) X(base##m) X(base##mSt11align_val_t)
#define ALL_FORMS(X)                                                                               \
    NEW_FAMILY(X, _Znwm) NEW_FAMILY(X, _Znam) DELETE_FAMILY(X, _ZdlPv) DELETE_FAMILY(X, _ZdaPv)

static bool is_any_replaced = true; /* until start-up has looked */

/* All NULL unless a library has replacements. */
static struct next_forms {
#define FORM_POINTER(symbol) void *symbol;
    ALL_FORMS(FORM_POINTER)
} next_forms;

/* An allocator that brings its own malloc too is what the runtime stands in for. Its forms of
 * delete have been redirected by now. */
static void find_library_forms(void) {
    if (!cxx_library_is_shared())
        return;
    bool has_replacements = false;
#define FIND_FORM(symbol)                                                                          \
    next_forms.symbol = libc_find_next(#symbol);                                                   \
    has_replacements |= next_forms.symbol && !cxx_library_contains(next_forms.symbol) &&           \
                        !is_runtime_code(next_forms.symbol) &&                                     \
                        !is_same_module(next_forms.symbol, (void *)next_allocator.malloc);
    ALL_FORMS(FIND_FORM)
    is_any_replaced |= has_replacements;
    if (!has_replacements)
        glibc.memset(&next_forms, 0, sizeof next_forms);
}

void new_start(void) {
    const void *const forms[] = {(void *)_Znwm,
                                 (void *)_Znam,
                                 (void *)_ZnwmSt11align_val_t,
                                 (void *)_ZnamSt11align_val_t,
                                 (void *)_ZdlPv,
                                 (void *)_ZdaPv,
                                 (void *)_ZdlPvSt11align_val_t,
                                 (void *)_ZdaPvSt11align_val_t};
    is_any_replaced = program_has_own_malloc;
    for (size_t index = 0; index < COUNT_OF(forms); index++)
        is_any_replaced |= !is_runtime_code(forms[index]);
    find_library_forms();
}

struct request {
    size_t size_bytes;
    size_t alignment; /* 0 for the forms without one */
    bool is_array;
    const struct call *call;
};

static void *try_once(const struct request *request) {
    size_t size_bytes = max_u64(request->size_bytes, 1);
    size_t alignment = request->alignment;
    if (!alignment)
        return program_has_own_malloc ? malloc(size_bytes)
                                      : blocks_allocate(size_bytes, request->call);
    if (!program_has_own_malloc)
        return blocks_allocate_aligned(size_bytes, alignment, request->call);
    alignment = max_u64(alignment, sizeof(void *));
    return aligned_alloc(alignment, max_u64(align_up(size_bytes, alignment), size_bytes));
}

/* What the plain, throwing form does. */
static SLOW_PATH void *allocate_or_throw(const struct request *request) {
    if (request->alignment & (request->alignment - 1))
        cxx_throw_bad_alloc();
    void *memory;
    while (!(memory = try_once(request)))
        if (!cxx_run_new_handler())
            cxx_throw_bad_alloc();
    return memory;
}

static void *call_throwing_form(const void *argument) {
    const struct request *request = argument;
    if (!is_any_replaced)
        return allocate_or_throw(request);
    if (!request->alignment)
        return (request->is_array ? _Znam : _Znwm)(request->size_bytes);
    return (request->is_array ? _ZnamSt11align_val_t : _ZnwmSt11align_val_t)(request->size_bytes,
                                                                             request->alignment);
}

/* NULL leaves the rest to the standard's route. */
FAST_PATH void *try_directly(size_t size_bytes, size_t alignment, const struct call *call) {
    if (UNLIKELY(is_any_replaced || (alignment & (alignment - 1))))
        return NULL;
    return alignment ? blocks_allocate_aligned(size_bytes, alignment, call)
                     : blocks_allocate(size_bytes, call);
}

enum form { PLAIN, ARRAY, NOTHROW, ARRAY_NOTHROW };

static SLOW_PATH void *new_slow(enum form form, size_t size_bytes, size_t alignment,
                                const struct call *call, void *next_form) {
    /* What follows the size is an alignment, or a tag that nobody reads. */
    if (next_form)
        return ((void *(*)(size_t, size_t, size_t))next_form)(size_bytes, alignment, 0);
    struct request request = {size_bytes, alignment, form == ARRAY_NOTHROW, call};
    if ((form == PLAIN || form == ARRAY) && !is_any_replaced)
        manners_on_failed_allocation(size_bytes, false);
    if (form == PLAIN)
        return allocate_or_throw(&request);
    return form == ARRAY ? call_throwing_form(&request)
                         : cxx_call_catching(call_throwing_form, &request);
}

#define TAG const void *nothrow __attribute__((unused))

#define DEFINE_NEW(symbol, shown_name, form, alignment, ...)                                       \
    INTERPOSE void *symbol(__VA_ARGS__) {                                                          \
        bool is_skipped = !(alignment) && !is_any_replaced && blocks_skips_allocation(size_bytes); \
        void *memory = is_skipped ? next_allocator.malloc(size_bytes) : NULL;                      \
        if (memory)                                                                                \
            return memory;                                                                         \
        DESCRIBE_CALL(symbol, shown_name);                                                         \
        memory = try_directly(size_bytes, alignment, &call);                                       \
        return LIKELY(memory) ? memory                                                             \
                              : new_slow(form, size_bytes, alignment, &call, next_forms.symbol);   \
    }

DEFINE_NEW(_Znwm, "operator new(unsigned long)", PLAIN, 0, size_t size_bytes)
DEFINE_NEW(_Znam, "operator new[](unsigned long)", ARRAY, 0, size_t size_bytes)
DEFINE_NEW(_ZnwmRKSt9nothrow_t, "operator new(unsigned long, std::nothrow_t const&)", NOTHROW, 0,
           size_t size_bytes, TAG)
DEFINE_NEW(_ZnamRKSt9nothrow_t, "operator new[](unsigned long, std::nothrow_t const&)",
           ARRAY_NOTHROW, 0, size_t size_bytes, TAG)
DEFINE_NEW(_ZnwmSt11align_val_t, "operator new(unsigned long, std::align_val_t)", PLAIN, alignment,
           size_t size_bytes, size_t alignment)
DEFINE_NEW(_ZnamSt11align_val_t, "operator new[](unsigned long, std::align_val_t)", ARRAY,
           alignment, size_t size_bytes, size_t alignment)
DEFINE_NEW(_ZnwmSt11align_val_tRKSt9nothrow_t,
           "operator new(unsigned long, std::align_val_t, std::nothrow_t const&)", NOTHROW,
           alignment, size_t size_bytes, size_t alignment, TAG)
DEFINE_NEW(_ZnamSt11align_val_tRKSt9nothrow_t,
           "operator new[](unsigned long, std::align_val_t, std::nothrow_t const&)", ARRAY_NOTHROW,
           alignment, size_t size_bytes, size_t alignment, TAG)

#define DEFINE_DELETE(symbol, shown_name, simpler_form, arguments, ...)                            \
    INTERPOSE void symbol(__VA_ARGS__) {                                                           \
        if (LIKELY(!is_any_replaced) && blocks_skips_free(pointer)) {                              \
            next_allocator.free(pointer);                                                          \
            return;                                                                                \
        }                                                                                          \
        DESCRIBE_CALL(symbol, shown_name);                                                         \
        if (LIKELY(!is_any_replaced))                                                              \
            blocks_free(pointer, &call);                                                           \
        else if (next_forms.symbol)                                                                \
            ((__typeof__(symbol) *)next_forms.symbol) arguments;                                   \
        else                                                                                       \
            simpler_form;                                                                          \
    }

/* The sized and nothrow forms of one family, whose own form is `base`. */
#define DEFINE_DELETES(base, shown_name)                                                           \
    DEFINE_DELETE(base##m, shown_name, base(pointer), (pointer, size_bytes), void *pointer,        \
                  size_t size_bytes)                                                               \
    DEFINE_DELETE(base##RKSt9nothrow_t, shown_name, base(pointer), (pointer, nothrow),             \
                  void *pointer, TAG)                                                              \
    DEFINE_DELETE(base##mSt11align_val_t, shown_name, base##St11align_val_t(pointer, alignment),   \
                  (pointer, size_bytes, alignment), void *pointer, size_t size_bytes,              \
                  size_t alignment)                                                                \
    DEFINE_DELETE(base##St11align_val_tRKSt9nothrow_t, shown_name,                                 \
                  base##St11align_val_t(pointer, alignment), (pointer, alignment, nothrow),        \
                  void *pointer, size_t alignment, TAG)

DEFINE_DELETE(_ZdlPv, "operator delete", free(pointer), (pointer), void *pointer)
DEFINE_DELETE(_ZdaPv, "operator delete[]", _ZdlPv(pointer), (pointer), void *pointer)
DEFINE_DELETE(_ZdlPvSt11align_val_t, "operator delete", free(pointer), (pointer, alignment),
              void *pointer, size_t alignment)
DEFINE_DELETE(_ZdaPvSt11align_val_t, "operator delete[]", _ZdlPvSt11align_val_t(pointer, alignment),
              (pointer, alignment), void *pointer, size_t alignment)
DEFINE_DELETES(_ZdlPv, "operator delete")
DEFINE_DELETES(_ZdaPv, "operator delete[]")
