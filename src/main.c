/* Wires the command line to the loader, and the loader to the screen or a report. */
#include "cli/options.h"
#include "cli/usage.h"
#include "model/merge.h"
#include "report/output.h"

static void *allocate_for_jansson(size_t size)
{
    return NEW_UNSET(char, size);
}

static bool report(Options *options, Error *error)
{
    Profile *profile = load_profile(&options->paths, options->format, NULL, error);
    if (profile && options->base_paths.count) {
        Profile *base = load_profile(&options->base_paths, options->format, NULL, error);
        if (base)
            profile_compare(profile, base, error);
        profile_free(base);
    }
    CallTree *tree =
        error->message || !profile ? NULL : calltree_new(profile, &options->settings.query, error);
    if (tree) {
        ARRAY_EACH (warning, &profile->warnings)
            error_print(*warning);
        const char *name = options->settings.metric;
        const MetricId metric =
            name ? profile_find_metric(profile, text_of(name)) : profile_default_metric(profile);
        FILE *out = metric == NONE ? NULL : output_open(options->output, error);
        if (out) {
            (options->exporter ? options->exporter->write : write_json)(out, tree, metric);
            output_close(out, error);
        }
        if (metric == NONE)
            error_set(error, "no metric '%s'", name);
    }
    calltree_free(tree);
    profile_free(profile);
    return !error->message;
}

int main(int count, char **arguments)
{
    json_set_alloc_funcs(allocate_for_jansson, free);
    Options options;
    Error error = {0};
    int status = 0;
    if (!options_parse(&options, count, arguments, &error))
        status = 2;
    else if (options.task == TASK_HELP)
        usage_help(stdout);
    else if (options.task == TASK_VERSION)
        usage_version(stdout);
    else if (options.task == TASK_LIST_FORMATS)
        usage_formats(stdout);
    else {
        if (!options.paths.count)
            ARRAY_PUSH(&options.paths, "-");
        status = !report(&options, &error);
    }
    if (error.message)
        error_print(error.message);
    error_clear(&error);
    options_free(&options);
    return status;
}
