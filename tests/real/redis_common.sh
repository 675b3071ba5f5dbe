# shellcheck shell=bash
# What both builds of Redis are given to do.
# shellcheck source=tests/real/loop.sh
source "${tests:?}/real/loop.sh"

# test_redis FIRST_PORT UNIT...: the servers listen on the loopback interface.
test_redis() {
    local unit units=()
    for unit in "${@:2}"; do
        units+=(--single "$unit")
    done
    env -C tree ./runtest --clients 2 --port "$1" --baseport $(($1 + 1)) --portcount 200 --tags -slow "${units[@]}"
}

ask() {
    tree/src/redis-cli -e -s socket "$@"
}

# Many keys that are never read, a sorted set that is read all the time, and a save in a forked child.
use_program() {
    rm -f dump.rdb
    observed tree/src/redis-server --port 0 --unixsocket socket --save '' --enable-debug-command yes \
        --logfile server.log &
    local server=$!
    trap 'ask shutdown nosave' EXIT
    until [[ -S socket ]]; do
        kill -0 "$server"
        sleep 0.1
    done
    ask debug populate 50000 key 100
    ask eval "for i = 1, 1000 do redis.call('zadd', 'scores', i, 'player' .. i) end" 0
    ask eval "for i = 1, 200000 do redis.call('zrank', 'scores', 'player' .. i % 1000) end" 0
    ask bgsave
    while [[ $(ask info persistence) == *rdb_bgsave_in_progress:1* ]]; do
        sleep 0.1
    done
    says server.log 'Background saving terminated with success'
    ask debug digest
    ask shutdown nosave
    trap - EXIT
    wait "$server"
}

check_data_structures() {
    allocates 'dictAddRaw<dbAdd<debugCommand' '.allocations >= 50000'
    allocates 'zslCreateNode<zslInsert' '.allocations == 1000'
}
