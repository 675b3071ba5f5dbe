# Debian has mimalloc only as a shared library, which the driver links.
find_path(MEMPROF_MIMALLOC_INCLUDE mimalloc.h PATH_SUFFIXES mimalloc-2.0 mimalloc-2.1 REQUIRED)

add_library(memprof-layout-objects OBJECT heaps.c malloc.c new.c settings.c
  ../runtime/base/cxx_library.c)
target_link_libraries(memprof-layout-objects PRIVATE memprof-settings)
target_include_directories(memprof-layout-objects PRIVATE ../runtime)
# A copy, since a cross compiler must not see the rest of the host's headers.
configure_file("${MEMPROF_MIMALLOC_INCLUDE}/mimalloc.h" include/mimalloc.h COPYONLY)
target_include_directories(memprof-layout-objects SYSTEM PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/include")
target_compile_options(memprof-layout-objects PRIVATE
  $<$<STREQUAL:${CMAKE_SYSTEM_PROCESSOR},aarch64>:-mno-outline-atomics>
  -fPIE -fvisibility=hidden -fno-builtin -fno-plt -fno-lto -fasynchronous-unwind-tables)
set_source_files_properties(new.c PROPERTIES COMPILE_OPTIONS -fexceptions)

set(layout "${MEMPROF_PRIVATE_DIR}/memprof-layout.o")
set(exports "${MEMPROF_PRIVATE_DIR}/memprof-layout.exports")
link_into_one_object("${layout}" OBJECTS memprof-layout-objects)
list_symbols("${exports}" exported "${layout}")
add_custom_target(memprof-layout ALL DEPENDS "${layout}" "${exports}")
