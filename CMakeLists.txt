cmake_minimum_required(VERSION 3.25)
project(memprof VERSION 0.1.0 DESCRIPTION "A heap access profiler for C and C++" LANGUAGES C CXX)

option(MEMPROF_WERROR "Treat compiler warnings as errors" OFF)
option(MEMPROF_BUILD_TESTS "Build the tests (scripts/test turns this on)" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_C_STANDARD 11)
set(CMAKE_CXX_STANDARD 17)

include(cmake/FindMemprofLLVM.cmake)

# The build tree has the shape of an installed one. The programs in bin/ find the plugin and the
# runtime by this relative path.
set(MEMPROF_PRIVATE_PATH lib/memprof)
set(MEMPROF_PRIVATE_DIR "${PROJECT_BINARY_DIR}/${MEMPROF_PRIVATE_PATH}")

add_library(memprof-settings INTERFACE)
target_include_directories(memprof-settings INTERFACE include)
target_compile_definitions(memprof-settings INTERFACE
  _GNU_SOURCE
  MEMPROF_VERSION="${PROJECT_VERSION}"
  MEMPROF_LLVM_BIN="${MEMPROF_LLVM_ROOT}/bin"
  MEMPROF_PRIVATE_PATH="${MEMPROF_PRIVATE_PATH}")
target_compile_options(memprof-settings INTERFACE
  -Wall -Wextra -Wconversion $<$<BOOL:${MEMPROF_WERROR}>:-Werror>)

include(cmake/Objects.cmake)
add_subdirectory(clang-plugin)
add_subdirectory(runtime)
add_subdirectory(layout)
add_subdirectory(tools)

# The drivers put this directory on the include path.
foreach(header labels.h memprof.h)
  configure_file(include/memprof/${header} include/memprof/${header} COPYONLY)
endforeach()
install(DIRECTORY include/memprof DESTINATION include)

if(MEMPROF_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
