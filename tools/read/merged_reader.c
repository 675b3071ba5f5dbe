#include "read/merged_reader.h"

#include "profile/merged_format.h"

#include <stdlib.h>
#define ZLIB_CONST
#include <zlib.h>

enum { GZIP_WINDOW = MAX_WBITS + 16, STEP_BYTES = 1 << 30 };

/* From the file's ids to the profile's. */
typedef VECTOR(uint32_t) id_map;

struct reader {
    struct cursor body;
    struct profile *profile;
    id_map strings, modules, functions, types, sites, label_sets;
};

static uInt at_most_a_step(size_t size_bytes) {
    return size_bytes < STEP_BYTES ? (uInt)size_bytes : STEP_BYTES;
}

struct cursor merged_unpack(struct cursor file) {
    uint32_t version;
    cursor_require(&file, file.left_bytes >= MERGED_HEADER_BYTES, "it is cut short");
    cursor_take(&file, MERGED_MAGIC_BYTES, 1);
    cursor_read(&file, sizeof version, &version, sizeof version);
    cursor_require(&file, version <= MERGED_VERSION,
                   "it was written by a newer memprof; upgrade this one");
    cursor_require(&file, version > 0, "it is damaged");

    /* The buffer grows with what really comes out; no size in the file is believed. */
    z_stream stream = {.next_in = file.next};
    size_t capacity_bytes = 1 << 16;
    unsigned char *body = resize_array(NULL, capacity_bytes, 1);
    int status = inflateInit2(&stream, GZIP_WINDOW);
    while (status == Z_OK && cursor_is_good(&file)) {
        if (stream.total_out == capacity_bytes)
            body = resize_array(body, capacity_bytes *= 2, 1);
        stream.avail_in = at_most_a_step(file.left_bytes - stream.total_in);
        stream.next_out = body + stream.total_out;
        stream.avail_out = at_most_a_step(capacity_bytes - stream.total_out);
        status = inflate(&stream, Z_NO_FLUSH);
    }
    cursor_require(&file, status != Z_BUF_ERROR, "it is cut short");
    cursor_require(&file, status == Z_STREAM_END, "it is damaged, and cannot be decompressed");
    cursor_require(&file, stream.total_in == file.left_bytes, "something else follows the profile");
    inflateEnd(&stream);
    return (struct cursor){body, stream.total_out, file.problem};
}

/* Every item takes at least a byte. */
static uint64_t read_count(struct cursor *body) {
    uint64_t count = cursor_varint(body);
    struct cursor trial = *body;
    return cursor_take(&trial, count, 1).left_bytes;
}

#define FOR_EACH_ITEM(body, index, count)                                                          \
    for (uint64_t index = 0, count = read_count(body); (index) < (count) && cursor_is_good(body);  \
         (index)++)

void merged_read_runs(struct cursor *body, run_list *runs) {
    FOR_EACH_ITEM(body, index, count) {
        struct run *run = APPEND(*runs);
        run->id = cursor_varint(body);
        run->sequence = cursor_varint(body);
        run->start_unix_ns = cursor_varint(body);
        run->duration_ns = cursor_varint(body);
        run->unrecorded_blocks = cursor_varint(body);
        run->flags = cursor_varint(body);
        run->sample_interval_bytes = cursor_varint(body);
    }
    cursor_require(body, runs->count > 0, "it holds no run");
}

static uint32_t read_id(struct reader *reader, const id_map *map) {
    uint64_t id = cursor_varint(&reader->body);
    return cursor_require(&reader->body, id < map->count,
                          "it refers to something that is not in it")
               ? map->items[id]
               : 0;
}

static void read_strings_and_modules(struct reader *reader) {
    struct cursor *body = &reader->body;
    FOR_EACH_ITEM(body, index, count) {
        struct cursor text = cursor_take(body, cursor_varint(body), 1);
        PUSH(reader->strings, intern(&reader->profile->strings, text.next,
                                     strnlen((const char *)text.next, text.left_bytes)));
    }
    FOR_EACH_ITEM(body, index, count) {
        struct module module = {.path = read_id(reader, &reader->strings)};
        module.build_id = read_id(reader, &reader->strings);
        uint64_t flags = cursor_varint(body);
        module.is_main = flags & MERGED_MODULE_IS_MAIN;
        module.is_system = flags & MERGED_MODULE_IS_SYSTEM;
        PUSH(reader->modules, profile_add_module(reader->profile, module));
    }
}

static void read_functions(struct reader *reader) {
    FOR_EACH_ITEM(&reader->body, index, count) {
        struct function function = {.symbol = read_id(reader, &reader->strings)};
        function.file = read_id(reader, &reader->strings);
        function.first_line = (uint32_t)cursor_varint(&reader->body);
        function.module_name = read_id(reader, &reader->strings);
        function.is_nameless = cursor_varint(&reader->body) != 0;
        PUSH(reader->functions, profile_add_function(reader->profile, function));
    }
}

static uint32_t read_size(struct cursor *body) {
    uint64_t size = cursor_varint(body);
    return cursor_require(body, size <= INT32_MAX, "a type in it is too large") ? (uint32_t)size
                                                                                : 0;
}

