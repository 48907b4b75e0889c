#include "cli/options.h"

#include <getopt.h>

enum { DEFAULT_PRINT_WIDTH = 120, FIRST_LONG_CODE = 256 };

static const OptionSpec *spec_of(int code)
{
    for (const OptionSpec *spec = option_specs; spec->name; spec++) {
        if (code == FIRST_LONG_CODE + (spec - option_specs) || (code && code == spec->letter))
            return spec;
    }
    return NULL;
}

/* What pprof, perf or flamegraph.pl call an option, and how flametop does the same. */
static const char *counterpart_of(Text name)
{
    static const char *const counterparts[][2] = {
        {"diff", "--base"},           {"diff_base", "--base"},      {"reverse", "--invert"},
        {"inverted", "--invert"},     {"ignore", "--drop"},         {"show", "--only"},
        {"tagfocus", "--label"},      {"sample_index", "--metric"}, {"noinlines", "--no-inline"},
        {"lines", "--group-by line"}, {"top", "--view top"},        {"list", "--view source"},
        {"text", "--print"},          {"stdio", "--print"},         {"svg", "--export svg"},
    };
    for (size_t i = 0; i < COUNT_OF(counterparts); i++) {
        if (text_is(name, counterparts[i][0]))
            return counterparts[i][1];
    }
    return NULL;
}

/* getopt also takes the start of a name, unless several names have that start. */
static bool refuse_long_option(const char *argument, Error *error)
{
    Text rest = text_after(text_of(argument), strlen("--"));
    const Text name = text_take_until(&rest, '=');
    Buffer advice = {0};
    for (const OptionSpec *spec = option_specs; spec->name; spec++) {
        if (text_common_prefix(text_of(spec->name), name) == name.length)
            buffer_format(&advice, "%s--%s", advice.count ? " or " : "; try ", spec->name);
    }
    if (counterpart_of(name))
        buffer_format(&advice, "; try %s", counterpart_of(name));
    error_set(error, "unknown option '%s'%s", argument, buffer_string(&advice));
    ARRAY_FREE(&advice);
    return false;
}

/* `code` is what getopt returned. */
static bool refuse_option(int code, const char *argument, Error *error)
{
    const OptionSpec *misused = spec_of(optopt);
    if (misused)
        return error_set(error, "--%s %s", misused->name,
                         code == ':' ? "needs an argument" : "takes no argument");
    if (optopt)
        return error_set(error, "unknown option '-%c'", optopt);
    return refuse_long_option(argument, error);
}

static bool parse_each(Options *options, int count, char **arguments, Error *error)
{
    ARRAY(struct option) names = {0};
    Buffer letters = {0};
    ARRAY_PUSH(&letters, ':'); /* So that getopt prints no messages of its own. */
    for (const OptionSpec *spec = option_specs; spec->name; spec++) {
        const bool has_argument = spec->takes != TAKES_NOTHING;
        ARRAY_PUSH(&names,
                   (struct option){spec->name, has_argument ? required_argument : no_argument, NULL,
                                   FIRST_LONG_CODE + (int)(spec - option_specs)});
        if (spec->letter)
            buffer_format(&letters, "%c%s", spec->letter, has_argument ? ":" : "");
    }
    ARRAY_PUSH(&names, (struct option){0});
    optind = 0;
    bool is_understood = true;
    for (int code; is_understood && (code = getopt_long(count, arguments, buffer_string(&letters),
                                                        names.at, NULL)) != -1;) {
        const OptionSpec *spec = spec_of(code);
        is_understood = spec ? spec->apply(options, spec, optarg, error)
                             : refuse_option(code, arguments[optind - 1], error);
    }
    for (int i = optind; i < count; i++)
        ARRAY_PUSH(&options->paths, arguments[i]);
    ARRAY_FREE(&names);
    ARRAY_FREE(&letters);
    return is_understood;
}

/* Unless an option named the task, the name of the output decides it. */
static bool infer_task(Options *options, Error *error)
{
    const char *output = options->output;
    if (options->task != TASK_DEFAULT || (!output && !options->has_gate))
        return true;
    if (output && !options->has_gate && source_records(&options->source) &&
        is_recording_path(output)) {
        options->task = TASK_SAVE_RECORDING;
        return true;
    }
    options->exporter = output ? exporter_for_path(output) : NULL;
    options->task = options->exporter ? TASK_EXPORT : TASK_PRINT;
    return !output || options->exporter || check_text_path(output, error);
}

bool options_parse(Options *options, int count, char **arguments, Error *error)
{
    *options = (Options){.print.width = DEFAULT_PRINT_WIDTH};
    return parse_each(options, count, arguments, error) && infer_task(options, error);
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
