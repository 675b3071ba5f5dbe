#include "process/limits.h"

#include "base/libc.h"
#include "base/messages.h"
#include "base/system.h"
#include "counters/shadow.h"
#include "process/entrance.h"
#include "process/host.h"

#include <sys/resource.h>

static const int resources[] = {RLIMIT_AS, RLIMIT_DATA};

/* What the kernel's limit has on top of the program's. */
static _Atomic rlim_t allowances[RLIM_NLIMITS];

static rlim_t shifted(rlim_t limit, rlim_t added, rlim_t removed) {
    if (limit >= RLIM_INFINITY - added)
        return RLIM_INFINITY;
    return limit + added >= removed ? limit + added - removed : limit;
}

static struct rlimit both_shifted(struct rlimit limit, rlim_t added, rlim_t removed) {
    return (struct rlimit){shifted(limit.rlim_cur, added, removed),
                           shifted(limit.rlim_max, added, removed)};
}

static int exchange_limit(pid_t process, enum __rlimit_resource resource,
                          const struct rlimit *wanted, struct rlimit *old) {
    if ((resource != RLIMIT_AS && resource != RLIMIT_DATA) ||
        (process != 0 && process != system_process_id()))
        return NEXT(prlimit)(process, resource, wanted, old);
    runtime_ensure();
    rlim_t allowance = shadow_reserved_bytes();
    struct rlimit raised = both_shifted(wanted ? *wanted : (struct rlimit){0}, allowance, 0);
    if (libc.prlimit(process, resource, wanted ? &raised : NULL, old) != 0)
        return -1;
    if (old)
        *old = both_shifted(*old, 0, allowances[resource]);
    if (wanted)
        allowances[resource] = allowance;
    return 0;
}

static int set_limit(enum __rlimit_resource resource, const struct rlimit *wanted) {
    return exchange_limit(0, resource, wanted, NULL);
}

static int get_limit(enum __rlimit_resource resource, struct rlimit *old) {
    return exchange_limit(0, resource, NULL, old);
}

ALIAS_OF(exchange_limit) __typeof__(prlimit) prlimit;
ALIAS_OF(set_limit) __typeof__(setrlimit) setrlimit;
ALIAS_OF(get_limit) __typeof__(getrlimit) getrlimit;

/* The two structures are the same on a 64-bit machine. */
INTERPOSE int prlimit64(pid_t process, enum __rlimit_resource resource,
                        const struct rlimit64 *wanted, struct rlimit64 *old) {
    return exchange_limit(process, resource, (const struct rlimit *)wanted, (struct rlimit *)old);
}

INTERPOSE int setrlimit64(enum __rlimit_resource resource, const struct rlimit64 *wanted) {
    return set_limit(resource, (const struct rlimit *)wanted);
}

INTERPOSE int getrlimit64(enum __rlimit_resource resource, struct rlimit64 *old) {
    return get_limit(resource, (struct rlimit *)old);
}

static void apply_allowances(bool adds) {
    for (size_t index = 0; index < COUNT_OF(resources); index++) {
        rlim_t allowance = allowances[resources[index]];
        struct rlimit limit = {0};
        if (allowance && SYSTEM_CALL(prlimit64, 0, resources[index], NULL, &limit) == 0) {
            rlim_t hard = limit.rlim_max;
            limit = both_shifted(limit, adds ? allowance : 0, adds ? 0 : allowance);
            /* Only a privileged process can raise its hard limit again. */
            if (SYSTEM_CALL(prlimit64, 0, resources[index], &limit) < 0)
                SYSTEM_CALL(prlimit64, 0, resources[index],
                            (&(struct rlimit){min_u64(limit.rlim_cur, hard), hard}));
        }
    }
}

void limits_before_exec(void) {
    apply_allowances(false);
}

void limits_after_failed_exec(void) {
    apply_allowances(true);
}

/* Locking everything would commit the whole shadow, and exhaust the machine's memory. Even without
 * one, our arenas and signal stacks exceed the usual limit. */
INTERPOSE int mlockall(int flags) {
    runtime_ensure();
    if (host.stands_down && !shadow_base)
        return libc.mlockall(flags);
    message("mlockall is ignored, because the profiler's memory is too large to lock");
    return 0;
}
