// A program that runs with raised privileges ignores MEMPROF_OPTIONS. The kernel tells it so
// through AT_SECURE, for set-uid and set-gid alike. Making a real one takes root or a second
// group; a user with neither gets the same from the stand-in below.
// RUN: group=$( ((EUID == 0)) && echo 65534 || id -G | tr ' ' '\n' | grep -vxm1 "$(id -g)" || true)
// RUN: build -O1 && if [[ $group ]]; then chgrp "$group" app && chmod g+s app; fi
// RUN: ./app | grep -qx 1 || build -O1 -DSTAND_IN
// RUN: run_quietly MEMPROF_OPTIONS=log_path=stolen:print_terse=1:help=1 ./app && says stdout '^1$'
// RUN: expect_files 1 && test -z "$(find . -name 'stolen*')"
#include "test.h"

#include <sys/auxv.h>

#ifdef STAND_IN
unsigned long __getauxval(unsigned long type);

unsigned long getauxval(unsigned long type) {
    return type == AT_SECURE ? 1 : __getauxval(type);
}
#endif

int main(void) {
    printf("%lu\n", getauxval(AT_SECURE));
}
