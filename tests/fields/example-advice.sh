# shellcheck shell=bash disable=SC2154
# The advice on the example, and field heat in the HTML page.
memprof-clang -fmemprof-runtime -fmemprof-fields -O2 "$tests/../examples/particles.c" -o particles
run_quietly ./particles 400
memprof fields --json memprof.profraw.* >report.json
jq -r '.types[0].advice[]' report.json >advice
says advice '^Never touched: charge, origin, collisions.$'
says advice '^Written and never read: name, born.$'
says advice '^Reorder as x, speed_x, y, speed_y, is_alive, .*152 bytes become 152, .* 1 cache line instead of 3.$'
says advice '^Split: keep x, speed_x, y, speed_y, is_alive, and move name, .* is 32 bytes .* saves 120 '

clang -O2 -DADVISED "$tests/../examples/particles.c" -o advised
diff stdout <(./advised 400)

memprof export --format html -o page.html memprof.profraw.*
open_in_chromium page.html >dom
sed 's/ class="[^"]*"//g' dom >plain
says plain '<td>speed_x <span>float</span></td><td>64</td><td>4</td><td>99 M</td><td>400</td><td><div'
