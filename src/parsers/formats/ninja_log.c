/* .ninja_log: a line for each output of each command run, in milliseconds from its build's start.
 * The log accumulates builds, so only an output's latest entry counts, and a command counts once
 * however many outputs it has. */
#include "parsers/core/format.h"

#include "base/number.h"

enum { OLDEST_VERSION = 4, MOST_JOBS = 512 };
/* A hash has 16 digits less its leading zeros, and only one in a million has fewer than this. */
enum { SHORTEST_HASH = 12 };

typedef struct {
    uint64_t start, end;
    double build_start; /* Puts the builds one after another. */
    uint32_t output;
    uint32_t run; /* Shared by the outputs of one run of one command. */
} Entry;

typedef ARRAY(Entry) Entries;

typedef struct {
    Dict outputs, runs;
    Entries latest; /* For each output. */
    Entry previous;
    Buffer run;
} Log;

static bool is_signature(Text line)
{
    uint64_t version;
    return text_skip(&line, "# ninja log v") && number_take_unsigned(&line, &version) &&
           version >= OLDEST_VERSION && !line.length;
}

static bool probe(const Head *head)
{
    Text rest = head->text;
    for (Text line; text_take_line(&rest, &line);) {
        if (is_signature(line))
            return true;
    }
    return false;
}

/* START END MTIME OUTPUT COMMAND, with tabs between. The command is a hash since version 5. */
static bool read_entry(Import *import, Log *log, Text line)
{
    Entry entry = {.build_start = log->previous.build_start};
    if (!number_take_unsigned(&line, &entry.start) || !number_take_unsigned(&line, &entry.end) ||
        !text_take_word(&line).length)
        return false;
    line = text_trim_start(line);
    const bool has_tab = text_find_char(line, '\t');
    const Text output = text_take_until(&line, has_tab ? '\t' : ' ');
    if (!line.length || (import->input->last_line_open && line.length < SHORTEST_HASH))
        return false;
    if (entry.end < entry.start)
        return input_fail(import->input, "a command ends before it starts");

    /* Commands are logged as they end, so an earlier end belongs to a new build. */
    if (entry.end < log->previous.end)
        entry.build_start += (double)log->previous.end;
    const uint64_t times[] = {entry.start, entry.end};
    buffer_set(&log->run, (Text){(const char *)times, sizeof times});
    buffer_append(&log->run, text_trim(line));
    entry.run = dict_intern(&log->runs, buffer_text(&log->run));
    entry.output = dict_intern(&log->outputs, output);
    ARRAY_EXTEND(&log->latest, (size_t)entry.output + 1, 0);
    log->latest.at[entry.output] = log->previous = entry;
    return true;
}

static double start_of(const Entry *entry)
{
    return (entry->build_start + (double)entry->start) * NANOSECONDS_PER_MILLISECOND;
}

static int by_start(const void *a, const void *b, void *unused)
{
    (void)unused;
    const Entry *first = a;
    const Entry *second = b;
    const int order = ORDER(start_of(first), start_of(second));
    return order ? order : ORDER(first->output, second->output);
}

/* The log does not say which job slot ran a command, so it gets the first that was free. */
static void choose_job(Import *import, double busy_until[MOST_JOBS], const Sample *sample)
{
    size_t job = 0;
    while (job < MOST_JOBS - 1 && busy_until[job] > sample->start)
        job++;
    busy_until[job] = sample->start + sample->duration;
    char *name = string_format("job %zu", job + 1);
    import_thread(import, text_of(name));
    free(name);
}

static void add_entries(Import *import, Log *log)
{
    const MetricId time = import_metric(import, text_of("time"), UNIT_NANOSECONDS);
    bool *counted = NEW(bool, dict_count(&log->runs) + 1);
    double busy_until[MOST_JOBS] = {0};
    ARRAY_SORT(&log->latest, by_start, NULL);
    ARRAY_EACH (entry, &log->latest) {
        if (counted[entry->run])
            continue;
        counted[entry->run] = true;
        const double duration = (double)(entry->end - entry->start) * NANOSECONDS_PER_MILLISECOND;
        const Sample sample = {.start = start_of(entry),
                               .duration = duration,
                               .amount = duration,
                               .metric = (uint8_t)time,
                               .counter = NO_COUNTER,
                               .measured = true};
        choose_job(import, busy_until, &sample);
        const Text output = dict_text(&log->outputs, entry->output);
        Text directory = text_first(output, output.length - text_base_name(output).length);
        text_skip_suffix(&directory, "/");
        const FunctionId function = import_symbol(import, output, directory, (Text){0}, 0);
        import_sample(import, import_call(import, ROOT, function), sample);
    }
    free(counted);
}

static void read_ninja_log(Import *import)
{
    Log log = {0};
    Text line;
    while (input_line(import->input, &line) && !is_signature(line))
        continue;
    while (input_line(import->input, &line)) {
        if (line.length && !is_signature(line) && !read_entry(import, &log, line))
            import_skip_line(import);
    }
    add_entries(import, &log);
    dict_free(&log.outputs);
    dict_free(&log.runs);
    ARRAY_FREE(&log.latest);
    ARRAY_FREE(&log.run);
}

const Format ninja_log_format = {
    .id = "ninja-log",
    .description = "Ninja's .ninja_log: the time taken to build each output",
    .probe_text = probe,
    .read = read_ninja_log,
};
