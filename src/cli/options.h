/* The command line. One table yields the parser, --help, the manual and the completions. */
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include "parsers/load.h"
#include "report/report.h"
#include "sources/source.h"
#include "tui/settings.h"

typedef enum {
    TASK_DEFAULT, /* The screen on a terminal, and otherwise TASK_PRINT. */
    TASK_PRINT,
    TASK_JSON,
    TASK_EXPORT,
    TASK_SAVE_RECORDING,
    TASK_LIST_FORMATS,
    TASK_HELP,
    TASK_VERSION,
} Task;

/* Strings point into argv. */
typedef struct {
    Task task;
    Paths paths, base_paths;
    Source source;
    const Format *format;
    const Exporter *exporter;
    const char *output;
    bool sums_inputs, averages_inputs, has_gate;
    double limit_percent;
    bool has_range; /* A load asks this and not the query, which the viewer edits meanwhile. */
    Query query;
    Settings settings;
    PrintSize print;
} Options;

/* What an argument may be, for completion and for checking. */
typedef enum { TAKES_NOTHING, TAKES_TEXT, TAKES_FILE, TAKES_DIRECTORY, TAKES_CHOICE } ArgumentKind;

typedef struct OptionSpec OptionSpec;
struct OptionSpec {
    const char *heading; /* Set on the first option of a group. */
    const char *name;
    char letter;
    ArgumentKind takes;
    const char *argument, *help;
    const char *(*choice)(size_t index); /* NULL past the last. */
    bool (*apply)(Options *options, const OptionSpec *spec, const char *argument, Error *error);
    int code; /* Tells `apply` which task, kind of filter or member is meant. */
};

/* Ends in a row without a name. */
extern const OptionSpec option_specs[];

/* False on wrong usage. Either way, free the options. */
bool options_parse(Options *options, int count, char **arguments, Error *error);
void options_free(Options *options);

#endif
