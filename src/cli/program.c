#include "cli/program.h"

#include "base/file_set.h"
#include "cli/gate.h"
#include "cli/inputs.h"
#include "cli/options.h"
#include "cli/usage.h"
#include "model/combine/compare.h"
#include "model/combine/heap_series.h"
#include "report/output.h"
#include "sources/url.h"
#include "tui/print.h"
#include "tui/run.h"

#include <signal.h>
#include <unistd.h>

static bool is_pasted(const Paths *paths)
{
    return names_standard_input(paths) && isatty(STDIN_FILENO);
}

static Profile *load(const Options *options, const Paths *paths, const Watcher *watcher,
                     Error *error)
{
    const Joining joining = options->averages_inputs
                                ? (options->sums_inputs ? JOIN_RUNS_OF_PARTS : JOIN_RUNS)
                                : (options->sums_inputs ? JOIN_PARTS : JOIN_FILES);
    Profile *profile = source_read_paths(paths, options->format, joining,
                                         is_pasted(paths) ? NULL : watcher, error);
    if (profile && joining == JOIN_FILES)
        heap_series_from_files(profile);
    return profile;
}

static Profile *load_current(void *context, const Watcher *watcher, Error *error)
{
    const Options *options = context;
    Profile *profile = options->source.name
                           ? source_run(&options->source, options->format, watcher, error)
                           : load(options, &options->paths, watcher, error);
    profile = source_add_reading(&options->source, profile);
    if (profile && profile->title == EMPTY_STRING)
        profile->title = symbols_string(profile->symbols, text_of(options->settings.title));
    return profile;
}

static Profile *load_base(void *context, const Watcher *watcher, Error *error)
{
    const Options *options = context;
    Profile *base = load(options, &options->base_paths, watcher, error);
    if (base)
        profile_trim_to_base(base, options->has_range);
    return base;
}

static bool can_reload(const Paths *paths)
{
    ARRAY_EACH (path, paths) {
        struct stat status;
        if (!is_url(*path) && (stat(*path, &status) != 0 || S_ISFIFO(status.st_mode)))
            return false;
    }
    return !names_standard_input(paths);
}

static Loader loader_of(Options *options)
{
    return (Loader){
        .load = load_current,
        .load_base = options->base_paths.count ? load_base : NULL,
        .can_reload = can_reload(&options->paths),
        .reads_terminal = is_pasted(&options->paths) || is_pasted(&options->base_paths),
        .reads_base_first = options->source.name != NULL,
        .source = &options->source,
        .context = options,
    };
}

static Status view(Options *options, Error *error)
{
    static const Status statuses[] = {
        [RUN_DONE] = STATUS_SUCCESS, [RUN_FAILED] = STATUS_FAILURE, [RUN_MISUSED] = STATUS_USAGE};
    const Loader loader = loader_of(options);
    return statuses[run_viewer(&options->settings, &options->query, options->print, &loader,
                               error)];
}

static bool write_report(const Options *options, Session *session, const Verdict *verdict,
                         Error *error)
{
    if (options->output && file_set_has(&session->profile->files, options->output))
        return error_set(error, "%s: this is an input, which -o never replaces", options->output);
    FILE *out = output_open(options->output, error);
    if (!out)
        return false;
    const Report report = {session->tree, session->metric, verdict, options->print.limit};
    if (options->exporter && options->exporter->is_binary && isatty(fileno(out)))
        error_set(error, "%s is binary, so not for a terminal; use -o FILE", options->exporter->id);
    else if (options->exporter)
        options->exporter->write(out, &report);
    else if (options->task == TASK_JSON)
        write_json(out, &report);
    else
        print_view(session, NULL, options->print, out, error);
    if (options->exporter)
        mark_as_export(out, session->profile);
    return output_close(out, error);
}

static Status report_and_judge(const Options *options, Session *session, Error *error)
{
    static const Status statuses[] = {[VERDICT_WITHIN] = STATUS_SUCCESS,
                                      [VERDICT_NOISE] = STATUS_SUCCESS,
                                      [VERDICT_ABOVE] = STATUS_GREW,
                                      [VERDICT_UNSURE] = STATUS_FAILURE};
    const Gate gate = {session->metric, options->settings.metric != NULL, options->limit_percent};
    const Verdict verdict = gate_judge(&gate, &session->findings->blame);
    const bool is_written = write_report(options, session, &verdict, error);
    if (is_written)
        gate_explain(&verdict, session->tree);
    free(verdict.doubt);
    return is_written ? statuses[verdict.kind] : STATUS_FAILURE;
}

