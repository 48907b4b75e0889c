/* The table of options, and what each does with its argument. */
#include "cli/options.h"

#include "base/number.h"
#include "parsers/input/amount.h"

/* As a row's code: the member of Options that the row sets. */
#define MEMBER(name) (int)offsetof(Options, name)

static void *member_of(Options *options, const OptionSpec *spec)
{
    return (char *)options + spec->code;
}

static const char *view_choice(size_t index)
{
    static const char *const ids[] = {"flame", "top",    "sandwich",    "tree", "timeline",
                                      "heap",  "source", "disassembly", NULL};
    return ids[index];
}

static const char *grouping_choice(size_t index)
{
    return index < GROUPING_COUNT    ? grouping_name((Grouping)index)
           : index == GROUPING_COUNT ? "label:KEY"
                                     : NULL;
}

static const char *format_choice(size_t index)
{
    return formats[index] ? formats[index]->id : NULL;
}

static const char *export_choice(size_t index)
{
    return exporters[index].id;
}

/* --help, --version and --list-formats win over any other task. */
static bool choose_task(Options *options, Task task, Error *error)
{
    const bool is_question = MAX(task, options->task) >= TASK_LIST_FORMATS;
    if (options->task != TASK_DEFAULT && options->task != task && !is_question)
        return error_set(error, "choose one of --print, --json and --export");
    options->task = MAX(task, options->task);
    return true;
}

static bool set_task(Options *options, const OptionSpec *spec, const char *argument, Error *error)
{
    (void)argument;
    return choose_task(options, (Task)spec->code, error);
}

static bool set_flag(Options *options, const OptionSpec *spec, const char *argument, Error *error)
{
    (void)argument;
    (void)error;
    *(bool *)member_of(options, spec) = true;
    return true;
}

static bool check_not_empty(const OptionSpec *spec, const char *argument, Error *error)
{
    return *argument || error_set(error, "--%s needs a %s", spec->name, spec->argument);
}

static bool set_text(Options *options, const OptionSpec *spec, const char *argument, Error *error)
{
    *(const char **)member_of(options, spec) = argument;
    return check_not_empty(spec, argument, error);
}

static bool add_base(Options *options, const OptionSpec *spec, const char *argument, Error *error)
{
    ARRAY_PUSH(&options->base_paths, argument);
    return check_not_empty(spec, argument, error);
}

static bool add_source_path(Options *options, const OptionSpec *spec, const char *argument,
                            Error *error)
{
    ARRAY_PUSH(&options->settings.source_paths, string_copy(argument));
    return check_not_empty(spec, argument, error);
}

static bool find_choice(const OptionSpec *spec, const char *argument, size_t *index, Error *error)
{
    for (*index = 0; spec->choice(*index); ++*index) {
        if (strcmp(spec->choice(*index), argument) == 0)
            return true;
    }
    Buffer choices = {0};
    for (size_t i = 0; spec->choice(i); i++)
        buffer_format(&choices, "%s%s", i ? ", " : "", spec->choice(i));
    error_set(error, "unknown --%s '%s'; choose from %s", spec->name, argument,
              buffer_string(&choices));
    ARRAY_FREE(&choices);
    return false;
}

/* Source and disassembly are panes of the Top view, and follow the views among the choices. */
static bool set_view(Options *options, const OptionSpec *spec, const char *argument, Error *error)
{
    size_t index;
    if (!find_choice(spec, argument, &index, error))
        return false;
    Settings *settings = &options->settings;
    settings->view = index < VIEW_COUNT ? (ViewId)index : VIEW_TOP;
    settings->code = index < VIEW_COUNT ? CODE_NONE : (Code)(CODE_SOURCE + index - VIEW_COUNT);
    settings->view_was_named = true;
    return true;
}

static bool set_format(Options *options, const OptionSpec *spec, const char *argument, Error *error)
{
    size_t index;
    if (!find_choice(spec, argument, &index, error))
        return false;
    options->format = formats[index];
    return true;
}

