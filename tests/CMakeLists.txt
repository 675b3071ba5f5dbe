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

# ctest looks for the other tests each time that it starts, so an edit to one needs no new build.
configure_file(support/FindTests.cmake.in FindTests.cmake @ONLY)
set_property(DIRECTORY PROPERTY TEST_INCLUDE_FILES "${CMAKE_CURRENT_BINARY_DIR}/FindTests.cmake")
