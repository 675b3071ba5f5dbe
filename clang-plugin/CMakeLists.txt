# The plugin takes LLVM's symbols from the clang that loads it, so it links nothing.
add_library(memprof-plugin MODULE
  base/accesses.cpp base/granules.cpp base/origins.cpp
  fields/field_counts.cpp fields/type_notes.cpp
  count/count_pass.cpp count/instrument.cpp count/pending.cpp count/ranges.cpp count/regions.cpp
  count/runs.cpp count/shadow_writer.cpp count/trip_counts.cpp
  count/aarch64_intrinsics.cpp count/generic_intrinsics.cpp count/intrinsic_call.cpp
  count/lanes.cpp count/x86_intrinsics.cpp
  layout/hint_sinking.cpp layout/hints.cpp layout/layout_pass.cpp layout/plan.cpp
  layout/plan_matching.cpp
  plugin.cpp)
set_target_properties(memprof-plugin PROPERTIES
  PREFIX ""
  LIBRARY_OUTPUT_DIRECTORY "${MEMPROF_PRIVATE_DIR}"
  CXX_VISIBILITY_PRESET hidden
  VISIBILITY_INLINES_HIDDEN ON)
target_compile_features(memprof-plugin PRIVATE cxx_std_17)
target_compile_options(memprof-plugin PRIVATE -fno-exceptions -fno-rtti -g1)
target_include_directories(memprof-plugin PRIVATE .)
target_include_directories(memprof-plugin SYSTEM PRIVATE "${MEMPROF_LLVM_ROOT}/include")
target_link_libraries(memprof-plugin PRIVATE memprof-settings)
