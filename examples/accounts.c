/* accounts [COUNT]: a hash table of accounts, written to show what heap layout can gain.
 *
 * Each account is allocated together with its audit records, through one wrapper. The records have
 * the account's size, so any allocator puts them side by side; but only the accounts are used
 * again. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { RECORDS_PER_ACCOUNT = 7, ACCOUNTS_PER_BUCKET = 8, PAYMENTS = 3000000 };

struct record {
    struct record *older;
    long time;
    long amount_cents;
    long teller;
};

struct account {
    struct account *next;
    long number;
    long balance_cents;
    struct record *history;
};

static void *xmalloc(size_t size) {
    void *block = malloc(size);
    if (!block) {
        perror("accounts");
        exit(EXIT_FAILURE);
    }
    return block;
}

static void add_record(struct account *account, long time) {
    struct record *record = xmalloc(sizeof *record);
    *record = (struct record){account->history, time, 100, time % 7};
    account->history = record;
}

static struct account *open_account(struct account *next, long number) {
    struct account *account = xmalloc(sizeof *account);
    *account = (struct account){next, number, 0, NULL};
    for (long time = 0; time < RECORDS_PER_ACCOUNT; time++)
        add_record(account, time);
    return account;
}

static struct account *find(struct account *account, long number) {
    while (account->number != number)
        account = account->next;
    return account;
}

// NOLINTBEGIN(clang-analyzer-core.CallAndMessage,clang-analyzer-unix.Malloc): it lives until exit
int main(int argument_count, char **arguments) {
    long count = argument_count > 1 ? strtol(arguments[1], NULL, 10) : 50000;
    long bucket_count = count / ACCOUNTS_PER_BUCKET + 1;
    struct account **table = (struct account **)xmalloc((size_t)bucket_count * sizeof *table);
    for (long bucket = 0; bucket < bucket_count; bucket++)
        table[bucket] = NULL;
    for (long number = 0; number < count; number++)
        table[number % bucket_count] = open_account(table[number % bucket_count], number);

    /* Each payment depends on the last one's result. */
    uint64_t state = 1;
    for (long payment = 0; payment < PAYMENTS && count > 0; payment++) {
        long number = (long)((state >> 32) * (uint64_t)count >> 32);
        struct account *account = find(table[number % bucket_count], number);
        account->balance_cents += payment % 100;
        state = (state + (uint64_t)account->balance_cents) * 6364136223846793005U + 1;
    }
    printf("%lu\n", state);
}
// NOLINTEND(clang-analyzer-core.CallAndMessage,clang-analyzer-unix.Malloc)
