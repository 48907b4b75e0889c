#include "parsers/formats/pprof/pprof_go.h"

#include <inttypes.h>

static bool has_period_type(const PprofFile *file, const char *name)
{
    return text_is(pprof_string_field(file, file->period_type, PPROF_TYPE_NAME), name);
}

static void describe_program(const PprofFile *file, Buffer *description)
{
    const Text mapping = file->mappings.messages.count ? file->mappings.messages.at[0] : (Text){0};
    buffer_format(description, "%.*s %.*s %" PRIx64,
                  TEXT_ARGS(pprof_string_field(file, mapping, PPROF_MAPPING_FILE)),
                  TEXT_ARGS(pprof_string_field(file, mapping, PPROF_MAPPING_BUILD_ID)),
                  pprof_integers(file, mapping).at[PPROF_MAPPING_START]);
}

/* The two are written one after the other, and their figures may move in between, so they are not
 * compared. Instead a program's nth `heap` pairs with its nth `allocs`: replicas still add up. */
bool pprof_repeats_go_heap(const PprofFile *file, Import *import)
{
    enum { HEAP_TYPES = 4 }; /* Objects and bytes, allocated and in use. */
    if (!has_period_type(file, "space") || file->sample_types.count != HEAP_TYPES ||
        !file->samples.count)
        return false;
    const Text default_type =
        pprof_string(file, file->integers.at[PPROF_DEFAULT_SAMPLE_TYPE], (Text){0});
    const char *kind = text_is(default_type, "alloc_space") ? "allocs" : "heap";
    Buffer fingerprint = {0};
    describe_program(file, &fingerprint);
    const size_t program_length = fingerprint.count;
    size_t ordinal = 0;
    do {
        fingerprint.count = program_length;
        buffer_format(&fingerprint, " Go heap %zu %s", ++ordinal, kind);
    } while (import_is_repeat(import, buffer_text(&fingerprint)));
    fingerprint.count -= strlen(kind);
    const bool is_repeat = import_is_repeat(import, buffer_text(&fingerprint));
    ARRAY_FREE(&fingerprint);
    return is_repeat;
}

static Text first_field(const PprofFile *file, Text message, uint32_t number)
{
    for (ProtobufField field; pprof_take_field(file, &message, &field);) {
        if (field.number == number)
            return field.bytes;
    }
    return (Text){0};
}

static Text leaf_name(const PprofFile *file, Text sample)
{
    Text ids = first_field(file, sample, PPROF_SAMPLE_LOCATIONS);
    uint64_t id = 0;
    protobuf_take_varint(&ids, &id);
    const Text line = first_field(file, pprof_message(&file->locations, id), PPROF_LOCATION_LINE);
    id = pprof_integers(file, line).at[PPROF_LINE_FUNCTION];
    return pprof_string_field(file, pprof_message(&file->functions, id), PPROF_FUNCTION_NAME);
}

/* Every stack of a mutex profile ends where a lock is released, and none of a block profile does.
 */
const char *pprof_go_contention_kind(const PprofFile *file)
{
    if (!has_period_type(file, "contentions") || !file->samples.count)
        return NULL;
    const Text leaf = leaf_name(file, file->samples.at[0]);
    return text_find(leaf, "Unlock") || text_find(leaf, ".unlock") ||
                   text_is(leaf, "runtime._LostContendedRuntimeLock")
               ? "mutex"
               : "block";
}
