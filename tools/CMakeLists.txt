set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")

add_library(memprof-tools-base STATIC base/fail.c base/installation.c base/memory.c base/words.c)
target_include_directories(memprof-tools-base PUBLIC .)
target_link_libraries(memprof-tools-base PUBLIC memprof-settings)

add_library(memprof-driver STATIC driver/clang.c driver/request.c driver/response_files.c
  driver/translate.c)
target_link_libraries(memprof-driver PUBLIC memprof-tools-base)

# `memprof env` puts a directory of links to the drivers, under clang's names, on PATH.
set(shims "${MEMPROF_PRIVATE_DIR}/bin")
file(MAKE_DIRECTORY "${shims}")
foreach(clang clang clang++)
  add_executable(memprof-${clang} driver/main.c)
  target_compile_definitions(memprof-${clang} PRIVATE MEMPROF_CLANG_NAME="${clang}")
  target_link_libraries(memprof-${clang} PRIVATE memprof-driver)
  add_dependencies(memprof-${clang} memprof-plugin memprof-runtime memprof-stub)
  file(CREATE_LINK ../../../bin/memprof-${clang} "${shims}/${clang}" SYMBOLIC)
  install(TARGETS memprof-${clang} RUNTIME DESTINATION bin)
endforeach()
install(DIRECTORY "${shims}" DESTINATION "${MEMPROF_PRIVATE_PATH}")

add_executable(memprof memprof/env.c memprof/main.c)
target_link_libraries(memprof PRIVATE memprof-tools-base)
install(TARGETS memprof RUNTIME DESTINATION bin)
