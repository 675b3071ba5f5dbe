/* The instructions are those of DWARF 5, section 6.4.2, and four of GNU's and Arm's. */
#include "unwind/cfi.h"

#include "unwind/eh_frame.h"

enum opcode {
    NOP = 0x00,
    SET_LOC = 0x01,
    ADVANCE_LOC1 = 0x02,
    ADVANCE_LOC2 = 0x03,
    ADVANCE_LOC4 = 0x04,
    OFFSET_EXTENDED = 0x05,
    RESTORE_EXTENDED = 0x06,
    UNDEFINED = 0x07,
    SAME_VALUE = 0x08,
    REGISTER = 0x09,
    REMEMBER_STATE = 0x0a,
    RESTORE_STATE = 0x0b,
    DEF_CFA = 0x0c,
    DEF_CFA_REGISTER = 0x0d,
    DEF_CFA_OFFSET = 0x0e,
    DEF_CFA_EXPRESSION = 0x0f,
    EXPRESSION = 0x10,
    OFFSET_EXTENDED_SF = 0x11,
    DEF_CFA_SF = 0x12,
    DEF_CFA_OFFSET_SF = 0x13,
    VAL_OFFSET = 0x14,
    VAL_OFFSET_SF = 0x15,
    VAL_EXPRESSION = 0x16,
    /* No matter: every signature is taken off, whatever its key and whatever went into it. */
    NEGATE_RETURN_ADDRESS_STATE_WITH_PC = 0x2c,
    NEGATE_RETURN_ADDRESS_STATE = 0x2d,
    GNU_ARGS_SIZE = 0x2e,
    GNU_NEGATIVE_OFFSET_EXTENDED = 0x2f,
    /* These carry an operand in their low six bits. */
    ADVANCE_LOC = 0x40,
    OFFSET = 0x80,
    RESTORE = 0xc0,
};

/* Compilers remember one state at a time, and this runs on the program's stack. */
enum { MAX_REMEMBERED = 2 };

struct machine {
    const struct eh_frame_entry *entry;
    struct dwarf_reader reader;
    struct cfi_row *row;
    uintptr_t location;
    struct cfi_rules initial;
    struct cfi_rules remembered[MAX_REMEMBERED];
    unsigned remembered_count;
};

static struct cfi_rule make_rule(struct machine *machine, enum cfi_kind kind, uint64_t number,
                                 int64_t operand) {
    machine->reader.has_failed |= operand != (int32_t)operand;
    return (struct cfi_rule){(uint8_t)kind, (uint8_t)min_u64(number, UINT8_MAX), (int32_t)operand};
}

static int64_t read_factored(struct machine *machine, bool is_signed) {
    uint64_t value =
        is_signed ? (uint64_t)dwarf_sleb(&machine->reader) : dwarf_uleb(&machine->reader);
    return (int64_t)(value * (uint64_t)machine->entry->data_factor);
}

static struct cfi_rule read_expression(struct machine *machine, enum cfi_kind kind) {
    int64_t distance = machine->reader.next - machine->row->expression_base;
    dwarf_skip(&machine->reader, dwarf_uleb(&machine->reader));
    return make_rule(machine, kind, 0, distance);
}

static struct cfi_rule read_register_rule(struct machine *machine, unsigned opcode,
                                          uint64_t number) {
    switch (opcode) {
    case OFFSET:
    case OFFSET_EXTENDED:
    case OFFSET_EXTENDED_SF:
        return make_rule(machine, CFI_AT_OFFSET, 0,
                         read_factored(machine, opcode == OFFSET_EXTENDED_SF));
    case GNU_NEGATIVE_OFFSET_EXTENDED:
        return make_rule(machine, CFI_AT_OFFSET, 0, -read_factored(machine, false));
    case VAL_OFFSET:
    case VAL_OFFSET_SF:
        return make_rule(machine, CFI_IS_OFFSET, 0,
                         read_factored(machine, opcode == VAL_OFFSET_SF));
    case RESTORE:
    case RESTORE_EXTENDED:
        return machine->initial.registers[number < ARCH_REGISTER_COUNT ? number : 0];
    case UNDEFINED:
        return (struct cfi_rule){.kind = CFI_UNDEFINED};
    case REGISTER:
        return make_rule(machine, CFI_IS_REGISTER, dwarf_uleb(&machine->reader), 0);
    case EXPRESSION:
        return read_expression(machine, CFI_AT_EXPRESSION);
    case VAL_EXPRESSION:
        return read_expression(machine, CFI_IS_EXPRESSION);
    default:
        machine->reader.has_failed |= opcode != SAME_VALUE;
        return (struct cfi_rule){.kind = CFI_UNCHANGED};
    }
}

