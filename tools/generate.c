/* generate roff|markdown|bash|zsh|fish < TEMPLATE */
#include "generate.h"

#include "base/error.h"
#include "base/text.h"

#include <stdio.h>

static const Placeholder *placeholders_for(const char *language)
{
    if (strcmp(language, "roff") == 0)
        return manual_placeholders(MARKUP_ROFF);
    if (strcmp(language, "markdown") == 0)
        return manual_placeholders(MARKUP_MARKDOWN);
    if (strcmp(language, "bash") == 0)
        return bash_placeholders;
    if (strcmp(language, "zsh") == 0)
        return zsh_placeholders;
    if (strcmp(language, "fish") == 0)
        return fish_placeholders;
    fatal("usage: generate roff|markdown|bash|zsh|fish < TEMPLATE");
}

/* A placeholder has its line to itself. */
static void expand(const char *line, const Placeholder *placeholder)
{
    Text name = text_of(line);
    if (!text_skip(&name, "@") || !text_skip_suffix(&name, "@\n")) {
        fputs(line, stdout);
        return;
    }
    while (placeholder->name && !text_is(name, placeholder->name))
        placeholder++;
    if (!placeholder->name)
        fatal("the template has an unknown placeholder");
    placeholder->write();
}

int main(int count, char **arguments)
{
    const Placeholder *placeholders = placeholders_for(count == 2 ? arguments[1] : "");
    char *line = NULL;
    for (size_t capacity = 0; getline(&line, &capacity, stdin) > 0;)
        expand(line, placeholders);
    free(line);
    return fflush(stdout) == 0 && !ferror(stdout) ? EXIT_SUCCESS : EXIT_FAILURE;
}
