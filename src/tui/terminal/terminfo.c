#include "tui/terminal/terminfo.h"

#include <term.h>

/* Copied from the terminfo of the machine that built this, by tools/embed-terminfo. */
static const struct {
    const char *name, *entry;
} built_in[] = {
#include "terminals.inc"
};

/* A newterm() that fails leaks its half-made screen. */
static SCREEN *start_if_known(const char *name, FILE *screen, FILE *keyboard)
{
    int status;
    if (setupterm(name, fileno(screen), &status) != OK)
        return NULL;
    del_curterm(cur_term);
    return newterm(name, screen, keyboard);
}

/* curses accepts an entry in place of a directory in $TERMINFO. An editor must not inherit it. */
static SCREEN *start_from_entry(const char *name, const char *entry, FILE *screen, FILE *keyboard)
{
    const char *setting = getenv("TERMINFO");
    char *earlier = setting ? text_copy(text_of(setting)) : NULL;
    setenv("TERMINFO", entry, true);
    SCREEN *started = start_if_known(name, screen, keyboard);
    if (earlier)
        setenv("TERMINFO", earlier, true);
    else
        unsetenv("TERMINFO");
    free(earlier);
    return started;
}

static SCREEN *start_as(const char *name, FILE *screen, FILE *keyboard)
{
    SCREEN *started = start_if_known(name, screen, keyboard);
    for (size_t i = 0; !started && i < COUNT_OF(built_in); i++) {
        if (strcmp(built_in[i].name, name) == 0)
            started = start_from_entry(name, built_in[i].entry, screen, keyboard);
    }
    return started;
}

SCREEN *terminfo_start(FILE *screen, FILE *keyboard)
{
    const char *name = getenv("TERM");
    SCREEN *started = name ? start_as(name, screen, keyboard) : NULL;
    return started ? started : start_as("xterm-256color", screen, keyboard);
}

bool terminfo_has(const char *capability)
{
    return tigetstr(capability) != NULL;
}

void terminfo_append_reset(Buffer *into)
{
    const char *const capabilities[] = {"sgr0", "op", "cnorm", "rmkx",
                                        terminfo_has("rmcup") ? "rmcup" : "clear"};
    for (size_t i = 0; i < COUNT_OF(capabilities); i++) {
        const char *sequence = tigetstr(capabilities[i]);
        /* Leave out delays, which are written as $<5>. */
        for (Text rest = text_of(sequence ? sequence : ""); rest.length;
             text_take_until(&rest, '>'))
            buffer_append(into, text_take_until(&rest, '$'));
    }
}
