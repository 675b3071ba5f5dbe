/* What happens when a signal arrives. */
#ifndef MEMPROF_PROCESS_SIGNALS_H
#define MEMPROF_PROCESS_SIGNALS_H

void signals_start(void);

#endif
