/* Hands the directory of profiles to processes that cannot reach it by its path, as
 * <memprof/run_directory.h> describes. */
#ifndef MEMPROF_LAUNCH_DIRECTORY_SERVER_H
#define MEMPROF_LAUNCH_DIRECTORY_SERVER_H

/* Serves from a thread of its own until this process ends. The path must stay valid. */
void directory_server_start(const char *directory);

#endif