static Status report_on(Options *options, Session *session, Error *error)
{
    const Settings *settings = &options->settings;
    if (options->has_gate && !session->profile->has_base)
        error_set(error, "--fail-above needs --base");
    if (error->message || !session_apply_settings(session, error))
        return STATUS_USAGE;
    if (settings->select && session->selected == NONE)
        error_set(error, "no function matches --select");
    if (session->tree->nodes.count == 1)
        error_print("the filters leave nothing");
    if (!settings->view_was_named)
        session->view = VIEW_TOP;
    if (error->message)
        return STATUS_FAILURE;
    if (options->has_gate)
        return report_and_judge(options, session, error);
    return write_report(options, session, NULL, error) ? STATUS_SUCCESS : STATUS_FAILURE;
}

/* NULL on failure. */
static Profile *load_all(Options *options, Error *error)
{
    const Loader loader = loader_of(options);
    Profile *base = NULL;
    Profile *profile = loader_read(&loader, NULL, &base, error);
    if (profile && base && !profile_compare(profile, base, error)) {
        profile_free(profile);
        profile = NULL;
    }
    profile_free(base);
    return profile;
}

static Status load_and_report(Options *options, Error *error)
{
    Profile *profile = load_all(options, error);
    CallTree *tree = profile ? calltree_new(profile, &options->query, error) : NULL;
    Status status = STATUS_FAILURE;
    if (tree) {
        ARRAY_EACH (warning, &profile->warnings)
            error_print(*warning);
        Session session;
        session_init(&session, &options->settings, &options->query);
        session_set_tree(&session, tree);
        status = report_on(options, &session, error);
        session_free(&session);
    }
    profile_free(profile);
    return status;
}

static Status save_recording(Options *options, Error *error)
{
    Profile *profile = load_current(options, NULL, error);
    if (!profile)
        return STATUS_FAILURE;
    ARRAY_EACH (warning, &profile->warnings)
        error_print(*warning);
    profile_free(profile);
    return console_save_recording(options->source.console, options->output, error) ? STATUS_SUCCESS
                                                                                   : STATUS_FAILURE;
}

static Status show_profile(Options *options, Error *error)
{
    const bool is_on_screen = options->task == TASK_DEFAULT && isatty(STDOUT_FILENO);
    const Purpose purpose = is_on_screen ? FOR_SCREEN : options->has_gate ? FOR_GATE : FOR_REPORT;
    if (!inputs_settle(options, isatty(STDIN_FILENO), error) ||
        !source_prepare(&options->source, &options->paths, purpose, error))
        return STATUS_USAGE;
    if (options->task == TASK_SAVE_RECORDING)
        return save_recording(options, error);
    return is_on_screen ? view(options, error) : load_and_report(options, error);
}

static Status answer(void (*write)(FILE *), Error *error)
{
    FILE *out = output_open(NULL, error);
    write(out);
    return output_close(out, error) ? STATUS_SUCCESS : STATUS_FAILURE;
}

static Status perform(Options *options, Error *error)
{
    switch (options->task) {
    case TASK_HELP:
        return answer(usage_help, error);
    case TASK_VERSION:
        return answer(usage_version, error);
    case TASK_LIST_FORMATS:
        return answer(usage_formats, error);
    default:
        return show_profile(options, error);
    }
}

static void *allocate_for_jansson(size_t size)
{
    return NEW_UNSET(char, size);
}

Status program_run(int count, char **arguments)
{
    json_set_alloc_funcs(allocate_for_jansson, free);
    /* A reader that closes early must not cost --fail-above its verdict. */
    signal(SIGPIPE, SIG_IGN);
    Options options;
    Error error = {0};
    const bool is_understood = options_parse(&options, count, arguments, &error);
    const Status status = is_understood ? perform(&options, &error) : STATUS_USAGE;
    if (error.message)
        error_print(error.message);
    if (!is_understood)
        error_print("see flametop --help");
    error_clear(&error);
    options_free(&options);
    return status;
}
