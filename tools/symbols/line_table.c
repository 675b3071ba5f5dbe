/* Runs the line number program of section 6.2 of DWARF 5. */
#include "symbols/line_table.h"

#include <dwarf.h>
#include <stdlib.h>

struct machine {
    struct line_table *table;
    struct cursor program;
    uint64_t code_start;
    uint64_t instruction_bytes;
    int8_t line_base;
    uint8_t line_range;
    uint8_t opcode_base;
    const unsigned char *operand_counts; /* of the opcodes from 1 */
    struct line_row row;
    size_t first_row; /* of the current sequence */
};

static const struct line_row initial_row = {.file = 1, .line = 1};

static uint8_t read_byte(struct cursor *cursor) {
    return cursor_take(cursor, 1, 1).left_bytes ? cursor->next[-1] : 0;
}

/* In two's complement. */
static uint64_t read_signed(struct cursor *cursor) {
    const unsigned char *start = cursor->next;
    uint64_t value = cursor_varint(cursor);
    size_t bits = 7 * (size_t)(cursor->next - start);
    return bits > 0 && bits < 64 && value >> (bits - 1) ? value | UINT64_MAX << bits : value;
}

static void read_header(struct machine *machine, struct cursor section) {
    size_t offset_bytes;
    struct cursor *program = &machine->program;
    *program = dwarf_take_table(&section, &offset_bytes);
    uint64_t version = dwarf_read_number(program, 2);
    cursor_take(program, version >= 5, 2); /* the sizes of an address and a segment */
    struct cursor header = cursor_take(program, dwarf_read_number(program, offset_bytes), 1);
    machine->instruction_bytes = read_byte(&header);
    cursor_take(&header, version >= 4 ? 2 : 1, 1); /* operations per instruction, and is_stmt */
    machine->line_base = (int8_t)read_byte(&header);
    uint8_t line_range = read_byte(&header);
    machine->line_range = line_range > 0 ? line_range : 1;
    machine->opcode_base = read_byte(&header);
    machine->operand_counts = cursor_take(&header, machine->opcode_base - 1U, 1).next;
    cursor_require(program, version >= 2 && version <= 5 && line_range > 0, "damaged");
}

static void add_row(struct machine *machine) {
    PUSH(machine->table->rows, machine->row);
    machine->row.ends_prologue = false;
}

static void end_sequence(struct machine *machine) {
    struct line_table *table = machine->table;
    size_t first = machine->first_row;
    if (table->rows.count > first && table->rows.items[first].address >= machine->code_start) {
        /* Where a linker has folded equal functions into one, it keeps the first. */
        ranges_add(&table->ranges, table->rows.items[first].address, machine->row.address,
                   SIZE_MAX - table->sequences.count);
        PUSH(table->sequences, {first, table->rows.count - first});
    } else {
        table->rows.count = first;
    }
    machine->first_row = table->rows.count;
    machine->row = initial_row;
}

static void run_extended(struct machine *machine) {
    struct cursor operands = cursor_take(&machine->program, cursor_varint(&machine->program), 1);
    uint8_t opcode = operands.left_bytes > 0 ? read_byte(&operands) : 0;
    if (opcode == DW_LNE_end_sequence)
        end_sequence(machine);
    else if (opcode == DW_LNE_set_address)
        machine->row.address = dwarf_read_number(&operands, operands.left_bytes);
}

static void advance_by_special(struct machine *machine, unsigned opcode) {
    machine->row.address +=
        machine->instruction_bytes * ((opcode - machine->opcode_base) / machine->line_range);
}

static void run_standard(struct machine *machine, uint8_t opcode) {
    struct cursor *program = &machine->program;
    switch (opcode) {
    case DW_LNS_copy:
        add_row(machine);
        break;
    case DW_LNS_advance_pc:
        machine->row.address += machine->instruction_bytes * cursor_varint(program);
        break;
    case DW_LNS_advance_line:
        machine->row.line += (uint32_t)read_signed(program);
        break;
    case DW_LNS_set_file:
        machine->row.file = (uint32_t)cursor_varint(program);
        break;
    case DW_LNS_set_column:
        machine->row.column = (uint32_t)cursor_varint(program);
        break;
    case DW_LNS_set_prologue_end:
        machine->row.ends_prologue = true;
        break;
    case DW_LNS_const_add_pc:
        advance_by_special(machine, UINT8_MAX);
        break;
    case DW_LNS_fixed_advance_pc:
        machine->row.address += dwarf_read_number(program, 2);
        break;
    default:
        for (unsigned index = 0; index < machine->operand_counts[opcode - 1]; index++)
            cursor_varint(program);
    }
}

bool line_table_read(struct line_table *table, const struct dwarf_file *file, uint64_t offset,
                     uint64_t code_start) {
    const char *problem = NULL;
    struct machine machine = {.table = table, .code_start = code_start, .row = initial_row};
    read_header(&machine, dwarf_file_cursor(file, SECTION_LINE, offset, &problem));
    while (machine.program.left_bytes > 0 && !problem) {
        uint8_t opcode = read_byte(&machine.program);
        if (opcode >= machine.opcode_base) {
            advance_by_special(&machine, opcode);
            machine.row.line +=
                (uint32_t)(machine.line_base + (opcode - machine.opcode_base) % machine.line_range);
            add_row(&machine);
        } else if (opcode == 0) {
            run_extended(&machine);
        } else {
            run_standard(&machine, opcode);
        }
    }
    ranges_finish(&table->ranges);
    return !problem;
}

void line_table_free(struct line_table *table) {
    free(table->rows.items);
    free(table->sequences.items);
    free(table->ranges.items);
}

const struct line_row *line_table_find(const struct line_table *table, uint64_t address) {
    const struct range *range = ranges_find(&table->ranges, address);
    if (!range)
        return NULL;
    struct line_sequence sequence = table->sequences.items[SIZE_MAX - range->value];
    const struct line_row *rows = table->rows.items + sequence.first_row;
    size_t low = 0, high = sequence.row_count;
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        if (rows[middle].address <= address)
            low = middle;
        else
            high = middle;
    }
    return &rows[low];
}

const struct line_row *line_table_first_at(const struct line_table *table, uint64_t address) {
    const struct line_row *row = line_table_find(table, address);
    if (!row || row->address != address)
        return NULL;
    while (row > table->rows.items && row[-1].address == address)
        row--;
    return row;
}
