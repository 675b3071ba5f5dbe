/* For the functions that stand in for libc's. */
#ifndef MEMPROF_PROCESS_INTERPOSE_H
#define MEMPROF_PROCESS_INTERPOSE_H

#include "base/libc.h"
#include "counters/shadow.h"
#include "entry/startup.h"

/* Weak, so that a program may have its own. */
#define INTERPOSE __attribute__((weak)) EXPORTED
#define ALIAS_OF(name) __attribute__((weak, alias(#name))) EXPORTED

/* libc's function. Once this is evaluated, the shadow is there too. */
#define NEXT(name) (*(startup_ensure(), libc.name))

#endif
