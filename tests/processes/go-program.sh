# shellcheck shell=bash disable=SC2154
# Go's programs end by a raw system call. memprof run still gets what they took from malloc.
cat >main.go <<'GO'
package main

// #include <stdlib.h>
// __attribute__((noinline)) void *from_go(void) { void *volatile p = malloc(1234); return p; }
import "C"
import "os"

func main() {
	for round := 0; round < 10; round++ {
		C.from_go()
	}
	os.Exit(3)
}
GO
GOCACHE=$build/tests/go-cache GOFLAGS=-buildvcs=false CGO_ENABLED=1 go build -o native main.go
run_expecting 3 memprof run -o saved ./native
report saved
json_is '[10,12340]' '[of("from_go")] | [(map(.allocations) | add), (map(.bytes) | add)]'
