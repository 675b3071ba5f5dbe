# What a project gets from find_package(memprof), FetchContent or add_subdirectory:
#
#   memprof_profile(TARGET [ATOMIC] [FIELDS] [DIRECTORY dir])   build it with -fmemprof-runtime
#   memprof_use_layout(TARGET PLAN)                             build it with -fmemprof-use
#   memprof::headers                                            <memprof/memprof.h>
#   memprof::memprof                                            the command
#
# The target is compiled and linked by memprof's clang, whichever compiler the project has.

function(_memprof_use_tree root)
  set_property(GLOBAL PROPERTY MEMPROF_TREE "${root}")
  if(TARGET memprof::headers)
    return()
  endif()
  add_library(memprof::headers INTERFACE IMPORTED GLOBAL)
  target_include_directories(memprof::headers INTERFACE "${root}/include")
  if(TARGET memprof)
    add_executable(memprof::memprof ALIAS memprof)
  else()
    add_executable(memprof::memprof IMPORTED GLOBAL)
    set_target_properties(memprof::memprof PROPERTIES IMPORTED_LOCATION "${root}/bin/memprof")
  endif()
endfunction()

function(_memprof_build_with target)
  get_property(root GLOBAL PROPERTY MEMPROF_TREE)
  foreach(step COMPILER LINKER)
    set_target_properties(${target} PROPERTIES
      C_${step}_LAUNCHER "${root}/bin/memprof-clang;--memprof-in-place-of"
      CXX_${step}_LAUNCHER "${root}/bin/memprof-clang++;--memprof-in-place-of")
  endforeach()
  # The project's own compiler would look for C++20 modules, and does not know our flags.
  get_target_property(scans ${target} CXX_SCAN_FOR_MODULES)
  if(NOT scans)
    set_target_properties(${target} PROPERTIES CXX_SCAN_FOR_MODULES OFF)
  endif()
  target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:C,CXX>:${ARGN}>")
  target_link_options(${target} PRIVATE ${ARGN})
  if(TARGET memprof-clang) # memprof is part of this build
    add_dependencies(${target} memprof-clang memprof-clang++)
  endif()
endfunction()

function(memprof_profile target)
  cmake_parse_arguments(PARSE_ARGV 1 given "ATOMIC;FIELDS" DIRECTORY "")
  if(given_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "memprof_profile: unknown arguments: ${given_UNPARSED_ARGUMENTS}")
  endif()
  set(flags -fmemprof-runtime)
  if(given_DIRECTORY)
    set(flags "-fmemprof-runtime=${given_DIRECTORY}")
  endif()
  if(given_ATOMIC)
    list(APPEND flags -fmemprof-update=atomic)
  endif()
  if(given_FIELDS)
    list(APPEND flags -fmemprof-fields)
  endif()
  _memprof_build_with(${target} ${flags})
endfunction()

function(memprof_use_layout target plan)
  get_filename_component(plan "${plan}" ABSOLUTE)
  _memprof_build_with(${target} "-fmemprof-use=${plan}")
endfunction()
