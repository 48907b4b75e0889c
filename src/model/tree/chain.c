#include "model/tree/chain.h"

enum { MARK_OPEN = 1, MARK_LEADS_TO_REVEALED = 2 };

void folding_free(Folding *folding)
{
    ARRAY_FREE(&folding->marks);
    *folding = (Folding){.generation = folding->generation + 1};
}

void folding_set_metrics(Folding *folding, const Outline *outline, MetricId metric, MetricId other)
{
    const Profile *profile = outline->tree->profile;
    const MetricId metrics[] = {metric, other};
    MetricId columns[FOLDING_COLUMNS] = {0};
    uint32_t count = 0;
    for (size_t i = 0; i < COUNT_OF(metrics) && metrics[i] != NONE; i++) {
        columns[count++] = metrics[i];
        if (profile->has_base)
            columns[count++] = profile_base_column(profile, metrics[i]);
    }
    folding->generation +=
        count != folding->column_count || memcmp(columns, folding->columns, sizeof columns) != 0;
    memcpy(folding->columns, columns, sizeof columns);
    folding->column_count = count;
}

static bool has_mark(const Folding *folding, FrameId frame, uint8_t mark)
{
    return frame < folding->marks.count && folding->marks.at[frame] & mark;
}

static void set_marks(Folding *folding, const Outline *outline, Chain frames, uint8_t mark,
                      bool is_set)
{
    ARRAY_EXTEND(&folding->marks, outline->frames.count, 0);
    const FrameId above = outline_frame(outline, frames.first)->parent;
    for (FrameId frame = frames.last; frame != above;
         frame = outline_frame(outline, frame)->parent) {
        uint8_t *marks = &folding->marks.at[frame];
        *marks = (uint8_t)(is_set ? *marks | mark : *marks & ~mark);
    }
    folding->generation++;
}

void folding_set_open(Folding *folding, const Outline *outline, Chain chain, bool is_open)
{
    set_marks(folding, outline, chain, MARK_OPEN, is_open);
}

void folding_reveal(Folding *folding, const Outline *outline, FrameId frame)
{
    if (frame == folding->revealed)
        return;
    set_marks(folding, outline, (Chain){ROOT, folding->revealed}, MARK_LEADS_TO_REVEALED, false);
    set_marks(folding, outline, (Chain){ROOT, frame}, MARK_LEADS_TO_REVEALED, true);
    folding->revealed = frame;
}

/* Threads and labels are headings. So is the first row of a sandwich or an inverted tree, which
 * has the answer that the user came for. */
static bool may_share_row(const ChainWalk *walk, FrameId id)
{
    const Outline *outline = walk->outline;
    const Frame *frame = outline_frame(outline, id);
    return frame->depth > (outline_is_top_down(outline) ? 0 : 1) &&
           !outline->tree->symbols->functions.at[frame->function].is_label &&
           !has_mark(walk->folding, id, MARK_OPEN);
}

static double total_of(const ChainWalk *walk, FrameId frame, uint32_t column_index)
{
    return outline_costs(walk->outline, frame)[walk->folding->columns[column_index]].total;
}

/* The first column in which the chain has any cost chooses. NONE when no child has that cost. */
static FrameId main_child(const ChainWalk *walk, Children children)
{
    uint32_t column = 0;
    while (column + 1 < walk->folding->column_count &&
           total_of(walk, walk->chain.first, column) == 0)
        column++;
    FrameId heaviest = NONE;
    double most = 0;
    for (uint32_t rank = 0; rank < children.count; rank++) {
        const double total = total_of(walk, children.at[rank], column);
        if (total > most) {
            heaviest = children.at[rank];
            most = total;
        }
    }
    return heaviest;
}

/* What a function spends itself between its own calls is still the row's, so a direct recursion
 * goes on for as long as its side branches are slight. */
static bool stays_straight(ChainWalk *walk, Children children, FrameId next)
{
    const bool recurses = outline_frame(walk->outline, next)->function ==
                          outline_frame(walk->outline, walk->chain.last)->function;
    for (uint32_t column = 0; column < walk->folding->column_count; column++) {
        for (uint32_t rank = 0; rank < children.count; rank++) {
            if (children.at[rank] != next)
                walk->aside[column] += total_of(walk, children.at[rank], column);
        }
        const double first = total_of(walk, walk->chain.first, column);
        const bool leaves_only_self = recurses && walk->outline->direction == TO_CALLEES;
        if (!chain_keeps(first, leaves_only_self ? first - walk->aside[column]
                                                 : total_of(walk, next, column)))
            return false;
    }
    return true;
}

bool chain_extend(ChainWalk *walk)
{
    const Folding *folding = walk->folding;
    const FrameId last = walk->chain.last;
    if (!folding->column_count || !may_share_row(walk, last))
        return false;
    const Children children = outline_children(walk->outline, last);
    const FrameId next = main_child(walk, children);
    if (next == NONE || !may_share_row(walk, next))
        return false;
    const bool would_hide_revealed = last != folding->revealed &&
                                     has_mark(folding, last, MARK_LEADS_TO_REVEALED) &&
                                     !has_mark(folding, next, MARK_LEADS_TO_REVEALED);
    if (would_hide_revealed || !stays_straight(walk, children, next))
        return false;
    walk->chain.last = next;
    return true;
}

Chain chain_from(const Folding *folding, Outline *outline, FrameId first)
{
    ChainWalk walk = chain_start(folding, outline, first);
    while (chain_extend(&walk))
        continue;
    return walk.chain;
}

bool chain_holds(const Outline *outline, Chain chain, FrameId frame)
{
    return outline_frame(outline, frame)->depth >= outline_frame(outline, chain.first)->depth &&
           outline_within(outline, chain.last, frame);
}

FrameId chain_face(const Outline *outline, Chain chain)
{
    if (outline->direction == TO_CALLERS)
        return chain.first;
    FrameId face = chain.last;
    while (face != chain.first) {
        const Frame *frame = outline_frame(outline, face);
        if (outline_frame(outline, frame->parent)->function != frame->function)
            break;
        face = frame->parent;
    }
    return face;
}
