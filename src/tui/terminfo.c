#include "tui/terminfo.h"

SCREEN *terminfo_start(FILE *screen, FILE *keyboard)
{
    SCREEN *started = newterm(NULL, screen, keyboard);
    return started ? started : newterm("xterm-256color", screen, keyboard);
}

bool terminfo_has(const char *capability)
{
    return tigetstr(capability) != NULL;
}

void terminfo_append_reset(Buffer *into)
{
    static const char *const capabilities[] = {"sgr0", "op", "cnorm", "rmkx"};
    for (size_t i = 0; i <= COUNT_OF(capabilities); i++) {
        const char *last = terminfo_has("rmcup") ? "rmcup" : "clear";
        const char *sequence = tigetstr(i < COUNT_OF(capabilities) ? capabilities[i] : last);
        /* Leave out delays, which are written as $<5>. */
        for (Text rest = text_of(sequence ? sequence : ""); rest.length;
             text_take_until(&rest, '>'))
            buffer_append(into, text_take_until(&rest, '$'));
    }
}
