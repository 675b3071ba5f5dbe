# cmake -DNM=... -DOBJECTS=... -DFORM=... -DOUTPUT=... -P ListSymbols.cmake
# Lists the global definitions in some objects. The forms are:
#   exported  all of them, for the linker's --dynamic-list
#   txt       those that stand in for libc's, one to a line
#   inc       the same, as COUNTED(name)
execute_process(COMMAND "${NM}" --defined-only --extern-only --format=just-symbols ${OBJECTS}
  OUTPUT_VARIABLE symbols COMMAND_ERROR_IS_FATAL ANY)
string(REGEX REPLACE "\n[^\n]*:\n" "" symbols "${symbols}") # llvm-nm names each object
if(FORM STREQUAL exported)
  string(REGEX REPLACE "([^\n]+)" "  \\1;" symbols "${symbols}")
  file(WRITE "${OUTPUT}" "{\n${symbols}};\n")
else()
  string(REGEX REPLACE "__memprof_[^\n]*\n" "" symbols "${symbols}")
  if(FORM STREQUAL inc)
    string(REGEX REPLACE "([^\n]+)" "COUNTED(\\1)" symbols "${symbols}")
  endif()
  file(WRITE "${OUTPUT}" "${symbols}")
endif()
