// In Chromium, with 100,000 contexts and a function whose name is markup. page_checks.js drives it.
// RUN: build -O1 -g && run_quietly ./app
// RUN: memprof export --format html -o page.html memprof.profraw.*
// RUN: never_says page.html '(src|href)=|https?:'
// RUN: { cat page.html; echo '<script>'; cat "$tests/tools/page_checks.js"; echo '</script>'; } >checked.html
// RUN: open_in_chromium checked.html | sed -n '/<pre id="seen">[^$]*$/,$p' >seen
// RUN: check PAGE seen
//
// PAGE: title: app - memprof
// PAGE-NEXT: count: 1 to 50 of 100,001
// PAGE-NEXT: first: &lt;/script&gt;&lt;img&gt; ← main
// PAGE-NEXT: images: 0
// PAGE-NEXT: left of the flame graph: cold
// PAGE-NEXT: right of the flame graph: hot
// PAGE-NEXT: zoomed: &lt;/script&gt;&lt;img&gt;
// PAGE-NEXT: dots: true
// PAGE-NEXT: next page: 51 to 100 of 100,001
// PAGE-NEXT: most accessed: 109
// PAGE-NEXT: least accessed: 0
// PAGE-NEXT: found: 1 to 1 of 1
// PAGE-NEXT: stack: &lt;/script&gt;&lt;img&gt; html-page.c:
// PAGE-NEXT: not found: none match
#include "test.h"

NAMED char *markup(void) __asm__("</script><img>");
NAMED char *markup(void) {
    return OPAQUE((char *)malloc(1100000));
}

NAMED void branch(int depth, int digit) {
    if (depth == 0) {
        touch(OPAQUE((char *)malloc(10)), 100 + digit);
        return;
    }
    branch(depth - 1, 0);
    branch(depth - 1, 1);
    branch(depth - 1, 2);
    branch(depth - 1, 3);
    branch(depth - 1, 4);
    branch(depth - 1, 5);
    branch(depth - 1, 6);
    branch(depth - 1, 7);
    branch(depth - 1, 8);
    branch(depth - 1, 9);
}

int main(void) {
    markup();
    branch(5, 0);
}
