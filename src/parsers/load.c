#include "parsers/load.h"

#include "base/file_set.h"
#include "base/source_mark.h"
#include "model/combine/means.h"
#include "model/combine/merge.h"
#include "parsers/core/detect.h"
#include "parsers/core/directory.h"
#include "parsers/formats/perf/perf_data.h"
#include "parsers/input/bounds.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    const Format *format;
    const OpenInputs *opened;
    const Watcher *watcher;
    Error *error;
    Progress progress;
    Joining joining;
    bool is_lone, cancelled;

    Profile *sum;
    Merger *merger;
    Dict files_seen, fingerprints, originals;
} Load;

static bool joins_runs(Joining joining)
{
    return joining == JOIN_RUNS || joining == JOIN_RUNS_OF_PARTS;
}

/* A second document would be lost without a word. */
static void warn_of_more_json(Import *import)
{
    Cursor *json = &import->json;
    if (!cursor_ok(json))
        return;
    const CursorKind next = cursor_kind(json);
    json->ran_out = false;
    if (next == CURSOR_OBJECT || next == CURSOR_ARRAY)
        import_warn(import, "only the first JSON document was read; give each as a file");
}

/* A checksum comes last, and a program that writes to a pipe should not die of SIGPIPE. */
static void drain(Input *input)
{
    do
        input->at = input->end;
    while (input->beneath || !input->origin->is_regular ? input_more(input) : false);
}

/* V8's idle time keeps only its name when a profile is converted to another format. */
static void mark_converted_idle_time(Symbols *symbols)
{
    const StringId idle = dict_find(&symbols->strings, text_of("(idle)"));
    ARRAY_EACH (function, &symbols->functions)
        function->is_idle |= function->name == idle && function->file == EMPTY_STRING;
}

static Profile *import_input(Input *input, const Format *format, bool was_named, Dict *fingerprints,
                             const Profile **partial)
{
    Profile *profile = NULL;
    const Detected detected = detect(&input, format, PREAMBLE_LIMIT);
    if (detected.format) {
        input->may_read_ahead = input->origin->size > 0;
        Import import;
        import_start(&import, input, detected.format->id, fingerprints);
        import.format_was_named = was_named;
        if (partial)
            *partial = import.profile;
        detected.read(&import);
        if (detected.is_json)
            warn_of_more_json(&import);
        drain(input);
        for (MetricId metric = 0; metric < import.profile->metric_count; metric++)
            import.recording.metrics |= metric_bit(metric);
        mark_converted_idle_time(import.profile->symbols);
        if (!symbols_have_files(import.profile->symbols))
            symbols_mark_ambiguous(import.profile->symbols);
        profile = import_finish(&import);
        if (partial)
            *partial = NULL;
    }
    input_free(input);
    return profile;
}

Profile *load_input(Input *input, const Format *format)
{
    return import_input(input, format, format != NULL, NULL, NULL);
}

static bool poll_ui(const Origin *origin, bool wait)
{
    Load *load = origin->context;
    load->progress.name = origin->name;
    load->progress.bytes_read = origin->bytes_read;
    load->progress.size = origin->size;
    load->progress.wait_for = wait ? origin->fd : -1;
    load->cancelled |= !load->watcher->poll_ui(load->watcher->context, &load->progress);
    return !load->cancelled;
}

static Origin new_origin(Load *load, const char *name, Error *error)
{
    return (Origin){
        .name = name,
        .fd = -1,
        .error = error,
        .poll_ui = load->watcher ? poll_ui : NULL,
        .context = load,
    };
}

static const OpenInput *find_opened(const Load *load, const char *path)
{
    ARRAY_EACH (input, load->opened) {
        if (input->name == path)
            return input;
    }
    return NULL;
}

/* NULL without an error for a file that was read before. */
static Profile *read_file(Load *load, const char *path, const Format *format, Error *error)
{
    const OpenInput *opened = find_opened(load, path);
    const bool is_stdin = !opened && strcmp(path, "-") == 0;
    Origin origin = new_origin(load, is_stdin ? "standard input" : path, error);
    const int given = opened ? opened->fd : is_stdin ? STDIN_FILENO : -1;
    origin.fd = given >= 0 ? fcntl(given, F_DUPFD_CLOEXEC, 0) : open(path, O_RDONLY | O_CLOEXEC);
    origin.is_recorded_here = opened && opened->is_recorded_here;
    Profile *profile = NULL;
    struct stat status;
    if (origin.fd < 0 || fstat(origin.fd, &status) != 0) {
        error_set(error, "%s: %s", origin.name, strerror(errno));
    } else if (opened || file_set_add(&load->files_seen, &status)) {
        origin.is_regular = S_ISREG(status.st_mode) && given < 0;
        /* A roomier pipe lets its writer run on while a window is parsed. */
        if (S_ISFIFO(status.st_mode))
            fcntl(origin.fd, F_SETPIPE_SZ, (int)MEBIBYTES(1));
        origin.size = S_ISREG(status.st_mode) ? (uint64_t)status.st_size : 0;
        profile = import_input(input_from_fd(&origin), format, load->format != NULL,
                               &load->fingerprints, load->is_lone ? &load->progress.partial : NULL);
    }
    if (origin.fd >= 0)
        close(origin.fd);
    return profile;
}

