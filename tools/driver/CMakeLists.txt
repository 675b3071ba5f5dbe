add_library(memprof-driver STATIC clang.c request.c response_files.c translate.c)
target_link_libraries(memprof-driver PUBLIC memprof-tools-base)

# `memprof env` puts a directory of links to the drivers, under clang's names, on PATH.
set(shims "${MEMPROF_PRIVATE_DIR}/bin")
file(MAKE_DIRECTORY "${shims}")
foreach(clang clang clang++)
  add_executable(memprof-${clang} main.c)
  target_compile_definitions(memprof-${clang} PRIVATE MEMPROF_CLANG_NAME="${clang}")
  target_link_libraries(memprof-${clang} PRIVATE memprof-driver)
  add_dependencies(memprof-${clang} memprof-plugin memprof-runtime memprof-stub memprof-layout)
  file(CREATE_LINK ../../../bin/memprof-${clang} "${shims}/${clang}" SYMBOLIC)
endforeach()
