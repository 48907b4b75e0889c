/* What the command line chooses about the first screen. Keys change the Session, never these. */
#ifndef TUI_SETTINGS_H
#define TUI_SETTINGS_H

#include "model/query/query.h"

typedef enum {
    VIEW_FLAME,
    VIEW_TOP,
    VIEW_SANDWICH,
    VIEW_TREE,
    VIEW_TIMELINE,
    VIEW_HEAP,
    VIEW_COUNT
} ViewId;

typedef enum { CODE_NONE, CODE_SOURCE, CODE_MACHINE } Code;

typedef ARRAY(char *) Directories;

typedef struct {
    char *title;
    char *base_title; /* Or NULL. */
    ViewId view;
    bool view_was_named;
    Code code;           /* Shown beside the view, and printed in its place. */
    const char *metric;  /* NULL for the profile's default. */
    const char *against; /* A second metric to show beside it, or NULL. */
    Pattern *select;     /* Or NULL. */
    bool by_name, by_share;
    Directories source_paths;
} Settings;

/* How much of a view is written as text. */
typedef struct {
    size_t limit; /* Of rows; 0 for the view's own default. */
    int width;
} PrintSize;

#endif
