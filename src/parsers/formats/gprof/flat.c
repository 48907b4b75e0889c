#include "parsers/formats/gprof/flat.h"

#include "base/number.h"

void flat_profile_add(FlatProfile *flat, FlatRow row)
{
    /* The cumulative column rises by this row's self cost, give or take the rounding of two rows. A
     * larger rise means that a row was left out. */
    const double step =
        row.cumulative - (flat->rows.count ? ARRAY_LAST(&flat->rows).cumulative : 0);
    const bool follows_on = step >= 0 && fabs(step - row.self) < LAST_DIGIT * 1.5;
    flat->total += follows_on ? step : row.self;
    flat->self_sum += row.self;
    flat->percent_sum += row.percent;
    ARRAY_PUSH(&flat->rows, row);
}

void flat_profile_undo_rounding(FlatProfile *flat)
{
    const double rounding = LAST_DIGIT / 2;
    if (fabs(flat->self_sum - flat->total) < rounding)
        return;
    /* In a short run, a hundredth of a percent is finer than the last digit of a cost. */
    const double per_percent = share_of(flat->total, flat->percent_sum);
    const bool percent_is_finer = per_percent > 0 && per_percent < 1;
    double rest = flat->total;
    size_t costly_rows = 0;
    ARRAY_EACH (row, &flat->rows) {
        if (percent_is_finer)
            row->self = CLAMP(row->percent * per_percent, fmax(row->self - rounding, 0),
                              row->self + rounding);
        rest -= row->self;
        costly_rows += row->self > 0;
    }
    ARRAY_EACH (row, &flat->rows) {
        if (row->self > 0)
            row->self = fmax(row->self + rest / (double)costly_rows, 0);
    }
}
