#include "hints.h"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;

namespace memprof {
namespace {

bool may_be_shared(const Module &module) {
    return module.getPICLevel() != PICLevel::NotPIC && module.getPIELevel() == PIELevel::Default;
}

// Weak, so that the object also links without the layout library.
GlobalVariable *hint_variable(Module &module) {
    constexpr const char *name = "__memprof_layout_hint_v1";
    if (GlobalVariable *known = module.getNamedGlobal(name))
        return known;
    Type *byte = Type::getInt8Ty(module.getContext());
    auto *hint = new GlobalVariable(module, byte, false, GlobalValue::WeakAnyLinkage,
                                    ConstantInt::get(byte, 0), name, nullptr,
                                    GlobalValue::InitialExecTLSModel);
    hint->setDSOLocal(true);
    return hint;
}

// A library calls the executable's function, if there is one. Unlike a variable of the library's
// own, that survives -Bsymbolic and version scripts.
Function *swap_function(Module &module) {
    constexpr const char *name = "memprof.swap_hint";
    if (Function *known = module.getFunction(name))
        return known;
    LLVMContext &context = module.getContext();
    Type *word = Type::getInt32Ty(context);
    FunctionType *type = FunctionType::get(word, word, false);
    Function *real = Function::Create(type, GlobalValue::ExternalWeakLinkage,
                                      "__memprof_layout_swap_hint_v1", module);
    Function *swap =
        Function::createWithDefaultAttr(type, GlobalValue::InternalLinkage, 0, name, &module);
    real->setDoesNotThrow();
    real->addFnAttr(Attribute::NonLazyBind);
    swap->setDoesNotThrow();
    IRBuilder<> entry(BasicBlock::Create(context, "", swap));
    IRBuilder<> present(BasicBlock::Create(context, "", swap));
    IRBuilder<> absent(BasicBlock::Create(context, "", swap));
    entry.CreateCondBr(entry.CreateIsNotNull(real), present.GetInsertBlock(),
                       absent.GetInsertBlock());
    present.CreateRet(present.CreateCall(real, swap->getArg(0)));
    absent.CreateRet(absent.getInt32(0));
    return swap;
}

// The accesses are volatile, or the optimiser would remove them from around malloc.
void set_hint(IRBuilder<> &builder, Value *hint) {
    Module &module = *builder.GetInsertBlock()->getModule();
    if (may_be_shared(module))
        builder.CreateCall(swap_function(module), hint);
    else
        builder.CreateStore(builder.CreateTrunc(hint, builder.getInt8Ty()), hint_variable(module),
                            true);
}

// Returns the earlier one.
Value *swap_hint(IRBuilder<> &builder, memprof_heap heap) {
    Module &module = *builder.GetInsertBlock()->getModule();
    if (may_be_shared(module))
        return builder.CreateCall(swap_function(module), builder.getInt32(heap));
    Value *before = builder.CreateLoad(builder.getInt8Ty(), hint_variable(module), true);
    set_hint(builder, builder.getInt32(heap));
    return builder.CreateZExt(before, builder.getInt32Ty());
}

void set_hint_before(Instruction *place, Value *hint, const DebugLoc &location) {
    IRBuilder<> builder(place);
    builder.SetCurrentDebugLocation(location);
    set_hint(builder, hint);
}

// The one that the rest of the module has, or else nothing could be inlined.
Constant *personality_for(Module &module) {
    for (Function &function : module)
        if (function.hasPersonalityFn())
            return function.getPersonalityFn();
    bool is_cxx = any_of(
        module, [](const Function &function) { return function.getName().starts_with("_Z"); });
    FunctionType *type = FunctionType::get(Type::getInt32Ty(module.getContext()), true);
    return cast<Constant>(
        module.getOrInsertFunction(is_cxx ? "__gxx_personality_v0" : "__gcc_personality_v0", type)
            .getCallee());
}

InvokeInst *give_landing_pad(CallInst &call) {
    Function &function = *call.getFunction();
    if (!function.hasPersonalityFn())
        function.setPersonalityFn(personality_for(*function.getParent()));
    IRBuilder<> builder(BasicBlock::Create(call.getContext(), "", &function));
    builder.SetCurrentDebugLocation(call.getDebugLoc());
    builder.CreateResume(
        builder.CreateLandingPad(StructType::get(builder.getPtrTy(), builder.getInt32Ty()), 0));
    BasicBlock *block = call.getParent();
    changeToInvokeAndSplitBasicBlock(&call, builder.GetInsertBlock());
    return cast<InvokeInst>(block->getTerminator());
}

void restore_on_both_paths(InvokeInst &invoke, Value *hint) {
    BasicBlock *block = invoke.getParent();
    BasicBlock *normal = SplitBlockPredecessors(invoke.getNormalDest(), block, ".hinted");
    BasicBlock *unwinding = SplitBlockPredecessors(invoke.getUnwindDest(), block, ".hinted");
    unwinding->getLandingPadInst()->setCleanup(true);
    set_hint_before(normal->getTerminator(), hint, invoke.getDebugLoc());
    set_hint_before(unwinding->getTerminator(), hint, invoke.getDebugLoc());
}

void restore_after(CallBase &call, Value *hint) {
    if (auto *invoke = dyn_cast<InvokeInst>(&call))
        restore_on_both_paths(*invoke, hint);
    else if (call.doesNotThrow() || call.getFunction()->doesNotThrow())
        set_hint_before(call.getNextNode(), hint, call.getDebugLoc());
    else
        restore_on_both_paths(*give_landing_pad(cast<CallInst>(call)), hint);
}

} // namespace

void add_hint(CallBase &call, memprof_heap heap) {
    IRBuilder<> builder(&call);
    restore_after(call, swap_hint(builder, heap));
}

void restore_hint_after(CallBase &call) {
    IRBuilder<> builder(&call);
    Value *hint = swap_hint(builder, MEMPROF_HEAP_ORDINARY);
    set_hint(builder, hint);
    restore_after(call, hint);
}

} // namespace memprof
