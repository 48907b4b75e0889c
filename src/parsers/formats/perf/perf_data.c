/* Linux perf.data. Records flow from the source, through a queue that orders them by time, to the
 * replay, which follows the tasks and their mappings and walks each sample's stack. That much is
 * the producer of a relay. The builder takes its messages, names the addresses and adds the
 * samples. The parts are in data/, and what reads binaries is in parsers/symbols. */
#include "parsers/formats/perf/perf_data.h"

#include "model/coarsen.h"
#include "parsers/core/format.h"
#include "parsers/core/relay.h"
#include "parsers/formats/perf/data/builder.h"
#include "parsers/formats/perf/data/delegate.h"
#include "parsers/formats/perf/data/order.h"
#include "parsers/formats/perf/data/replay.h"
#include "parsers/formats/perf/data/source.h"
#include "parsers/formats/perf/data/walker.h"

#include <inttypes.h>
#include <unistd.h>

/* The producer's state. */
typedef struct {
    _Alignas(CACHE_LINE) Metadata metadata;
    Source source;
    Order order;
    Replay *replay;
    Buffer messages;
    bool has_data, has_rounds, is_within_round;
    enum { READING, FLUSHING, FINISHED } state;
} Reader;

static bool probe(const Head *head)
{
    return text_starts(head->text, "PERFILE2") || text_starts(head->text, "2ELIFREP");
}

/* The flag `defer_callchain`, of Linux 6.19, is newer than most systems' headers. */
static bool defers_call_chains(const struct perf_event_attr *attributes)
{
    enum { FLAGS_WORD = 5, DEFER_BIT = 38 };
    return word_at((Text){(const char *)attributes, sizeof *attributes}, FLAGS_WORD) >> DEFER_BIT &
           1;
}

static const char *find_undecoded(const Reader *reader)
{
    const Metadata *metadata = &reader->metadata;
    if (reader->source.is_other_byte_order)
        return "a recording in the other byte order";
    if (metadata->has_hardware_trace)
        return "a hardware trace, such as Intel PT";
    ARRAY_EACH (event, &metadata->events) {
        if (event->attributes.sample_type & PERF_SAMPLE_STACK_USER && !walker_can_unwind(metadata))
            return "the DWARF stacks of this architecture";
        if (defers_call_chains(&event->attributes))
            return "deferred call chains";
    }
    return NULL;
}

/* Directories and old files have no rounds, so they get rounds of twice perf's usual buffers. */
static size_t longest_round(const Reader *reader)
{
    enum { LEAST_MEBIBYTES = 8, MOST_MEBIBYTES = 512 };
    const uint32_t usual = CLAMP(reader->metadata.cpu_count, LEAST_MEBIBYTES, MOST_MEBIBYTES);
    return MEBIBYTES(reader->has_rounds ? MOST_MEBIBYTES : usual);
}

static void take_kernel_record(Reader *reader, const DataRecord *record)
{
    const Metadata *metadata = &reader->metadata;
    reader->is_within_round |= record->type == PERF_RECORD_SAMPLE;
    /* Samples cannot be put in order with records that have no time. */
    const bool has_times =
        metadata->events.count && metadata->events.at[0].attributes.sample_id_all;
    const uint64_t time = has_times ? record_time(metadata, record) : 0;
    if (!time || time == UINT64_MAX)
        replay_records(reader->replay, record, 1);
    else
        order_add(&reader->order, record, time);
    if (reader->order.current.bytes.count > longest_round(reader))
        order_end_round(&reader->order);
}

static void end_round(Reader *reader)
{
    reader->has_rounds = true;
    reader->is_within_round = false;
    /* The next round may be long in coming, and someone is watching. */
    if (reader->source.is_pipe_mode && input_is_stalled(reader->source.input))
        order_flush(&reader->order);
    else
        order_end_round(&reader->order);
}

static void read_record(Reader *reader)
{
    DataRecord record;
    if (!source_next(&reader->source, &record)) {
        order_flush(&reader->order);
        reader->state = FLUSHING;
        return;
    }
    reader->has_data |= record.type == PERF_RECORD_SAMPLE || record.type == PERF_RECORD_SWITCH ||
                        record.type == PERF_RECORD_SWITCH_CPU_WIDE ||
                        record.type == RECORD_AUXTRACE;
    if (record.type < RECORD_FIRST_OF_PERF)
        take_kernel_record(reader, &record);
    else if (record.type != RECORD_FINISHED_ROUND)
        metadata_read_record(&reader->metadata, &record);
    else if (reader->source.parts.count == 1)
        end_round(reader);
}

/* Until there is something to play or to send. */
static void read_records(Reader *reader)
{
    const size_t sent = reader->messages.count;
    do
        read_record(reader);
    while (reader->has_data && reader->state == READING && !order_has_due(&reader->order) &&
           reader->messages.count == sent);
}

static void advance(Reader *reader)
{
    if (order_has_due(&reader->order)) {
        DataRecord due[REPLAY_BATCH];
        replay_records(reader->replay, due, order_take(&reader->order, due, COUNT_OF(due)));
    } else if (reader->state == READING) {
        read_records(reader);
    } else {
        replay_finish(reader->replay);
        reader->state = FINISHED;
    }
}

static void produce(void *state, Cursor *json, Buffer *batch, size_t enough)
{
    (void)json;
    Reader *reader = state;
    /* A new binary's debug information is slow to open, so the builder starts on it at once. */
    const size_t binaries = replay_binary_count(reader->replay);
    while (reader->messages.count < enough && reader->state != FINISHED &&
           replay_binary_count(reader->replay) == binaries)
        advance(reader);
    source_report(&reader->source);
    const Buffer empty = *batch;
    *batch = reader->messages;
    reader->messages = empty;
}

