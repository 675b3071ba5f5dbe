#include "count/count_pass.h"

#include "count/instrument.h"

#include <memprof/shadow.h>

#include <llvm/TargetParser/Triple.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

using namespace llvm;

namespace memprof {
namespace {

// Marks a function whose accesses are counted, so that bitcode can be compiled again.
constexpr const char *instrumented_mark = "memprof-instrumented";
constexpr const char *constructor_name = "memprof.register_module";
constexpr int constructor_priority = 1;

void add_constructor(Module &module, const CountOptions &options) {
    if (module.getFunction(constructor_name))
        return;
    LLVMContext &context = module.getContext();
    Function *constructor =
        Function::createWithDefaultAttr(FunctionType::get(Type::getVoidTy(context), false),
                                        GlobalValue::InternalLinkage, 0, constructor_name, &module);
    constructor->setDoesNotThrow();
    constructor->addFnAttr(instrumented_mark);
    IRBuilder<> builder(BasicBlock::Create(context, "", constructor));
    builder.CreateCall(
        module.getOrInsertFunction("__memprof_register_module_v1", builder.getVoidTy(),
                                   builder.getInt32Ty()),
        builder.getInt32((options.is_atomic ? MEMPROF_UPDATE_ATOMIC : MEMPROF_UPDATE_PLAIN) |
                         (options.counts_fields ? MEMPROF_UPDATE_FIELDS : 0)));
    builder.CreateRetVoid();
    appendToGlobalCtors(module, constructor, constructor_priority);
    if (options.counts_fields)
        module.insertGlobalVariable(
            new GlobalVariable(builder.getInt8Ty(), true, GlobalValue::WeakAnyLinkage,
                               builder.getInt8(1), "__memprof_has_fields_v1"));
}

// Weak, so that a definition in the program wins. Only an object that was given a text defines
// the symbol, so that this object decides for all.
void add_setting(Module &module, const char *symbol, const std::string &value) {
    if (value.empty() || module.getNamedValue(symbol))
        return;
    Constant *text = ConstantDataArray::getString(module.getContext(), value);
    module.insertGlobalVariable(
        new GlobalVariable(text->getType(), true, GlobalValue::WeakAnyLinkage, text, symbol));
}

void add_settings(Module &module, const CountOptions &options) {
    if (!options.profile_directory.empty())
        add_setting(module, "__memprof_profile_filename",
                    options.profile_directory + "/" MEMPROF_DEFAULT_PROFILE_NAME);
    add_setting(module, "__memprof_default_options_str", options.default_options);
}

// The loader runs a resolver before the runtime has started, so it asks for counters for whatever
// it calls. Only an executable has this function: in a library, libmemprof-stub.so has seen to it.
void prepare_resolver(Function &resolver) {
    IRBuilder<> builder(&*resolver.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    auto *enter =
        cast<Function>(resolver.getParent()
                           ->getOrInsertFunction("__memprof_enter_resolver_v1", builder.getVoidTy())
                           .getCallee());
    enter->setLinkage(GlobalValue::ExternalWeakLinkage);
    enter->setVisibility(GlobalValue::HiddenVisibility);
    enter->setDoesNotThrow();
    builder.SetInsertPoint(
        SplitBlockAndInsertIfThen(builder.CreateIsNotNull(enter), builder.GetInsertPoint(), false));
    builder.CreateCall(enter);
}

} // namespace

PreservedAnalyses CountAccessesPass::run(Module &module,
                                         ModuleAnalysisManager &module_analyses) const {
    // Offloading compiles the same source for a device, which has no shadow.
    Triple target(module.getTargetTriple());
    if (target.isNVPTX() || target.isAMDGPU() || target.isSPIRV())
        return PreservedAnalyses::all();

    SmallPtrSet<const Function *, 4> resolvers;
    for (const GlobalIFunc &indirect : module.ifuncs())
        resolvers.insert(indirect.getResolverFunction());

    auto &analyses =
        module_analyses.getResult<FunctionAnalysisManagerModuleProxy>(module).getManager();
    ShadowWriter writer(module, options.is_atomic);
    for (Function &function : module) {
        if (function.isDeclarationForLinker() || function.hasFnAttribute(instrumented_mark) ||
            function.getName().starts_with("__memprof_"))
            continue;
        if (resolvers.contains(&function))
            prepare_resolver(function);
        else
            instrument_function(function, analyses, writer, options.counts_fields);
        function.addFnAttr(instrumented_mark);
    }
    add_constructor(module, options);
    add_settings(module, options);
    return PreservedAnalyses::none();
}

} // namespace memprof
