/* speedscope's own format, in which each of a file's profiles becomes a thread. flametop's export
 * adds keys that name the metric, the thread and the module, and that mark a function as placed or
 * idle. */
#include "parsers/core/format.h"

#include "parsers/formats/dotnet.h"
#include "parsers/formats/speedscope/speedscope_document.h"
#include "parsers/shapes/links.h"

/* A track of flametop's own export lists sums, in no order of time. */
static bool is_timed(const Track *track)
{
    return track->unit->unit == UNIT_NANOSECONDS && !track->metric;
}

/* Entries can be counted as samples only when none stands for several. */
static bool is_evenly_sampled(const SpeedscopeDocument *document)
{
    ARRAY_EACH (track, &document->tracks) {
        if (track->stacks.count && (!is_timed(track) || track->starts.count))
            return false;
        for (size_t i = 0; i < track->stacks.count; i++) {
            if (track->weights.at[i] != track->weights.at[0])
                return false;
        }
    }
    return true;
}

static MetricId metric_of(Import *import, const Track *track)
{
    Unit unit = track->unit->unit;
    if (text_is(import_text(import, track->metric_unit), unit_name(UNIT_CYCLES)))
        unit = UNIT_CYCLES;
    if (!track->metric)
        return import_foreign_metric(import, text_of(track->unit->metric), unit);
    return import_foreign_metric(import, import_text(import, track->metric), unit);
}

/* Two profiles of one name are still two threads. */
static void choose_thread(Import *import, const Track *track, Dict *threads)
{
    const uint32_t known = dict_count(threads);
    const Text name = import_text(import, track->thread ? track->thread : track->name);
    char *numbered = string_format("%.*s #%u", TEXT_ARGS(name), known + 1);
    const bool is_taken = dict_intern(threads, name) < known && is_timed(track);
    if (is_taken)
        dict_intern(threads, text_of(numbered));
    import_thread(import, is_taken ? text_trim(text_of(numbered)) : name);
    free(numbered);
}

/* The thread's state that a frame stands for, or NULL if it is a function. */
static const char *state_of_frame(const SpeedscopeDocument *document, uint32_t number)
{
    if (number >= document->frames.count || document->lines != LINES_UNKNOWN ||
        document->frames.at[number].file != EMPTY_STRING)
        return NULL;
    return dotnet_thread_state(import_text(document->import, document->frames.at[number].name));
}

static Location locate_frame(const SpeedscopeDocument *document, uint32_t number)
{
    if (state_of_frame(document, number))
        return (Location){.function = NO_FRAME};
    Function function = document->frames.at[number];
    function.is_placed |= function.line && (document->lines == LINES_DEFINING ||
                                            (document->lines == LINES_UNKNOWN && function.column));
    if (!function.is_placed && function.name != EMPTY_STRING && !function.anonymous)
        function.column = 0;
    return (Location){.function = import_function(document->import, function),
                      .line = document->lines == LINES_EXECUTING ? function.line : 0};
}

static void import_track(const SpeedscopeDocument *document, const Track *track, Links *links,
                         bool counts_samples)
{
    Import *import = document->import;
    const MetricId metric = metric_of(import, track);
    const MetricId counter = counts_samples ? import_sample_count(import) : NO_COUNTER;
    const LabelSetId labels = import->labels;
    double now = track->start * track->unit->scale;
    for (size_t i = 0; i < track->stacks.count; i++) {
        const StackId stack = track->stacks.at[i];
        const double weight = track->weights.at[i] * track->unit->scale;
        if (i < track->starts.count)
            now = track->starts.at[i] * track->unit->scale;
        if (stack != ROOT && links->rows.at[stack].function == NO_FRAME)
            import_label(
                import, text_of("state"),
                text_of(state_of_frame(document, stack_function(&document->stacks, stack))));
        if (is_timed(track))
            links_add_sample(import, links, stack,
                             (Sample){.start = now,
                                      .duration = weight,
                                      .amount = weight,
                                      .metric = (uint8_t)metric,
                                      .counter = (uint8_t)counter,
                                      .measured = !counts_samples});
        else
            links_add_cost(import, links, stack, metric, weight);
        import->labels = labels;
        now += weight;
    }
    if (counts_samples)
        import->recording.interval = track->weights.at[0] * track->unit->scale;
}

/* py-spy and rbspy name a profile after its process when they follow subprocesses. */
static Text process_of(const Import *import, const Track *track)
{
    Text name = import_text(import, track->name);
    const bool has_process =
        text_skip(&name, "Process ") || text_skip(&name, "rbspy profile - pid ");
    return has_process && name.length && is_digit(*name.at) ? text_take_word(&name) : (Text){0};
}

static bool has_several_processes(const SpeedscopeDocument *document)
{
    ARRAY_EACH (track, &document->tracks) {
        if (!text_equals(process_of(document->import, track),
                         process_of(document->import, document->tracks.at)))
            return true;
    }
    return false;
}

static void import_tracks(const SpeedscopeDocument *document)
{
    Import *import = document->import;
    LinkFrames frames = {0};
    for (uint32_t number = 0; number < document->frames.count; number++)
        ARRAY_PUSH(&frames, locate_frame(document, number));
    Links links = links_of_stacks(import, &document->stacks, &frames);
    Dict threads = {0};
    const bool counts_samples = is_evenly_sampled(document);
    const bool labels_processes = has_several_processes(document);
    for (uint32_t i = 0; i < document->tracks.count; i++) {
        const Track *track = &document->tracks.at[i];
        if (!track->stacks.count)
            continue;
        choose_thread(import, track, &threads);
        if (labels_processes)
            import_label(import, text_of("process"), process_of(import, track));
        import_track(document, track, &links, counts_samples);
        if (i == document->active)
            import_prefer_metric(import, metric_of(import, track));
    }
    dict_free(&threads);
    links_free(&links);
    ARRAY_FREE(&frames);
}

static void read_speedscope(Import *import)
{
    SpeedscopeDocument document;
    speedscope_document_read(&document, import);
    import_tracks(&document);
    speedscope_document_free(&document);
}

const Format speedscope_format = {
    .id = "speedscope",
    .description = "speedscope JSON, from py-spy, rbspy, dotnet-trace, pyinstrument and others",
    .json_marks = {"shared.frames", "profiles.events.frame", "profiles.samples",
                   "$schema profiles.unit"},
    .read_json = read_speedscope,
};
