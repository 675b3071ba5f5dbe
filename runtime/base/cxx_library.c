#include "base/cxx_library.h"

#include "base/same_module.h"

#include <dlfcn.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <unwind.h>

/* A weak reference finds the function in a program that links the library. A C program may have
 * loaded one since, with a plugin. */
#define CXX_FUNCTION(name) ((__typeof__(name) *)find((void *)(name), #name))

typedef void new_handler(void);
__attribute__((weak)) new_handler *_ZSt15get_new_handlerv(void);
__attribute__((weak)) void _ZSt17__throw_bad_allocv(void);
__attribute__((weak)) void *__cxa_begin_catch(void *exception);
__attribute__((weak)) void __cxa_end_catch(void);

static void *find(void *linked, const char *name) {
    static const char *const libraries[] = {"libstdc++.so.6", "libc++.so.1"};
    void *found = linked;
    for (size_t index = 0; !found && index < COUNT_OF(libraries); index++) {
        void *library = dlopen(libraries[index], RTLD_LAZY | RTLD_NOLOAD);
        if (library) {
            found = dlsym(library, name);
            dlclose(library);
        }
    }
    return found;
}

bool cxx_library_is_shared(void) {
    return _ZSt15get_new_handlerv &&
           !is_same_module((void *)_ZSt15get_new_handlerv, (void *)cxx_library_is_shared);
}

bool cxx_library_contains(const void *function) {
    return is_same_module(function, (void *)_ZSt15get_new_handlerv) ||
           is_same_module(function, (void *)_ZSt17__throw_bad_allocv);
}

bool cxx_run_new_handler(void) {
    new_handler *(*get_handler)(void) = CXX_FUNCTION(_ZSt15get_new_handlerv);
    new_handler *handler = get_handler ? get_handler() : NULL;
    if (handler)
        handler();
    return handler;
}

void cxx_throw_bad_alloc(void) {
    void (*throw_bad_alloc)(void) = CXX_FUNCTION(_ZSt17__throw_bad_allocv);
    if (throw_bad_alloc)
        throw_bad_alloc();
    fputs("memprof: operator new is out of memory, and no C++ library can throw bad_alloc\n",
          stderr);
    abort();
}

static THREAD_LOCAL jmp_buf *innermost_catch;

/* C has no catch. This personality routine claims every exception for the frame that names it;
 * when the unwinder gets there, it has run the destructors of the frames in between. */
__attribute__((used)) static _Unwind_Reason_Code catch_all(int version, _Unwind_Action actions,
                                                           _Unwind_Exception_Class exception_class,
                                                           struct _Unwind_Exception *exception,
                                                           struct _Unwind_Context *context) {
    (void)version, (void)exception_class, (void)context;
    if (actions & _UA_SEARCH_PHASE)
        return _URC_HANDLER_FOUND;
    if (!(actions & _UA_HANDLER_FRAME))
        return _URC_CONTINUE_UNWIND; /* the thread is being cancelled */
    CXX_FUNCTION(__cxa_begin_catch)(exception);
    CXX_FUNCTION(__cxa_end_catch)();
    longjmp(*innermost_catch, 1);
}

static SLOW_PATH void *call_in_catching_frame(void *(*function)(const void *),
                                              const void *argument) {
    __asm__ volatile(".cfi_personality 0x1b, catch_all"); /* a 4-byte offset from here */
    void *result = function(argument);
    __asm__ volatile("" ::: "memory"); /* no tail call: the frame has to be there */
    return result;
}

void *cxx_call_catching(void *(*function)(const void *), const void *argument) {
    jmp_buf landing;
    jmp_buf *outer = innermost_catch;
    innermost_catch = &landing;
    void *volatile result = NULL;
    if (!setjmp(landing))
        result = call_in_catching_frame(function, argument);
    innermost_catch = outer;
    return result;
}
