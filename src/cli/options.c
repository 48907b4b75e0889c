#include "cli/options.h"

#include "base/number.h"

#include <getopt.h>

enum { DEFAULT_PRINT_WIDTH = 120, WIDEST_PRINT = 2000, FIRST_LONG_CODE = 256 };

typedef enum {
    SWITCH_INVERT,
    SWITCH_FLATTEN,
    SWITCH_NO_INLINE,
    SWITCH_OWN_CODE,
    SWITCH_BY_NAME,
    SWITCH_BY_SHARE,
    SWITCH_RECORD,
    SWITCH_WATCH,
    SWITCH_SUM,
    SWITCH_RUNS
} Switch;
typedef enum {
    TEXT_METRIC,
    TEXT_AGAINST,
    TEXT_OUTPUT,
    TEXT_FROM,
    TEXT_BASE,
    TEXT_SOURCE_PATH
} TextOption;
typedef enum { CHOICE_VIEW, CHOICE_GROUPING, CHOICE_FORMAT, CHOICE_EXPORT } ChoiceOption;
typedef enum { SECONDS_DURATION, SECONDS_EVERY } SecondsOption;
typedef enum { NUMBER_LIMIT, NUMBER_WIDTH } NumberOption;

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

static bool set_switch(Options *options, const OptionSpec *spec, const char *argument, Error *error)
{
    (void)argument;
    (void)error;
    Settings *settings = &options->settings;
    bool *const switches[] = {
        [SWITCH_INVERT] = &options->query.inverted,
        [SWITCH_FLATTEN] = &options->query.flatten_recursion,
        [SWITCH_NO_INLINE] = &options->query.merges_inlined,
        [SWITCH_OWN_CODE] = &options->query.own_code,
        [SWITCH_BY_NAME] = &settings->by_name,
        [SWITCH_BY_SHARE] = &settings->by_share,
        [SWITCH_RECORD] = &options->source.record,
        [SWITCH_WATCH] = &options->source.watch,
        [SWITCH_SUM] = &options->sums_inputs,
        [SWITCH_RUNS] = &options->averages_inputs,
    };
    return *switches[spec->code] = true;
}

static bool set_text(Options *options, const OptionSpec *spec, const char *argument, Error *error)
{
    switch ((TextOption)spec->code) {
    case TEXT_METRIC:
        options->settings.metric = argument;
        break;
    case TEXT_AGAINST:
        options->settings.against = argument;
        break;
    case TEXT_OUTPUT:
        options->output = argument;
        break;
    case TEXT_FROM:
        options->source.from = argument;
        break;
    case TEXT_BASE:
        ARRAY_PUSH(&options->base_paths, argument);
        break;
    case TEXT_SOURCE_PATH:
        ARRAY_PUSH(&options->settings.source_paths, string_copy(argument));
        break;
    }
    return *argument || error_set(error, "--%s needs a %s", spec->name, spec->argument);
}

static bool refuse_choice(const OptionSpec *spec, const char *argument, Error *error)
{
    Buffer choices = {0};
    for (size_t index = 0; spec->choice(index); index++)
        buffer_format(&choices, "%s%s", index ? ", " : "", spec->choice(index));
    error_set(error, "unknown --%s '%s'; choose from %s", spec->name, argument,
              buffer_string(&choices));
    ARRAY_FREE(&choices);
    return false;
}

static bool set_choice(Options *options, const OptionSpec *spec, const char *argument, Error *error)
{
    size_t index = 0;
    while (spec->choice(index) && strcmp(spec->choice(index), argument) != 0)
        index++;
    if (!spec->choice(index))
        return refuse_choice(spec, argument, error);
    switch ((ChoiceOption)spec->code) {
    case CHOICE_VIEW:
        options->settings.view = index < VIEW_COUNT ? (ViewId)index : VIEW_TOP;
        options->settings.code =
            index < VIEW_COUNT ? CODE_NONE : (Code)(CODE_SOURCE + index - VIEW_COUNT);
        options->settings.view_was_named = true;
        break;
    case CHOICE_GROUPING:
        options->query.grouping = (Grouping)index;
        break;
    case CHOICE_FORMAT:
        options->format = formats[index];
        break;
    case CHOICE_EXPORT:
        options->exporter = &exporters[index];
        return choose_task(options, TASK_EXPORT, error);
    }
    return true;
}

