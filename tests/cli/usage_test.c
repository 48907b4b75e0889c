#include "cli/usage.h"
#include "support/test.h"

TEST(help_names_every_choice_but_the_many_formats)
{
    for (const OptionSpec *spec = option_specs; spec->name; spec++) {
        for (size_t i = 0; spec->choice && strcmp(spec->name, "format") != 0 && spec->choice(i);
             i++)
            assert_contains(spec->help, spec->choice(i));
    }
}

TEST(help_names_every_option_within_80_columns)
{
    char *help;
    size_t length;
    FILE *out = open_memstream(&help, &length);
    usage_help(out);
    fclose(out);
    for (const OptionSpec *spec = option_specs; spec->name; spec++)
        assert_contains(help, spec->help);
    assert_contains(help, "\n  -o, --output FILE ");
    for (Text rest = {help, length}, line; text_take_line(&rest, &line);)
        ck_assert_msg(line.length <= 80, "too wide: %.*s", TEXT_ARGS(line));
    free(help);
}
