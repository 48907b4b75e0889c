/* The rows of an outline whose frames open and close. A folded chain is one row. */
#ifndef TUI_WIDGETS_TREE_ROWS_H
#define TUI_WIDGETS_TREE_ROWS_H

#include "model/tree/chain.h"
#include "tui/renaming.h"

/* An open frame, kept while there is no outline. */
typedef struct {
    uint32_t depth;
    FunctionId function;
} Bookmark;

/* A frame, with the chain that starts there if that is folded. */
typedef struct {
    FrameId frame;
    FrameId last;   /* Private: the chain's end, or NONE until that is asked for. */
    uint32_t level; /* From 1. */
} TreeRow;

/* Starts zeroed. */
typedef struct {
    Outline *outline; /* NULL while detached. */
    Folding folding;
    ARRAY(TreeRow) list;

    /* Private. */
    ARRAY(bool) is_open; /* By frame. */
    bool is_stale;
    uint32_t listed_generation; /* The folding's, when the rows were listed. */
    ARRAY(Bookmark) saved_open; /* Depth first. */
} TreeRows;

/* Takes over the outline, with every frame closed. */
void tree_rows_attach(TreeRows *rows, Outline *outline);
/* Saves what is open and frees the outline. */
void tree_rows_detach(TreeRows *rows, Renaming renaming);
/* Opens what was saved. */
void tree_rows_reopen(TreeRows *rows);
void tree_rows_free(TreeRows *rows);

/* Brings the list up to date. */
void tree_rows_list(TreeRows *rows, Measure order);
/* What the row that starts with this frame stands for. */
Chain tree_rows_chain(const TreeRows *rows, FrameId first);
/* The same for a row of the list, which remembers it. */
Chain tree_rows_chain_at(TreeRows *rows, size_t index);
bool tree_rows_is_open(const TreeRows *rows, Chain chain);
void tree_rows_set_open(TreeRows *rows, Chain chain, bool open);
/* Also folds again the chains that were unfolded. */
void tree_rows_close_all(TreeRows *rows);

#endif