static bool set_export(Options *options, const OptionSpec *spec, const char *argument, Error *error)
{
    size_t index;
    if (strcmp(argument, "json") == 0)
        return error_set(
            error,
            "--json writes the table of functions, and --export speedscope the stacks as JSON");
    if (!find_choice(spec, argument, &index, error))
        return false;
    options->exporter = &exporters[index];
    return choose_task(options, TASK_EXPORT, error);
}

static bool set_grouping(Options *options, const OptionSpec *spec, const char *argument,
                         Error *error)
{
    Text key = text_of(argument);
    size_t index;
    if (text_skip(&key, "label:"))
        query_add_split(&options->query, key);
    else if (find_choice(spec, argument, &index, error))
        options->query.grouping = (Grouping)index;
    else
        return false;
    return true;
}

static bool read_whole_number(const char *argument, uint64_t *number)
{
    Text rest = text_of(argument);
    return number_take_unsigned(&rest, number) && !rest.length;
}

static bool set_limit(Options *options, const OptionSpec *spec, const char *argument, Error *error)
{
    uint64_t limit;
    if (!read_whole_number(argument, &limit))
        return error_set(error, "--%s needs a whole number, not '%s'", spec->name, argument);
    options->print.limit = limit;
    return true;
}

static bool set_width(Options *options, const OptionSpec *spec, const char *argument, Error *error)
{
    enum { WIDEST = 2000 };
    uint64_t width;
    if (!read_whole_number(argument, &width) || width < 1 || width > WIDEST)
        return error_set(error, "--%s must be from 1 to %d", spec->name, WIDEST);
    options->print.width = (int)width;
    return true;
}

static bool set_gate(Options *options, const OptionSpec *spec, const char *argument, Error *error)
{
    Text text = text_of(argument);
    text_skip_suffix(&text, "%");
    double percent;
    if (!number_parse(text, &percent) || percent < 0)
        return error_set(error, "--%s needs a percentage, not '%s'", spec->name, argument);
    options->has_gate = true;
    options->limit_percent = percent;
    return true;
}

static bool set_select(Options *options, const OptionSpec *spec, const char *argument, Error *error)
{
    (void)spec;
    pattern_free(options->settings.select);
    options->settings.select = pattern_new(argument, PATTERN_STRICT, error);
    return options->settings.select != NULL;
}

static bool add_filter(Options *options, const OptionSpec *spec, const char *argument, Error *error)
{
    return query_add_pattern(&options->query, (FilterKind)spec->code, argument, PATTERN_STRICT,
                             error);
}

static bool add_thread(Options *options, const OptionSpec *spec, const char *argument, Error *error)
{
    return query_add_label_pattern(&options->query, text_of(spec->name), argument, error);
}

static bool add_label(Options *options, const OptionSpec *spec, const char *argument, Error *error)
{
    const char *equals = strchr(argument, '=');
    if (!equals || equals == argument)
        return error_set(error, "--%s needs %s, not '%s'", spec->name, spec->argument, argument);
    return query_add_label_pattern(&options->query, text_between(argument, equals), equals + 1,
                                   error);
}

/* Seconds, unless a unit follows. An empty text keeps the value. */
static bool read_time(Text text, double *nanoseconds)
{
    Amount time = {0};
    if (!text.length)
        return true;
    if (!number_take(&text, &time.value) || time.value < 0)
        return false;
    Text unit = !text.length ? text_of("s") : text_is(text, "m") ? text_of("min") : text;
    if (!amount_take_unit(&unit, &time) || unit.length || time.unit != UNIT_NANOSECONDS)
        return false;
    *nanoseconds = time.value;
    return true;
}

