// No intrinsic that touches memory is forgotten. This program writes a function for each one in the
// installed LLVM that may. Each must then be counted, draw a warning, or be listed here as a hint.
// RUN: read -ra llvm_flags <<<"$(llvm-config --cxxflags --ldflags --libs | tr '\n' ' ')"
// RUN: build_native "${llvm_flags[@]}" -w -Wl,-rpath,"$(llvm-config --libdir)" && ./native >all.ll
// RUN: plugin=$build/lib/memprof/memprof-plugin.so
// RUN: instrument() { \
// RUN:     opt -load="$plugin" -load-pass-plugin="$plugin" -disable-verify -passes=memprof-count \
// RUN:         -S all.ll -o counted.ll "$@" 2>warnings; \
// RUN: }
// RUN: instrument -memprof-runtime-fields -memprof-runtime-atomic && instrument
// RUN: sed -nE 's/.*memprof: the accesses of .* in call\.(.*) are not counted/\1/p' warnings >warned
// RUN: awk '/^define/ { name = $0; is_counted = 0 } \
// RUN:      /store volatile|@__memprof_mem/ { is_counted = 1 } \
// RUN:      /^}/ && !is_counted { print name }' counted.ll >uncounted
// RUN: sed -nE 's/.*@call\.([^(]*)\(.*/\1/p' uncounted | grep -vxFf warned >silent
// RUN: (($(grep -c '^define' all.ll) > 500)) && says warned '^init.trampoline$' && says silent '^prefetch$'
// RUN: sed -n 's,^// WARNS: ,,p' "$source" >may-warn && ! grep -vEf may-warn warned
// RUN: sed -n 's,^// SILENT: ,,p' "$source" >may-be-silent && ! grep -vEf may-be-silent silent
//
// Garbage collectors' barriers, trampolines, and instructions that no processor on sale has:
// WARNS: ^(gcread|gcwrite|init.trampoline|x86.llwpcb|x86.t2rpntlvw.*)$
//
// Prefetches, cache control and monitors:
// SILENT: prefetch|^aarch64.sve.prf|^x86.avx512.(gather|scatter)pf
// SILENT: ^clear_cache$|^x86.(cldemote|clflushopt|sse2.clflush|clwb|monitorx|sse3.monitor|umonitor)$
// Stacks, shadow stacks and memory tags:
// SILENT: ^(stackrestore|stackprotector|va_end|gcroot|adjust.trampoline|eh.return.*|eh.sjlj.functioncontext)$
// SILENT: ^x86.(seh\.|clrssbsy|rstorssp|wrss|wruss)|^aarch64.(gcs.*|irg|ldg|stg|settag)$
// Markers, and calls to other code:
// SILENT: ^(lifetime|invariant|coro|objc|instrprof|xray|asan|hwasan|experimental.gc)\.|^experimental.patchpoint
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

using namespace llvm;
using Descriptor = Intrinsic::IITDescriptor;

// A type for each one that the intrinsic leaves open.
static SmallVector<Type *> choose_types(Intrinsic::ID id, StringRef name, IRBuilder<> &builder) {
    auto count = ElementCount::get(2, name.contains(".sve.") || name.contains(".sme."));
    Type *integer = builder.getInt64Ty(), *pointer = builder.getPtrTy();
    SmallVector<Descriptor> descriptors;
    Intrinsic::getIntrinsicInfoTableEntries(id, descriptors);
    SmallVector<Type *> types;
    auto choose = [&](unsigned number, Type *type) {
        types.resize(std::max<size_t>(types.size(), number + 1));
        types[number] = type;
    };
    for (Descriptor descriptor : descriptors) {
        if (descriptor.Kind == Descriptor::VecOfAnyPtrsToElt)
            choose(descriptor.getOverloadArgNumber(), VectorType::get(pointer, count));
        if (descriptor.Kind != Descriptor::Argument ||
            descriptor.getArgumentKind() == Descriptor::AK_MatchType)
            continue;
        Type *type = integer;
        if (descriptor.getArgumentKind() == Descriptor::AK_AnyPointer)
            type = pointer;
        if (descriptor.getArgumentKind() == Descriptor::AK_AnyVector)
            type = VectorType::get(name.contains("histogram.") ? pointer : integer, count);
        choose(descriptor.getArgumentNumber(), type);
    }
    return types;
}

// Adds a function that hands its arguments on, if the intrinsic may touch memory through one.
static void add_caller(Module &module, Intrinsic::ID id, StringRef name) {
    IRBuilder<> builder(module.getContext());
    SmallVector<Type *> types = choose_types(id, name, builder);
    FunctionType *type = Intrinsic::getType(module.getContext(), id, types);
    bool has_address = any_of(type->params(), [](Type *of) { return of->isPtrOrPtrVectorTy(); }) ||
                       name.contains(".gather") || name.contains(".scatter");
    if (!has_address)
        return;
    auto *callee = cast<Function>(
        module
            .getOrInsertFunction(types.empty() ? Intrinsic::getName(id).str()
                                               : Intrinsic::getName(id, types, &module, type),
                                 type)
            .getCallee());
    if (callee->doesNotAccessMemory() || callee->onlyAccessesInaccessibleMemory()) {
        callee->eraseFromParent();
        return;
    }
    Function *caller =
        Function::Create(FunctionType::get(builder.getVoidTy(), type->params(), false),
                         GlobalValue::ExternalLinkage, "call." + name, module);
    builder.SetInsertPoint(BasicBlock::Create(module.getContext(), "", caller));
    SmallVector<Value *> arguments;
    for (Argument &argument : caller->args())
        arguments.push_back(callee->hasParamAttribute(argument.getArgNo(), Attribute::ImmArg)
                                ? ConstantInt::get(argument.getType(), 1)
                                : static_cast<Value *>(&argument));
    builder.CreateCall(callee, arguments);
    builder.CreateRetVoid();
}

int main() {
    LLVMContext context;
    Module module("all", context);
    bool is_generic = true; // those come first, and then each processor's
    for (Intrinsic::ID id = 1; id < Intrinsic::num_intrinsics; id++) {
        StringRef name = Intrinsic::getBaseName(id).drop_front(strlen("llvm."));
        is_generic = is_generic && !name.starts_with("aarch64.");
        if (is_generic || name.starts_with("x86.") || name.starts_with("aarch64."))
            add_caller(module, id, name);
    }
    module.print(outs(), nullptr);
}
