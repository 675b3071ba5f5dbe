/* What happens when a signal arrives. */
#ifndef MEMPROF_INTERCEPT_SIGNALS_H
#define MEMPROF_INTERCEPT_SIGNALS_H

void signals_start(void);

#endif
