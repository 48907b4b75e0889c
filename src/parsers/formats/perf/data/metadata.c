#include "parsers/formats/perf/data/metadata.h"

#include "base/number.h"
#include "parsers/input/bounds.h"
#include "parsers/symbols/native.h"

#include <unistd.h>

enum {
    FEATURE_TRACING_DATA = 1,
    FEATURE_BUILD_IDS = 2,
    FEATURE_HOST = 3,
    FEATURE_RELEASE = 4,
    FEATURE_VERSION = 5,
    FEATURE_ARCHITECTURE = 6,
    FEATURE_CPU_COUNT = 7,
    FEATURE_COMMAND = 11,
    FEATURE_EVENTS = 12,
    FEATURE_AUXTRACE = 18,
    FEATURE_DIRECTORY = 24,
    FEATURE_CLOCK = 29,
};

/* Keeps a damaged file from naming the same bytes over and over. */
#define METADATA_LIMIT MEBIBYTES(256)

static Text keep(Metadata *metadata, Text text)
{
    return dict_keep(&metadata->texts, text);
}

static Text take_string(Fields *fields)
{
    const uint32_t length = take_u32(fields);
    return text_first(before_nul(take_bytes(fields, length)), NAME_LIMIT);
}

static uint32_t place_word(FixedWords *words, uint64_t is_there)
{
    return is_there ? words->count++ : NONE;
}

/* The bits of `sample_type` are not in the order of their fields. */
static FixedWords place_words(uint64_t layout, bool is_trailer)
{
    FixedWords words = {0};
    const uint64_t of_sample = is_trailer ? 0 : layout;
    const uint32_t first = place_word(&words, of_sample & PERF_SAMPLE_IDENTIFIER);
    words.address = place_word(&words, of_sample & PERF_SAMPLE_IP);
    words.task = place_word(&words, layout & PERF_SAMPLE_TID);
    words.time = place_word(&words, layout & PERF_SAMPLE_TIME);
    place_word(&words, of_sample & PERF_SAMPLE_ADDR);
    words.id = place_word(&words, layout & PERF_SAMPLE_ID);
    place_word(&words, layout & PERF_SAMPLE_STREAM_ID);
    words.cpu = place_word(&words, layout & PERF_SAMPLE_CPU);
    words.period = place_word(&words, of_sample & PERF_SAMPLE_PERIOD);
    if (layout & PERF_SAMPLE_IDENTIFIER)
        words.id = is_trailer ? words.count++ : first;
    return words;
}

/* The attributes have grown with each kernel, at their end. */
static void add_event(Metadata *metadata, Text attributes, Text ids)
{
    DataEvent event = {0};
    if (attributes.length < PERF_ATTR_SIZE_VER0)
        return;
    memcpy(&event.attributes, attributes.at, MIN(attributes.length, sizeof event.attributes));
    const uint64_t layout = event.attributes.sample_type;
    event.head = place_words(layout, false);
    event.trailer = place_words(event.attributes.sample_id_all ? layout : 0, true);
    for (size_t i = 0; i < ids.length / sizeof(uint64_t); i++)
        *intmap_slot(&metadata->event_of_id, word_at(ids, i)) = (uint32_t)metadata->events.count;
    ARRAY_PUSH(&metadata->events, event);
}

static void name_event(Metadata *metadata, uint32_t event, Text name)
{
    if (event < metadata->events.count)
        metadata->events.at[event].name = keep(metadata, name);
}

static void read_event_names(Metadata *metadata, Fields fields)
{
    const uint32_t count = take_u32(&fields), attribute_size = take_u32(&fields);
    for (uint32_t i = 0; i < count && !fields.ran_out; i++) {
        take_bytes(&fields, attribute_size);
        const uint32_t id_count = take_u32(&fields);
        const Text name = take_string(&fields);
        const Text ids = take_array(&fields, id_count, sizeof(uint64_t));
        const uint32_t event = intmap_get(&metadata->event_of_id, word_at(ids, 0));
        name_event(metadata, ids.length && event != NONE ? event : i, name);
    }
}

