# shellcheck shell=bash
# Redis as Debian builds it, with gcc and jemalloc, and the profiler preloaded. Without accesses there is no plan.
# shellcheck source=tests/real/redis_common.sh
source "${tests:?}/real/redis_common.sh"

check_report() {
    check_data_structures
}

unpack redis tree
make -C tree -j"$(nproc)" MALLOC=jemalloc USE_SYSTEM_JEMALLOC=yes OPTIMIZATION=-O0
tree/src/redis-server --version | grep malloc=jemalloc

LD_PRELOAD=${preload:?} MEMPROF_OPTIONS=log_path=$PWD/profiles/tests test_redis 21400 unit/type/hash unit/keyspace
profile_program "LD_PRELOAD=$preload"
mv used used.profiled
used_with
diff used.profiled used
