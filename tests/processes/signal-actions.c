// The program's handlers, and all that it is told about them, are as in the native program.
// RUN: build -O1 -w
// RUN: build_native -O1 -w && same_as_native
// RUN: says stdout 'value 42'
// RUN: trap '' HUP && same_as_native
// RUN: run_quietly MEMPROF_OPTIONS=dump_signal=USR2 ./app && diff native.stdout stdout
// RUN: expect_files 2
#include "test.h"

#include <execinfo.h>
#include <signal.h>

static void plain(int number) {
    sigset_t mask;
    void *frames[32];
    sigprocmask(SIG_BLOCK, NULL, &mask);
    printf("handler for %d, mask %lx, %d frames\n", number, mask.__val[0], backtrace(frames, 32));
}

static void detailed(int number, siginfo_t *info, void *context) {
    stack_t stack;
    sigaltstack(NULL, &stack);
    printf("signal %d, code %d, value %d, context %d, stack flags %d\n", number, info->si_code,
           info->si_value.sival_int, context != NULL, stack.ss_flags);
}

static const char *name_of(sighandler_t handler) {
    const sighandler_t known[] = {SIG_DFL,  SIG_IGN, SIG_ERR,
                                  SIG_HOLD, plain,   (sighandler_t)detailed};
    const char *names[] = {"default", "ignore", "error", "hold", "plain", "detailed"};
    for (int index = 0; index < 6; index++)
        if (handler == known[index])
            return names[index];
    return "unknown";
}

static void show(int number) {
    struct sigaction action = {0};
    errno = 0;
    int result = sigaction(number, NULL, &action);
    printf("%d: result %d, errno %d, %s, flags %x, mask %lx, restorer %d\n", number, result, errno,
           name_of(action.sa_handler), action.sa_flags, action.sa_mask.__val[0],
           action.sa_restorer != NULL);
}

static void show_stack(void) {
    stack_t stack;
    sigaltstack(NULL, &stack);
    printf("stack %d, size %zu, flags %d\n", stack.ss_sp != NULL, stack.ss_size, stack.ss_flags);
}

int main(void) {
    for (int number = -1; number <= NSIG; number++)
        show(number);

    sighandler_t (*const setters[])(int, sighandler_t) = {signal, sysv_signal, sigset};
    const int numbers[] = {SIGTERM, SIGCHLD, SIGKILL, 32, 0};
    for (int setter = 0; setter < 3; setter++) {
        for (int index = 0; index < 5; index++) {
            int number = numbers[index];
            puts(name_of(setters[setter](number, plain)));
            show(number);
            if (index < 2)
                raise(number);
            show(number);
            puts(name_of(setters[setter](number, SIG_IGN)));
            puts(name_of(setters[setter](number, SIG_DFL)));
            show(number);
        }
    }
    puts(name_of(sigset(SIGINT, SIG_HOLD)));
    puts(name_of(sigset(SIGINT, plain)));
    siginterrupt(SIGINT, 1);
    signal(SIGINT, plain);
    show(SIGINT);
    system("true");
    raise(SIGINT);

    show_stack();
    static char bytes[1 << 16];
    sigaltstack(&(stack_t){bytes, 0, sizeof bytes}, NULL);
    show_stack();
    struct sigaction action = {.sa_sigaction = detailed, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    sigfillset(&action.sa_mask);
    sigaction(SIGUSR2, &action, &action);
    puts(name_of(action.sa_handler));
    show(SIGUSR2);
    sigqueue(getpid(), SIGUSR2, (union sigval){42});
    sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL);
    show_stack();
}
