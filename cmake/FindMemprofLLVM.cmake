# Picks the LLVM that the plugin is built for and the drivers run: MEMPROF_LLVM_VERSION if it is
# set, or else the newest supported one that is installed with its headers and clang.
# Sets MEMPROF_LLVM_ROOT and MEMPROF_LLVM_MAJOR.
set(MEMPROF_LLVM_VERSION "" CACHE STRING "LLVM major version: 19 to 22 (default: the newest found)")

set(wanted 22 21 20 19)
if(MEMPROF_LLVM_VERSION)
  if(NOT MEMPROF_LLVM_VERSION IN_LIST wanted)
    message(FATAL_ERROR "memprof: MEMPROF_LLVM_VERSION is '${MEMPROF_LLVM_VERSION}'; use 19 to 22.")
  endif()
  set(wanted ${MEMPROF_LLVM_VERSION})
endif()

foreach(major IN LISTS wanted)
  foreach(tool llvm-config-${major} llvm-config)
    execute_process(COMMAND ${tool} --version --prefix
      OUTPUT_VARIABLE answer OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
    if(answer MATCHES "^${major}\\.[^\n]*\n(.*)$")
      set(root "${CMAKE_MATCH_1}")
      if(EXISTS "${root}/include/llvm/Passes/PassBuilder.h" AND EXISTS "${root}/bin/clang")
        set(MEMPROF_LLVM_ROOT "${root}")
        set(MEMPROF_LLVM_MAJOR ${major})
        message(STATUS "memprof: using LLVM ${major} in ${root}")
        return()
      endif()
    endif()
  endforeach()
endforeach()

list(JOIN wanted " or " versions)
message(FATAL_ERROR "memprof: found no LLVM ${versions} with headers and clang. "
  "Run scripts/demo, or put that LLVM's llvm-config on PATH.")
