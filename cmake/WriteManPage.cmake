# cmake -DMEMPROF=... -DVERSION=... -DTEMPLATE=... -DOUTPUT=... -P WriteManPage.cmake
# Fills in each command's own help, so that the page cannot fall behind.
execute_process(COMMAND "${MEMPROF}" --help OUTPUT_VARIABLE overview COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "\n  [a-z]+  " names "${overview}")
foreach(name IN LISTS names)
  string(STRIP "${name}" name)
  execute_process(COMMAND "${MEMPROF}" ${name} --help OUTPUT_VARIABLE help COMMAND_ERROR_IS_FATAL ANY)
  string(REPLACE "-" "\\-" help "${help}")
  string(REGEX REPLACE "\n(['.])" "\n\\\\&\\1" help "${help}")
  string(APPEND COMMANDS ".SS ${name}\n.nf\n${help}.fi\n")
endforeach()
string(STRIP "${COMMANDS}" COMMANDS)
configure_file("${TEMPLATE}" "${OUTPUT}" @ONLY)
