# CPack runs this between staging the files and packing them, to add what they load to the package's
# dependencies. Its own use of dpkg-shlibdeps would trip over the aarch64 libraries.
file(GLOB binaries "${CPACK_TEMPORARY_DIRECTORY}/usr/bin/*" "${CPACK_TEMPORARY_DIRECTORY}/usr/lib/*.so"
  "${CPACK_TEMPORARY_DIRECTORY}/usr/lib/memprof/*.so")

set(scratch "${CPACK_TOPLEVEL_DIRECTORY}/shlibdeps")
file(WRITE "${scratch}/debian/control" "") # it insists on having one
execute_process(COMMAND dpkg-shlibdeps --warnings=0 -O ${binaries} WORKING_DIRECTORY "${scratch}"
  OUTPUT_VARIABLE libraries OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_VARIABLE complaints RESULT_VARIABLE status)
if(NOT status EQUAL 0)
  message(FATAL_ERROR "memprof: dpkg-shlibdeps failed (${status}): ${complaints}")
endif()
string(REPLACE "shlibs:Depends=" "" libraries "${libraries}")

# Nothing in the package loads mimalloc, but a program that is built with a plan does.
file(REAL_PATH "${CPACK_MEMPROF_MIMALLOC}" mimalloc)
execute_process(COMMAND dpkg-query --search "${mimalloc}" OUTPUT_VARIABLE owner COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCH "^[^:]+" owner "${owner}")

string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", ${libraries}, ${owner}")
