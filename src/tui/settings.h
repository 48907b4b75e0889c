/* What the command line chooses about the first screen, or about a printed view. */
#ifndef TUI_SETTINGS_H
#define TUI_SETTINGS_H

#include "model/query/query.h"

typedef enum { VIEW_FLAME, VIEW_TOP, VIEW_SANDWICH, VIEW_TREE, VIEW_TIMELINE, VIEW_COUNT } ViewId;

typedef ARRAY(char *) Directories;

typedef struct {
    char *title;
    char *base_title; /* Or NULL. */
    ViewId view;
    bool view_was_named;
    const char *metric;  /* NULL for the profile's default. */
    const char *against; /* A second metric to show beside it, or NULL. */
    Pattern *select;     /* Or NULL. */
    bool by_name, by_share;
    size_t limit; /* Rows to print; 0 for the view's own default. */
    int width;    /* Columns to print. */
    Directories source_paths;
    Query query;
} Settings;

#endif
