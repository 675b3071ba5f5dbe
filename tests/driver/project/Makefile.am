noinst_LTLIBRARIES = libpart.la
libpart_la_SOURCES = library.c

lib_LTLIBRARIES = libsample.la
libsample_la_SOURCES =
libsample_la_LIBADD = libpart.la
libsample_la_LDFLAGS = -Wl,--no-undefined

bin_PROGRAMS = app
app_SOURCES = main.c
app_LDADD = libsample.la
