/* Holds a million small blocks at once, and then frees them. */
#include "workload.h"

#include <stdio.h>

struct link {
    struct link *next;
    long values[5];
};

int main(int argument_count, char **arguments) {
    struct link *first = NULL;
    for (long count = scaled(argument_count, arguments, 1000000); count > 0; count--) {
        struct link *link = malloc(sizeof *link);
        *link = (struct link){first, {count}};
        first = link;
    }
    long checksum = 0;
    while (first) {
        struct link *next = first->next;
        checksum += first->values[0];
        free(first);
        first = next;
    }
    printf("%ld\n", checksum);
}
