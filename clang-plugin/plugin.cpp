// The plugin's entry point, and the module pass that ties an object file to the runtime.
#include "instrument.h"
#include "layout_pass.h"
#include "type_notes.h"

#include <memprof/shadow.h>

#include <llvm/Passes/PassBuilder.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/TargetParser/Triple.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>
#if LLVM_VERSION_MAJOR >= 22
#include <llvm/Plugins/PassPlugin.h>
#else
#include <llvm/Passes/PassPlugin.h>
#endif

using namespace llvm;

namespace memprof {
namespace {

cl::opt<bool> atomic_updates("memprof-runtime-atomic", cl::desc("Bump counters atomically"));
cl::opt<bool> counts_fields("memprof-runtime-fields", cl::desc("Count reads and writes by offset"));
cl::opt<std::string> profile_directory("memprof-runtime-directory",
                                       cl::desc("Where the program writes its profile"));
cl::opt<std::string> layout_plan("memprof-layout-plan",
                                 cl::desc("Apply this plan, and count nothing"));

// From version 20, LLVM has this option for stock's pass, and a name can be registered only once.
constexpr const char *default_options_name = "memprof-runtime-default-options";
#if LLVM_VERSION_MAJOR >= 20
const auto &default_options =
    *static_cast<cl::opt<std::string> *>(cl::getRegisteredOptions().lookup(default_options_name));
#else
cl::opt<std::string> default_options(StringRef{default_options_name},
                                     cl::desc("The program's default MEMPROF_OPTIONS"));
#endif

// Marks a function whose accesses are counted, so that bitcode can be compiled again.
constexpr const char *instrumented_mark = "memprof-instrumented";
constexpr const char *constructor_name = "memprof.register_module";
constexpr int constructor_priority = 1;

void add_constructor(Module &module) {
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
        builder.getInt32((atomic_updates ? MEMPROF_UPDATE_ATOMIC : MEMPROF_UPDATE_PLAIN) |
                         (counts_fields ? MEMPROF_UPDATE_FIELDS : 0)));
    builder.CreateRetVoid();
    appendToGlobalCtors(module, constructor, constructor_priority);
    if (counts_fields)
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

void add_settings(Module &module) {
    if (!profile_directory.empty())
        add_setting(module, "__memprof_profile_filename",
                    profile_directory + "/" MEMPROF_DEFAULT_PROFILE_NAME);
    add_setting(module, "__memprof_default_options_str", default_options);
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

struct CountAccessesPass : PassInfoMixin<CountAccessesPass> {
    static PreservedAnalyses run(Module &module, ModuleAnalysisManager &module_analyses) {
        // Offloading compiles the same source for a device, which has no shadow.
        Triple target(module.getTargetTriple());
        if (target.isNVPTX() || target.isAMDGPU() || target.isSPIRV())
            return PreservedAnalyses::all();

        SmallPtrSet<const Function *, 4> resolvers;
        for (const GlobalIFunc &indirect : module.ifuncs())
            resolvers.insert(indirect.getResolverFunction());

        auto &analyses =
            module_analyses.getResult<FunctionAnalysisManagerModuleProxy>(module).getManager();
        ShadowWriter writer(module, atomic_updates);
        for (Function &function : module) {
            if (function.isDeclarationForLinker() || function.hasFnAttribute(instrumented_mark) ||
                function.getName().starts_with("__memprof_"))
                continue;
            if (resolvers.contains(&function))
                prepare_resolver(function);
            else
                instrument_function(function, analyses, writer, counts_fields);
            function.addFnAttr(instrumented_mark);
        }
        add_constructor(module);
        add_settings(module);
        return PreservedAnalyses::none();
    }

    static bool isRequired() {
        return true;
    }
};

void register_passes(PassBuilder &builder) {
    builder.registerPipelineStartEPCallback([](ModulePassManager &passes, auto...) {
        if (!layout_plan.empty())
            passes.addPass(ApplyLayoutPass{{}, layout_plan});
        if (counts_fields)
            passes.addPass(NoteTypesPass());
    });
    // Last, like stock's pass: what the optimiser removed is not counted.
    builder.registerOptimizerLastEPCallback([](ModulePassManager &passes, auto...) {
        if (layout_plan.empty())
            passes.addPass(CountAccessesPass());
        else
            passes.addPass(FinishLayoutPass());
    });
    builder.registerPipelineParsingCallback([](StringRef name, ModulePassManager &passes, auto) {
        if (name != "memprof-count")
            return false;
        passes.addPass(CountAccessesPass());
        return true;
    });
}

} // namespace
} // namespace memprof

extern "C" [[gnu::visibility("default")]] PassPluginLibraryInfo llvmGetPassPluginInfo() {
    return {LLVM_PLUGIN_API_VERSION, "memprof", MEMPROF_VERSION, memprof::register_passes};
}
