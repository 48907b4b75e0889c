#include "cli/usage.h"

#include "cli/options.h"

void usage_help(FILE *out)
{
    enum { HELP_COLUMN = 26 };
    fputs("Usage: flametop [OPTION]... FILE|DIR...\n"
          "       COMMAND | flametop [OPTION]...\n"
          "Show where time and allocation went. The format is detected, several inputs are\n"
          "merged, and a directory is searched for profiles. In the viewer, ? lists the keys.\n",
          out);
    for (const OptionSpec *spec = option_specs; spec->name; spec++) {
        if (spec->heading)
            fprintf(out, "\n%s:\n", spec->heading);
        int width = spec->letter ? fprintf(out, "  -%c, ", spec->letter) : fprintf(out, "  ");
        width += fprintf(out, "--%s %s", spec->name, spec->argument ? spec->argument : "");
        fprintf(out, "%*s%s\n", MAX(HELP_COLUMN - width, 1), "", spec->help);
    }
    fputs("\nExit status: 0 success, 1 input or output failed, 2 wrong usage, 3 --fail-above.\n",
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
