#include "fields/type_notes.h"

#include <memprof/field_counters.h>

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/DIBuilder.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/GetElementPtrTypeIterator.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Operator.h>

using namespace llvm;

namespace memprof {
namespace {

constexpr unsigned most_indirections = 8;
// Keeps the work linear. A pointer that spreads further gets no type.
constexpr size_t most_uses = 4096;

DIType *without_qualifiers(DIType *type) {
    while (auto *derived = dyn_cast_or_null<DIDerivedType>(type)) {
        if (!is_contained({dwarf::DW_TAG_typedef, dwarf::DW_TAG_const_type,
                           dwarf::DW_TAG_volatile_type, dwarf::DW_TAG_restrict_type,
                           dwarf::DW_TAG_atomic_type},
                          derived->getTag()))
            break;
        type = derived->getBaseType();
    }
    return type;
}

// Null for void *, and for anything but a pointer or a reference.
DIType *target_of(DIType *type) {
    auto *pointer = dyn_cast_or_null<DIDerivedType>(without_qualifiers(type));
    bool points = pointer && (pointer->getTag() == dwarf::DW_TAG_pointer_type ||
                              pointer->getTag() == dwarf::DW_TAG_reference_type);
    return points && without_qualifiers(pointer->getBaseType()) ? pointer->getBaseType() : nullptr;
}

DIType *result_target_of(const Function *function) {
    const DISubprogram *subprogram = function ? function->getSubprogram() : nullptr;
    if (!subprogram || !subprogram->getType() || subprogram->getType()->getTypeArray().size() == 0)
        return nullptr;
    return target_of(subprogram->getType()->getTypeArray()[0]);
}

// What the pointer at an offset in an array of objects points to.
DIType *target_at(DIType *object, uint64_t offset_bits) {
    auto *composite = dyn_cast_or_null<DICompositeType>(without_qualifiers(object));
    if (!composite)
        return target_of(object);
    if (composite->getTag() == dwarf::DW_TAG_array_type)
        return target_at(composite->getBaseType(), offset_bits);
    if (offset_bits > composite->getSizeInBits() || composite->getTag() == dwarf::DW_TAG_union_type)
        return nullptr;
    DIDerivedType *found = nullptr;
    for (DINode *element : composite->getElements())
        if (auto *member = dyn_cast<DIDerivedType>(element);
            member && !member->isStaticMember() &&
            is_contained({dwarf::DW_TAG_member, dwarf::DW_TAG_inheritance}, member->getTag()) &&
            member->getOffsetInBits() <= offset_bits &&
            (!found || member->getOffsetInBits() >= found->getOffsetInBits()))
            found = member;
    return found ? target_at(found->getBaseType(), offset_bits - found->getOffsetInBits())
                 : nullptr;
}

DIType *variable_type(Value *address) {
    if (auto *local = dyn_cast<IntrinsicInst>(address);
        local && local->getIntrinsicID() == Intrinsic::threadlocal_address)
        address = local->getArgOperand(0);
    SmallVector<DIGlobalVariableExpression *, 1> globals;
    if (auto *global = dyn_cast<GlobalVariable>(address))
        global->getDebugInfo(globals);
    if (!globals.empty())
        return globals.front()->getVariable()->getType();
    // Above -O0, clang has already turned the declarations into assignment markers.
    SmallVector<DbgVariableRecord *> records;
    append_range(records, findDVRDeclares(address));
    if (auto *slot = dyn_cast<AllocaInst>(address); slot && records.empty())
        records = at::getDVRAssignmentMarkers(slot);
    return records.empty() ? nullptr : records.front()->getVariable()->getType();
}

// What the pointer that is stored at an address points to.
DIType *target_stored_at(Value *address, const DataLayout &layout, unsigned depth) {
    uint64_t offset_bytes = 0;
    // An array index leads to another object of the same type, and so does not matter.
    for (; isa<GEPOperator>(address); address = cast<GEPOperator>(address)->getPointerOperand()) {
        auto *step = cast<GEPOperator>(address);
        APInt constant(64, 0);
        if (step->getSourceElementType()->isIntegerTy(8) && isa<Constant>(step) &&
            step->accumulateConstantOffset(layout, constant))
            offset_bytes += constant.getZExtValue();
        else if (step->getSourceElementType()->isIntegerTy(8))
            return nullptr;
        for (auto index = gep_type_begin(step); index != gep_type_end(step); ++index)
            if (StructType *structure = index.getStructTypeOrNull())
                offset_bytes += layout.getStructLayout(structure)->getElementOffset(
                    static_cast<unsigned>(cast<ConstantInt>(index.getOperand())->getZExtValue()));
    }
    DIType *object = variable_type(address);
    if (auto *load = dyn_cast<LoadInst>(address); load && depth < most_indirections)
        object = target_stored_at(load->getPointerOperand(), layout, depth + 1);
    else if (auto *call = dyn_cast<CallBase>(address); call && !object)
        object = result_target_of(call->getCalledFunction());
    return target_at(object, 8 * offset_bytes);
}

bool is_bytes(DIType *type) {
    auto *basic = dyn_cast_or_null<DIBasicType>(without_qualifiers(type));
    return basic && basic->getSizeInBits() == 8;
}

struct Note {
    SmallSetVector<DIType *, 2> types;
    uint64_t offset_bytes = 0;
    bool passes = false;
    bool is_incomplete = false;
    bool may_be_moved = false; // what holds the pointer may come to hold one into the block

