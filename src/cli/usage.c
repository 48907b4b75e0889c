#include "cli/usage.h"

void usage_append_synopsis(Buffer *into, const OptionSpec *spec)
{
    if (spec->letter)
        buffer_format(into, "-%c, ", spec->letter);
    buffer_format(into, "--%s", spec->name);
    if (spec->argument)
        buffer_format(into, " %s", spec->argument);
}

void usage_help(FILE *out)
{
    enum { SYNOPSIS_WIDTH = 21 };
    fputs("Usage: flametop [OPTION]... FILE|DIR...\n"
          "       COMMAND | flametop [OPTION]...\n"
          "Show where time and allocation went. The format is detected, several inputs are\n"
          "merged, and a directory is searched. In the viewer, ? lists the keys.\n",
          out);
    Buffer synopsis = {0};
    for (const OptionSpec *spec = option_specs; spec->name; spec++) {
        if (spec->heading)
            fprintf(out, "\n%s:\n", spec->heading);
        synopsis.count = 0;
        usage_append_synopsis(&synopsis, spec);
        fprintf(out, "  %-*s %s\n", SYNOPSIS_WIDTH, buffer_string(&synopsis), spec->help);
    }
    ARRAY_FREE(&synopsis);
    fputs("\nExit status: 0 success, 1 an input or output failed, 2 wrong usage,\n"
          "3 --fail-above tripped. For more, see man flametop.\n",
          out);
}

void usage_version(FILE *out)
{
    fputs("flametop " FLAMETOP_VERSION "\n", out);
}

void usage_formats(FILE *out)
{
    for (const Format *const *format = formats; *format; format++)
        fprintf(out, "%-16s%s\n", (*format)->id, (*format)->description);
}
