find_package(PkgConfig REQUIRED)
pkg_check_modules(CHECK REQUIRED IMPORTED_TARGET check)

file(WRITE "${CMAKE_CURRENT_BINARY_DIR}/llvm-bin" "${MEMPROF_LLVM_ROOT}/bin")

add_executable(profile-table support/profile_table.c)
target_link_libraries(profile-table PRIVATE memprof-settings)
add_executable(generate-program differential/generate.c)
target_link_libraries(generate-program PRIVATE memprof-settings)

# Each NAME_test.c is a Check program for one module.
function(add_unit_tests folder library)
  file(GLOB units CONFIGURE_DEPENDS ${folder}/*_test.c)
  foreach(unit IN LISTS units)
    get_filename_component(name "${unit}" NAME_WE)
    add_executable(${name} "${unit}" unit/main.c ${ARGN})
    target_include_directories(${name} PRIVATE unit)
    target_link_libraries(${name} PRIVATE ${library} PkgConfig::CHECK m)
    add_test(NAME ${folder}/${name} COMMAND ${name})
  endforeach()
endfunction()
add_unit_tests(unit memprof-core unit/runtime_start.c)
add_unit_tests(tools memprof-profiles)

# Any other file with a dash in its name is a test for run-test.
file(GLOB files CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}"
  */*-*.c */*-*.cpp */*-*.ll */*-*.sh)
foreach(file IN LISTS files)
  add_test(NAME ${file} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/run-test" "${PROJECT_BINARY_DIR}"
    "${CMAKE_CURRENT_SOURCE_DIR}/${file}")
  set_tests_properties(${file} PROPERTIES TIMEOUT 900)
endforeach()

# These run under qemu as well.
foreach(file tools/any-processor.c counting/allocation-functions.cpp counting/atomic-updates.c
    counting/cache-sizes.c counting/untouched-neighbours.c processes/fork-accounting.c
    stacks/against-libgcc.cpp stacks/depth-limit.c stress/mixed-load.c)
  foreach(page_bytes 4096 16384 65536)
    add_test(NAME aarch64-${page_bytes}/${file} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/run-test"
      "${PROJECT_BINARY_DIR}" "${CMAKE_CURRENT_SOURCE_DIR}/${file}")
    set_tests_properties(aarch64-${page_bytes}/${file} PROPERTIES TIMEOUT 900
      ENVIRONMENT "TEST_AARCH64_PAGE_BYTES=${page_bytes};STRESS_SECONDS=2")
  endforeach()
endforeach()