static bool add_range(Options *options, const OptionSpec *spec, const char *argument, Error *error)
{
    const char *colon = strchr(argument, ':');
    double from = 0;
    double to = INFINITY;
    if (!colon || !read_time(text_between(argument, colon), &from) ||
        !read_time(text_of(colon + 1), &to) || from >= to)
        return error_set(error, "--%s needs %s, such as 1.5:4 in seconds, or 200ms:1min, not '%s'",
                         spec->name, spec->argument, argument);
    char *caption = isinf(to) ? string_format("from %g s", from / NANOSECONDS_PER_SECOND)
                              : string_format("%g s to %g s", from / NANOSECONDS_PER_SECOND,
                                              to / NANOSECONDS_PER_SECOND);
    query_add_range(&options->query, from, to, caption);
    options->has_range = true;
    free(caption);
    return true;
}

static bool set_seconds(Options *options, const OptionSpec *spec, const char *argument,
                        Error *error)
{
    const double a_year = 365.0 * 24 * 60 * 60;
    double nanoseconds = 0;
    if (!read_time(text_of(argument), &nanoseconds) || nanoseconds <= 0)
        return error_set(error, "--%s needs a number of seconds, or a time such as 2min, not '%s'",
                         spec->name, argument);
    *(double *)member_of(options, spec) = fmin(nanoseconds / NANOSECONDS_PER_SECOND, a_year);
    return true;
}

static bool set_pid(Options *options, const OptionSpec *spec, const char *argument, Error *error)
{
    uint64_t pid;
    if (!read_whole_number(argument, &pid) || pid < 1 || pid > INT32_MAX)
        return error_set(error, "--%s needs the number of a process, not '%s'", spec->name,
                         argument);
    options->source.pid = (pid_t)pid;
    return true;
}

