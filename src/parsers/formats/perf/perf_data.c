/* Linux perf.data. The reader follows the recording's tasks and mappings, and walks each sample's
 * stack. The builder takes its messages, names the addresses and adds the samples. The parts are in
 * data/, and what reads binaries is in parsers/symbols. */
#include "parsers/formats/perf/perf_data.h"

#include "model/coarsen.h"
#include "parsers/core/format.h"
#include "parsers/formats/perf/data/builder.h"
#include "parsers/formats/perf/data/delegate.h"
#include "parsers/formats/perf/data/reader.h"
#include "parsers/formats/perf/data/walker.h"

#include <unistd.h>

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
    if (!reader->has_data)
        return NULL;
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
    Relay *relay = relay_start(import, reader_produce, reader);
    for (Text messages; !input_failed(import->input) && relay_next(relay, &messages);) {
        builder_take(builder, messages);
        if (is_live && import->profile->samples.count >= MAX(most_samples, LEAST_TO_COARSEN))
            most_samples = coarsen(import, &has_warned);
    }
    relay_stop(relay);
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
    build_profile(reader, &builder);
    if (undecoded)
        report_undecoded(reader, import, undecoded);
    if (reader->metadata.is_directory && reader->source.parts.count == 1 && import_is_empty(import))
        input_refuse(import->input, "the samples are in the files data.0, data.1... that "
                                    "perf record --threads wrote beside it; open their directory");
    reader_report_end(reader, import);
    if (!input_failed(import->input))
        replay_report(reader->replay, &builder.names);
    builder_free(&builder);
}

static void read_perf_data(Import *import)
{
    Reader reader;
    reader_open(&reader, import->input);
    const char *undecoded = find_undecoded(&reader), *path = reader.source.path;
    if (!undecoded || !path || !delegate_to_perf(import, path, undecoded))
        decode(&reader, import, undecoded);
    reader_close(&reader);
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
