# Merges the rows of profile-table by stack, and keeps the fields that every run must agree on.
BEGIN { FS = "\t"; split("allocations bytes accesses least_accesses most_accesses", names, " ") }

{
    is_first = !($1 in stacks)
    stacks[$1]
    for (column = 2; column <= NF; column++) {
        split($column, pair, "=")
        key = $1 SUBSEP pair[1]
        value = pair[2] + 0
        if (pair[1] !~ /^(least|most)_/)
            total[key] += value
        else if (is_first || (pair[1] ~ /^least/ ? value < total[key] : value > total[key]))
            total[key] = value
    }
}

END {
    for (stack in stacks) {
        printf "%s", stack
        for (position = 1; position in names; position++)
            printf " %s=%.0f", names[position], total[stack, names[position]]
        print ""
    }
}
