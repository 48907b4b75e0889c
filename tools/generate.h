/* Writes the manual and the shell completions from the program's own tables, so that they cannot
 * drift from it. Everything goes to standard output. */
#ifndef TOOLS_GENERATE_H
#define TOOLS_GENERATE_H

/* What a template's @NAME@ stands for. Lists end in a row without a name. */
typedef struct {
    const char *name;
    void (*write)(void);
} Placeholder;

typedef enum { MARKUP_ROFF, MARKUP_MARKDOWN } Markup;

const Placeholder *manual_placeholders(Markup chosen);

extern const Placeholder bash_placeholders[], zsh_placeholders[], fish_placeholders[];

#endif
