#include "parsers/formats/perf/data/reader.h"

#include "parsers/formats/perf/data/sample.h"

#include <inttypes.h>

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
        reader->state = READER_FLUSHING;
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

/* Reads until there is something to play or to send. Before the first data it reads only one
 * record, so that reader_open() can stop there. */
static void read_records(Reader *reader)
{
    const size_t sent = reader->messages.count;
    do
        read_record(reader);
    while (reader->has_data && reader->state == READER_READING && !order_has_due(&reader->order) &&
           reader->messages.count == sent);
}

static void advance(Reader *reader)
{
    if (order_has_due(&reader->order)) {
        DataRecord due[REPLAY_BATCH];
        replay_records(reader->replay, due, order_take(&reader->order, due, COUNT_OF(due)));
    } else if (reader->state == READER_READING) {
        read_records(reader);
    } else {
        replay_finish(reader->replay);
        reader->state = READER_FINISHED;
    }
}

void reader_open(Reader *reader, Input *input)
{
    *reader = (Reader){0};
    /* Unless it must be unpacked, the file is best read on the core that replays it. */
    input->may_read_ahead &= input->beneath != NULL;
    source_open(&reader->source, input, &reader->metadata);
    reader->replay =
        replay_new(&reader->messages, &reader->metadata, file_times(input->origin->fd));
    if (reader->source.is_other_byte_order)
        reader->state = READER_FINISHED;
    while (!reader->has_data && reader->state == READER_READING)
        advance(reader);
}

void reader_produce(void *state, Cursor *json, Buffer *batch, size_t enough)
{
    (void)json;
    Reader *reader = state;
    /* A new binary's debug information is slow to open, so the builder starts on it at once. */
    const size_t binaries = replay_binary_count(reader->replay);
    while (reader->messages.count < enough && reader->state != READER_FINISHED &&
           replay_binary_count(reader->replay) == binaries)
        advance(reader);
    source_report(&reader->source);
    const Buffer empty = *batch;
    *batch = reader->messages;
    reader->messages = empty;
}

/* What perf writes to a pipe has no length and no last word, but it does end with a whole round.
 * Old versions mark no rounds, and `perf inject` moves the marks. */
static bool ends_within_round(const Reader *reader)
{
    const Metadata *metadata = &reader->metadata;
    return reader->source.is_pipe_mode && reader->is_within_round && !metadata->is_injected &&
           (reader->has_rounds || metadata->has_features);
}

void reader_report_end(const Reader *reader, Import *import)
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

void reader_close(Reader *reader)
{
    replay_free(reader->replay);
    ARRAY_FREE(&reader->messages);
    order_free(&reader->order);
    source_close(&reader->source);
    metadata_free(&reader->metadata);
}
