/* Finds memprof's own files from where the running program is, so that the tree can be moved. */
#ifndef MEMPROF_TOOLS_INSTALLATION_H
#define MEMPROF_TOOLS_INSTALLATION_H

char *installed_program_directory(void);

/* The absolute path of a file in the private directory; "" gives the directory. Fails if it is not
 * there. */
char *installed_file(const char *name);

#endif