static bool set_grouping(Options *options, const OptionSpec *spec, const char *argument,
                         Error *error)
{
    Text key = text_of(argument);
    if (!text_skip(&key, "label:"))
        return set_choice(options, spec, argument, error);
    query_add_split(&options->query, key);
    return true;
}

static bool set_number(Options *options, const OptionSpec *spec, const char *argument, Error *error)
{
    Text rest = text_of(argument);
    uint64_t number;
    if (!number_take_unsigned(&rest, &number) || rest.length)
        return error_set(error, "--%s needs a whole number, not '%s'", spec->name, argument);
    if (spec->code == NUMBER_LIMIT)
        options->print.limit = number;
    else if (number >= 1 && number <= WIDEST_PRINT)
        options->print.width = (int)number;
    else
        return error_set(error, "--width must be from 1 to %d", WIDEST_PRINT);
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

/* An end that is left out keeps its value. */
static bool read_seconds(Text text, double *nanoseconds)
{
    double seconds;
    if (!text.length)
        return true;
    text_skip_suffix(&text, "s");
    if (!number_parse(text, &seconds) || seconds < 0)
        return false;
    *nanoseconds = round(seconds * NANOSECONDS_PER_SECOND);
    return true;
}

static bool add_range(Options *options, const OptionSpec *spec, const char *argument, Error *error)
{
    const char *colon = strchr(argument, ':');
    double from = 0;
    double to = INFINITY;
    if (!colon || !read_seconds(text_between(argument, colon), &from) ||
        !read_seconds(text_of(colon + 1), &to) || from >= to)
        return error_set(error, "--%s needs %s in seconds, such as 1.5:4, not '%s'", spec->name,
                         spec->argument, argument);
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
    if (!read_seconds(text_of(argument), &nanoseconds) || nanoseconds <= 0)
        return error_set(error, "--%s needs a number of seconds, not '%s'", spec->name, argument);
    Source *source = &options->source;
    *(spec->code == SECONDS_EVERY ? &source->every : &source->duration) =
        fmin(nanoseconds / NANOSECONDS_PER_SECOND, a_year);
    return true;
}

static bool set_pid(Options *options, const OptionSpec *spec, const char *argument, Error *error)
{
    Text rest = text_of(argument);
    uint64_t pid;
    if (!number_take_unsigned(&rest, &pid) || rest.length || pid < 1 || pid > INT32_MAX)
        return error_set(error, "--%s needs the number of a process, not '%s'", spec->name,
                         argument);
    options->source.pid = (pid_t)pid;
    return true;
}

/* clang-format off */
const OptionSpec option_specs[] = {
    {"Showing", "view", 0, TAKES_CHOICE, "VIEW",
     "flame top sandwich tree timeline source disassembly", view_choice, set_choice, CHOICE_VIEW},
    {NULL, "metric", 0, TAKES_TEXT, "NAME",
     "the metric that sets widths and order", NULL, set_text, TEXT_METRIC},
    {NULL, "against", 0, TAKES_TEXT, "NAME",
     "show a second metric beside it", NULL, set_text, TEXT_AGAINST},
    {NULL, "select", 0, TAKES_TEXT, "REGEX",
     "start on the heaviest matching function", NULL, set_select, 0},
    {NULL, "by-name", 0, TAKES_NOTHING, NULL,
     "order by name instead of weight", NULL, set_switch, SWITCH_BY_NAME},
    {NULL, "source-path", 0, TAKES_DIRECTORY, "DIR",
     "also look for source files here", NULL, set_text, TEXT_SOURCE_PATH},
    {NULL, "format", 0, TAKES_CHOICE, "ID",
     "read the input as this format, without detection", format_choice, set_choice, CHOICE_FORMAT},

    {"Filtering and reshaping", "focus", 0, TAKES_TEXT, "REGEX",
     "keep only the stacks that pass through a match", NULL, add_filter, FILTER_FOCUS},
    {NULL, "drop", 0, TAKES_TEXT, "REGEX",
     "remove the stacks that pass through a match", NULL, add_filter, FILTER_DROP},
    {NULL, "hide", 0, TAKES_TEXT, "REGEX",
     "remove matching frames and charge their callers", NULL, add_filter, FILTER_HIDE},
    {NULL, "only", 0, TAKES_TEXT, "REGEX",
     "remove all other frames and charge their callers", NULL, add_filter, FILTER_ONLY},
    {NULL, "own-code", 0, TAKES_NOTHING, NULL,
     "remove library frames and charge their callers", NULL, set_switch, SWITCH_OWN_CODE},
    {NULL, "thread", 0, TAKES_TEXT, "REGEX",
     "keep only matching threads or input files", NULL, add_thread, 0},
    {NULL, "label", 0, TAKES_TEXT, "KEY=REGEX",
     "keep only the samples whose label matches", NULL, add_label, 0},
    {NULL, "range", 0, TAKES_TEXT, "FROM:TO",
     "keep only this time, in seconds from the start", NULL, add_range, 0},
    {NULL, "invert", 0, TAKES_NOTHING, NULL,
     "start stacks at their innermost function", NULL, set_switch, SWITCH_INVERT},
    {NULL, "flatten-recursion", 0, TAKES_NOTHING, NULL,
     "fold recursive calls into the outermost one", NULL, set_switch, SWITCH_FLATTEN},
    {NULL, "no-inline", 0, TAKES_NOTHING, NULL,
     "charge inlined frames to the function that holds them", NULL, set_switch, SWITCH_NO_INLINE},
    {NULL, "group-by", 0, TAKES_CHOICE, "WHAT",
     "module, file, thread, line, template or label:KEY", grouping_choice, set_grouping, CHOICE_GROUPING},

    {"Live", "record", 0, TAKES_NOTHING, NULL,
     "run the command after -- under perf", NULL, set_switch, SWITCH_RECORD},
    {NULL, "pid", 0, TAKES_TEXT, "PID",
     "record a running process with perf", NULL, set_pid, 0},
    {NULL, "duration", 0, TAKES_TEXT, "SECONDS",
     "stop recording after this long", NULL, set_seconds, SECONDS_DURATION},
    {NULL, "from", 0, TAKES_TEXT, "COMMAND",
     "read what a shell command prints", NULL, set_text, TEXT_FROM},
    {NULL, "watch", 0, TAKES_NOTHING, NULL,
     "read the files again when they change", NULL, set_switch, SWITCH_WATCH},
    {NULL, "every", 0, TAKES_TEXT, "SECONDS",
     "read the files, URL or command again this often", NULL, set_seconds, SECONDS_EVERY},

    {"Comparing", "base", 0, TAKES_FILE, "FILE|DIR",
     "compare with this earlier profile", NULL, set_text, TEXT_BASE},
    {NULL, "by-share", 0, TAKES_NOTHING, NULL,
     "show changes in share, not absolute changes", NULL, set_switch, SWITCH_BY_SHARE},
    {NULL, "runs", 0, TAKES_NOTHING, NULL,
     "each file is one run: show means, and mark noise", NULL, set_switch, SWITCH_RUNS},
    {NULL, "sum", 0, TAKES_NOTHING, NULL,
     "the files of each side are parts of one job", NULL, set_switch, SWITCH_SUM},
    {NULL, "fail-above", 0, TAKES_TEXT, "PERCENT",
     "exit with 3 when the total grew by more than this", NULL, set_gate, 0},

    {"Writing", "print", 0, TAKES_NOTHING, NULL,
     "write the view as text; the default off a terminal", NULL, set_task, TASK_PRINT},
    {NULL, "limit", 0, TAKES_TEXT, "N",
     "print at most this many rows", NULL, set_number, NUMBER_LIMIT},
    {NULL, "width", 0, TAKES_TEXT, "N",
     "columns to print in (120); names stay whole", NULL, set_number, NUMBER_WIDTH},
    {NULL, "json", 0, TAKES_NOTHING, NULL,
     "write every function with every metric as JSON", NULL, set_task, TASK_JSON},
    {NULL, "export", 0, TAKES_CHOICE, "FORMAT",
     "write folded, speedscope, pprof, svg or markdown", export_choice, set_choice, CHOICE_EXPORT},
    {NULL, "output", 'o', TAKES_FILE, "FILE",
     "write to this file, not to standard output", NULL, set_text, TEXT_OUTPUT},

    {"Information", "list-formats", 0, TAKES_NOTHING, NULL,
     "list the formats that can be read", NULL, set_task, TASK_LIST_FORMATS},
    {NULL, "help", 'h', TAKES_NOTHING, NULL, "show the options", NULL, set_task, TASK_HELP},
    {NULL, "version", 'V', TAKES_NOTHING, NULL, "show the version", NULL, set_task, TASK_VERSION},
    {0},
};
/* clang-format on */

static const OptionSpec *spec_of(int code)
{
    for (const OptionSpec *spec = option_specs; spec->name; spec++) {
        if (code == FIRST_LONG_CODE + (spec - option_specs) || (code && code == spec->letter))
            return spec;
    }
    return NULL;
}

static bool parse_each(Options *options, int count, char **arguments, Error *error)
{
    struct option long_options[COUNT_OF(option_specs)] = {0};
    char letters[2 * COUNT_OF(option_specs)] = ":";
    size_t letter_count = 1;
    for (int i = 0; option_specs[i].name; i++) {
        const OptionSpec *spec = &option_specs[i];
        const int takes = spec->takes == TAKES_NOTHING ? no_argument : required_argument;
        long_options[i] = (struct option){spec->name, takes, NULL, FIRST_LONG_CODE + i};
        if (spec->letter)
            letters[letter_count++] = spec->letter;
        if (spec->letter && takes == required_argument)
            letters[letter_count++] = ':';
    }
    optind = 0;
    for (int code; (code = getopt_long(count, arguments, letters, long_options, NULL)) != -1;) {
        const OptionSpec *spec = spec_of(code);
        const OptionSpec *misused = spec_of(optopt);
        if (spec && !spec->apply(options, spec, optarg, error))
            return false;
        if (spec)
            continue;
        if (misused)
            return error_set(error, "--%s %s", misused->name,
                             code == ':' ? "needs an argument" : "takes no argument");
        if (optopt)
            return error_set(error, "unknown option '-%c'", optopt);
        return error_set(error, "unknown option '%s'", arguments[optind - 1]);
    }
    for (int i = optind; i < count; i++)
        ARRAY_PUSH(&options->paths, arguments[i]);
    return true;
}

bool options_parse(Options *options, int count, char **arguments, Error *error)
{
    *options = (Options){.print.width = DEFAULT_PRINT_WIDTH};
    if (!parse_each(options, count, arguments, error))
        return false;
    if (options->task == TASK_DEFAULT && options->output && !options->has_gate &&
        source_records(&options->source) && is_recording_path(options->output))
        options->task = TASK_SAVE_RECORDING;
    if (options->task == TASK_DEFAULT && options->output &&
        (options->exporter = exporter_for_path(options->output)) != NULL)
        options->task = TASK_EXPORT;
    if (options->task == TASK_DEFAULT && options->output &&
        !check_text_path(options->output, error))
        return false;
    if (options->task == TASK_DEFAULT && (options->has_gate || options->output))
        options->task = TASK_PRINT;
    return true;
}

void options_free(Options *options)
{
    free(options->settings.title);
    free(options->settings.base_title);
    ARRAY_FREE(&options->paths);
    ARRAY_FREE(&options->base_paths);
    ARRAY_EACH (directory, &options->settings.source_paths)
        free(*directory);
    ARRAY_FREE(&options->settings.source_paths);
    pattern_free(options->settings.select);
    query_free(&options->query);
    source_free(&options->source);
}
