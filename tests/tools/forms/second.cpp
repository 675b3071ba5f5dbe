#include "stock.h"

struct Receipt {
    shop::Price total;
    int lines;
};

shop::Item *shop::restock(int count) {
    auto twice = [](int half) { return order(2 * half); };
    free(in_both_units<char>(count));
    return twice(count);
}

Receipt receipt;

#ifdef WITH_UNUSED_CODE
// Longer than the distance from address 0 to the program's code.
#define TEN_TIMES(code) code code code code code code code code code code
void never_called() {
    TEN_TIMES(TEN_TIMES(receipt.lines += shop::order(receipt.lines)->id;))
}
#endif
