/* Places the frames of an outline in columns, row by row and only as deep as is asked for.
 * Widths are true to weights; siblings too narrow to draw share a block. A folded chain takes one
 * row, and what is beneath it has the columns that it would have anyway. */
#ifndef TUI_WIDGETS_LAYOUT_H
#define TUI_WIDGETS_LAYOUT_H

#include "model/tree/chain.h"

/* What fills the width: a frame's children of the ranks [first, end). */
typedef struct {
    FrameId frame;
    uint32_t first, end; /* `end` is NONE for all children, and the frame's own cost too. */
} Zoom;

static inline Zoom zoom_on(FrameId frame)
{
    return (Zoom){frame, 0, NONE};
}

typedef struct {
    FrameId frame;       /* In a block or a folded chain, the first. */
    FrameId last;        /* The end of a folded chain; otherwise `frame`. */
    uint32_t first, end; /* The ranks that it covers among its siblings. */
    uint32_t count;      /* Frames with any weight; above 1 for a block. */
    uint32_t parent;     /* The index of its parent's box. */
    uint32_t row;
    int left, right;
    int last_left, last_right; /* The columns of `last`, which its children share. */
    bool is_shut; /* A block, or a frame drawn wider than it is: only zooming shows its children. */
} Box;

/* Starts zeroed. */
typedef struct {
    Outline *outline;
    const Folding *folding;
    uint32_t folding_generation;
    Measure order;
    MetricId metric;
    Zoom zoom;
    int width;
    double columns_per_unit;
    uint32_t zoom_row; /* That of the zoomed frame. */
    ARRAY(Box) boxes;
    IdArray row_ends;
    FrameId sought; /* By the last layout_find(), which a key repeats many times; or NONE. */
    uint32_t found;
} Layout;

/* The indices [first, end) of the boxes in one row, from left to right. */
typedef struct {
    uint32_t first, end;
} LayoutRow;

/* Starts over if anything differs from last time. The outline's order must be set, and the
 * folding must outlive the layout. */
void layout_prepare(Layout *layout, Outline *outline, const Folding *folding, MetricId metric,
                    Zoom zoom, int width);
void layout_free(Layout *layout);

/* Row 0 holds the root alone. Empty below the deepest row. */
LayoutRow layout_row(Layout *layout, uint32_t row);
/* The rows beneath the root, counted up to `most`. */
uint32_t layout_depth(Layout *layout, uint32_t most);
/* The box of the frame, or the block or chain with it, or else that of its nearest ancestor. */
uint32_t layout_find(Layout *layout, FrameId frame);

static inline const Box *layout_box(const Layout *layout, uint32_t index)
{
    return &layout->boxes.at[index];
}

static inline Chain box_chain(const Box *box)
{
    return (Chain){box->frame, box->last};
}

/* A folded recursion is shut when it dwindles to nothing, however wide it starts. */
static inline bool box_is_sliver(const Box *box)
{
    return box->is_shut && box->last == box->frame;
}

#endif
