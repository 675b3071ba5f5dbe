// libc's calls count their ranges as stock's runtime does. Each call has blocks of its own, which
// its line number sizes, and they hold a string of 40 letters.
// RUN: terse_line='^MIB:[0-9]*/1/1\([0-9]\{4\}\)\.00/[0-9/]*/\([0-9]*\)\.00/[0-9/]*/.*\..*'
// RUN: sizes_and_counts() { sed -n "s,$terse_line,\1 \2,p" stderr | sort; }
// RUN: build -O1 -fno-builtin && run MEMPROF_OPTIONS=print_terse=1 ./app
// RUN: sizes_and_counts >ours
// RUN: cp stdout our.stdout && test "$(wc -l <ours)" -ge 60
// Stock does not know the names that glibc 2.38 gave to two of them.
// RUN: new_names=-Wl,--defsym=__isoc23_strtol=strtol,--defsym=__isoc23_strtoll=strtoll
// RUN: clang -fmemory-profile "$new_names" -O1 -fno-omit-frame-pointer -fno-builtin -I"$tests/support" "$source" \
// RUN:     -o stock
// RUN: run MEMPROF_OPTIONS=print_text=1:print_terse=1:log_path=stderr ./stock
// RUN: sizes_and_counts | diff - ours && diff stdout our.stdout
// RUN: run_quietly ./app extra
// RUN: expect 'string_at<missed_by_stock' allocations=8 accesses=$((2 * 6 + 2 * 3 + 2 * 1 + 1 + 1))
#include "test.h"

#include <fcntl.h>
#include <strings.h>
#include <sys/syscall.h>

// The kernel fills the block, so that is not counted.
NAMED char *string_at(int place, const char *text) {
    char *block = malloc(10000 + (size_t)place * 32);
    int ends[2];
    REQUIRE(pipe(ends) == 0);
    syscall(SYS_write, ends[1], text, 41);
    syscall(SYS_read, ends[0], block, 41);
    close(ends[0]);
    close(ends[1]);
    return block;
}

#define A string_at(2 * __LINE__, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMN")
#define B string_at(2 * __LINE__ + 1, "abcdefghijklmnopqrs-uvwxyzABCDEFGHIJKLMN")
#define DIGITS string_at(2 * __LINE__, "        12345678 ABCDEFGHIJKLMNOPQRSTUVW")
#define SHOW(result) printf("%ld\n", (long)(result))
#define SIGN(order) SHOW((order) > 0)

static int compare_nothing(const void *first, const void *second) {
    return first > second;
}

NAMED void missed_by_stock(void) {
    stpcpy(A, B);
    mempcpy(A, B, 17);
    memccpy(A, B, 'c', 40);
    strtod(A, NULL);
    strtoul(A, NULL, 10);
}

int main(int count, char **arguments) {
    (void)arguments;
    int zeros = open("/dev/zero", O_RDWR);
    FILE *stream = fdopen(zeros, "r+");
    memset(A, 0, 100);
    bzero(A, 9);
    memcpy(A, B, 33);
    memmove(A, B, 0);
    SIGN(memcmp(A, B, 40));
    SHOW(!bcmp(A, B, 25));
    SHOW(!memchr(A, 'q', 40));
    SHOW(!memchr(A, '?', 33));
    SHOW(!memrchr(A, 'q', 40));
    SHOW(strlen(A));
    SHOW(strnlen(A, 24));
    SHOW(strnlen(A, 100));
    SIGN(strcmp(A, B));
    SIGN(strcmp(A, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMN"));
    SIGN(strncmp(A, B, 10));
    SIGN(strcasecmp(A, B));
    SIGN(strncasecmp(A, B, 30));
    SHOW(!strchr(A, 'i'));
    SHOW(!strchr(A, '?'));
    SHOW(!strrchr(A, 'a'));
    SHOW(!strstr(A, "opq"));
    SHOW(!strstr(A, B));
    SHOW(strspn(A, B));
    SHOW(strcspn(A, "z"));
    SHOW(!strpbrk(A, "z"));
    strcpy(A, B);
    strncpy(A, B, 100);
    strcat(A, B);
    strncat(A, B, 12);
    free(strdup(A));
    free(strndup(A, 20));
    SHOW(strtol(DIGITS, NULL, 10));
    SHOW(strtoll(DIGITS, NULL, 16));
    SHOW(atoi(DIGITS));
    SHOW(atol(DIGITS));
    SHOW(atoll(DIGITS));
    SHOW(read(zeros, A, 100));
    SHOW(write(zeros, A, 17));
    SHOW(pread(zeros, A, 50, 0));
    SHOW(pwrite(zeros, A, 60, 0));
    SHOW(read(-1, A, 100));
    SHOW(fread(A, 10, 7, stream));
    SHOW(fwrite(A, 3, 9, stdout));
    fputs(A, stdout);
    puts(A);
    printf("%d %f %Lf %*d %% %s %c %s\n", 1, 2.0, 3.0L, 4, 5, A, 'c', B);
    SHOW(sprintf(A, "%s!", B));
    SHOW(snprintf(A, 20, "%ld", 123456789012L));
    printf(A, 0);
    qsort(A, 9, 4, compare_nothing);
    if (count > 1)
        missed_by_stock();
}
