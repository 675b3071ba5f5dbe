find_package(PkgConfig REQUIRED)
pkg_check_modules(MEMPROF_DRIVER_LIBRARIES REQUIRED IMPORTED_TARGET GLOBAL libelf zlib)

add_library(memprof-driver STATIC clang.c compiler_cache.c configuration.c inputs.c linked_program.c
  request.c response_files.c translate.c version_script.c)
target_link_libraries(memprof-driver PUBLIC memprof-tools-base PkgConfig::MEMPROF_DRIVER_LIBRARIES)

# `memprof env` puts a directory of links to the drivers, under clang's names, on PATH.
set(shims "${MEMPROF_PRIVATE_DIR}/bin")
file(MAKE_DIRECTORY "${shims}" "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
foreach(clang clang clang++)
  add_executable(memprof-${clang} main.c)
  target_compile_definitions(memprof-${clang} PRIVATE MEMPROF_CLANG_NAME="${clang}")
  target_link_libraries(memprof-${clang} PRIVATE memprof-driver)
  add_dependencies(memprof-${clang} memprof-plugin memprof-runtime memprof-stub memprof-layout
    memprof-clang-scan-deps)
  file(CREATE_LINK ../../../bin/memprof-${clang} "${shims}/${clang}" SYMBOLIC)
endforeach()

# CMake looks for these tools beside the compiler. It gives them the compiler's prefix, and tries
# first with the version as a suffix.
add_executable(memprof-clang-scan-deps scan_deps.c)
target_link_libraries(memprof-clang-scan-deps PRIVATE memprof-driver)
foreach(name clang-scan-deps clang-scan-deps-${MEMPROF_LLVM_MAJOR})
  file(CREATE_LINK ../../../bin/memprof-clang-scan-deps "${shims}/${name}" SYMBOLIC)
endforeach()
foreach(tool llvm-ar llvm-nm llvm-ranlib)
  set(link "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/memprof-${tool}")
  file(CREATE_LINK "${MEMPROF_LLVM_ROOT}/bin/${tool}" "${link}" SYMBOLIC)
  file(CREATE_LINK "${MEMPROF_LLVM_ROOT}/bin/${tool}" "${shims}/${tool}" SYMBOLIC)
  list(APPEND links "${link}")
endforeach()
if(PROJECT_IS_TOP_LEVEL)
  install(TARGETS memprof-clang-scan-deps RUNTIME DESTINATION bin)
  install(FILES ${links} DESTINATION bin)
endif()
