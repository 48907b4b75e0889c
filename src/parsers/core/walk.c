#include "parsers/core/walk.h"

#include "base/file_set.h"
#include "parsers/core/detect.h"
#include "parsers/input/bounds.h"

#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <unistd.h>

/* A build tree holds large texts that are no profiles, so each gets a shorter look than a named
 * file does. */
#define DIRECTORY_PATIENCE MEBIBYTES(4)

static int compare_entries(const FTSENT **a, const FTSENT **b)
{
    return strverscmp((*a)->fts_name, (*b)->fts_name);
}

static Found unreadable(const FTSENT *entry, int cause)
{
    Found found = {.path = string_copy(entry->fts_path),
                   .is_directory = entry->fts_info == FTS_DNR,
                   .is_broken = true};
    error_set(&found.fault, "%s: %s", found.path, strerror(cause));
    return found;
}

/* True for an input that holds nothing, or only the start of a JSON document. */
static bool ends_too_soon(const Input *input)
{
    Text text = text_between(input->buffer, input->end);
    while (text.length && (is_blank(text.at[text.length - 1]) || text_ends(text, "\n")))
        text.length--;
    const bool is_open = (text_starts(text, "{") && !text_ends(text, "}")) ||
                         (text_starts(text, "[{") && !text_ends(text, "]"));
    return input->origin->cut_short || (input->ended && (!text.length || is_open));
}

static Found identify(const FTSENT *entry)
{
    Error fault = {0};
    Origin origin = {.name = entry->fts_path, .is_regular = true, .error = &fault};
    origin.fd = open(entry->fts_path, O_RDONLY | O_CLOEXEC);
    if (origin.fd < 0)
        return unreadable(entry, errno);
    Input *input = input_from_fd(&origin);
    Found found = {.path = string_copy(entry->fts_path)};
    found.format = detect(&input, NULL, DIRECTORY_PATIENCE).format;
    found.is_broken = !found.format && ends_too_soon(input);
    input_free(input);
    close(origin.fd);
    found.fault = fault;
    return found;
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

/* What the walk passes over: this program's own output, which the shell has created already, and
 * the directories above the top, from which a link would bring in all the top's neighbours. */
static Dict list_excluded(const char *top)
{
    Dict excluded = {0};
    struct stat status;
    for (int fd = STDOUT_FILENO; fd <= STDERR_FILENO; fd++) {
        if (fstat(fd, &status) == 0 && status.st_size == 0)
            file_set_add(&excluded, &status);
    }
    Buffer above = {0};
    buffer_set(&above, text_of(top));
    do
        buffer_append(&above, text_of("/.."));
    while (stat(buffer_string(&above), &status) == 0 && file_set_add(&excluded, &status));
    ARRAY_FREE(&above);
    return excluded;
}

static void visit(Findings *findings, FTS *walk, FTSENT *entry, Dict *excluded)
{
    switch (entry->fts_info) {
    case FTS_D: {
        const bool is_new = file_set_add(excluded, entry->fts_statp);
        if (entry->fts_level > FTS_ROOTLEVEL && (!is_new || strcmp(entry->fts_name, ".git") == 0))
            fts_set(walk, entry, FTS_SKIP);
        break;
    }
    case FTS_F:
        if (!file_set_has(excluded, entry->fts_path))
            ARRAY_PUSH(findings, identify(entry));
        break;
    case FTS_SLNONE:
        ARRAY_PUSH(findings, unreadable(entry, ENOENT));
        break;
    case FTS_DNR:
    case FTS_NS:
    case FTS_ERR:
        ARRAY_PUSH(findings, unreadable(entry, entry->fts_errno));
        break;
    default:
        break;
    }
}

bool walk_directory(Findings *findings, const Origin *origin)
{
    char *roots[] = {string_copy(origin->name), NULL};
    FTS *walk = fts_open(roots, FTS_LOGICAL | FTS_NOCHDIR, compare_entries);
    if (!walk)
        error_set(origin->error, "%s: %s", origin->name, strerror(errno));
    Dict excluded = list_excluded(origin->name);
    for (FTSENT *entry;
         walk && !origin->error->message && (entry = next_entry(walk, origin)) != NULL;) {
        if (entry->fts_info == FTS_DNR && entry->fts_level == FTS_ROOTLEVEL)
            error_set(origin->error, "%s: %s", origin->name, strerror(entry->fts_errno));
        visit(findings, walk, entry, &excluded);
        if (origin->poll_ui && !origin->poll_ui(origin, false))
            error_set(origin->error, "%s: cancelled", origin->name);
    }
    if (walk)
        fts_close(walk);
    dict_free(&excluded);
    free(roots[0]);
    return !origin->error->message;
}

void findings_free(Findings *findings)
{
    ARRAY_EACH (found, findings) {
        free(found->path);
        error_clear(&found->fault);
    }
    ARRAY_FREE(findings);
}
