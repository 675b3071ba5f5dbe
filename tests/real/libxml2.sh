# shellcheck shell=bash
# libxml2 as a shared library, by autoconf and libtool.
# shellcheck source=tests/real/loop.sh
source "${tests:?}/real/loop.sh"

build_program() {
    unpack libxml2 tree
    # Debian's patches touch Makefile.am, and only the makefiles that came with the sources are needed.
    env -C tree ./configure --disable-maintainer-mode --disable-static --without-python --without-lzma \
        --without-http --without-ftp --without-schemas --without-schematron
    make -C tree libxml2.la
    make -C tree xmllint testchar testdict
}

test_program() {
    tree/testchar
    tree/testdict
}

use_program() {
    awk 'BEGIN {
        print "<catalogue>"
        for (i = 0; i < 5000; i++)
            printf "<book id=\"b%d\"><price>%d</price><!-- %0400d --></book>\n", i, i % 50, i
        print "</catalogue>"
    }' >catalogue.xml
    observed LD_LIBRARY_PATH=tree/.libs tree/.libs/xmllint \
        --xpath 'count(/catalogue/book[position() <= 100][count(../book[price = 7]) = 100])' catalogue.xml
}

check_report() {
    allocates 'xmlNewComment' '.allocations == 10000'
    allocates 'xmlNewNodeEatName' '.allocations == 10001 and any(.classes[]; . == "hot")'
}

whole_loop