    void add(DIType *type) {
        if (type && none_of(types, [&](DIType *known) {
                return without_qualifiers(known) == without_qualifiers(type);
            }))
            types.insert(type);
    }
};

// As a wrapper makes one, to align its block or to step over a header.
bool is_computed_address(const Value *value) {
    const auto *step = dyn_cast<GEPOperator>(value);
    const auto *call = dyn_cast<IntrinsicInst>(value);
    return isa<IntToPtrInst>(value) || (step && step->getSourceElementType()->isIntegerTy(8)) ||
           (call && call->getIntrinsicID() == Intrinsic::ptrmask);
}

// A pointer or a local variable that holds it, and whether its type is settled.
using Holder = PointerIntPair<Value *, 1, bool>;

// Follows pointers through local variables, until they meet a type that says more than "bytes".
class Follower {
public:
    explicit Follower(Function &function) : function(function) {}

    // Many calls may store their results in one variable, which is followed only once.
    void follow(Value *start, Note &note) {
        for (Holder variable : spread({start, false}, note, false)) {
            auto [known, is_new] = variables.try_emplace(variable);
            if (is_new)
                spread(variable, known->second, true);
            for (DIType *type : known->second.types)
                note.add(type);
            note.passes |= known->second.passes;
            note.may_be_moved |= known->second.may_be_moved;
            note.is_incomplete |= known->second.is_incomplete;
        }
    }

private:
    // Returns the variables that it has not entered.
    SmallVector<Holder> spread(Holder start, Note &note, bool enters_variables) {
        SmallVector<Holder> reached;
        SmallSetVector<Holder, 8> flow;
        flow.insert(start);
        for (size_t index = 0, uses = 0; index < flow.size(); index++) {
            auto [value, is_settled] = flow[index];
            if (isa<AllocaInst>(value) && !enters_variables) {
                reached.push_back(flow[index]);
                continue;
            }
            for (User *user : value->users()) {
                if (++uses > most_uses) {
                    note.is_incomplete = true;
                    return {};
                }
                if (Holder next = step(value, user, is_settled, note); next.getPointer())
                    flow.insert(next);
            }
        }
        return reached;
    }

    // What holds the pointer after one use, if anything does.
    Holder step(Value *value, User *user, bool is_settled, Note &note) {
        if (isa<PHINode, SelectInst>(user) || (isa<AllocaInst>(value) && isa<StoreInst>(user)))
            note.may_be_moved |= any_of(user->operands(), is_computed_address);
        if (isa<AllocaInst>(value))
            return {isa<LoadInst>(user) ? user : nullptr, is_settled};
        if (isa<PHINode, SelectInst>(user))
            return {user, is_settled};
        if (isa<ReturnInst>(user)) {
            note.add(is_settled ? nullptr : result_target_of(&function));
            note.passes = true;
        }
        auto *store = dyn_cast<StoreInst>(user);
        if (!store || store->getValueOperand() != value)
            return {};
        Value *place = store->getPointerOperand();
        DIType *type = is_settled ? nullptr : target_stored_at(place, function.getDataLayout(), 0);
        note.add(type);
        return {dyn_cast<AllocaInst>(place), is_settled || (type && !is_bytes(type))};
    }

