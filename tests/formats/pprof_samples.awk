# Rewrites the output of `pprof -raw`: each sample gets its locations in full, without their columns.
/^(Samples:|Locations|Mappings)$/ { section = $1; next }
section == "Samples:" && /:/ { samples[++count] = $0; next }
section == "Locations" {
    if ($1 ~ /^[0-9]+:$/) {
        id = $1 + 0
        $1 = ""
    }
    if (match($0, /:[0-9]+:[0-9]+ s=/))
        sub(/:[0-9]+ s=/, " s=")
    locations[id] = locations[id] $0
    if (match($0, /M=[0-9]+/))
        mapping_of[id] = substr($0, RSTART + 2, RLENGTH - 2) + 0
    next
}
section == "Mappings" { mappings[$1 + 0] = $0; next }
{ print }
END {
    for (sample = 1; sample <= count; sample++) {
        split(samples[sample], halves, ":")
        printf "%s:", halves[1]
        depth = split(halves[2], ids, " ")
        for (frame = 1; frame <= depth; frame++)
            printf "%s (%s)", locations[ids[frame]], mappings[mapping_of[ids[frame]]]
        print ""
    }
}
