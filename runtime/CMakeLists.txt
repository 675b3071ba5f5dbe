option(MEMPROF_CHECKS "Check the runtime's invariants as it runs" OFF)

if(NOT EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/arch/${CMAKE_SYSTEM_PROCESSOR}")
  message(FATAL_ERROR "memprof: the runtime has no port to ${CMAKE_SYSTEM_PROCESSOR}.")
endif()

add_library(memprof-runtime-settings INTERFACE)
target_link_libraries(memprof-runtime-settings INTERFACE memprof-settings)
target_include_directories(memprof-runtime-settings INTERFACE . arch/${CMAKE_SYSTEM_PROCESSOR})
# __NO_INLINE__: libc's headers must not define the functions that we stand in for.
target_compile_definitions(memprof-runtime-settings INTERFACE __NO_INLINE__
  MEMPROF_CHECKS=$<BOOL:${MEMPROF_CHECKS}>)
# -fno-builtin: the compiler must not turn our malloc, or a loop in our strcmp, into a call to one.
# -fno-plt: lazy binding would run the loader inside malloc and signal handlers.
target_compile_options(memprof-runtime-settings INTERFACE
  $<$<C_COMPILER_ID:GNU>:-fno-tree-slp-vectorize> # it packs the fast paths' words at a loss
  -fPIC -fvisibility=hidden -fno-builtin -fno-plt -fno-lto
  -fasynchronous-unwind-tables -U_FORTIFY_SOURCE)

# Every layer but intercept/. Unit tests link this.
add_library(memprof-core STATIC
  arch/${CMAKE_SYSTEM_PROCESSOR}/arch.c
  base/clock.c base/environment.c base/file_text.c base/helper_process.c base/id_table.c
  base/libc.c base/lock.c base/mappings.c base/messages.c base/options.c base/output.c
  base/pages.c base/system.c base/word_map.c
  heap/heap.c heap/page_heap.c heap/page_map.c heap/shadow.c heap/slabs.c heap/thread_cache.c
  stack/cfi.c stack/contexts.c stack/eh_frame.c stack/expression.c stack/frame_rule.c
  stack/frames.c stack/modules.c stack/recent_walks.c stack/stack_memory.c
  stack/unwind.c stack/unwind_full.c
  mib/cache.c mib/peak.c mib/recorder.c
  dump/address_layout.c dump/destination.c dump/dump.c dump/profile_file.c dump/raw_writer.c
  dump/snapshot.c dump/stack_text.c dump/statistics.c dump/symbolizer.c dump/text_writer.c)
target_link_libraries(memprof-core PUBLIC memprof-runtime-settings)

add_library(memprof-intercept OBJECT
  intercept/api.c intercept/blocks.c intercept/cxx_library.c intercept/exec.c intercept/exit.c
  intercept/fork.c intercept/fortified_calls.c intercept/limits.c
  intercept/guard.c intercept/timer_thread.c intercept/io_calls.c intercept/malloc.c
  intercept/memory_calls.c intercept/new.c intercept/printf_calls.c intercept/process.c
  intercept/signal_actions.c intercept/signal_stack.c intercept/signals.c intercept/startup.c
  intercept/string_calls.c intercept/threads.c)
target_link_libraries(memprof-intercept PRIVATE memprof-runtime-settings)

add_library(memprof-preinit OBJECT intercept/preinit.c)
target_link_libraries(memprof-preinit PRIVATE memprof-runtime-settings)

# One object rather than an archive: its internal names are made local, so they cannot clash with
# the program's, and --exclude-libs cannot hide its malloc.
set(runtime "${MEMPROF_PRIVATE_DIR}/memprof-runtime.o")
set(preinit "${MEMPROF_PRIVATE_DIR}/memprof-preinit.o")
set(exports "${MEMPROF_PRIVATE_DIR}/memprof.exports")
set(strip $<$<NOT:$<CONFIG:Debug>>:--strip-debug>)
add_custom_command(OUTPUT "${runtime}" "${preinit}" "${exports}"
  COMMAND "${CMAKE_COMMAND}" -E make_directory "${MEMPROF_PRIVATE_DIR}"
  COMMAND "${CMAKE_LINKER}" -r -T "${CMAKE_CURRENT_SOURCE_DIR}/runtime.ld" -o linked.o
          $<TARGET_OBJECTS:memprof-intercept> $<TARGET_FILE:memprof-core>
  COMMAND "${CMAKE_OBJCOPY}" --localize-hidden ${strip} linked.o "${runtime}"
  COMMAND "${CMAKE_OBJCOPY}" ${strip} $<TARGET_OBJECTS:memprof-preinit> "${preinit}"
  COMMAND "${CMAKE_COMMAND}" "-DNM=${CMAKE_NM}" "-DOBJECT=${runtime}" "-DOUTPUT=${exports}"
          -P "${PROJECT_SOURCE_DIR}/cmake/WriteExports.cmake"
  DEPENDS runtime.ld memprof-core memprof-intercept memprof-preinit
          $<TARGET_OBJECTS:memprof-intercept> $<TARGET_OBJECTS:memprof-preinit>
  COMMENT "Linking the runtime" COMMAND_EXPAND_LISTS VERBATIM)
add_custom_target(memprof-runtime ALL DEPENDS "${runtime}" "${preinit}" "${exports}")
install(FILES "${runtime}" "${preinit}" "${exports}" DESTINATION "${MEMPROF_PRIVATE_PATH}")

# nodelete: a host that unloads and reloads its plugins must not reserve a shadow each time.
add_library(memprof-stub SHARED intercept/stub.c)
target_link_libraries(memprof-stub PRIVATE memprof-core)
target_link_options(memprof-stub PRIVATE LINKER:-z,nodelete LINKER:--no-undefined)
set_target_properties(memprof-stub PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${MEMPROF_PRIVATE_DIR}")
install(TARGETS memprof-stub LIBRARY DESTINATION "${MEMPROF_PRIVATE_PATH}")