static void read_build_id(Metadata *metadata, const DataRecord *record)
{
    enum { ROOM = 24, LONGEST = 20, STATES_ITS_SIZE = 1 << 15 };
    Fields fields = {.rest = record->body};
    take_u32(&fields); /* The process of a guest machine. */
    Text id = take_bytes(&fields, ROOM);
    const unsigned mode = record_cpu_mode(record);
    if (fields.ran_out || mode == PERF_RECORD_MISC_GUEST_KERNEL ||
        mode == PERF_RECORD_MISC_GUEST_USER)
        return;
    id.length = record->misc & STATES_ITS_SIZE ? MIN((uint8_t)id.at[LONGEST], LONGEST) : LONGEST;
    Text path = before_nul(fields.rest);
    if (mode == PERF_RECORD_MISC_KERNEL && text_starts(text_base_name(path), "vmlinux"))
        path = text_of(NATIVE_KERNEL);
    const uint32_t index = dict_intern(&metadata->texts, path);
    ARRAY_EXTEND(&metadata->build_ids, (size_t)index + 1, 0);
    Text *known = &metadata->build_ids.at[index];
    *known = keep(metadata, !known->at || text_equals(*known, id) ? id : text_of(""));
}

static void read_build_ids(Metadata *metadata, Fields fields)
{
    for (struct perf_event_header header; fields.rest.length >= sizeof header;) {
        memcpy(&header, take_bytes(&fields, sizeof header).at, sizeof header);
        const Text body = take_bytes(&fields, header.size - sizeof header);
        read_build_id(metadata, &(DataRecord){header.type, header.misc, body});
    }
}

Text metadata_build_id(const Metadata *metadata, Text path)
{
    const uint32_t index = dict_find(&metadata->texts, path);
    return index < metadata->build_ids.count ? metadata->build_ids.at[index] : (Text){0};
}

static void read_command(Metadata *metadata, Fields fields)
{
    Buffer command = {0};
    for (uint32_t left = take_u32(&fields); left && !fields.ran_out; left--) {
        const Text word = take_string(&fields);
        buffer_format(&command, "%s%.*s", command.count ? " " : "", TEXT_ARGS(word));
    }
    metadata->command = keep(metadata, text_first(buffer_text(&command), NAME_LIMIT));
    ARRAY_FREE(&command);
}

/* Skips to just after the first `mark`, or to the end. */
static Text after(Text text, const char *mark)
{
    const char *found = text_find(text, mark);
    return found ? text_between(found + strlen(mark), text_end(text)) : (Text){0};
}

/* A tracepoint's format has lines like "field:long prev_state; offset:32; size:8; signed:1;". */
static TraceField find_field(Text format, const char *declarator)
{
    Text offset = after(after(format, declarator), "offset:");
    Text size = after(offset, "size:");
    uint64_t numbers[2];
    if (!number_take_unsigned(&offset, &numbers[0]) || !number_take_unsigned(&size, &numbers[1]))
        return (TraceField){0};
    return (TraceField){(uint32_t)numbers[0], (uint32_t)numbers[1]};
}

static void read_tracing_data(Metadata *metadata, Text data)
{
    const Text format = after(data, "name: sched_switch\n");
    metadata->switch_state = find_field(format, " prev_state;");
    metadata->switch_next = find_field(format, " next_pid;");
}

static void read_feature(Metadata *metadata, uint64_t feature, Fields fields)
{
    metadata->has_features = true;
    switch (feature) {
    case FEATURE_TRACING_DATA:
        read_tracing_data(metadata, fields.rest);
        break;
    case FEATURE_BUILD_IDS:
        read_build_ids(metadata, fields);
        break;
    case FEATURE_HOST:
        metadata->host = keep(metadata, take_string(&fields));
        break;
    case FEATURE_RELEASE:
        metadata->release = keep(metadata, take_string(&fields));
        break;
    case FEATURE_VERSION:
        metadata->perf_version = keep(metadata, take_string(&fields));
        break;
    case FEATURE_ARCHITECTURE:
        metadata->architecture = keep(metadata, take_string(&fields));
        break;
    case FEATURE_CPU_COUNT:
        metadata->cpu_count = take_u32(&fields);
        break;
    case FEATURE_COMMAND:
        read_command(metadata, fields);
        break;
    case FEATURE_EVENTS:
        read_event_names(metadata, fields);
        break;
    case FEATURE_CLOCK:
        metadata->wall_clock = word_at(fields.rest, 1);
        break;
    default:
        break;
    }
}

typedef struct {
    int fd;
    uint64_t size, budget;
    bool is_cut;
} File;

