/* A sample that was cut short never shows more than the whole, nor less without a word. */
#include "trust/samples.h"

enum { CUTS = 50 };

static const double noise = 1e-9;

/* Lists with neither an end mark nor a total over all of them, so that a part can be a profile. */
static bool may_end_anywhere(const Format *format)
{
    static const char *const ids[] = {
        "bpftrace",    "dtrace",  "folded", "ghc-timings", "gprof",  "massif", "ninja-log",
        "perf-script", "pmcstat", "vtune",  "go-stacks",   "jstack", "memray", "pprof-legacy"};
    for (size_t i = 0; i < COUNT_OF(ids); i++) {
        if (format == format_find(ids[i]))
            return true;
    }
    return false;
}

static double total_in(const Profile *profile, Text name)
{
    const MetricId metric = profile_find_metric(profile, name);
    return metric == NONE ? 0 : profile_total(profile, metric);
}

/* What has not been freed yet counts as leaked, a mean is of the time so far, and without its time
 * stamps, which come last, stackprof's time is the nominal interval. */
static bool may_exceed(const Profile *whole, Text metric)
{
    return text_is(metric, "leaked") || text_is(metric, "live") ||
           (strcmp(whole->format, "stackprof") == 0 && text_is(metric, "time"));
}

TEST_EACH(a_cut_adds_nothing_and_is_told_where_it_can_be, sample_count())
{
    const Text bytes = file_bytes(sample_path(_i));
    const Profile *whole = load_bytes(bytes);
    const Text chief = metric_name(whole, profile_default_metric(whole));
    Random random = random_seeded(_i);
    for (int i = 0; i < CUTS; i++) {
        const size_t length = random_below(&random, bytes.length);
        const Profile *part = try_loading(text_first(bytes, length));
        if (!part)
            continue;
        const bool has_lost = total_in(part, chief) < total_in(whole, chief) * (1 - noise);
        ck_assert_msg(part->incomplete || !has_lost || may_end_anywhere(format_of_sample(_i)),
                      "%s cut at %zu passes for whole", sample_path(_i), length);
        /* Up to its first CPU profile, a Chrome timeline is a plain trace. */
        if (strcmp(part->format, whole->format) != 0) {
            ck_assert_msg(part->incomplete, "%s cut at %zu is %s", sample_path(_i), length,
                          part->format);
            continue;
        }
        for (MetricId metric = 0; metric < whole->metric_count; metric++) {
            const Text name = metric_name(whole, metric);
            ck_assert_msg(total_in(part, name) <= total_in(whole, name) * (1 + noise) ||
                              (part->incomplete && may_exceed(whole, name)),
                          "%s cut at %zu has more %s", sample_path(_i), length, name.at);
        }
    }
}

TEST_EACH(a_cut_in_compressed_data_is_always_told, sample_count())
{
    const Text packed = gzipped(file_bytes(sample_path(_i)));
    Random random = random_seeded(_i);
    for (int i = 0; i < CUTS / 5; i++) {
        const size_t length = i ? random_below(&random, packed.length) : packed.length - 1;
        const Profile *part = try_loading(text_first(packed, length));
        ck_assert_msg(!part || part->incomplete, "%s cut at %zu", sample_path(_i), length);
    }
}

static const char *const half_lines[] = {
    "Parser [A]: alloc=8 time=0.601\nRenamer/typech",
    "# ninja log v5\n0\t82\t17\ta.o\tf3ed62cf22005c6d\n82\t90\t18\tb.o\t784f9b",
    "   app 17 5.01: 250 cycles:            401290 leaf+0x10 (/bin/app)\n   app 17 5.0",
    "   app 17 5.01: 250 cycles:            401290 leaf+0x10 (/bin/app)\n   app 17 5.02: 25",
};

TEST_EACH(half_a_line_of_a_list_is_told, COUNT_OF(half_lines))
{
    ck_assert(load_text(half_lines[_i])->incomplete);
}
