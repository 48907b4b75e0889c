/* The options, in the languages of three shells. */
#include "generate.h"

#include "cli/options.h"

static void write_choices(const OptionSpec *spec)
{
    for (size_t index = 0; spec->choice(index); index++)
        printf("%s%s", index ? " " : "", spec->choice(index));
}

/* For use between single quotes. */
static void write_quoted(const char *text, const char *escaped)
{
    for (; *text; text++) {
        if (*text == '\'')
            fputs("'\\''", stdout);
        else
            printf("%s%c", strchr(escaped, *text) ? "\\" : "", *text);
    }
}

static void write_bash_names(void)
{
    for (const OptionSpec *spec = option_specs; spec->name; spec++)
        printf("        --%s\n", spec->name);
}

static void write_bash_arguments(void)
{
    static const char *const kinds[] = {
        [TAKES_TEXT] = "", [TAKES_FILE] = "-f", [TAKES_DIRECTORY] = "-d", [TAKES_CHOICE] = "-W '"};
    for (const OptionSpec *spec = option_specs; spec->name; spec++) {
        if (spec->takes == TAKES_NOTHING)
            continue;
        printf("    --%s", spec->name);
        if (spec->letter)
            printf(" | -%c", spec->letter);
        printf(") wanted=(%s", kinds[spec->takes]);
        if (spec->choice)
            write_choices(spec);
        puts(spec->choice ? "') ;;" : ") ;;");
    }
}

/* `attachment` is the mark that tells zsh how an argument follows the name. */
static void write_zsh_option(const OptionSpec *spec, const char *dashes, Text name, char attachment)
{
    static const char *const actions[] = {[TAKES_TEXT] = " ",
                                          [TAKES_FILE] = "_files",
                                          [TAKES_DIRECTORY] = "_files -/",
                                          [TAKES_CHOICE] = "("};
    printf("    '*%s%.*s", dashes, TEXT_ARGS(name));
    if (spec->argument)
        putchar(attachment);
    putchar('[');
    write_quoted(spec->help, "[]\\");
    putchar(']');
    if (spec->argument)
        printf(":%s:%s", spec->argument, actions[spec->takes]);
    if (spec->choice)
        write_choices(spec);
    puts(spec->choice ? ")' \\" : "' \\");
}

static void write_zsh_options(void)
{
    for (const OptionSpec *spec = option_specs; spec->name; spec++) {
        write_zsh_option(spec, "--", text_of(spec->name), '=');
        if (spec->letter)
            write_zsh_option(spec, "-", (Text){&spec->letter, 1}, '+');
    }
}

static void write_fish_options(void)
{
    static const char *const arguments[] = {
        [TAKES_NOTHING] = "",        [TAKES_TEXT] = " -x",
        [TAKES_FILE] = " -r -F",     [TAKES_DIRECTORY] = " -x -a '(__fish_complete_directories)'",
        [TAKES_CHOICE] = " -x -a '",
    };
    for (const OptionSpec *spec = option_specs; spec->name; spec++) {
        printf("complete -c flametop -l %s", spec->name);
        if (spec->letter)
            printf(" -s %c", spec->letter);
        fputs(arguments[spec->takes], stdout);
        if (spec->choice)
            write_choices(spec);
        fputs(spec->choice ? "' -d '" : " -d '", stdout);
        write_quoted(spec->help, "\\");
        puts("'");
    }
}

const Placeholder bash_placeholders[] = {
    {"NAMES", write_bash_names}, {"ARGUMENTS", write_bash_arguments}, {0}};
const Placeholder zsh_placeholders[] = {{"OPTIONS", write_zsh_options}, {0}};
const Placeholder fish_placeholders[] = {{"OPTIONS", write_fish_options}, {0}};
