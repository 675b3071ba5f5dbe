/* The core of a database engine: a B+ tree of rows, with inserts, point updates, and range scans
 * that group by a column. */
#include "workload.h"

#include <stdio.h>
#include <string.h>

enum { FANOUT = 64, GROUPS = 97, KEYS = 200000, SCAN_ROWS = 200 };

struct row {
    long balance;
    unsigned group;
    char name[36];
};

/* In an inner page, a key is the least one under its child. */
struct page {
    int count;
    int is_leaf;
    struct page *next;
    uint32_t keys[FANOUT];
    void *children[FANOUT]; /* rows, in a leaf */
};

/* The last position whose key is at most `key`, or 0. */
static int search(const struct page *page, uint32_t key) {
    int low = 0, high = page->count;
    while (high - low > 1) {
        int middle = (low + high) / 2;
        *(page->keys[middle] <= key ? &low : &high) = middle;
    }
    return low;
}

static struct page *find_leaf(struct page *page, uint32_t key) {
    while (!page->is_leaf)
        page = page->children[search(page, key)];
    return page;
}

/* Returns the page's new right half, if it became full. */
static struct page *put(struct page *page, int position, uint32_t key, void *child) {
    size_t later = (size_t)(page->count++ - position);
    memmove(page->keys + position + 1, page->keys + position, later * sizeof key);
    memmove(page->children + position + 1, page->children + position, later * sizeof child);
    page->keys[position] = key;
    page->children[position] = child;
    if (page->count < FANOUT)
        return NULL;
    struct page *right = malloc(sizeof *right);
    *right = (struct page){.count = FANOUT / 2, .is_leaf = page->is_leaf, .next = page->next};
    memcpy(right->keys, page->keys + FANOUT / 2, sizeof page->keys / 2);
    memcpy(right->children, page->children + FANOUT / 2, sizeof page->children / 2);
    page->count = FANOUT / 2;
    page->next = right;
    return right;
}

static struct page *insert(struct page *page, uint32_t key, struct row *row) {
    int position = search(page, key);
    if (page->is_leaf)
        return put(page, position + 1, key, row);
    struct page *right = insert(page->children[position], key, row);
    return right ? put(page, position + 1, right->keys[0], right) : NULL;
}

static struct row *make_row(uint32_t key) {
    struct row *row = calloc(1, sizeof *row);
    row->group = key % GROUPS;
    snprintf(row->name, sizeof row->name, "customer %u", key);
    return row;
}

/* Returns the root. */
static struct page *upsert(struct page *root, uint32_t key, long amount) {
    struct page *leaf = find_leaf(root, key);
    int position = search(leaf, key);
    if (leaf->keys[position] == key) {
        ((struct row *)leaf->children[position])->balance += amount;
        return root;
    }
    struct page *right = insert(root, key, make_row(key));
    if (!right)
        return root;
    struct page *above = malloc(sizeof *above);
    *above = (struct page){.count = 2, .keys = {0, right->keys[0]}, .children = {root, right}};
    return above;
}

static long largest_group(struct page *root, uint32_t from_key) {
    long *sums = calloc(GROUPS, sizeof *sums), largest = 0;
    int rows = 0;
    for (struct page *leaf = find_leaf(root, from_key); leaf && rows < SCAN_ROWS; leaf = leaf->next)
        for (int position = 0; position < leaf->count; position++, rows++) {
            const struct row *row = leaf->children[position];
            sums[row->group] += row->name[9] != '7' ? row->balance : 0;
        }
    for (int group = 0; group < GROUPS; group++)
        largest = sums[group] > largest ? sums[group] : largest;
    free(sums);
    return largest;
}

int main(int argument_count, char **arguments) {
    static struct page *root;
    root = malloc(sizeof *root);
    *root = (struct page){.count = 1, .is_leaf = 1, .children = {make_row(0)}};
    uint64_t state = 1;
    long checksum = 0;
    for (long step = scaled(argument_count, arguments, 2000000); step > 0; step--) {
        root = upsert(root, next_random(&state) % KEYS, step % 100);
        if (step % 20 == 0)
            checksum += largest_group(root, next_random(&state) % KEYS);
    }
    printf("%ld\n", checksum);
}
