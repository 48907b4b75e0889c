#include "parsers/formats/perf/data/images.h"

#include "parsers/symbols/native.h"

#include <inttypes.h>
#include <sys/utsname.h>

static Text keep(Images *images, Text text)
{
    return dict_keep(&images->texts, text);
}

ImageId images_add(Images *images, ImageKind kind, const BinaryClues *clues)
{
    Image image = {.kind = kind, .clues = *clues};
    image.clues.path = keep(images, text_of(clues->path)).at;
    image.clues.build_id = keep(images, clues->build_id);
    const uint64_t key[] = {kind, (uintptr_t)image.clues.path, (uintptr_t)image.clues.build_id.at,
                            clues->inode};
    const uint32_t file = dict_intern(&images->keys, (Text){(const char *)key, sizeof key});
    ARRAY_EXTEND(&images->latest_of_key, (size_t)file + 1, ARRAY_FILL_NONE);
    ImageId *latest = &images->latest_of_key.at[file];
    /* perf does not know the generation of a file that was mapped before it started. */
    const uint64_t generation =
        *latest == NONE ? 0 : images->all.at[*latest].clues.inode_generation;
    if (*latest == NONE ||
        (generation && clues->inode_generation && generation != clues->inode_generation)) {
        *latest = (ImageId)images->all.count;
        ARRAY_PUSH(&images->all, image);
    } else if (!generation) {
        images->all.at[*latest].clues.inode_generation = clues->inode_generation;
    }
    return *latest;
}

void images_start(Images *images)
{
    images->kernel_image = images_add(images, IMAGE_KERNEL, &(BinaryClues){.path = NATIVE_KERNEL});
    images->guest_image = images_add(images, IMAGE_NAMELESS, &(BinaryClues){.path = "[guest]"});
    images->unmapped = images_add(images, IMAGE_NAMELESS, &(BinaryClues){.path = "[unknown]"});
}

/* MMAP2 identifies its file by inode, or with `perf record --buildid-mmap` by build id. */
static void take_identity(Fields *fields, const DataRecord *record, BinaryClues *clues)
{
    enum { BUILD_ID_ROOM = 20 };
    enum {
        GENERATION_OF_INJECT = 1
    }; /* `perf inject --jit` states this, whatever the file's is. */
    if (record->misc & PERF_RECORD_MISC_MMAP_BUILD_ID) {
        const uint8_t size = (uint8_t)take_u32(fields);
        clues->build_id = text_first(take_bytes(fields, BUILD_ID_ROOM), size);
    } else {
        take_u64(fields); /* The device, whose number differs among a file's mounts. */
        clues->inode = take_u64(fields);
        const uint64_t generation = take_u64(fields);
        clues->inode_generation = generation == GENERATION_OF_INJECT ? 0 : generation;
    }
    take_u64(fields); /* Protection and flags. */
}

/* Memory without a file. .NET and Android keep their generated code in these memfds. */
static bool is_anonymous(Text path)
{
    static const char *const prefixes[] = {
        "//anon",     "/dev/zero", "/anon_hugepage", "/SYSV", "/memfd:doublemapper",
        "/memfd:jit", "[heap]",    "[stack",         "[anon"};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++) {
        if (text_starts(path, prefixes[i]))
            return true;
    }
    return false;
}

Mapping images_map(Images *images, const DataRecord *record)
{
    Fields fields = {.rest = record->body};
    const uint32_t pid = take_u32(&fields);
    take_u32(&fields);
    Mapping mapping = {.start = take_u64(&fields)};
    const uint64_t length = take_u64(&fields);
    mapping.end = mapping.start + MIN(length, UINT64_MAX - mapping.start);
    mapping.offset = take_u64(&fields);
    BinaryClues clues = {0};
    if (record->type == PERF_RECORD_MMAP2)
        take_identity(&fields, record, &clues);
    Text path = before_nul(fields.rest);
    const bool in_kernel = record_cpu_mode(record) == PERF_RECORD_MISC_KERNEL;
    if (fields.ran_out || record->misc & PERF_RECORD_MISC_MMAP_DATA)
        return (Mapping){0};

    /* The kernel's own mapping names a symbol, and has that symbol's address for an offset. */
    if (in_kernel && text_skip(&path, NATIVE_KERNEL)) {
        images->kernel_clues = (KernelClues){.build_id = keep(images, clues.build_id),
                                             .anchor = keep(images, path),
                                             .anchor_address = mapping.offset};
        return (Mapping){0};
    }
    ImageKind kind = IMAGE_NAMELESS;
    char *name = NULL;
    if (in_kernel) {
        kind = text_starts(path, "/") || text_starts(path, "[") ? IMAGE_MODULE : IMAGE_KERNEL;
        name = kind == IMAGE_KERNEL ? string_copy(NATIVE_KERNEL) : NULL;
    } else if (is_anonymous(path)) {
        kind = IMAGE_JIT;
        name = string_format("/tmp/perf-%" PRIu32 ".map", pid);
        clues = (BinaryClues){0};
    } else if (text_starts(path, "/") ||
               (text_is(path, BINARY_VDSO) && mapping.start > UINT32_MAX)) {
        kind = IMAGE_BINARY;
        text_skip_suffix(&path, " (deleted)");
    }
    clues.path = name = name ? name : text_copy(path);
    mapping.image = images_add(images, kind, &clues);
    if (kind != IMAGE_BINARY)
        mapping.offset = mapping.start;
    free(name);
    return mapping;
}

