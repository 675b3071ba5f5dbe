# What the runtime and the layout library both do with their object files.
file(MAKE_DIRECTORY "${MEMPROF_PRIVATE_DIR}")

# link_into_one_object(OUTPUT OBJECTS target... [ARCHIVE target] [SCRIPT file] [HIDE file_of_names])
# One object rather than an archive: its internal names are made local, so they cannot clash with
# the program's, and --exclude-libs cannot hide its malloc.
function(link_into_one_object output)
  cmake_parse_arguments(PARSE_ARGV 1 given "" "ARCHIVE;SCRIPT;HIDE" OBJECTS)
  list(TRANSFORM given_OBJECTS REPLACE ".+" "$<TARGET_OBJECTS:\\0>" OUTPUT_VARIABLE inputs)
  if(given_ARCHIVE)
    list(APPEND inputs $<TARGET_FILE:${given_ARCHIVE}>)
  endif()
  list(TRANSFORM given_SCRIPT PREPEND --script= OUTPUT_VARIABLE script)
  list(TRANSFORM given_HIDE PREPEND --localize-symbols= OUTPUT_VARIABLE hide)
  get_filename_component(linked "${output}" NAME_WE)
  add_custom_command(OUTPUT "${output}"
    COMMAND "${CMAKE_LINKER}" -r ${script} -o ${linked}-linked.o ${inputs}
    COMMAND "${CMAKE_OBJCOPY}" --localize-hidden ${hide} $<$<NOT:$<CONFIG:Debug>>:--strip-debug>
            ${linked}-linked.o "${output}"
    DEPENDS ${given_OBJECTS} ${inputs} ${given_SCRIPT} ${given_HIDE}
    COMMAND_EXPAND_LISTS VERBATIM)
endfunction()

# list_symbols(OUTPUT FORM OBJECTS [TARGET]); ListSymbols.cmake has the forms.
function(list_symbols output form objects)
  set(script "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/ListSymbols.cmake")
  add_custom_command(OUTPUT "${output}"
    COMMAND "${CMAKE_COMMAND}" "-DNM=${CMAKE_NM}" "-DOBJECTS=${objects}" -DFORM=${form}
            "-DOUTPUT=${output}" -P "${script}"
    DEPENDS "${script}" "${objects}" ${ARGN} VERBATIM)
endfunction()
