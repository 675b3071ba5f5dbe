# The installed tree, which has the build tree's shape and can be moved, and the Debian package.
set(packaging "${PROJECT_SOURCE_DIR}/packaging")
install(TARGETS memprof memprof-clang memprof-clang++ RUNTIME DESTINATION bin)
install(TARGETS memprof-preload LIBRARY DESTINATION lib)
install(DIRECTORY "${MEMPROF_PRIVATE_DIR}/" DESTINATION "${MEMPROF_PRIVATE_PATH}" USE_SOURCE_PERMISSIONS)
install(DIRECTORY "${PROJECT_BINARY_DIR}/include/memprof" DESTINATION include)
install(DIRECTORY docs DESTINATION share/doc/memprof)
install(FILES README.md LICENSE DESTINATION share/doc/memprof)
install(FILES "${packaging}/completion.sh" DESTINATION share/bash-completion/completions RENAME memprof)

include(CMakePackageConfigHelpers)
write_basic_package_version_file(memprof-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES "${packaging}/memprof-config.cmake" cmake/MemprofTargets.cmake
  "${PROJECT_BINARY_DIR}/memprof-config-version.cmake" DESTINATION lib/cmake/memprof)
configure_file("${packaging}/memprof.pc.in" memprof.pc @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/memprof.pc" DESTINATION lib/pkgconfig)

add_custom_command(OUTPUT memprof.1
  COMMAND "${CMAKE_COMMAND}" -DMEMPROF=$<TARGET_FILE:memprof> -DVERSION=${PROJECT_VERSION}
          "-DTEMPLATE=${packaging}/memprof.1.in" -DOUTPUT=memprof.1
          -P "${PROJECT_SOURCE_DIR}/cmake/WriteManPage.cmake"
  DEPENDS memprof "${packaging}/memprof.1.in" cmake/WriteManPage.cmake VERBATIM)
add_custom_target(memprof-man ALL DEPENDS memprof.1)
install(FILES "${PROJECT_BINARY_DIR}/memprof.1" DESTINATION share/man/man1)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The memprof project")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "Finds hot and cold heap memory by call stack, and lays the heap out to match.")
set(CPACK_DEBIAN_PACKAGE_DEPENDS "clang-${MEMPROF_LLVM_MAJOR}, llvm-${MEMPROF_LLVM_MAJOR}")
find_library(CPACK_MEMPROF_MIMALLOC mimalloc)
set(CPACK_PRE_BUILD_SCRIPTS "${PROJECT_SOURCE_DIR}/cmake/PackageDependencies.cmake")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "g++-aarch64-linux-gnu, qemu-user")
include(CPack)
