#include "model/tree/timeline_lanes.h"
#include "support/sketch.h"

static void release_timeline(void *timeline)
{
    timeline_free(timeline);
}

static Timeline *timeline_of(const Profile *profile, const Query *query)
{
    return keep(timeline_new(profile, query ? query : &(Query){0}, 0), release_timeline);
}

static void pick_columns(const Timeline *timeline, TimeColumns columns, const Slice **picks)
{
    StackPicker *picker = stack_picker_new(timeline);
    timeline_pick(picker, timeline->lane, columns, PICK_ALL, picks);
    stack_picker_free(picker);
}

static const Slice *pick(const Timeline *timeline, double from, double to)
{
    const Slice *slice;
    pick_columns(timeline, (TimeColumns){from, to, 1}, &slice);
    return slice;
}

static const char *picked_name(const Timeline *timeline, double from, double to, uint32_t row)
{
    const NodeId frame = timeline_frame(timeline, pick(timeline, from, to)->node, row);
    return function_name(timeline->profile->symbols, timeline->nodes.function[frame]).at;
}

static Profile *with_samples(Profile *profile, const Sample *samples, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        Sample sample = samples[i];
        sample.counter = NO_COUNTER;
        samples_add(&profile->samples, &sample);
    }
    return profile;
}

/* Samples of a, a, b and, after a pause, a; the file has them out of order. */
static Profile *sampled(void)
{
    static const Sample samples[] = {{.start = 20e3, .amount = 1, .record = 1},
                                     {.start = 0, .amount = 1},
                                     {.start = 10e3, .amount = 1},
                                     {.start = 90e3, .amount = 1},
                                     {.start = 50e3, .amount = 1, .record = 2}};
    Profile *profile = sketch("x", "events", "main;a=3 @busy\nmain;b=1 @busy\nmain;c=1 @quiet");
    return with_samples(profile, samples, COUNT_OF(samples));
}

TEST(a_sample_lasts_until_the_next_unless_the_thread_slept)
{
    const Timeline *timeline = timeline_of(sampled(), NULL);
    ck_assert(text_is(profile_text(timeline->profile, timeline->lane->thread), "busy"));
    ck_assert_double_eq(lane_slice_at(timeline->lane, 25e3)->end, 30e3);
    ck_assert_ptr_null(pick(timeline, 40e3, 80e3));
    ck_assert_double_eq(pick(timeline, 40e3, 99e3)->start, 90e3);
    ck_assert_double_eq(lane_weight(timeline->lane, 0, timeline->end), 4);
}

TEST(a_frame_extends_over_the_samples_that_follow_without_a_gap)
{
    const Timeline *timeline = timeline_of(sampled(), NULL);
    const Slice *second = &timeline->lane->slices.at[1];
    double from;
    double to;
    timeline_extent(timeline, second, 1, &from, &to);
    ck_assert(from == 0 && to == 20e3);
    timeline_extent(timeline, second, 0, &from, &to);
    ck_assert(from == 0 && to == 30e3);
}

/* The period is given as the sample's duration, or only as its amount. */
TEST_EACH(a_thread_that_mostly_sleeps_is_busy_only_for_its_samples, 2)
{
    const double duration = _i ? 10e6 : 0;
    const Sample samples[] = {{.start = 0, .duration = duration, .amount = 10e6},
                              {.start = 295e6, .duration = duration, .amount = 10e6},
                              {.start = 600e6, .duration = duration, .amount = 10e6}};
    const Timeline *timeline =
        timeline_of(with_samples(sketch("x", "time", "a=3"), samples, COUNT_OF(samples)), NULL);
    ck_assert_double_eq(lane_weight(timeline->lane, 0, timeline->end), 30e6);
    const Slice *picks[7];
    pick_columns(timeline, (TimeColumns){0, 700e6, COUNT_OF(picks)}, picks);
    for (size_t x = 0; x < COUNT_OF(picks); x++)
        ck_assert_int_eq(picks[x] != NULL, x % 3 == 0);
}

TEST(a_stated_interval_bounds_samples_that_are_only_counted)
{
    const Sample samples[] = {{.start = 0, .amount = 1}, {.start = 300e6, .amount = 1}};
    Profile *profile = with_samples(sketch("x", "events", "a=2"), samples, COUNT_OF(samples));
    ARRAY_PUSH(&profile->recordings, (Recording){.interval = 10e6});
    ck_assert_double_eq(timeline_of(profile, NULL)->lane->slices.at[0].end, 10e6);
}

