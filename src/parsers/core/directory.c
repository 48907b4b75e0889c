#include "parsers/core/directory.h"

#include "parsers/core/detect.h"
#include "parsers/input/bounds.h"

#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <sys/stat.h>
#include <unistd.h>

/* A build tree holds large texts that are no profiles, so each gets a shorter look than a named
 * file does. */
#define DIRECTORY_PATIENCE MEBIBYTES(4)

enum { NAMED_EXAMPLES = 3 };

typedef struct {
    char *path;
    const Format *format; /* NULL for any other file. */
    bool unreadable;
} Found;

typedef ARRAY(Found) Findings;

static int compare_entries(const FTSENT **a, const FTSENT **b)
{
    return strverscmp((*a)->fts_name, (*b)->fts_name);
}

static Found identify(const char *path)
{
    Error ignored = {0};
    Origin origin = {.name = path, .is_regular = true, .error = &ignored};
    /* Not blocking, in case a link leads to a pipe. */
    origin.fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    Found found = {.path = string_copy(path), .unreadable = origin.fd < 0};
    if (origin.fd >= 0) {
        Input *input = input_from_fd(&origin);
        found.format = detect(&input, NULL, DIRECTORY_PATIENCE).format;
        input_free(input);
        close(origin.fd);
        error_clear(&ignored);
    }
    return found;
}

static bool is_regular_file(const FTSENT *entry)
{
    struct stat target;
    return entry->fts_info == FTS_F ||
           (entry->fts_info == FTS_SL && stat(entry->fts_path, &target) == 0 &&
            S_ISREG(target.st_mode));
}

/* NULL at the end, or with an error: a walk that stops early would yield part of a sum. */
static FTSENT *next_entry(FTS *walk, const Origin *origin)
{
    errno = 0;
    FTSENT *entry = fts_read(walk);
    if (!entry && errno)
        error_set(origin->error, "%s: %s", origin->name, strerror(errno));
    return entry;
}

static bool find_files(Findings *findings, const Origin *origin)
{
    char *roots[] = {string_copy(origin->name), NULL};
    FTS *walk = fts_open(roots, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR, compare_entries);
    if (!walk)
        error_set(origin->error, "%s: %s", origin->name, strerror(errno));
    for (FTSENT *entry;
         walk && !origin->error->message && (entry = next_entry(walk, origin)) != NULL;) {
        if (entry->fts_info == FTS_D && strcmp(entry->fts_name, ".git") == 0)
            fts_set(walk, entry, FTS_SKIP);
        else if (entry->fts_info == FTS_DNR && entry->fts_level == FTS_ROOTLEVEL)
            error_set(origin->error, "%s: %s", origin->name, strerror(entry->fts_errno));
        else if (entry->fts_info == FTS_DNR)
            ARRAY_PUSH(findings, (Found){string_copy(entry->fts_path), NULL, true});
        else if (is_regular_file(entry))
            ARRAY_PUSH(findings, identify(entry->fts_path));
        if (origin->poll_ui && !origin->poll_ui(origin, false))
            error_set(origin->error, "%s: cancelled", origin->name);
    }
    if (walk)
        fts_close(walk);
    free(roots[0]);
    return !origin->error->message;
}

static size_t count_format(const Findings *findings, const Format *format)
{
    size_t count = 0;
    ARRAY_EACH (found, findings)
        count += found->format == format;
    return count;
}

/* A tie goes to the earlier row, which puts a compile's trace before the build's .ninja_log. */
static const Format *commonest_format(const Findings *findings)
{
    const Format *best = NULL;
    size_t most = 0;
    for (const Format *const *format = formats; *format; format++) {
        const size_t count = count_format(findings, *format);
        if (count > most) {
            best = *format;
            most = count;
        }
    }
    return best;
}

/* Appends, for instance, "2 ninja-log (a/.ninja_log, b/.ninja_log)". */
static void describe_skipped(Buffer *summary, const Findings *findings, const Format *format,
                             bool unreadable)
{
    Buffer names = {0};
    size_t count = 0;
    ARRAY_EACH (found, findings) {
        if (found->format == format && found->unreadable == unreadable && count++ <= NAMED_EXAMPLES)
            buffer_format(&names, "%s%s", count > 1 ? ", " : "",
                          count > NAMED_EXAMPLES ? "..." : basename(found->path));
    }
    const char *kind = unreadable ? "unreadable" : count == 1 ? "other file" : "other files";
    if (count)
        buffer_format(summary, "%s%zu %s (%s)", summary->count ? "; " : "", count,
                      format ? format->id : kind, buffer_string(&names));
    ARRAY_FREE(&names);
}

static char *summarise_skipped(const Findings *findings, const Format *chosen)
{
    Buffer summary = {0};
    for (const Format *const *format = formats; *format; format++) {
        if (*format != chosen)
            describe_skipped(&summary, findings, *format, false);
    }
    describe_skipped(&summary, findings, NULL, true);
    describe_skipped(&summary, findings, NULL, false);
    if (summary.count)
        buffer_string(&summary);
    return summary.at;
}

static void explain_no_profiles(const Listing *listing, const Origin *origin, const Format *wanted)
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

bool directory_list(Listing *listing, const Origin *origin, const Format *wanted)
{
    Findings findings = {0};
    *listing = (Listing){0};
    if (find_files(&findings, origin)) {
        /* Only reading a trace through tells whether it holds a CPU profile. */
        const Format *detected_as = wanted && wanted == format_find("chrome-timeline")
                                        ? format_find("trace-event")
                                        : wanted;
        listing->format = detected_as ? detected_as : commonest_format(&findings);
        listing->skipped_summary = summarise_skipped(&findings, listing->format);
    }
    ARRAY_EACH (found, &findings) {
        if (found->format && found->format == listing->format) {
            ARRAY_PUSH(&listing->paths, found->path);
        } else {
            listing->skipped++;
            free(found->path);
        }
    }
    ARRAY_FREE(&findings);
    if (!listing->paths.count)
        explain_no_profiles(listing, origin, wanted);
    return listing->paths.count > 0;
}

void listing_free(Listing *listing)
{
    ARRAY_EACH (path, &listing->paths)
        free(*path);
    ARRAY_FREE(&listing->paths);
    free(listing->skipped_summary);
}