/* Rules for registers that unwinding never needs, such as vector registers, are dropped. */
static void set_register(struct machine *machine, unsigned opcode, uint64_t number) {
    struct cfi_rule rule = read_register_rule(machine, opcode, number);
    if (number < ARCH_REGISTER_COUNT)
        machine->row->rules.registers[number] = rule;
}

static void set_cfa(struct machine *machine, unsigned opcode) {
    struct cfi_rule *cfa = &machine->row->rules.cfa;
    uint64_t number = cfa->number;
    int64_t offset = cfa->operand;
    if (opcode == DEF_CFA || opcode == DEF_CFA_SF || opcode == DEF_CFA_REGISTER)
        number = dwarf_uleb(&machine->reader);
    if (opcode == DEF_CFA || opcode == DEF_CFA_OFFSET)
        offset = (int64_t)dwarf_uleb(&machine->reader);
    else if (opcode != DEF_CFA_REGISTER)
        offset = read_factored(machine, true);
    *cfa = make_rule(machine, CFI_IS_REGISTER, number, offset);
}

static void step(struct machine *machine) {
    struct dwarf_reader *reader = &machine->reader;
    struct cfi_rules *rules = &machine->row->rules;
    unsigned byte = (unsigned)dwarf_unsigned(reader, 1);
    unsigned opcode = byte >= ADVANCE_LOC ? byte & 0xc0 : byte;
    switch (opcode) {
    case NOP:
    case NEGATE_RETURN_ADDRESS_STATE:
    case NEGATE_RETURN_ADDRESS_STATE_WITH_PC:
        break;
    case GNU_ARGS_SIZE:
        dwarf_uleb(reader);
        break;
    case SET_LOC:
        machine->location = eh_frame_read_address(reader, machine->entry->address_encoding);
        break;
    case ADVANCE_LOC:
        machine->location += (byte & 0x3f) * machine->entry->code_factor;
        break;
    case ADVANCE_LOC1:
    case ADVANCE_LOC2:
    case ADVANCE_LOC4:
        machine->location +=
            dwarf_unsigned(reader, 1u << (opcode - ADVANCE_LOC1)) * machine->entry->code_factor;
        break;
    case REMEMBER_STATE:
        if (machine->remembered_count == MAX_REMEMBERED)
            reader->has_failed = true;
        else
            machine->remembered[machine->remembered_count++] = *rules;
        break;
    case RESTORE_STATE:
        if (machine->remembered_count == 0)
            reader->has_failed = true;
        else
            *rules = machine->remembered[--machine->remembered_count];
        break;
    case DEF_CFA:
    case DEF_CFA_SF:
    case DEF_CFA_REGISTER:
    case DEF_CFA_OFFSET:
    case DEF_CFA_OFFSET_SF:
        set_cfa(machine, opcode);
        break;
    case DEF_CFA_EXPRESSION:
        rules->cfa = read_expression(machine, CFI_IS_EXPRESSION);
        break;
    case OFFSET:
    case RESTORE:
        set_register(machine, opcode, byte & 0x3f);
        break;
    default:
        set_register(machine, opcode, dwarf_uleb(reader));
    }
}

static bool run(struct machine *machine, struct dwarf_reader instructions, uintptr_t address) {
    machine->reader = instructions;
    while (dwarf_has_more(&machine->reader) && machine->location <= address)
        step(machine);
    return !machine->reader.has_failed;
}

bool cfi_find_row(const void *header, uintptr_t address, struct cfi_row *row) {
    struct eh_frame_entry entry;
    if (!eh_frame_find(header, address, &entry))
        return false;
    *row = (struct cfi_row){.function_start = entry.function_start,
                            .expression_base = entry.instructions.next,
                            .is_signal_frame = entry.is_signal_frame};
    struct machine machine = {.entry = &entry, .row = row, .location = entry.function_start};
    if (!run(&machine, entry.initial_instructions, address))
        return false;
    machine.initial = row->rules;
    return run(&machine, entry.instructions, address) && row->rules.cfa.kind != CFI_UNCHANGED;
}

struct dwarf_reader cfi_expression(const struct cfi_row *row, struct cfi_rule rule) {
    /* Its length was checked when the rule was read. */
    const uint8_t *start = row->expression_base + rule.operand;
    struct dwarf_reader reader = {start, start + 10, false};
    uint64_t size_bytes = dwarf_uleb(&reader);
    reader.end = reader.next + size_bytes;
    return reader;
}
