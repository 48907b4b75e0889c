#include "model/tree/timeline.h"
#include "support/sketch.h"

static void release_timeline(void *timeline)
{
    timeline_free(timeline);
}

static Timeline *timeline_of(const Profile *profile, const Query *query)
{
    return keep(timeline_new(profile, query ? query : &(Query){0}, 0), release_timeline);
}

/* Samples of a, a, b and, after a pause, a; the file has them out of order. */
static Profile *sampled(void)
{
    static const Sample samples[] = {{.start = 20e3, .record = 1},
                                     {.start = 0},
                                     {.start = 10e3},
                                     {.start = 90e3},
                                     {.start = 50e3, .record = 2}};
    Profile *profile = sketch("x", "time", "main;a=3 @busy\nmain;b=1 @busy\nmain;c=1 @quiet");
    for (size_t i = 0; i < COUNT_OF(samples); i++) {
        ARRAY_PUSH(&profile->samples, samples[i]);
        ARRAY_LAST(&profile->samples).amount = 1;
        ARRAY_LAST(&profile->samples).counter = NO_COUNTER;
    }
    return profile;
}

TEST(a_sample_lasts_until_the_next_unless_the_thread_slept)
{
    const Timeline *timeline = timeline_of(sampled(), NULL);
    ck_assert(text_is(profile_text(timeline->profile, timeline->thread), "busy"));
    ck_assert_double_eq(timeline_pick(timeline, 25e3, 25e3)->end, 30e3);
    ck_assert_ptr_null(timeline_pick(timeline, 40e3, 80e3));
    ck_assert_double_eq(timeline_pick(timeline, 40e3, 95e3)->start, 90e3);
    ck_assert_double_eq(timeline_activity(timeline, 0, timeline->end), 0.4);
}

TEST(a_frame_extends_over_the_samples_that_follow_without_a_gap)
{
    const Timeline *timeline = timeline_of(sampled(), NULL);
    const Slice *second = &timeline->slices.at[1];
    double from;
    double to;
    timeline_extent(timeline, second, second->node, &from, &to);
    ck_assert(from == 0 && to == 20e3);
    timeline_extent(timeline, second, timeline->nodes.parent[second->node], &from, &to);
    ck_assert(from == 0 && to == 30e3);
}

TEST(filtered_samples_leave_gaps)
{
    const Timeline *timeline = timeline_of(sampled(), query_of(FILTER_DROP, "^b"));
    ck_assert_ptr_null(timeline_pick(timeline, 21e3, 29e3));
    ck_assert_ptr_null(timeline_of(sampled(), query_of(FILTER_DROP, "main")));
}

static const char *const paths[] = {"data/perf-script/threads.txt", "data/v8-cpuprofile/workers",
                                    "data/trace-event/geometry", "data/ninja-log",
                                    "data/ghc-eventlog/time.eventlog"};

TEST_EACH(slices_are_sorted_and_neither_overlap_nor_are_empty, COUNT_OF(paths))
{
    Timeline *timeline = timeline_of(load_file(paths[_i]), NULL);
    ARRAY_EACH (thread, &timeline->threads) {
        timeline_show_thread(timeline, *thread);
        double edge = timeline->start;
        ARRAY_EACH (slice, &timeline->slices) {
            ck_assert(slice->start >= edge && slice->end > slice->start);
            edge = slice->end;
        }
        ck_assert(edge > timeline->start && edge <= timeline->end);
    }
}
