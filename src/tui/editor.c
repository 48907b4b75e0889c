#include "tui/editor.h"

#include "tui/terminal/terminal.h"

/* The shell splits the user's own variable, as git has it; the path is only ever an argument, and
 * being absolute it cannot pass for an option. */
void editor_run(App *app)
{
    const char *visual = getenv("VISUAL");
    const char *editor = visual && *visual ? visual : getenv("EDITOR");
    char *script = string_format("%s \"$@\"", editor && *editor ? editor : "vi");
    char *line = string_format("+%zu", app->request_line);
    buffer_string(&app->request_text);
    char *const arguments[] = {(char[]){"/bin/sh"},
                               (char[]){"-c"},
                               script,
                               (char[]){"editor"},
                               line,
                               app->request_text.at,
                               NULL};
    const int status = terminal_run(arguments);
    if (status)
        session_say(&app->session, "The editor failed with status %d; set VISUAL or EDITOR.",
                    status);
    app->source.is_loaded = false;
    free(script);
    free(line);
}
