#include "parsers/core/directory.h"

#include "base/file_set.h"
#include "base/source_mark.h"
#include "parsers/core/walk.h"

enum { NAMED_EXAMPLES = 3 };

typedef enum { ROLE_OTHER, ROLE_PROFILE, ROLE_EXPORT, ROLE_FAULT } Role;

typedef struct {
    Findings findings;
    Role *roles; /* By finding. */
} Contents;

Text path_of_original(Text path)
{
    static const char *const suffixes[] = {"~", ".bak", ".orig", ".old", ".gz", ".zst"};
    for (size_t i = 0; i < COUNT_OF(suffixes); i++)
        text_skip_suffix(&path, suffixes[i]);
    return path;
}

/* Sets apart the files that flametop made from a profile here, of the format if one is given. */
static void find_exports(Contents *contents, const Format *format)
{
    Dict profiles = {0};
    struct stat status;
    ARRAY_EACH (found, &contents->findings) {
        if (found->format && (!format || found->format == format) &&
            stat(found->path, &status) == 0)
            file_set_add(&profiles, &status);
    }
    for (size_t i = 0; i < contents->findings.count; i++) {
        const Found *found = &contents->findings.at[i];
        char *source = found->format ? source_mark_get(found->path) : NULL;
        if (source && file_set_has(&profiles, source))
            contents->roles[i] = ROLE_EXPORT;
        free(source);
    }
    dict_free(&profiles);
}

static size_t count_format(const Contents *contents, const Format *format)
{
    size_t count = 0;
    for (size_t i = 0; i < contents->findings.count; i++)
        count += contents->findings.at[i].format == format && contents->roles[i] != ROLE_EXPORT;
    return count;
}

/* A tie goes to the earlier row, which puts a compile's trace before the build's .ninja_log. */
static const Format *commonest_format(const Contents *contents)
{
    const Format *best = NULL;
    size_t most = 0;
    for (const Format *const *format = formats; *format; format++) {
        const size_t count = count_format(contents, *format);
        const bool is_same_sort = !best || best->is_picture == (*format)->is_picture;
        if (is_same_sort ? count > most : count && best->is_picture) {
            best = *format;
            most = count;
        }
    }
    return best;
}

/* A file's name without its numbers, which the runs of one job tend to share. */
static Text name_pattern(Buffer *pattern, const char *path)
{
    const Text name = path_of_original(text_base_name(text_of(path)));
    pattern->count = 0;
    for (size_t i = 0; i < name.length; i++) {
        if (!is_digit(name.at[i]))
            ARRAY_PUSH(pattern, name.at[i]);
    }
    return buffer_text(pattern);
}

static Text extension_of(Text name)
{
    const char *dot = text_find_last_char(name, '.');
    return dot ? text_between(dot, text_end(name)) : text_of("");
}

/* Files of all kinds have these, so they say nothing of what a file holds. */
static bool is_general(Text extension)
{
    static const char *const general[] = {"",     ".",    ".txt",  ".log", ".out", ".json",
                                          ".xml", ".csv", ".html", ".svg", ".data"};
    for (size_t i = 0; i < COUNT_OF(general); i++) {
        if (text_is(extension, general[i]))
            return true;
    }
    return false;
}

/* A file that was cut before it shows its format can be known only by its name. */
static void find_faults(Contents *contents)
{
    Dict patterns = {0};
    Dict extensions = {0};
    Buffer buffer = {0};
    for (size_t i = 0; i < contents->findings.count; i++) {
        if (contents->roles[i] != ROLE_PROFILE)
            continue;
        const Text pattern = name_pattern(&buffer, contents->findings.at[i].path);
        dict_intern(&patterns, pattern.length ? pattern : text_of(""));
        dict_intern(&extensions, extension_of(pattern));
    }
    for (size_t i = 0; dict_count(&patterns) && i < contents->findings.count; i++) {
        const Found *found = &contents->findings.at[i];
        const Text pattern = name_pattern(&buffer, found->path);
        const Text extension = extension_of(pattern);
        const bool is_named_alike =
            dict_find(&patterns, pattern) != NONE || (dict_find(&extensions, extension) != NONE &&
                                                      (found->is_broken || !is_general(extension)));
        if (found->is_directory || (!found->format && is_named_alike))
            contents->roles[i] = ROLE_FAULT;
    }
    dict_free(&patterns);
    dict_free(&extensions);
    ARRAY_FREE(&buffer);
}

