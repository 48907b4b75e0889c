/* Linux perf.data. Records flow from the source, through a queue that orders them by time, to the
 * replay, which follows the tasks and their mappings and names each sample's addresses. The parts
 * are in data/, and what names addresses is in parsers/symbols. */
#include "parsers/formats/perf/perf_data.h"

#include "model/coarsen.h"
#include "parsers/core/format.h"
#include "parsers/formats/perf/data/delegate.h"
#include "parsers/formats/perf/data/order.h"
#include "parsers/formats/perf/data/replay.h"
#include "parsers/formats/perf/data/source.h"
#include "parsers/formats/perf/data/walker.h"

#include <inttypes.h>
#include <unistd.h>

typedef struct {
    Import *import;
    Metadata metadata;
    Source source;
    Order order;
    Replay *replay;
    const char *undecoded; /* What only perf could decode, or NULL. */
    bool has_judged;       /* Whether there is such a thing. */
    bool has_rounds, is_within_round, is_coarse;
    size_t samples_after_coarsening;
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

/* True when perf has read the recording instead. */
static bool hand_over(Reader *reader)
{
    reader->has_judged = true;
    reader->undecoded = find_undecoded(reader);
    return reader->undecoded && reader->source.path &&
           delegate_to_perf(reader->import, reader->source.path, reader->undecoded);
}

/* Directories and old files have no rounds, so they get rounds of twice perf's usual buffers. */
static size_t longest_round(const Reader *reader)
{
    enum { LEAST_MEBIBYTES = 8, MOST_MEBIBYTES = 512 };
    const uint32_t usual = CLAMP(reader->metadata.cpu_count, LEAST_MEBIBYTES, MOST_MEBIBYTES);
    return MEBIBYTES(reader->has_rounds ? MOST_MEBIBYTES : usual);
}

static void deliver(void *replay, const DataRecord *records, size_t count)
{
    replay_records(replay, records, count);
}

static void take_kernel_record(Reader *reader, const DataRecord *record)
{
    const Metadata *metadata = &reader->metadata;
    reader->is_within_round |= record->type == PERF_RECORD_SAMPLE;
    /* Samples cannot be put in order with records that have no time. */
    const bool has_times =
        metadata->events.count && metadata->events.at[0].attributes.sample_id_all;
    const uint64_t time = has_times ? record_stamp(metadata, record).time : 0;
    if (!time || time == UINT64_MAX)
        replay_records(reader->replay, record, 1);
    else
        order_add(&reader->order, record, time);
    if (reader->order.current.bytes.count > longest_round(reader))
        order_end_round(&reader->order);
}

/* A live view may be left open for hours, so only its newer samples keep their times. */
static void bound_samples(Reader *reader)
{
    enum { LEAST_SAMPLES = 1 << 16, EXACT_SECONDS = 30 };
    Profile *profile = reader->import->profile;
    if (profile->samples.count < MAX(2 * reader->samples_after_coarsening, LEAST_SAMPLES))
        return;
    if (profile_coarsen(profile, EXACT_SECONDS * NANOSECONDS_PER_SECOND) > 0 &&
        !reader->is_coarse) {
        reader->is_coarse = true;
        import_warn(reader->import, "the Timeline shows an average for the older time; a saved "
                                    "perf.data has every sample's own");
    }
    reader->samples_after_coarsening = profile->samples.count;
}

static void end_round(Reader *reader)
{
    Input *input = reader->import->input;
    reader->has_rounds = true;
    reader->is_within_round = false;
    order_end_round(&reader->order);
    /* The next round may be long in coming, and someone is watching. */
    if (reader->source.is_pipe_mode && input_is_stalled(input))
        order_flush(&reader->order);
    if (input->origin->is_recorded_here && input->origin->poll_ui)
        bound_samples(reader);
}

/* False when perf has read the recording instead. */
static bool read_records(Reader *reader)
{
    for (DataRecord record; source_next(&reader->source, &record);) {
        const bool is_data = record.type == PERF_RECORD_SAMPLE || record.type == RECORD_AUXTRACE;
        if (is_data && !reader->has_judged && hand_over(reader))
            return false;
        if (record.type < RECORD_FIRST_OF_PERF)
            take_kernel_record(reader, &record);
        else if (record.type != RECORD_FINISHED_ROUND)
            metadata_read_record(&reader->metadata, &record);
        else if (reader->source.parts.count == 1)
            end_round(reader);
    }
    order_flush(&reader->order);
    return true;
}

/* What perf writes to a pipe has no length and no last word, but it does end with a whole round.
 * Old versions mark no rounds, and `perf inject` moves the marks. */
static bool ends_within_round(const Reader *reader)
{
    const Metadata *metadata = &reader->metadata;
    return reader->source.is_pipe_mode && reader->is_within_round && !metadata->is_injected &&
           (reader->has_rounds || metadata->has_features);
}

static void report_end(Reader *reader)
{
    Import *import = reader->import;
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

static void report_undecoded(const Reader *reader)
{
    Import *import = reader->import;
    const char *remedy = reader->source.path
                             ? "install perf, or run where it was recorded: perf script > perf.txt"
                             : "run: perf script -i FILE | flametop";
    if (import_is_empty(import)) {
        input_refuse(import->input, "only perf can decode %s; %s", reader->undecoded, remedy);
        return;
    }
    char *how = string_format("only perf can decode %s; %s", reader->undecoded, remedy);
    import_incomplete(import, how);
    free(how);
}

static void read_perf_data(Import *import)
{
    Reader reader = {.import = import};
    source_open(&reader.source, import->input, &reader.metadata);
    reader.replay = replay_new(import, &reader.metadata, file_times(import->input->origin->fd));
    reader.order = (Order){.deliver = deliver, .context = reader.replay};
    if (reader.source.is_other_byte_order ? !hand_over(&reader) : read_records(&reader)) {
        if (reader.undecoded)
            report_undecoded(&reader);
        if (reader.metadata.is_directory && reader.source.parts.count == 1 &&
            import_is_empty(import))
            input_refuse(import->input,
                         "the samples are in the files data.0, data.1... that "
                         "perf record --threads wrote beside it; open their directory");
        report_end(&reader);
        replay_finish(reader.replay);
    }
    replay_free(reader.replay);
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