/* clang-format off */
const OptionSpec option_specs[] = {
    {"Showing", "view", 0, TAKES_CHOICE, "VIEW",
     "flame top sandwich tree timeline heap source disassembly", view_choice, set_view, 0},
    {NULL, "metric", 0, TAKES_TEXT, "NAME",
     "the metric that sets widths and order", NULL, set_text, MEMBER(settings.metric)},
    {NULL, "against", 0, TAKES_TEXT, "NAME",
     "show a second metric beside it", NULL, set_text, MEMBER(settings.against)},
    {NULL, "select", 0, TAKES_TEXT, "REGEX",
     "start on the heaviest matching function", NULL, set_select, 0},
    {NULL, "by-name", 0, TAKES_NOTHING, NULL,
     "order by name instead of weight", NULL, set_flag, MEMBER(settings.by_name)},
    {NULL, "source-path", 0, TAKES_DIRECTORY, "DIR",
     "also look for source files here", NULL, add_source_path, 0},
    {NULL, "format", 0, TAKES_CHOICE, "ID",
     "read the input as this format, without detection", format_choice, set_format, 0},

    {"Filtering and reshaping", "focus", 0, TAKES_TEXT, "REGEX",
     "keep only the stacks that pass through a match", NULL, add_filter, FILTER_FOCUS},
    {NULL, "drop", 0, TAKES_TEXT, "REGEX",
     "remove the stacks that pass through a match", NULL, add_filter, FILTER_DROP},
    {NULL, "hide", 0, TAKES_TEXT, "REGEX",
     "remove matching frames and charge their callers", NULL, add_filter, FILTER_HIDE},
    {NULL, "only", 0, TAKES_TEXT, "REGEX",
     "remove all other frames and charge their callers", NULL, add_filter, FILTER_ONLY},
    {NULL, "own-code", 0, TAKES_NOTHING, NULL,
     "remove library frames and charge their callers", NULL, set_flag, MEMBER(query.own_code)},
    {NULL, "thread", 0, TAKES_TEXT, "REGEX",
     "short for --label thread=REGEX; matches input files too", NULL, add_thread, 0},
    {NULL, "label", 0, TAKES_TEXT, "KEY=REGEX",
     "keep only the samples whose label matches", NULL, add_label, 0},
    {NULL, "range", 0, TAKES_TEXT, "FROM:TO",
     "keep only this time from the start: 1.5:4 or 200ms:", NULL, add_range, 0},
    {NULL, "invert", 0, TAKES_NOTHING, NULL,
     "start stacks at their innermost function", NULL, set_flag, MEMBER(query.inverted)},
    {NULL, "flatten-recursion", 0, TAKES_NOTHING, NULL,
     "fold recursive calls into the outermost one",
     NULL, set_flag, MEMBER(query.flatten_recursion)},
    {NULL, "no-inline", 0, TAKES_NOTHING, NULL,
     "charge inlined frames to the function that holds them",
     NULL, set_flag, MEMBER(query.merges_inlined)},
    {NULL, "group-by", 0, TAKES_CHOICE, "WHAT",
     "function module file thread line template label:KEY", grouping_choice, set_grouping, 0},

    {"Live", "record", 0, TAKES_NOTHING, NULL,
     "run the command after -- under perf", NULL, set_flag, MEMBER(source.record)},
    {NULL, "pid", 0, TAKES_TEXT, "PID",
     "record a running process with perf", NULL, set_pid, 0},
    {NULL, "duration", 0, TAKES_TEXT, "SECONDS",
     "stop recording after this long", NULL, set_seconds, MEMBER(source.duration)},
    {NULL, "from", 0, TAKES_TEXT, "COMMAND",
     "read what a shell command prints", NULL, set_text, MEMBER(source.from)},
    {NULL, "watch", 0, TAKES_NOTHING, NULL,
     "read the files again when they change", NULL, set_flag, MEMBER(source.watch)},
    {NULL, "every", 0, TAKES_TEXT, "SECONDS",
     "read the files, URL or command again this often", NULL, set_seconds, MEMBER(source.every)},

    {"Comparing", "base", 0, TAKES_FILE, "FILE|DIR",
     "compare with this earlier profile", NULL, add_base, 0},
    {NULL, "by-share", 0, TAKES_NOTHING, NULL,
     "show changes in share, not absolute changes", NULL, set_flag, MEMBER(settings.by_share)},
    {NULL, "runs", 0, TAKES_NOTHING, NULL,
     "each input is one run: show means, and mark noise", NULL, set_flag, MEMBER(averages_inputs)},
    {NULL, "sum", 0, TAKES_NOTHING, NULL,
     "the inputs of each side are parts of one job: add them", NULL, set_flag, MEMBER(sums_inputs)},
    {NULL, "fail-above", 0, TAKES_TEXT, "PERCENT",
     "exit with 3 when the total grew by more than this", NULL, set_gate, 0},

    {"Writing", "print", 0, TAKES_NOTHING, NULL,
     "write the view as text; the default off a terminal", NULL, set_task, TASK_PRINT},
    {NULL, "limit", 0, TAKES_TEXT, "N",
     "print at most this many rows", NULL, set_limit, 0},
    {NULL, "width", 0, TAKES_TEXT, "N",
     "print this wide, 120 by default; names stay whole", NULL, set_width, 0},
    {NULL, "json", 0, TAKES_NOTHING, NULL,
     "write every function with every metric as JSON", NULL, set_task, TASK_JSON},
    {NULL, "export", 0, TAKES_CHOICE, "FORMAT",
     "write folded, speedscope, pprof, svg or markdown", export_choice, set_export, 0},
    {NULL, "output", 'o', TAKES_FILE, "FILE",
     "write to this file, not to standard output", NULL, set_text, MEMBER(output)},

    {"Information", "list-formats", 0, TAKES_NOTHING, NULL,
     "list the formats that can be read", NULL, set_task, TASK_LIST_FORMATS},
    {NULL, "help", 'h', TAKES_NOTHING, NULL, "show the options", NULL, set_task, TASK_HELP},
    {NULL, "version", 'V', TAKES_NOTHING, NULL, "show the version", NULL, set_task, TASK_VERSION},
    {0},
};
/* clang-format on */