static KernelSymbols *kernel_symbols(Images *images, ImageKind kind)
{
    KernelClues clues = images->kernel_clues;
    clues.release = images->metadata->release;
    if (!clues.build_id.length)
        clues.build_id = metadata_build_id(images->metadata, text_of(NATIVE_KERNEL));
    if (kind == IMAGE_MODULE) {
        if (!images->has_read_modules)
            kernel_symbols_read_modules(&images->modules, &clues);
        images->has_read_modules = true;
        return &images->modules;
    }
    if (!images->has_read_kernel)
        kernel_symbols_read(&images->kernel, &clues);
    images->has_read_kernel = true;
    return &images->kernel;
}

static bool is_from_elsewhere(Images *images)
{
    const Metadata *metadata = images->metadata;
    struct utsname system;
    if (!metadata->host.length || uname(&system) != 0)
        return kernel_symbols(images, IMAGE_KERNEL)->state == KERNEL_DIFFERS;
    return !text_is(metadata->host, system.nodename) || !text_is(metadata->release, system.release);
}

/* Adds what the recording says apart from the mapping. */
static void complete_clues(Images *images, BinaryClues *clues)
{
    clues->recorded = images->recorded;
    if (!clues->build_id.length)
        clues->build_id = metadata_build_id(images->metadata, text_of(clues->path));
    clues->is_from_elsewhere =
        !clues->build_id.length && !clues->inode && is_from_elsewhere(images);
}

/* Containers map copies of one build, whose debug information should be read only once. */
static uint32_t find_binary(Images *images, BinaryClues *clues)
{
    complete_clues(images, clues);
    Binary *binary = binary_open(clues);
    char *key = string_format("%d %s %s", (int)binary->state,
                              binary->file.elf ? binary->file.path : "", basename(clues->path));
    const uint32_t index = dict_intern(&images->binary_keys, text_of(key));
    free(key);
    if (index < images->binaries.count) {
        binary_close(binary);
    } else {
        ARRAY_PUSH(&images->binaries, binary);
        MESSAGE_SEND(images->messages, BinaryMessage, MESSAGE_BINARY, binary, clues->path);
    }
    return index;
}

/* The file `snd-pcm.ko.xz`, or `[snd_pcm]` if perf did not find it, is `snd_pcm` in kallsyms. */
static char *module_name(const char *path)
{
    Text file = text_base_name(text_of(path));
    char *name = text_copy(text_take_until(&file, text_skip(&file, "[") ? ']' : '.'));
    for (char *dash; (dash = strchr(name, '-')) != NULL;)
        *dash = '_';
    return name;
}

static Text kernel_symbol(Images *images, const Image *image, uint64_t address)
{
    KernelSymbols *symbols = kernel_symbols(images, image->kind);
    char *module = image->kind == IMAGE_MODULE ? module_name(image->clues.path) : NULL;
    const Text name = kernel_symbols_find(symbols, address, text_of(module ? module : ""));
    free(module);
    return name;
}

static Code binary_code(Images *images, ImageId id, uint64_t offset)
{
    Image *image = &images->all.at[id];
    if (!image->codes.count)
        image->binary = find_binary(images, &image->clues);
    MESSAGE_SEND(images->messages, AddressMessage, MESSAGE_ADDRESS, id, image->binary, offset);
    memo_add(&image->codes, (Memo){offset, ++images->last_code, RULE_NOT_SOUGHT});
    return (Code){images->last_code, RULE_NOT_SOUGHT};
}

static Code listed_code(Images *images, ImageId id, uint64_t address)
{
    Image *image = &images->all.at[id];
    const char *path = image->clues.path;
    const bool in_kernel = image->kind == IMAGE_KERNEL || image->kind == IMAGE_MODULE;
    const Text symbol = in_kernel                  ? kernel_symbol(images, image, address)
                        : image->kind == IMAGE_JIT ? jit_map_find(&image->jit_map, path, address)
                        : image->kind == IMAGE_BPF ? text_of(path)
                                                   : (Text){0};
    CodeId *code = intmap_slot(&image->code_of_symbol, (uintptr_t)symbol.at);
    if (*code == NONE) {
        *code = ++images->last_code;
        MESSAGE_SEND(images->messages, SymbolMessage, MESSAGE_SYMBOL, id, in_kernel, symbol, path);
    }
    /* A running program may yet list this code. */
    if (image->kind != IMAGE_JIT || symbol.length)
        memo_add(&image->codes, (Memo){address, *code, FRAME_POINTER_RULE});
    return (Code){*code, FRAME_POINTER_RULE};
}

Code images_add_code(Images *images, Position position)
{
    const ImageId id = position.image;
    return images->all.at[id].kind == IMAGE_BINARY ? binary_code(images, id, position.offset)
                                                   : listed_code(images, id, position.offset);
}

RuleId images_find_rule(Images *images, Position position, const Machine *machine)
{
    Image *image = &images->all.at[position.image];
    if (!image->frame_table)
        image->frame_table = frame_table_open(&image->clues);
    const RuleId rule =
        unwinder_rule(&images->unwinder, image->frame_table, position.offset, machine);
    return memo_find(&image->codes, position.offset)->extra = rule;
}

void images_free(Images *images)
{
    ARRAY_EACH (image, &images->all) {
        frame_table_close(image->frame_table);
        intmap_free(&image->code_of_symbol);
        jit_map_free(&image->jit_map);
        memo_table_free(&image->codes);
    }
    ARRAY_FREE(&images->all);
    ARRAY_EACH (binary, &images->binaries)
        binary_close(*binary);
    ARRAY_FREE(&images->binaries);
    dict_free(&images->binary_keys);
    dict_free(&images->keys);
    ARRAY_FREE(&images->latest_of_key);
    dict_free(&images->texts);
    unwinder_free(&images->unwinder);
    kernel_symbols_free(&images->kernel);
    kernel_symbols_free(&images->modules);
}
