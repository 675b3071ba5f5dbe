/* A shop's catalogue: a hash table of products, each with a description and a price history.
 *
 * Lookups touch only the products. The descriptions, which take most of the memory, are written
 * once; the histories are never used at all; and each query copies its key to the heap. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { PRODUCTS = 50000, BUCKETS = 16384, QUERIES = 2000000, HISTORY_DAYS = 30 };

struct product {
    struct product *next;
    char code[16];
    long price_cents;
    char *description;
    long *price_history;
};

static void *xcalloc(size_t count, size_t size) {
    void *block = calloc(count, size);
    if (!block) {
        perror("catalogue");
        exit(EXIT_FAILURE);
    }
    return block;
}

static size_t bucket_of(const char *code) {
    size_t hash = 0;
    for (; *code; code++)
        hash = hash * 31 + (unsigned char)*code;
    return hash % BUCKETS;
}

static char *describe(const char *code) {
    char *text = xcalloc(400, 1);
    snprintf(text, 400, "%s is a fine product.", code);
    return text;
}

static long *new_price_history(void) {
    return xcalloc(HISTORY_DAYS, sizeof(long));
}

static void add_product(struct product **table, long number) {
    struct product *product = xcalloc(1, sizeof *product);
    snprintf(product->code, sizeof product->code, "P%ld", number);
    product->price_cents = 100 + number % 900;
    product->description = describe(product->code);
    product->price_history = new_price_history();
    struct product **bucket = &table[bucket_of(product->code)];
    product->next = *bucket;
    *bucket = product;
}

static char *format_key(long number) {
    char *key = xcalloc(16, 1);
    snprintf(key, 16, "P%ld", number);
    return key;
}

static long look_up_price(struct product **table, long number) {
    char *key = format_key(number);
    const struct product *product = table[bucket_of(key)];
    while (product && strcmp(product->code, key) != 0)
        product = product->next;
    free(key);
    return product ? product->price_cents : 0;
}

static void free_catalogue(struct product **table) {
    for (size_t bucket = 0; bucket < BUCKETS; bucket++) {
        while (table[bucket]) {
            struct product *product = table[bucket];
            table[bucket] = product->next;
            free(product->description);
            free(product->price_history);
            free(product);
        }
    }
    free((void *)table);
}

int main(void) {
    struct product **table = (struct product **)xcalloc(BUCKETS, sizeof *table);
    for (long number = 0; number < PRODUCTS; number++)
        add_product(table, number);
    long total_cents = 0;
    for (long query = 0; query < QUERIES; query++)
        total_cents += look_up_price(table, query * 7919 % PRODUCTS);
    printf("%d queries came to %ld cents\n", QUERIES, total_cents);
    free_catalogue(table);
}
