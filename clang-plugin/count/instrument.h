// Instruments one function. The steps, each in the file named:
//
//   base/accesses, ranges  what is counted
//   intrinsic_call         the same for other intrinsics, with the three *_intrinsics files
//   base/origins           which addresses share a heap block
//   runs                   one site per block and straight run
//   trip_counts            sites in counted loops move behind the loop
//   regions, pending       counts wait in registers for the next site, or the loop's exit
//   shadow_writer          what is left becomes adds to the shadow
//   lanes                  masked and gathering operations are counted where they stand
//   fields/field_counts    with -fmemprof-fields, each access is also counted by its offset
//
// In a checked build, site_checks and bump_checks hold each step against the one before it.
#pragma once

#include "count/shadow_writer.h"

#include <llvm/IR/PassManager.h>

namespace memprof {

void instrument_function(llvm::Function &function, llvm::FunctionAnalysisManager &analyses,
                         const ShadowWriter &writer, bool counts_fields);

} // namespace memprof