/* Among several inputs, a file's name is a label, and tells its threads from the others'. */
static void label_file(Profile *profile, const char *file)
{
    Labels *labels = &profile->labels;
    StringId *values = NEW(StringId, labels_set_count(labels));
    Buffer name = {0};
    for (LabelSetId set = 0; set < labels_set_count(labels); set++) {
        const Text thread = profile_text(profile, labels_value(labels, set, KEY_THREAD));
        buffer_set(&name, text_of(file));
        if (!text_equals(thread, text_base_name(text_of(file))))
            buffer_format(&name, ": %.*s", TEXT_ARGS(thread));
        values[set] = symbols_string(profile->symbols, buffer_text(&name));
    }
    labels_replace_values(labels, KEY_THREAD, values);
    for (LabelSetId set = 0; set < labels_set_count(labels); set++)
        values[set] = symbols_string(profile->symbols, text_of(file));
    labels_replace_values(labels, KEY_FILE, values);
    ARRAY_FREE(&name);
    free(values);
}

/* True for a packed copy or a backup of an earlier file. Two runs can have the very same figures,
 * and a backup can be of an earlier run, so both the name and the contents must agree. */
static bool is_copy(Load *load, const Profile *profile, const char *path)
{
    Buffer key = {0};
    BUFFER_APPEND_VALUE(&key, profile->recordings.at[0].digest);
    buffer_append(&key, path_of_original(text_of(path)));
    const uint32_t known = dict_count(&load->originals);
    const bool is_known = dict_intern(&load->originals, buffer_text(&key)) < known;
    ARRAY_FREE(&key);
    return is_known;
}

/* Takes over the profile. One that is NULL or empty repeated an earlier file. */
static bool add_profile(Load *load, Profile *profile, const char *path, const char *label)
{
    bool added = true;
    if (!profile || !profile->records.count || (!load->is_lone && is_copy(load, profile, path))) {
        if (load->sum) {
            profile_warn(load->sum, "%s: skipped, as it repeats what was read already", label);
            load->sum->files_skipped++;
        }
    } else {
        if (joins_runs(load->joining) && !profile->has_base)
            profile_make_run(profile);
        else if (!load->is_lone)
            label_file(profile, label);
        if (!load->sum) {
            load->sum = profile;
            return true;
        }
        if (!load->merger)
            load->merger = merger_new(load->sum);
        added = merger_add(load->merger, profile, load->error);
    }
    profile_free(profile);
    return added;
}

static bool has_format(const Profile *sum, const char *format)
{
    ARRAY_EACH (recording, &sum->recordings) {
        if (strcmp(recording->format, format) == 0)
            return true;
    }
    return false;
}

/* An export in another format than its source has metrics of its own, so it doubles nothing. */
static void add_file(Load *load, const char *path, bool is_export_of_input)
{
    Profile *profile = read_file(load, path, load->format, load->error);
    load->progress.file_index++;
    if (profile && is_export_of_input && load->sum && has_format(load->sum, profile->format)) {
        profile_free(profile);
        profile = NULL;
    }
    if (!load->error->message)
        add_profile(load, profile, path, path);
}

/* A directory often holds what killed runs left, so a file that fails is reported and the
 * rest are shown, marked as incomplete. */
static void add_listed_files(Load *load, DirectoryListing *listing, const char *directory)
{
    ARRAY_EACH (path, &listing->paths) {
        Error failure = {0};
        Profile *profile =
            read_file(load, *path, load->format ? load->format : listing->format, &failure);
        load->progress.file_index++;
        const char *label = *path + strlen(directory);
        if (failure.message)
            ARRAY_PUSH(&listing->faults, failure);
        else if (!add_profile(load, profile, *path, label + (*label == '/')))
            break;
        if (load->cancelled)
            break;
    }
}

