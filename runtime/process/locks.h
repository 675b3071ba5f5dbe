/* All the runtime's locks, in the order in which they are taken. */
#ifndef MEMPROF_PROCESS_LOCKS_H
#define MEMPROF_PROCESS_LOCKS_H

#include "base/lock.h"

void locks_visit_all(lock_visitor *visit);

#endif
