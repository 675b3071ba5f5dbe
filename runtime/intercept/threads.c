#include "intercept/threads.h"

#include "heap/thread_cache.h"
#include "intercept/guard.h"
#include "stack/recent_walks.h"

#include <pthread.h>

/* One of the process's first keys, so that setting it allocates nothing. */
static pthread_key_t exit_key;

static void detach(void *unused) {
    (void)unused;
    if (!guard_enter())
        return;
    thread_cache_close();
    recent_walks_release();
    guard_leave();
}

void threads_start(void) {
    pthread_key_create(&exit_key, detach);
}

void threads_attach(void) {
    pthread_setspecific(exit_key, &exit_key);
}
