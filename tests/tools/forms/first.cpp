#include "stock.h"

void *volatile kept;

int main(int count, char **) {
    volatile shop::Item *busy = shop::order(count + 1);
    for (int round = 0; round < 100000; round++)
        busy->price.cents = round;
    kept = shop::restock(count * 500);
    kept = shop::in_both_units<char>(count);
}