/* Appends, for instance, "2 ninja-log (a/.ninja_log, b/.ninja_log)". */
static void describe_skipped(Buffer *summary, const Contents *contents, Role role,
                             const Format *format)
{
    Buffer names = {0};
    size_t count = 0;
    for (size_t i = 0; i < contents->findings.count; i++) {
        const Found *found = &contents->findings.at[i];
        if (contents->roles[i] == role && (role == ROLE_EXPORT || found->format == format) &&
            count++ <= NAMED_EXAMPLES)
            buffer_format(&names, "%s%s", count > 1 ? ", " : "",
                          count > NAMED_EXAMPLES ? "..." : basename(found->path));
    }
    const char *kind = role == ROLE_EXPORT ? "exported from these"
                       : format            ? format->id
                       : count == 1        ? "other file"
                                           : "other files";
    if (count)
        buffer_format(summary, "%s%zu %s (%s)", summary->count ? "; " : "", count, kind,
                      buffer_string(&names));
    ARRAY_FREE(&names);
}

static char *summarise_skipped(const Contents *contents)
{
    Buffer summary = {0};
    for (const Format *const *format = formats; *format; format++)
        describe_skipped(&summary, contents, ROLE_OTHER, *format);
    describe_skipped(&summary, contents, ROLE_EXPORT, NULL);
    describe_skipped(&summary, contents, ROLE_OTHER, NULL);
    if (summary.count)
        buffer_string(&summary);
    return summary.at;
}

static void explain_no_profiles(const DirectoryListing *listing, const Origin *origin,
                                const Format *wanted)
{
    Text name = text_of(origin->name);
    text_skip_suffix(&name, "/");
    if (text_ends(name, ".trace"))
        error_set(
            origin->error,
            "%s: this is an Instruments .trace bundle; on the Mac, run: xctrace export --input "
            "X.trace --xpath '/trace-toc/run/data/table[@schema=\"time-profile\"]' > X.xml",
            origin->name);
    else
        error_set(origin->error,
                  "%s: this directory has no %s%sprofiles%s%s; flametop --list-formats shows what "
                  "can be read",
                  origin->name, wanted ? wanted->id : "", wanted ? " " : "",
                  listing->skipped_summary ? ", only " : "",
                  listing->skipped_summary ? listing->skipped_summary : "");
}

static void sort_out(DirectoryListing *listing, Contents *contents, const Format *wanted)
{
    /* Only reading a trace through tells whether it holds a CPU profile. */
    const Format *detected_as =
        wanted && wanted == format_find("chrome-timeline") ? format_find("trace-event") : wanted;
    find_exports(contents, detected_as);
    listing->format = detected_as ? detected_as : commonest_format(contents);
    for (size_t i = 0; listing->format && i < contents->findings.count; i++) {
        if (contents->findings.at[i].format == listing->format && contents->roles[i] == ROLE_OTHER)
            contents->roles[i] = ROLE_PROFILE;
    }
    find_faults(contents);
    listing->skipped_summary = summarise_skipped(contents);
    for (size_t i = 0; i < contents->findings.count; i++) {
        Found *found = &contents->findings.at[i];
        if (contents->roles[i] == ROLE_PROFILE) {
            ARRAY_PUSH(&listing->paths, string_copy(found->path));
        } else if (contents->roles[i] == ROLE_FAULT) {
            ARRAY_PUSH(&listing->faults, found->fault);
            found->fault = (Error){0};
        } else {
            listing->skipped++;
        }
    }
}

bool directory_list(DirectoryListing *listing, const Origin *origin, const Format *wanted)
{
    Contents contents = {0};
    *listing = (DirectoryListing){0};
    if (walk_directory(&contents.findings, origin)) {
        contents.roles = NEW(Role, contents.findings.count);
        sort_out(listing, &contents, wanted);
        free(contents.roles);
    }
    findings_free(&contents.findings);
    if (!listing->paths.count)
        explain_no_profiles(listing, origin, wanted);
    return listing->paths.count > 0;
}

void directory_listing_free(DirectoryListing *listing)
{
    ARRAY_EACH (path, &listing->paths)
        free(*path);
    ARRAY_FREE(&listing->paths);
    ARRAY_EACH (fault, &listing->faults)
        error_clear(fault);
    ARRAY_FREE(&listing->faults);
    free(listing->skipped_summary);
}
