#include "cli/inputs.h"

#include "sources/url.h"

#include <sys/stat.h>

static char *title_of(const Paths *paths)
{
    char *url = is_url(paths->at[0]) ? url_shown(paths->at[0]) : NULL;
    Text path = text_of(strcmp(paths->at[0], "-") == 0 ? "standard input" : paths->at[0]);
    while (path.length > 1 && text_skip_suffix(&path, "/"))
        continue;
    const Text name = url                             ? text_of(url)
                      : text_starts(path, "/dev/fd/") ? text_of("pipe")
                                                      : text_base_name(path);
    char *title = paths->count > 1 ? string_format("%.*s +%zu", TEXT_ARGS(name), paths->count - 1)
                                   : text_copy(name);
    free(url);
    return title;
}

/* Sources tend to lie beside a profile, or beside the build directory that holds it. */
static void look_for_sources_near(Directories *directories, const char *input)
{
    struct stat status;
    if (stat(input, &status) != 0 || !(S_ISDIR(status.st_mode) || S_ISREG(status.st_mode)))
        return;
    char *directory =
        S_ISDIR(status.st_mode)
            ? string_copy(input)
            : string_format("%.*s.", (int)(text_base_name(text_of(input)).at - input), input);
    if (directories->count > 1 && strcmp(directories->at[directories->count - 2], directory) == 0) {
        free(directory);
        return;
    }
    ARRAY_PUSH(directories, directory);
    ARRAY_PUSH(directories, string_format("%s/..", directory));
}

bool names_standard_input(const Paths *paths)
{
    ARRAY_EACH (path, paths) {
        if (strcmp(*path, "-") == 0)
            return true;
    }
    return false;
}

bool inputs_settle(Options *options, bool stdin_is_terminal, Error *error)
{
    Source *source = &options->source;
    if (!source_settle(source, &options->paths, error))
        return false;
    if (!source->name && !options->paths.count && stdin_is_terminal)
        return error_set(error, "name a profile, or pipe one in; see flametop --help");
    if (!source->name && !options->paths.count)
        ARRAY_PUSH(&options->paths, "-");
    if (names_standard_input(&options->paths) && names_standard_input(&options->base_paths))
        return error_set(error, "standard input cannot be both the profile and its base");
    Settings *settings = &options->settings;
    settings->title = source->name ? string_copy(source->name) : title_of(&options->paths);
    settings->base_title = options->base_paths.count ? title_of(&options->base_paths) : NULL;
    ARRAY_PUSH(&settings->source_paths, string_copy("."));
    ARRAY_EACH (path, &options->paths)
        look_for_sources_near(&settings->source_paths, *path);
    return true;
}