TEST(samples_of_one_moment_share_its_time_by_weight)
{
    const Sample samples[] = {{.duration = 100, .amount = 990, .record = 0},
                              {.duration = 100, .amount = 10, .record = 1}};
    Profile *profile = sketch("x", "alloc", "main;format=990\nmain;lose=10");
    const Timeline *timeline = timeline_of(with_samples(profile, samples, COUNT_OF(samples)), NULL);
    ck_assert_str_eq(picked_name(timeline, 0, 100, 1), "format");
    ck_assert_str_eq(picked_name(timeline, 99, 100, 1), "lose");
}

TEST(each_row_shows_what_weighs_most_beneath_the_row_above)
{
    static const double weights[] = {3, 4, 5, 2.5};
    Profile *profile = sketch("x", "alloc", "a;copy=3\na;scan=4\nb;sort=5\nc;copy=2.5");
    for (RecordId i = 0; i < COUNT_OF(weights); i++)
        with_samples(profile,
                     &(Sample){.start = i, .duration = 1, .amount = weights[i], .record = i}, 1);
    ck_assert_str_eq(picked_name(timeline_of(profile, NULL), 0, 4, 1), "scan");
    const Timeline *inverted = timeline_of(profile, &(Query){.inverted = true});
    ck_assert_str_eq(picked_name(inverted, 0, 4, 0), "copy");
    ck_assert_str_eq(picked_name(inverted, 0, 4, 1), "a");
}

TEST(an_inverted_timeline_is_no_larger_and_joins_frames_from_the_innermost)
{
    Profile *profile = sketch("x", "time", "a;copy=1\nb;c;copy=1\nb;c=1");
    for (RecordId i = 0; i < 3; i++)
        with_samples(profile, &(Sample){.start = i, .duration = 1, .amount = 1, .record = i}, 1);
    const Timeline *timeline = timeline_of(profile, &(Query){.inverted = true});
    ck_assert_uint_eq(timeline->nodes.count, timeline_of(profile, NULL)->nodes.count);
    double from;
    double to;
    timeline_extent(timeline, timeline->lane->slices.at, 0, &from, &to);
    ck_assert(from == 0 && to == 2);
    timeline_extent(timeline, timeline->lane->slices.at, 1, &from, &to);
    ck_assert(from == 0 && to == 1);
}

TEST(filtered_samples_leave_gaps)
{
    const Timeline *timeline = timeline_of(sampled(), query_of(FILTER_DROP, "^b"));
    ck_assert_ptr_null(pick(timeline, 21e3, 29e3));
    ck_assert_ptr_null(timeline_of(sampled(), query_of(FILTER_DROP, "main")));
}

static const char *const paths[] = {"data/perf-script/threads.txt", "data/v8-cpuprofile/workers",
                                    "data/trace-event/geometry", "data/ninja-log",
                                    "data/ghc-eventlog/time.eventlog"};

TEST_EACH(slices_are_sorted_and_neither_overlap_nor_are_empty, COUNT_OF(paths))
{
    Timeline *timeline = timeline_of(load_file(paths[_i]), NULL);
    ARRAY_EACH (lane, &timeline->lanes) {
        double edge = timeline->start;
        ARRAY_EACH (slice, &lane->slices) {
            ck_assert(slice->start >= edge && slice->end > slice->start);
            edge = slice->end;
        }
        ck_assert(edge > timeline->start && edge <= timeline->end);
    }
}

TEST_EACH(the_load_of_any_columns_adds_up_to_the_work_within_them, COUNT_OF(paths))
{
    enum { COLUMNS = 37 };
    const Timeline *timeline = timeline_of(load_file(paths[_i]), NULL);
    const double length = timeline->end - timeline->start;
    const TimeColumns columns = {timeline->start + length / 7, timeline->end - length / 3, COLUMNS};
    ARRAY_EACH (lane, &timeline->lanes) {
        double load[COLUMNS] = {0};
        lane_add_load(lane, columns, load);
        double sum = 0;
        for (size_t x = 0; x < COLUMNS; x++)
            sum += load[x];
        double work = 0;
        ARRAY_EACH (slice, &lane->slices)
            work += slice->is_idle ? 0 : slice_weight_within(lane, slice, columns.from, columns.to);
        ck_assert_double_eq_tol(sum, work, 1e-6 * (lane->weight + 1));
    }
}

TEST(the_common_caller_is_the_one_that_a_walk_upwards_finds)
{
    const Timeline *timeline = timeline_of(load_file("data/v8-cpuprofile/workers"), NULL);
    const Preorder *nodes = &timeline->nodes;
    for (NodeId a = 0; a < nodes->count; a++) {
        const NodeId b = (a * 31 + 7) % (NodeId)nodes->count;
        NodeId left = a;
        for (NodeId right = b; left != right;) {
            if (left > right)
                left = nodes->parent[left];
            else
                right = nodes->parent[right];
        }
        ck_assert_uint_eq(ancestry_common_caller(&timeline->ancestry, a, b), left);
    }
}
