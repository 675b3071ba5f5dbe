# The plugin takes LLVM's symbols from the clang that loads it, so it links nothing.
add_library(memprof-plugin MODULE
  accesses.cpp instrument.cpp origins.cpp pending.cpp plugin.cpp ranges.cpp regions.cpp
  runs.cpp shadow_writer.cpp trip_counts.cpp
  aarch64_intrinsics.cpp generic_intrinsics.cpp intrinsic_call.cpp lanes.cpp x86_intrinsics.cpp
  field_counts.cpp type_notes.cpp
  hint_sinking.cpp hints.cpp layout_pass.cpp plan.cpp plan_matching.cpp)
set_target_properties(memprof-plugin PROPERTIES
  PREFIX ""
  LIBRARY_OUTPUT_DIRECTORY "${MEMPROF_PRIVATE_DIR}"
  CXX_VISIBILITY_PRESET hidden
  VISIBILITY_INLINES_HIDDEN ON)
target_compile_features(memprof-plugin PRIVATE cxx_std_17)
target_compile_options(memprof-plugin PRIVATE -fno-exceptions -fno-rtti -g1)
target_include_directories(memprof-plugin SYSTEM PRIVATE "${MEMPROF_LLVM_ROOT}/include")
target_link_libraries(memprof-plugin PRIVATE memprof-settings)
