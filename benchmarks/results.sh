# shellcheck shell=bash
# Arithmetic on result files, which have a line for each round, and the targets' verdicts.

has_missed_target=0

median() {
    sort -g | awk '{ value[NR] = $1 }
        END { print (value[int((NR + 1) / 2)] + value[int(NR / 2) + 1]) / 2 }'
}

# median_of COLUMN FILE
median_of() {
    cut -d' ' -f"$1" "$2" | median
}

# median_ratio COLUMN FILE BASE_FILE: each round is compared with the same round of the base.
median_ratio() {
    paste -d' ' <(cut -d' ' -f"$1" "$2") <(cut -d' ' -f"$1" "$3") | awk '{ print $1 / $2 }' | median
}

geometric_mean() {
    printf '%s\n' "$@" | awk '{ sum += log($1) } END { print exp(sum / NR) }'
}

least() {
    printf '%s\n' "$@" | sort -g | sed -n 1p
}

greatest() {
    printf '%s\n' "$@" | sort -g | tail -n 1
}

calculate() {
    awk "BEGIN { print ($1) }"
}

# target DESCRIPTION VALUE COMPARISON LIMIT
target() {
    local verdict=met
    if (($(calculate "$2 $3 $4") == 0)); then
        verdict=MISSED
        has_missed_target=1
    fi
    printf '  %-6s  %s: %.3f (target %s %s)\n' "$verdict" "$1" "$2" "$3" "$4"
}

exit_status_of_targets() {
    return "$has_missed_target"
}
