/* The lists of the man page and of docs/reference.md. */
#include "generate.h"

#include "cli/options.h"
#include "cli/usage.h"
#include "model/matrix.h"
#include "parsers/input/bounds.h"
#include "report/units.h"
#include "tui/actions.h"

#include <math.h>

static Markup markup;

static void write_escaped(const char *text)
{
    for (; *text; text++) {
        if (markup == MARKUP_ROFF && *text == '\\')
            fputs("\\e", stdout);
        else if (*text == (markup == MARKUP_ROFF ? '-' : '|'))
            printf("\\%c", *text);
        else
            putchar(*text);
    }
}

/* Starts a list, under a heading if it has one. Only Markdown shows the names of the columns. */
static void write_list(const char *heading, const char *terms, const char *meanings)
{
    if (heading)
        printf(markup == MARKUP_ROFF ? ".SS %s\n" : "\n### %s\n", heading);
    if (markup == MARKUP_MARKDOWN)
        printf("\n| %s | %s |\n|---|---|\n", terms, meanings);
}

static void write_item(const char *term, const char *meaning)
{
    fputs(markup == MARKUP_ROFF ? ".TP\n\\fB" : "| `", stdout);
    write_escaped(term);
    fputs(markup == MARKUP_ROFF ? "\\fR\n\\&" : "` | ", stdout);
    write_escaped(meaning);
    puts(markup == MARKUP_ROFF ? "" : " |");
}

static void write_title(void)
{
    puts(".TH FLAMETOP 1 " FLAMETOP_DATE " \"flametop " FLAMETOP_VERSION "\"");
}

static void write_options(void)
{
    Buffer synopsis = {0};
    for (const OptionSpec *spec = option_specs; spec->name; spec++) {
        if (spec->heading)
            write_list(spec->heading, "Option", "Meaning");
        synopsis.count = 0;
        usage_append_synopsis(&synopsis, spec);
        write_item(buffer_string(&synopsis), spec->help);
    }
    ARRAY_FREE(&synopsis);
}

static void write_keys(void)
{
    Buffer keys = {0};
    for (Action action = ACTION_NONE + 1; action < ACTION_COUNT; action++) {
        if (bindings[action].heading)
            write_list(bindings[action].heading, "Keys", "Action");
        keys.count = 0;
        action_describe_keys(action, SIZE_MAX, &keys);
        write_item(buffer_string(&keys), bindings[action].help);
    }
    ARRAY_FREE(&keys);
}

static void write_formats(void)
{
    write_list(NULL, "ID", "Format");
    for (const Format *const *format = formats; *format; format++)
        write_item((*format)->id, (*format)->description);
}

static void write_environment(void)
{
    write_list(NULL, "Variable", "Effect");
    write_item("NO_COLOR", "When it is not empty, the viewer uses no colour.");
    write_item("VISUAL, EDITOR", "The editor for source files, tried in this order; otherwise vi.");
    write_item("ESCDELAY",
               "Milliseconds to wait after Esc. Raise it if a slow link splits arrow keys.");
    write_item("TERM", "Looked up in terminfo, then in a few built-in entries; otherwise xterm.");
    write_item("LC_ALL, LC_CTYPE, LANG", "Without a UTF-8 locale, the viewer draws in ASCII.");
    write_item("PATH", "Where perf is found, for the kinds of perf.data that need it.");
    write_item("PERF_BUILDID_DIR", "perf's cache of the binaries it recorded, if not ~/.debug.");
}

static void write_limits(void)
{
    static const struct {
        double value;
        Unit unit;
        const char *what;
    } limits[] = {
        {DEPTH_LIMIT, UNIT_COUNT, "frames in one stack"},
        {STACK_LIMIT, UNIT_COUNT, "nodes in the call tree"},
        {FUNCTION_LIMIT, UNIT_COUNT, "functions"},
        {METRIC_LIMIT, UNIT_COUNT, "metrics"},
        {NAME_LIMIT, UNIT_BYTES, "in one name"},
        {LINE_LIMIT, UNIT_BYTES, "in one line or one JSON string"},
        {WHOLE_FILE_LIMIT, UNIT_BYTES, "in a binary format that must be in memory as a whole"},
        {PREAMBLE_LIMIT, UNIT_BYTES, "of other text before a profile starts"},
        {EXPANSION_ALLOWANCE, UNIT_BYTES, "unpacked from a compressed file, whatever its size"},
        {EXPANSION_RATIO_LIMIT, UNIT_COUNT, "further bytes unpacked for each packed byte"},
    };
    write_list(NULL, "At most", "What");
    for (size_t i = 0; i < COUNT_OF(limits); i++)
        write_item(human_value(limits[i].value, limits[i].unit).text, limits[i].what);
    char *power = string_format("2^%d", ilogb(WEIGHT_LIMIT));
    write_item(power, "as one value");
    free(power);
}

const Placeholder *manual_placeholders(Markup chosen)
{
    static const Placeholder placeholders[] = {
        {"TITLE", write_title},
        {"OPTIONS", write_options},
        {"KEYS", write_keys},
        {"FORMATS", write_formats},
        {"ENVIRONMENT", write_environment},
        {"LIMITS", write_limits},
        {0},
    };
    markup = chosen;
    return placeholders;
}
