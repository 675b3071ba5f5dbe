// A small program for the tests of debug information: two units that share types and inline code.
#pragma once

#include <stdlib.h>

#include <utility>

#define ALWAYS_INLINE inline __attribute__((always_inline))

namespace shop {
struct Price {
    long cents;
    char currency[4];
};
using Cost = const Price;

struct Entry {
    int id;
};

struct Item : Entry {
    struct Size {
        short width, height;
    } sizes[2];
    Price price;
    Cost *cost;
    std::pair<int, int> place;
    unsigned flags : 3;

    ALWAYS_INLINE static Item *make(size_t count) {
        Item *items = (Item *)calloc(count, sizeof(Item));
        if (__builtin_expect(!items, 0))
            abort();
        return items;
    }
};

ALWAYS_INLINE Item *order(int count) {
    Item *items = Item::make(count);
    for (int index = 0; index < count; index++)
        ((volatile Item *)items)[index].id = index;
    return items;
}

template <typename Value> __attribute__((noinline)) Value *in_both_units(int count) {
    return (Value *)malloc(count * sizeof(Value));
}

Item *restock(int count);
} // namespace shop
