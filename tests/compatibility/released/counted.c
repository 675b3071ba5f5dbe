// The source of plain*.s, atomic.s and fields.s. Each access is volatile or has a hidden length, so
// the counts can be read off.
#include <memprof/memprof.h>

void *malloc(size_t size_bytes);

struct account {
    long balance;
    int visits;
    char name[20];
    int history[4];
};

__attribute__((noinline)) void *open_account(void) {
    struct account *volatile account = malloc(sizeof(struct account));
    return account;
}

// With 100 rounds, 16 bytes and three lanes: 301 + 4 + 4 + 2 + 3 + 3 = 317 accesses.
void use_account(long rounds, size_t length_bytes, unsigned char lanes) {
    memprof_labels outer = memprof_set_label("made", "earlier");
    struct account *account = open_account();
    memprof_restore_labels(outer);

    volatile struct account *each = account;
    each->balance = 0;
    for (long round = 0; round < rounds; round++) {
        each->balance += round;
        each->visits = 1;
    }
    __builtin_memcpy(account->history, account->name, length_bytes);
    __builtin_memmove(account->name + 1, account->name, length_bytes);
    __builtin_memset(account->name, 1, length_bytes);
#if __has_builtin(__builtin_masked_load)
    typedef int four_ints __attribute__((ext_vector_type(4)));
    typedef _Bool four_bits __attribute__((ext_vector_type(4)));
    four_bits mask = __builtin_bit_cast(four_bits, lanes);
    four_ints values = __builtin_masked_load(mask, account->history);
    __builtin_masked_store(mask, values + 1, account->history);
#else
    (void)lanes;
#endif
}
