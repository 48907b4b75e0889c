/* The text of a row that stands for a chain of frames: `main › 8 more › parse`, or `walk ×30`. It
 * says as much as there is room for. */
#ifndef TUI_WIDGETS_CHAIN_LABEL_H
#define TUI_WIDGETS_CHAIN_LABEL_H

#include "model/tree/chain.h"
#include "tui/session.h"
#include "tui/widgets/grid.h"

typedef struct {
    IdArray functions; /* From the chain's first frame to its last. */
    size_t face;       /* The index of the one that is named however little room there is. */
    bool goes_to_callers;
} ChainLabel;

/* The frame that a row names and takes its figures from: the cursor's if that is in the chain,
 * else the first that is flagged, else the chain's own face. `flags` is by function, or NULL. */
FrameId chain_shown_frame(const Outline *outline, Chain chain, FrameId cursor, const bool *flags);
/* The caller frees the label's functions. */
ChainLabel chain_label(const Outline *outline, Chain chain, FrameId shown);

/* As canvas_write() and paint_frame() do for one function. */
void chain_write(Canvas *canvas, Style style, Session *session, const ChainLabel *label);
void chain_paint(Canvas canvas, Style style, char mark, Session *session, const ChainLabel *label,
                 const char *figure);

#endif