    Function &function;
    DenseMap<Holder, Note> variables;
};

// An array of objects with destructors follows its length, which is the only reason to step through
// the result of new[] by bytes.
uint64_t cookie_bytes(CallBase &call) {
    const Function *callee = call.getCalledFunction();
    uint64_t most_bytes = 0;
    for (User *user : call.users()) {
        auto *step = dyn_cast<GEPOperator>(user);
        APInt offset(64, 0);
        if (callee && callee->getName().starts_with("_Zna") && step &&
            step->getSourceElementType()->isIntegerTy(8) &&
            step->accumulateConstantOffset(call.getDataLayout(), offset))
            most_bytes = std::max(most_bytes, offset.getZExtValue());
    }
    return most_bytes;
}

Note note_for(CallBase &call, Follower &follower) {
    Note note;
    const Function *callee = call.getCalledFunction();
    if (auto *created = dyn_cast_or_null<DIType>(call.getMetadata("heapallocsite"))) {
        note.add(created);
        note.offset_bytes =
            isa_and_nonnull<DICompositeType>(without_qualifiers(created)) ? cookie_bytes(call) : 0;
    } else if (callee && callee->getName() == "posix_memalign" && call.arg_size() > 0) {
        Value *place = call.getArgOperand(0);
        note.add(target_stored_at(place, call.getDataLayout(), 0));
        if (isa<AllocaInst>(place))
            follower.follow(place, note);
    } else if (call.getType()->isPointerTy() && !isa<IntrinsicInst>(call)) {
        follower.follow(&call, note);
    }
    if (note.types.size() > 1)
        note.types.remove_if(is_bytes);
    // The type that the caller gives it would be laid over the wrong bytes.
    note.passes &= !note.may_be_moved;
    // One variable has held several kinds of block, or may have.
    if (note.types.size() > 1 || note.is_incomplete)
        return {};
    return note;
}

void note_types(Function &function, DISubprogram &subprogram) {
    LLVMContext &context = function.getContext();
    Follower follower(function);
    SetVector<Metadata *> nodes(subprogram.getRetainedNodes().begin(),
                                subprogram.getRetainedNodes().end());
    size_t own_count = nodes.size();
    for (Instruction &instruction : instructions(function)) {
        auto *call = dyn_cast<CallBase>(&instruction);
        const DILocation *location = instruction.getDebugLoc();
        Note note = call && location ? note_for(*call, follower) : Note();
        if (note.types.empty() && !note.passes)
            continue;
        std::string name = (MEMPROF_TYPE_NOTE_PREFIX + Twine(location->getLine()) + "_" +
                            Twine(location->getColumn()) + "_" + Twine(note.offset_bytes) + "_" +
                            (note.passes ? "1" : "0"))
                               .str();
        // A variable must have a type, and this is the one that stands for none.
        DIType *type = note.types.empty()
                           ? DIBuilder(*function.getParent()).createUnspecifiedType("void")
                           : note.types.front();
        DILocalVariable *variable =
            DILocalVariable::get(context, &subprogram, name, subprogram.getFile(),
                                 location->getLine(), type, 0, DINode::FlagArtificial, 0, nullptr);
        nodes.insert(variable);
    }
    if (nodes.size() > own_count)
        subprogram.replaceRetainedNodes(MDTuple::get(context, nodes.getArrayRef()));
}

} // namespace

PreservedAnalyses NoteTypesPass::run(Module &module, ModuleAnalysisManager &) {
    for (Function &function : module)
        if (DISubprogram *subprogram = function.getSubprogram();
            subprogram && !function.isDeclaration() &&
            subprogram->getUnit()->getEmissionKind() == DICompileUnit::FullDebug)
            note_types(function, *subprogram);
    return PreservedAnalyses::all();
}

} // namespace memprof
