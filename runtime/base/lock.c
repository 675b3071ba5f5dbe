#include "base/lock.h"

#include "base/system.h"

#include <time.h>

enum { SPIN_ROUNDS = 100, YIELD_ROUNDS = 20, MAX_SLEEP_NS = 1000000 };

void lock_acquire_slow(struct lock *lock) {
    /* Yielding is not enough: under real-time scheduling the holder would never run. */
    struct timespec nap = {.tv_nsec = 10000};
    for (uint64_t round = 0; LOAD_RELAXED(&lock->holder) || !lock_try_acquire(lock); round++) {
        if (round < SPIN_ROUNDS) {
            arch_spin_pause();
        } else if (round < SPIN_ROUNDS + YIELD_ROUNDS) {
            SYSTEM_CALL(sched_yield);
        } else {
            SYSTEM_CALL(nanosleep, &nap);
            if (nap.tv_nsec < MAX_SLEEP_NS)
                nap.tv_nsec *= 2;
        }
    }
}

void lock_visit_acquire(struct lock *lock) {
    lock_acquire(lock);
}

void lock_visit_release_if_mine(struct lock *lock) {
    if (lock_is_mine(lock))
        lock_release(lock);
}