static void read_types(struct reader *reader) {
    struct cursor *body = &reader->body;
    VECTOR(struct field) fields = {0};
    FOR_EACH_ITEM(body, index, count) {
        string_id name = read_id(reader, &reader->strings);
        uint32_t size = read_size(body);
        fields.count = 0;
        FOR_EACH_ITEM(body, position, field_count) {
            struct field *field = APPEND(fields);
            string_id *names[] = {&field->name, &field->type_name, &field->base_class,
                                  &field->member};
            uint32_t *numbers[] = {&field->offset,        &field->size,       &field->bit_offset,
                                   &field->bits,          &field->alignment,  &field->flags,
                                   &field->member_offset, &field->member_size};
            for (size_t part = 0; part < COUNT_OF(names); part++)
                *names[part] = read_id(reader, &reader->strings);
            for (size_t part = 0; part < COUNT_OF(numbers); part++)
                *numbers[part] = read_size(body);
        }
        if (cursor_require(body, size > 0 && fields.count <= MAX_TYPE_FIELDS,
                           "a type in it has no size, or too many fields"))
            PUSH(reader->types, field_data_add_type(&reader->profile->fields, name, size,
                                                    fields.items, fields.count));
    }
    free(fields.items);
}

static struct site_types read_site_types(struct reader *reader) {
    struct site_types types = {.passes = cursor_varint(&reader->body) != 0};
    FOR_EACH_ITEM(&reader->body, index, count) {
        struct typed_offset typed = {.type = read_id(reader, &reader->types)};
        typed.offset = read_size(&reader->body);
        if (types.count < MAX_SITE_TYPES)
            types.types[types.count++] = typed;
    }
    return types;
}

static void read_offsets(struct cursor *body, offset_list *offsets) {
    offsets->count = 0;
    FOR_EACH_ITEM(body, index, count) {
        uint64_t offset =
            capped_sum(cursor_varint(body), index > 0 ? offsets->items[index - 1].offset + 1 : 0);
        cursor_require(body, offset <= MEMPROF_FIELD_LIMIT_BYTES, "an offset in it is too large");
        struct offset_counts *counts = APPEND(*offsets);
        counts->offset = offset;
        for (int kind = 0; kind < KIND_COUNT; kind++) {
            counts->starts[kind] = cursor_varint(body);
            counts->lasts[kind] = cursor_varint(body);
        }
    }
}

static void read_sites(struct reader *reader) {
    struct cursor *body = &reader->body;
    VECTOR(struct frame) frames = {0};
    FOR_EACH_ITEM(body, index, count) {
        struct place place = {.module = read_id(reader, &reader->modules)};
        place.address = cursor_varint(body);
        frames.count = 0;
        FOR_EACH_ITEM(body, depth, frame_count) {
            struct frame *frame = APPEND(frames);
            frame->function = read_id(reader, &reader->functions);
            frame->file = read_id(reader, &reader->strings);
            frame->line = (uint32_t)cursor_varint(body);
            frame->column = (uint32_t)cursor_varint(body);
        }
        struct site_types types = read_site_types(reader);
        if (!cursor_require(body, frames.count > 0 && frames.count <= MAX_STACK_SITES,
                            "a call site in it has no frames, or more than 4096"))
            break;
        uint32_t site = profile_add_site(
            reader->profile, (struct site){frames.items, (uint32_t)frames.count, place});
        field_data_set_site(&reader->profile->fields, site, types);
        PUSH(reader->sites, site);
    }
    free(frames.items);
}

static void read_label_sets(struct reader *reader) {
    VECTOR(struct label) labels = {0};
    FOR_EACH_ITEM(&reader->body, index, count) {
        labels.count = 0;
        FOR_EACH_ITEM(&reader->body, position, label_count) {
            struct label *label = APPEND(labels);
            label->key = read_id(reader, &reader->strings);
            label->value = read_id(reader, &reader->strings);
        }
        PUSH(reader->label_sets,
             profile_add_label_set(reader->profile,
                                   (struct label_set){labels.items, (uint32_t)labels.count}));
    }
    free(labels.items);
}

static void read_contexts(struct reader *reader) {
    struct cursor *body = &reader->body;
    uint64_t total_count = cursor_varint(body);
    id_map sites = {0};
    offset_list offsets = {0};
    FOR_EACH_ITEM(body, index, count) {
        progress_show("reading contexts", index, count);
        bool is_cut = cursor_varint(body);
        uint32_t label_set = read_id(reader, &reader->label_sets);
        sites.count = 0;
        FOR_EACH_ITEM(body, depth, site_count) {
            PUSH(sites, read_id(reader, &reader->sites));
        }
        struct totals totals = {0};
        for (uint64_t field = 0; field < total_count && cursor_is_good(body); field++) {
            uint64_t value = cursor_varint(body);
            if (field < TOTAL_COUNT)
                totals_set(&totals, (enum total)field, value);
        }
        read_offsets(body, &offsets);
        if (!cursor_require(body, sites.count <= MAX_STACK_SITES,
                            "a stack in it is deeper than 4096 frames"))
            break;
        struct stack stack = {sites.items, (uint32_t)sites.count, is_cut, label_set};
        field_data_add_offsets(&reader->profile->fields,
                               profile_add_context(reader->profile, stack, &totals), &offsets);
    }
    free(sites.items);
    free(offsets.items);
}

void merged_read_contexts(struct cursor body, struct profile *profile) {
    struct reader reader = {.body = body, .profile = profile};
    read_strings_and_modules(&reader);
    read_functions(&reader);
    read_types(&reader);
    read_sites(&reader);
    read_label_sets(&reader);
    read_contexts(&reader);
    cursor_require(&reader.body, reader.body.left_bytes == 0,
                   "something else follows its contexts");
    free(reader.strings.items);
    free(reader.modules.items);
    free(reader.functions.items);
    free(reader.types.items);
    free(reader.sites.items);
    free(reader.label_sets.items);
}