/* A live view may be left open for hours, so only its newer samples keep their times. Returns how
 * many there may be before it should be called again. */
static size_t coarsen(Import *import, bool *has_warned)
{
    enum { EXACT_SECONDS = 30 };
    if (profile_coarsen(import->profile, EXACT_SECONDS * NANOSECONDS_PER_SECOND) > 0 &&
        !*has_warned) {
        *has_warned = true;
        import_warn(import, "the Timeline shows an average for the older time; a saved "
                            "perf.data has every sample's own");
    }
    return 2 * import->profile->samples.count;
}

static void build_profile(Reader *reader, Builder *builder)
{
    enum { LEAST_TO_COARSEN = 1 << 16 };
    Import *import = builder->import;
    const Origin *origin = import->input->origin;
    const bool is_live = origin->is_recorded_here && origin->poll_ui;
    size_t most_samples = 0;
    bool has_warned = false;
    import_weigh_samples_last(import);
    Relay *relay = relay_start(import, produce, reader);
    for (Text messages; !input_failed(import->input) && relay_next(relay, &messages);) {
        builder_take(builder, messages);
        if (is_live && import->profile->samples.count >= MAX(most_samples, LEAST_TO_COARSEN))
            most_samples = coarsen(import, &has_warned);
    }
    relay_stop(relay);
}

/* What perf writes to a pipe has no length and no last word, but it does end with a whole round.
 * Old versions mark no rounds, and `perf inject` moves the marks. */
static bool ends_within_round(const Reader *reader)
{
    const Metadata *metadata = &reader->metadata;
    return reader->source.is_pipe_mode && reader->is_within_round && !metadata->is_injected &&
           (reader->has_rounds || metadata->has_features);
}

static void report_end(const Reader *reader, Import *import)
{
    const Source *source = &reader->source;
    bool is_cut = source->is_unfinished || ends_within_round(reader);
    ARRAY_EACH (part, &source->parts) {
        is_cut |= part->stream.state == STREAM_CUT;
        if (part->stream.state == STREAM_DAMAGED) {
            char *how =
                string_format("it is damaged near byte %" PRIu64 ", and the rest was left out",
                              part->stream.offset);
            import_incomplete(import, how);
            free(how);
        }
    }
    if (is_cut)
        import_incomplete(import, "perf record did not finish it, or it was cut short");
    else if (source->is_pipe_mode && !import->input->origin->is_recorded_here &&
             replay_program_runs(reader->replay))
        import_incomplete(import, "it ends before the program that it records, so perf was stopped "
                                  "early or the file was cut short");
}

static void report_undecoded(const Reader *reader, Import *import, const char *undecoded)
{
    const char *remedy = reader->source.path
                             ? "install perf, or run where it was recorded: perf script > perf.txt"
                             : "run: perf script -i FILE | flametop";
    if (import_is_empty(import)) {
        input_refuse(import->input, "only perf can decode %s; %s", undecoded, remedy);
        return;
    }
    char *how = string_format("only perf can decode %s; %s", undecoded, remedy);
    import_incomplete(import, how);
    free(how);
}

static void decode(Reader *reader, Import *import, const char *undecoded)
{
    Builder builder = {.import = import, .names.import = import, .events.import = import};
    if (!reader->source.is_other_byte_order)
        build_profile(reader, &builder);
    if (undecoded)
        report_undecoded(reader, import, undecoded);
    if (reader->metadata.is_directory && reader->source.parts.count == 1 && import_is_empty(import))
        input_refuse(import->input, "the samples are in the files data.0, data.1... that "
                                    "perf record --threads wrote beside it; open their directory");
    report_end(reader, import);
    if (reader->state == FINISHED && !input_failed(import->input))
        replay_report(reader->replay, &builder.names);
    builder_free(&builder);
}

static void read_perf_data(Import *import)
{
    Reader reader = {0};
    const Source *source = &reader.source;
    /* Unless it must be unpacked, the file is best read on the core that replays it. */
    import->input->may_read_ahead &= import->input->beneath != NULL;
    source_open(&reader.source, import->input, &reader.metadata);
    reader.replay =
        replay_new(&reader.messages, &reader.metadata, file_times(import->input->origin->fd));
    /* A pipe describes its events in the records that come before any data. */
    while (!source->is_other_byte_order && !reader.has_data && reader.state == READING)
        advance(&reader);
    const char *undecoded =
        reader.has_data || source->is_other_byte_order ? find_undecoded(&reader) : NULL;
    if (!undecoded || !source->path || !delegate_to_perf(import, source->path, undecoded))
        decode(&reader, import, undecoded);
    replay_free(reader.replay);
    ARRAY_FREE(&reader.messages);
    order_free(&reader.order);
    source_close(&reader.source);
    metadata_free(&reader.metadata);
}

char *perf_data_of_directory(const char *directory)
{
    char *path =
        string_format("%s%sdata", directory, text_ends(text_of(directory), "/") ? "" : "/");
    struct stat status;
    const int fd = regular_file_open(path, &status);
    FileHeader header;
    const bool is_recording = fd >= 0 && read(fd, &header, sizeof header) == sizeof header &&
                              header_is_of_directory(&header);
    if (fd >= 0)
        close(fd);
    if (is_recording)
        return path;
    free(path);
    return NULL;
}

const Format perf_data_format = {
    .id = "perf-data",
    .description = "Linux perf.data: a file, a pipe or a directory",
    .probe_binary = probe,
    .read = read_perf_data,
};
