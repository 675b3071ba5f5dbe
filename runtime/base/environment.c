#include "base/environment.h"

#include "base/libc.h"
#include "base/pages.h"

#include <sys/auxv.h>

const char *environment_find(char **environment, const char *name) {
    size_t name_length = glibc.strlen(name);
    for (; environment && *environment; environment++)
        if (!glibc.strncmp(*environment, name, name_length) && (*environment)[name_length] == '=')
            return *environment + name_length + 1;
    return NULL;
}

const char *environment_copy(char **environment, const char *name) {
    static struct piece_pool copies;
    const char *value = getauxval(AT_SECURE) ? NULL : environment_find(environment, name);
    char *copy = value ? piece_pool_take(&copies, glibc.strlen(value) + 1) : NULL;
    return copy ? glibc.strcpy(copy, value) : "";
}