static void add_directory(Load *load, const char *directory)
{
    const Origin origin = new_origin(load, directory, load->error);
    DirectoryListing listing;
    const Errors *faults = &listing.faults;
    const uint32_t read_before = load->sum ? load->sum->files_read : 0;
    const uint32_t skipped_before = load->sum ? load->sum->files_skipped : 0;
    load->is_lone = false;
    if (directory_list(&listing, &origin, load->format)) {
        load->progress.file_count += listing.paths.count - 1;
        add_listed_files(load, &listing, directory);
    }
    Profile *sum = load->sum;
    if (faults->count && (!sum || load->cancelled))
        error_set(load->error, "%s", ARRAY_LAST(faults).message);
    if (sum && !load->error->message) {
        ARRAY_EACH (failure, faults)
            profile_warn(sum, "%s; the sum is incomplete without this file", failure->message);
        sum->incomplete |= faults->count > 0;
        sum->files_skipped += listing.skipped + (uint32_t)faults->count;
        const uint32_t read = sum->files_read - read_before;
        sum->routine_warnings++;
        profile_warn(sum, "%s: read %u %s file%s, skipped %u%s%s", directory, read,
                     listing.format->id, read == 1 ? "" : "s", sum->files_skipped - skipped_before,
                     listing.skipped_summary ? ": " : "",
                     listing.skipped_summary ? listing.skipped_summary : "");
    }
    directory_listing_free(&listing);
}

static void add_directory_as_run(Load *load, const char *directory)
{
    Profile *run = load_joined(&(Paths){&directory, 1, 1}, load->format, JOIN_PARTS, load->watcher,
                               load->error);
    if (!run)
        return;
    size_t new_files = 0;
    ARRAY_EACH (identity, &run->files.texts) {
        const uint32_t known = dict_count(&load->files_seen);
        new_files += dict_intern(&load->files_seen, *identity) == known;
    }
    if (!new_files)
        profile_free(run);
    add_profile(load, new_files ? run : NULL, directory, directory);
}

static bool is_directory(const char *path)
{
    struct stat status;
    return strcmp(path, "-") != 0 && stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

/* The shell's `*` also names what flametop exported from the other files, so those come last. */
static void add_paths(Load *load, const Paths *paths)
{
    Dict named = {0};
    struct stat status;
    ARRAY_EACH (path, paths) {
        if (stat(*path, &status) == 0)
            file_set_add(&named, &status);
    }
    Paths exports = {0};
    for (size_t i = 0; i < paths->count && !load->error->message; i++) {
        const char *path = paths->at[i];
        if (find_opened(load, path)) {
            add_file(load, path, false);
            continue;
        }
        char *source = source_mark_get(path);
        char *perf_data = perf_data_of_directory(path);
        if (source && file_set_has(&named, source))
            ARRAY_PUSH(&exports, path);
        else if (is_directory(path) && !perf_data)
            (load->joining == JOIN_RUNS_OF_PARTS ? add_directory_as_run : add_directory)(load,
                                                                                         path);
        else
            add_file(load, perf_data ? perf_data : path, false);
        free(perf_data);
        free(source);
    }
    for (size_t i = 0; i < exports.count && !load->error->message; i++)
        add_file(load, exports.at[i], true);
    ARRAY_FREE(&exports);
    dict_free(&named);
}

Profile *load_joined(const Paths *paths, const Format *format, Joining joining,
                     const Watcher *watcher, Error *error)
{
    return load_opened(paths, &(OpenInputs){0}, format, joining, watcher, error);
}

Profile *load_open_input(OpenInput input, const Format *format, const Watcher *watcher,
                         Error *error)
{
    return load_opened(&(Paths){&input.name, 1, 1}, &(OpenInputs){&input, 1, 1}, format, JOIN_FILES,
                       watcher, error);
}

Profile *load_opened(const Paths *paths, const OpenInputs *opened, const Format *format,
                     Joining joining, const Watcher *watcher, Error *error)
{
    Load load = {
        .opened = opened,
        .joining = joining,
        .format = format,
        .watcher = watcher,
        .error = error,
        .progress.file_count = paths->count,
        .is_lone = paths->count == 1,
    };
    add_paths(&load, paths);
    if (load.merger)
        merger_free(load.merger);
    dict_free(&load.fingerprints);
    dict_free(&load.originals);
    if (load.sum && !error->message) {
        dict_free(&load.sum->files);
        load.sum->files = load.files_seen;
        ARRAY_EACH (recording, &load.sum->recordings)
            recording->is_part |= joining == JOIN_PARTS || joining == JOIN_RUNS_OF_PARTS;
        if (joins_runs(joining))
            profile_take_means(load.sum);
        return load.sum;
    }
    dict_free(&load.files_seen);
    profile_free(load.sum);
    return NULL;
}
