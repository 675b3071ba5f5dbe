# Checks CONDITIONS against the sum of the rows of profile-table whose stack matches PATTERN.
BEGIN { FS = "\t" }

$1 ~ "^(" ENVIRON["PATTERN"] ")(<|$)" {
    is_first = !total["contexts"]++
    for (column = 2; column <= NF; column++) {
        split($column, pair, "=")
        name = pair[1]
        value = pair[2] + 0
        if (name !~ /^(least|most)_/)
            total[name] += value
        else if (is_first || (name ~ /^least/ ? value < total[name] : value > total[name]))
            total[name] = value
    }
}

END {
    total["contexts"] += 0
    count = split(ENVIRON["CONDITIONS"], conditions, " ")
    for (position = 1; position <= count; position++) {
        # An empty variable must not turn into a comparison with zero, and every count is >=0.
        if (conditions[position] !~ /^[a-z_]+[<>]?=[0-9]+$/ || conditions[position] ~ />=0+$/) {
            print conditions[position] " is not a condition that can fail"
            exit 1
        }
        match(conditions[position], /[<>]?=/)
        name = substr(conditions[position], 1, RSTART - 1)
        relation = substr(conditions[position], RSTART, RLENGTH)
        wanted = substr(conditions[position], RSTART + RLENGTH) + 0
        if (!(name in total)) {
            print "no matching context has " name
            exit 1
        }
        found = total[name]
        if (relation == "=" ? found != wanted : relation == "<=" ? found > wanted : found < wanted) {
            printf "%s is %.0f\n", name, found
            exit 1
        }
    }
    exit count == 0
}
