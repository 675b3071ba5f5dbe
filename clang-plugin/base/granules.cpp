#include "base/granules.h"

#include <memprof/shadow.h>

#include <llvm/IR/Module.h>
#include <llvm/TargetParser/Triple.h>

using namespace llvm;

namespace memprof {

Value *granule_of(IRBuilder<> &builder, Value *address) {
    Value *granule = builder.CreateLShr(builder.CreatePtrToInt(address, builder.getInt64Ty()),
                                        MEMPROF_GRANULE_SHIFT);
    // aarch64 ignores the top byte of an address, and programs keep tags there.
    if (Triple(builder.GetInsertBlock()->getModule()->getTargetTriple()).isAArch64())
        return builder.CreateAnd(granule, UINT64_MAX >> 8 >> MEMPROF_GRANULE_SHIFT);
    return granule;
}

} // namespace memprof
