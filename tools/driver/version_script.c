/* Linkers cannot combine a script that names no version with a second one, so we add to its text.
 */
#include "driver/version_script.h"

#include "base/memory.h"
#include "driver/response_files.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>

static const char *skip_blanks(const char *text) {
    for (;;) {
        if (isspace((unsigned char)*text))
            text++;
        else if (*text == '#')
            text += strcspn(text, "\n");
        else if (starts_with(text, "/*") && strstr(text + 2, "*/"))
            text = strstr(text + 2, "*/") + 2;
        else
            return text;
    }
}

/* What follows "LABEL:", or NULL if the text starts otherwise. */
static const char *after_label(const char *text, const char *label) {
    text = skip_blanks(text);
    if (!starts_with(text, label))
        return NULL;
    text = skip_blanks(text + strlen(label));
    return *text == ':' ? text + 1 : NULL;
}

const char *version_script_extend(const char *path, const char *exports_path) {
    char *script = read_text_file(path);
    const char *place = script ? skip_blanks(script) : "";
    while (*place && *place != '{')
        place = skip_blanks(place + 1);
    if (*place) {
        char *exports = read_text_file(exports_path);
        if (!exports)
            fail("cannot read %s: %s", exports_path, strerror(errno));
        /* On one line, so that the linker's messages keep their line numbers. */
        for (char *next = exports; *next; next++)
            if (strchr("{\n", *next))
                *next = ' ';
        exports[strcspn(exports, "}")] = '\0';
        const char *globals = after_label(++place, "global");
        place = globals ? globals : place;
        char *extended = format_text("%.*s %s%s%s", (int)(place - script), script,
                                     globals ? "" : "global:", exports, place);
        path = pass_text_file(extended);
        free(extended);
        free(exports);
    }
    free(script);
    return path;
}
