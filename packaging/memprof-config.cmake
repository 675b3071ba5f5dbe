# find_package(memprof). MemprofTargets.cmake says what it gives.
if(CMAKE_VERSION VERSION_LESS 3.21)
  message(FATAL_ERROR "memprof needs CMake 3.21 or later, for linker launchers.")
endif()
include("${CMAKE_CURRENT_LIST_DIR}/MemprofTargets.cmake")
get_filename_component(_memprof_root "${CMAKE_CURRENT_LIST_DIR}/../../.." REALPATH)
_memprof_use_tree("${_memprof_root}")
