/* The preload library does not export its counting forms of memcpy, strlen and the rest, so that a
 * plain program pays nothing for them. An instrumented library is bound to them after it is loaded.
 */
#ifndef MEMPROF_LIBC_CALLS_REBINDING_H
#define MEMPROF_LIBC_CALLS_REBINDING_H

/* So is the C++ library, which works on such a library's blocks. Takes the loader's lock. */
void rebind_instrumented_libraries(void);

#endif