/* Empty unless the whole section is there. */
static Text read_section(File *file, Section section, Buffer *into)
{
    const bool fits = section.offset <= file->size && section.size <= file->size - section.offset;
    file->is_cut |= !fits;
    if (!fits || section.size > file->budget)
        return (Text){0};
    file->budget -= section.size;
    ARRAY_RESERVE(into, section.size);
    const ssize_t length = pread(file->fd, into->at, section.size, (off_t)section.offset);
    return (Text){into->at, length == (ssize_t)section.size ? section.size : 0};
}

static Section take_section(Fields *fields)
{
    const uint64_t offset = take_u64(fields);
    return (Section){offset, take_u64(fields)};
}

static void read_attributes(Metadata *metadata, File *file, const FileHeader *header)
{
    Buffer table = {0}, ids = {0};
    Fields fields = {.rest = read_section(file, header->attributes, &table)};
    while (header->attribute_size >= PERF_ATTR_SIZE_VER0 + sizeof(Section) &&
           fields.rest.length >= header->attribute_size) {
        const Text attributes = take_bytes(&fields, header->attribute_size - sizeof(Section));
        add_event(metadata, attributes, read_section(file, take_section(&fields), &ids));
    }
    ARRAY_FREE(&table);
    ARRAY_FREE(&ids);
}

static bool has_feature(const FileHeader *header, unsigned feature)
{
    return header->features[feature / 64] >> feature % 64 & 1;
}

bool header_is_of_directory(const FileHeader *header)
{
    return text_is((Text){header->magic, sizeof header->magic}, "PERFILE2") &&
           header->size >= sizeof *header && has_feature(header, FEATURE_DIRECTORY);
}

bool metadata_read_file(Metadata *metadata, int fd, uint64_t file_size, const FileHeader *header)
{
    File file = {fd, file_size, METADATA_LIMIT, false};
    read_attributes(metadata, &file, header);
    metadata->is_directory = header_is_of_directory(header);
    metadata->has_hardware_trace = has_feature(header, FEATURE_AUXTRACE);

    /* A table of their sections follows the data, whose size `perf record` fills in last. */
    Buffer bytes = {0};
    Section entry = {header->data.offset + header->data.size, sizeof(Section)};
    for (unsigned feature = 0; header->data.size && feature < FEATURE_WORDS * 64; feature++) {
        if (!has_feature(header, feature))
            continue;
        const Section section = take_section(&(Fields){.rest = read_section(&file, entry, &bytes)});
        entry.offset += sizeof(Section);
        const Text contents = read_section(&file, section, &bytes);
        if (contents.length)
            read_feature(metadata, feature, (Fields){.rest = contents});
    }
    ARRAY_FREE(&bytes);
    return !file.is_cut;
}

void metadata_read_record(Metadata *metadata, const DataRecord *record)
{
    enum { UPDATES_NAME = 2 };
    Fields fields = {.rest = record->body};
    if (record->type == RECORD_ATTRIBUTES) {
        const uint32_t size = take_u32(&(Fields){.rest = text_after(fields.rest, sizeof size)});
        const Text attributes = take_bytes(&fields, size);
        add_event(metadata, attributes, fields.rest);
    } else if (record->type == RECORD_FEATURE) {
        const uint64_t feature = take_u64(&fields);
        read_feature(metadata, feature, fields);
    } else if (record->type == RECORD_EVENT_UPDATE && take_u64(&fields) == UPDATES_NAME) {
        const uint32_t event = intmap_get(&metadata->event_of_id, take_u64(&fields));
        name_event(metadata, event, before_nul(fields.rest));
    } else if (record->type == RECORD_THREAD_MAP && take_u64(&fields)) {
        metadata->first_task = (uint32_t)take_u64(&fields);
        metadata->is_system_wide = metadata->first_task == NONE;
    } else if (record->type == RECORD_TRACING_DATA) {
        read_tracing_data(metadata, record->body);
    } else if (record->type == RECORD_BUILD_ID) {
        metadata->is_injected = true;
        read_build_id(metadata, record);
    } else if (record->type == RECORD_AUXTRACE_INFO) {
        metadata->has_hardware_trace = true;
    }
}

void metadata_free(Metadata *metadata)
{
    ARRAY_FREE(&metadata->events);
    intmap_free(&metadata->event_of_id);
    dict_free(&metadata->texts);
    ARRAY_FREE(&metadata->build_ids);
}
