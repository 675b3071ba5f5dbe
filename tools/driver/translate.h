/* Turns a request into arguments that stock clang knows. */
#ifndef MEMPROF_DRIVER_TRANSLATE_H
#define MEMPROF_DRIVER_TRANSLATE_H

#include "driver/request.h"

struct words translate(const struct request *request, bool links);

/* The list of the symbols that a program must export, in the form of --dynamic-list. */
char *exports_file(const struct request *request);

#endif
