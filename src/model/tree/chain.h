/* Straight chains in an outline: runs of frames that each pass nearly all their cost to one child,
 * and so can share a row. */
#ifndef MODEL_TREE_CHAIN_H
#define MODEL_TREE_CHAIN_H

#include "model/tree/outline.h"

/* True when a frame of this weight has enough of its chain's first frame to be part of it. */
static inline bool chain_keeps(double first_weight, double weight)
{
    const double least_share = 0.95;
    return weight >= first_weight * least_share;
}

/* A frame alone is a chain too, with `first` equal to `last`. */
typedef struct {
    FrameId first, last;
} Chain;

/* Two metrics, each on both sides of a comparison. */
enum { FOLDING_COLUMNS = 4 };

/* Decides where the chains of one outline end. Starts zeroed, which folds nothing. */
typedef struct {
    MetricId columns[FOLDING_COLUMNS]; /* A chain is straight in every one of these. */
    uint32_t column_count;
    ARRAY(uint8_t) marks; /* By frame. */
    FrameId revealed;
    uint32_t generation; /* Counts the changes. */
} Folding;

void folding_free(Folding *folding);

/* Folds what is straight in the metrics, of which `other` may be NONE; with no `metric`, nothing.
 */
void folding_set_metrics(Folding *folding, const Outline *outline, MetricId metric, MetricId other);
/* Gives each frame of a chain a row of its own, or takes that back. */
void folding_set_open(Folding *folding, const Outline *outline, Chain chain, bool is_open);
/* Ends any chain that would hide the frame in a side branch. This lasts until the next call. */
void folding_reveal(Folding *folding, const Outline *outline, FrameId frame);

/* Goes along a chain from its first frame. */
typedef struct {
    const Folding *folding;
    Outline *outline;
    Chain chain;
    double aside[FOLDING_COLUMNS]; /* The cost of the side branches so far. */
} ChainWalk;

static inline ChainWalk chain_start(const Folding *folding, Outline *outline, FrameId first)
{
    return (ChainWalk){.folding = folding, .outline = outline, .chain = {first, first}};
}

/* Adds a frame to the walk's chain. False at its end. */
bool chain_extend(ChainWalk *walk);
/* The whole chain that starts at a frame. */
Chain chain_from(const Folding *folding, Outline *outline, FrameId first);

bool chain_holds(const Outline *outline, Chain chain, FrameId frame);
/* The frame that a folded row goes by: that of the innermost function, at its outermost call. */
FrameId chain_face(const Outline *outline, Chain chain);

static inline uint32_t chain_length(const Outline *outline, Chain chain)
{
    return outline_frame(outline, chain.last)->depth - outline_frame(outline, chain.first)->depth +
           1;
}

#endif
