# cmake -DNM=... -DOBJECT=... -DOUTPUT=... -P WriteExports.cmake
# Lists an object's global definitions in the form that the linker's --dynamic-list takes.
execute_process(COMMAND "${NM}" --defined-only --extern-only --format=posix "${OBJECT}"
  OUTPUT_VARIABLE symbols COMMAND_ERROR_IS_FATAL ANY)
string(REGEX REPLACE "([^ \n]+) [^\n]*" "  \\1;" symbols "${symbols}")
file(WRITE "${OUTPUT}" "{\n${symbols}};\n")
