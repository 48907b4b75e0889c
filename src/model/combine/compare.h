/* Sets an earlier profile beside a later one. Functions are matched as model/combine/match.h
 * describes. */
#ifndef MODEL_COMBINE_COMPARE_H
#define MODEL_COMBINE_COMPARE_H

#include "base/error.h"
#include "model/profile.h"

/* Makes `profile` a comparison, with `base` in the base columns of the metrics they share. Of a
 * base that is itself a comparison, only the newer side is taken. The profile's ids may change
 * (model/combine/ambiguous.h), and nothing can be added to it afterwards. False when they share no
 * metric. */
bool profile_compare(Profile *profile, const Profile *base, Error *error);

/* Frees what a profile needs only to grow or to be shown, leaving it good only as a base. A time
 * range needs its times. Comparisons then share its weights and traces, and do not copy them. */
void profile_trim_to_base(Profile *profile, bool keeps_times);

/* Of the files on one side of a comparison that have a metric. */
typedef struct {
    uint32_t files;
    bool are_parts;  /* They add up to one job. */
    double interval; /* The longest between samples; 0 when unknown. */
    double bytes_per_sample;
    double lost_samples;
} SideFacts;

SideFacts comparison_side(const Profile *profile, MetricId metric, Side side);

/* True when the sides add up different numbers of files, which may be runs or parts of one. Their
 * shares compare either way. */
bool comparison_has_unequal_sums(const Profile *profile, MetricId metric);

/* Why a metric's two totals say nothing of which side is faster, for the caller to free; NULL when
 * they do compare. */
char *comparison_mismatch(const Profile *profile, MetricId metric);

#endif
