#include "model/combine/compare.h"
#include "support/sketch.h"

static const struct {
    const char *old, *new, *totals;
} threads[] = {
    /* The order of the ids counts, and not that of the first samples. */
    {"f=2 @w 100\nf=1 @w 99", "f=10 @w 7\nf=20 @w 8", "w 7 1 10\nw 8 2 20\n"},
    {"f=1 @w 5\nf=2 @w 6", "f=10 @w 6\nf=20 @w 9", "w 6 2 10\nw 9 1 20\n"},
    {"f=1 @pool-1 5\nf=2 @pool-2 6", "f=10 @pool-2 8\nf=20 @pool-3 9",
     "pool-2 8 2 10\npool-3 9 1 20\n"},
    {"f=1 @a1.prof: main\nf=2 @a2.prof: main", "f=10 @a3.prof: main\nf=20 @a4.prof: main",
     "a3.prof: main 1 10\na4.prof: main 2 20\n"},
    {"f=1 @io 5\nf=2 @gc 6", "f=10 @io 8\nf=20 @net 9", "io 8 1 10\nnet 9 0 20\ngc 6 2 0\n"},
    {"f=1 @old", "f=10 @new", "new 1 10\n"},
};

/* Each value of a label with its totals before and after, in order of first use. */
static const char *sides_by_label(const Profile *profile, StringId key)
{
    IdArray values = profile_label_values(profile, key);
    Buffer text = {0};
    ARRAY_EACH (value, &values) {
        double totals[2] = {0};
        for (size_t record = 0; record < profile->records.count; record++) {
            for (MetricId column = 0; record_label(profile, record, key) == *value && column < 2;
                 column++)
                totals[column] += weights_get(&profile->weights, record, column);
        }
        buffer_format(&text, "%s %g %g\n", profile_text(profile, *value).at, totals[1], totals[0]);
    }
    ARRAY_FREE(&values);
    buffer_string(&text);
    return keep_string(text.at);
}

TEST_EACH(threads_pair_by_name_and_then_in_the_order_of_their_ids, COUNT_OF(threads))
{
    Profile *profile = sketch("x", "time", threads[_i].new);
    ck_assert(profile_compare(profile, sketch("x", "time", threads[_i].old), NULL));
    ck_assert_str_eq(sides_by_label(profile, KEY_THREAD), threads[_i].totals);
}

static StringId label_first_two(Profile *profile, const char *key, const char *first,
                                const char *second)
{
    const StringId id = symbols_string(profile->symbols, text_of(key));
    for (size_t i = 0; i < 2; i++) {
        const Label label = {id, symbols_string(profile->symbols, text_of(i ? second : first))};
        LabelSetId *set = &profile->records.at[i].labels;
        *set = labels_with(&profile->labels, *set, label);
    }
    return id;
}

TEST(processes_pair_too_but_other_labels_keep_their_values)
{
    Profile *base = sketch("x", "time", "f=1\ng=2");
    Profile *profile = sketch("x", "time", "f=10\ng=20");
    label_first_two(base, "process", "10", "9");
    label_first_two(base, "status", "10", "9");
    const StringId process = label_first_two(profile, "process", "30", "31");
    const StringId status = label_first_two(profile, "status", "10", "31");
    ck_assert(profile_compare(profile, base, NULL));
    ck_assert_str_eq(sides_by_label(profile, process), "30 2 10\n31 1 20\n");
    ck_assert_str_eq(sides_by_label(profile, status), "10 1 10\n31 0 20\n9 2 0\n");
}
