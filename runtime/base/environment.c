#include "base/environment.h"

#include "base/libc.h"
#include "base/pages.h"

#include <sys/auxv.h>

const char *environment_copy(char **environment, const char *name) {
    static struct piece_pool copies;
    size_t name_length = glibc.strlen(name);
    for (; environment && *environment && !getauxval(AT_SECURE); environment++) {
        if (glibc.strncmp(*environment, name, name_length) || (*environment)[name_length] != '=')
            continue;
        const char *value = *environment + name_length + 1;
        char *copy = piece_pool_take(&copies, glibc.strlen(value) + 1);
        return copy ? glibc.strcpy(copy, value) : "";
    }
    return "";
}
