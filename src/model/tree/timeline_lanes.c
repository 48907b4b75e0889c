#include "model/tree/timeline_lanes.h"

void lane_add_load(const Lane *lane, TimeColumns columns, double *load)
{
    const double count = (double)columns.count;
    const double per_nanosecond = count / (columns.to - columns.from);
    for (size_t i = lane_find(lane, columns.from);
         i < lane->slices.count && lane->slices.at[i].start < columns.to; i++) {
        const Slice *slice = &lane->slices.at[i];
        const double left = (slice->start - columns.from) * per_nanosecond;
        const double right = (slice->end - columns.from) * per_nanosecond;
        if (slice->is_idle)
            continue;
        /* Where slices are many, nearly all lie within one column. */
        if (left >= 0 && right < count && (int)left == (int)right) {
            load[(int)left] += slice_weight(lane, slice);
            continue;
        }
        if (right <= left)
            continue;
        const double per_column = slice_weight(lane, slice) / (right - left);
        for (int x = (int)MAX(left, 0); x < MIN(right, count); x++)
            load[x] += per_column * (MIN(right, x + 1) - MAX(left, x));
    }
}

/* Chooses how many rows to draw in each of a run of columns that has no gap in it. */
static void choose_in_burst(const Ancestry *ancestry, const Slice *const *picks, size_t count,
                            uint32_t *rows)
{
    enum { READABLE_COLUMNS = 7 };
    const size_t width = MIN(count, (size_t)READABLE_COLUMNS);
    for (size_t first = 0; width && first + width <= count; first++) {
        NodeId shared = picks[first]->node;
        for (size_t x = first + 1; x < first + width; x++)
            shared = ancestry_common_caller(ancestry, shared, picks[x]->node);
        const uint32_t row = MAX(ancestry->depth[shared], 1U) - 1;
        for (size_t x = first; x < first + width; x++)
            rows[x] = MAX(rows[x], row);
    }
}

void lane_choose_rows(const Timeline *timeline, const Slice *const *picks, size_t count,
                      uint32_t *rows)
{
    memset(rows, 0, count * sizeof *rows);
    for (size_t first = 0, end; first < count && !timeline->is_inverted; first = end + 1) {
        for (end = first; end < count && picks[end];)
            end++;
        choose_in_burst(&timeline->ancestry, picks + first, end - first, rows + first);
    }
}
