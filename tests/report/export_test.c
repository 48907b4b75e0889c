/* What holds for the exports together, and the small ones. */
#include "model/combine/compare.h"
#include "support/sketch.h"

#include <jansson.h>

static void release_json(void *json)
{
    json_decref(json);
}

static json_t *parsed(Writer *write, const CallTree *tree, MetricId metric)
{
    json_error_t error;
    json_t *json = json_loads(written(write, tree, metric).at, JSON_REJECT_DUPLICATES, &error);
    ck_assert_msg(json, "%s", error.text);
    return keep(json, release_json);
}

static const char *member(const json_t *object, const char *key)
{
    return keep_string(json_dumps(json_object_get(object, key), JSON_COMPACT | JSON_ENCODE_ANY));
}

static Profile *comparison(void)
{
    Profile *profile = sketch("x", "time", "a;b=3");
    ck_assert(profile_compare(profile, sketch("x", "time", "a;b=1\na;c=2"), &(Error){0}));
    return profile;
}

static Writer *const lossless[] = {write_pprof, write_speedscope};

TEST_EACH(an_export_reads_back_as_the_same_table_and_threads, 20 * COUNT_OF(lossless))
{
    Random random = random_seeded(_i);
    const Profile *profile = random_sketch(&random);
    const CallTree *tree = tree_of(profile, query_of(FILTER_HIDE, "^a$"));
    const Profile *copy = load_bytes(written(lossless[(size_t)_i % COUNT_OF(lossless)], tree, 0));
    ck_assert_str_eq(table_text(tree_of(copy, NULL), "time"), table_text(tree, "time"));
    if (profile_total(profile, 1) > 0)
        ck_assert_str_eq(stacks_of(copy, "alloc"), stacks_of_tree(tree, 1));
    Query *one_thread = query_of(FILTER_LABEL, "t1");
    if (thread_count(profile) > 1)
        ck_assert_double_eq(
            calltree_total(tree_of(copy, one_thread), ROOT, metric_of(copy, "time")),
            calltree_total(tree_of(profile, one_thread), ROOT, 0));
}

TEST_EACH(an_inverted_export_starts_at_the_leaves, COUNT_OF(lossless))
{
    const CallTree *tree =
        tree_of(sketch("x", "time", "a;b;c=1\na;d=2"), &(Query){.inverted = true});
    ck_assert_str_eq(stacks_of_tree(tree, 0), "c;b;a 1\nd;a 2\n");
    ck_assert_str_eq(stacks_of(load_bytes(written(lossless[_i], tree, 0)), "time"),
                     "c;b;a 1\nd;a 2\n");
}

TEST_EACH(an_export_keeps_closures_apart_and_opens_on_the_chosen_metric, COUNT_OF(lossless))
{
    const CallTree *tree = tree_of(sketch("x", "alloc time", "||a.js|3=1 2\n||a.js|9=4 8"), NULL);
    const Profile *copy = load_bytes(written(lossless[_i], tree, 0));
    ck_assert_str_eq(table_text(tree_of(copy, NULL), "alloc time"), table_text(tree, "alloc time"));
    ck_assert_uint_eq(profile_default_metric(copy), metric_of(copy, "alloc"));
}

TEST_EACH(an_export_keeps_closures_on_one_line_apart, COUNT_OF(lossless))
{
    const Profile *profile = sketch("x", "time", "||a.js|1:1;||a.js|1:40=1\n||a.js|1:1=2");
    const Profile *copy = load_bytes(written(lossless[_i], tree_of(profile, NULL), 0));
    ck_assert_str_eq(stacks_of(copy, "time"), "JS: a.js:1:1 2\nJS: a.js:1:1;JS: a.js:1:40 1\n");
}

TEST(every_exporter_writes_something_valid_for_an_empty_tree)
{
    const CallTree *tree = tree_of(sketch("x", "time", "a=1"), query_of(FILTER_DROP, "a"));
    ck_assert_str_eq(written(exporter_for_path("x.folded")->write, tree, 0).at, "");
    ck_assert_str_eq(member(parsed(exporter_for_path("x.json")->write, tree, 0), "profiles"), "[]");
    ck_assert_str_eq(member(parsed(write_json, tree, 0), "functions"), "[]");
    assert_lacks(written(exporter_for_path("x.svg")->write, tree, 0).at, "nan");
    ck_assert(text_starts(written(exporter_for_path("x.pb.gz")->write, tree, 0), "\x1f\x8b"));
    ck_assert_ptr_null(exporter_for_path("x.png"));
}

TEST(folded_names_cannot_break_a_line_or_reach_the_terminal)
{
    Profile *profile = sketch("x", "time", "a=1.5");
    profile->symbols->functions.at[0].name = symbols_string(profile->symbols, text_of("a;b\n\x1b"));
    ck_assert_str_eq(stacks_of(profile, "time"), "a:b\ufffd\ufffd 1.5\n");
}

TEST(a_comparison_survives_folded_and_pprof)
{
    const Profile *profile = comparison();
    ck_assert_str_eq(stacks_of(profile, "time"), "a;b 1 3\na;c 2 0\n");
    ck_assert_str_eq(stacks_of(load_bytes(written(write_pprof, tree_of(profile, NULL), 0)), "time"),
                     "a;b 1 3\na;c 2 0\n");
}

TEST(folded_keeps_closures_of_one_name_apart)
{
    const Profile *profile =
        sketch("x", "time", "f::{{closure}}||a.rs|3:0=1\nf::{{closure}}||a.rs|7:0=2");
    const char *stacks = "f::{{closure}} (a.rs:3:0) 1\nf::{{closure}} (a.rs:7:0) 2\n";
    ck_assert_str_eq(stacks_of(profile, "time"), stacks);
    ck_assert_str_eq(stacks_of(load_bytes(text_of(stacks)), "samples"), stacks);
}

TEST(folded_places_a_common_name_even_without_namesakes)
{
    ck_assert_str_eq(stacks_of(sketch("x", "time", "<module>||a.py|9;f||a.py|3=1"), "time"),
                     "<module> (a.py);f 1\n");
    ck_assert_str_eq(stacks_of(sketch("x", "time", "||a.js|1:1=1"), "time"), "JS: a.js:1:1 1\n");
}

TEST(pprof_keeps_a_line_within_a_function_without_calling_it_the_start)
{
    const CallTree *tree = tree_of(sketch("x", "time", "f||a.go|12;g||a.go|30:0=1"), NULL);
    const Profile *again = load_bytes(written(write_pprof, tree, 0));
    const Function *functions = again->symbols->functions.at;
    ck_assert_uint_eq(functions[function_of(again, "f")].line, 12);
    ck_assert(!functions[function_of(again, "f")].is_placed);
    ck_assert(functions[function_of(again, "g")].is_placed);
}

/* These name their inlined calls themselves. A perf.data needs the binaries that ran for that. */
static const char *const with_inlining[] = {"data/heaptrack/orders.heaptrack.zst",
                                            "data/pprof/cpu.pb.gz", "data/jfr/ledger.jfr"};

TEST_EACH(pprof_keeps_inlined_calls_and_the_module_of_each, COUNT_OF(with_inlining))
{
    const Profile *profile = load_file(with_inlining[_i]);
    const MetricId metric = profile_default_metric(profile);
    const char *name = metric_name(profile, metric).at;
    const Profile *again = load_bytes(written(write_pprof, tree_of(profile, NULL), metric));
    ck_assert(locations_have_inlining(&again->locations));
    ck_assert_uint_eq(symbols_count(again->symbols),
                      calltree_function_sums(tree_of(profile, NULL))->functions.count);
    const Query merged = {.merges_inlined = true};
    ck_assert_str_eq(stacks_of_tree(tree_of(again, &merged), metric_of(again, name)),
                     stacks_of_tree(tree_of(profile, &merged), metric));
    const Query by_module = {.grouping = GROUP_BY_MODULE};
    ck_assert_str_eq(stacks_of_tree(tree_of(again, &by_module), metric_of(again, name)),
                     stacks_of_tree(tree_of(profile, &by_module), metric));
}

TEST(pprof_keeps_the_inlined_calls_that_a_filter_leaves)
{
    const Profile *profile = sketch("x", "time", "a#1;^lib#2;^b#3;lib#4=1\nlib#5=2\na;c=4");
    const Profile *again =
        load_bytes(written(write_pprof, tree_of(profile, query_of(FILTER_HIDE, "lib")), 0));
    ck_assert_str_eq(stacks_of(again, "time"), "[hidden] 2\na;b 1\na;c 4\n");
    ck_assert_str_eq(stacks_of_tree(tree_of(again, &(Query){.merges_inlined = true}), 0),
                     "[hidden] 2\na 1\na;c 4\n");
    const CallTree *merged = tree_of(profile, &(Query){.merges_inlined = true});
    ck_assert_str_eq(stacks_of(load_bytes(written(write_pprof, merged, 0)), "time"),
                     stacks_of_tree(merged, 0));
}

TEST(pprof_keeps_an_address_with_its_binary)
{
    const Profile *profile = load_file("data/pprof/cpu.pb.gz");
    const Profile *again = load_bytes(written(write_pprof, tree_of(profile, NULL), 0));
    const Location *old = &profile->locations.all.at[NO_LOCATION + 1];
    const Location *new = &again->locations.all.at[NO_LOCATION + 1];
    ck_assert(old->address && new->address == old->address);
    ck_assert_str_eq(profile_text(again, new->binary).at, profile_text(profile, old->binary).at);
}

TEST(pprof_names_the_program_and_not_the_first_library)
{
    const Profile *profile = load_file("data/heaptrack/orders.heaptrack.zst");
    const Profile *again = load_bytes(written(write_pprof, tree_of(profile, NULL), 0));
    assert_contains(profile_text(again, again->recordings.at[0].command).at, "orders");
    ck_assert_str_eq(profile_text(again, again->recordings.at[0].command).at,
                     profile_text(profile, profile->recordings.at[0].command).at);
}

TEST(pprof_rounds_fractions_without_losing_them)
{
    const CallTree *tree =
        tree_of(sketch("x", "samples", "a;f=0.4\nb;f=0.4\nc;f=0.4\nd;f=0.8"), NULL);
    ck_assert_double_eq(self_of(load_bytes(written(write_pprof, tree, 0)), "f", "samples"), 2);
}

TEST(speedscope_has_a_profile_for_each_metric_and_thread)
{
    const Profile *profile = sketch("x", "time calls", "a|m|a.c|4;b=1 2 @t1\na|m|a.c|4=3 @t2");
    const json_t *file = parsed(write_speedscope, tree_of(profile, NULL), 1);
    ck_assert_str_eq(
        member(json_object_get(file, "shared"), "frames"),
        "[{\"name\":\"a\",\"module\":\"m\",\"file\":\"a.c\",\"line\":4},{\"name\":\"b\"}]");
    const json_t *profiles = json_object_get(file, "profiles");
    ck_assert_uint_eq(json_array_size(profiles), 3);
    const json_t *first = json_array_get(profiles, 0);
    ck_assert_str_eq(member(first, "name"), "\"calls: t1\"");
    ck_assert_str_eq(member(first, "unit"), "\"none\"");
    ck_assert_str_eq(member(first, "samples"), "[[0,1]]");
    ck_assert_str_eq(member(first, "weights"), "[2]");
    ck_assert_str_eq(member(json_array_get(profiles, 2), "endValue"), "3");
}

TEST(the_json_report_lists_functions_by_self)
{
    const Profile *profile = sketch("x", "time alloc", "a|m|a.c|4;b=2.5 1 @t1\na|m|a.c|4=1 8 @t2");
    const json_t *report = parsed(write_json, tree_of(profile, NULL), 0);
    ck_assert_str_eq(member(report, "metrics"),
                     "[{\"name\":\"time\",\"unit\":\"nanoseconds\",\"total\":3.5},"
                     "{\"name\":\"alloc\",\"unit\":\"bytes\",\"total\":9}]");
    assert_contains(member(report, "threads"),
                    "{\"name\":\"t2\",\"total\":{\"time\":1,\"alloc\":8}}");
    assert_contains(member(report, "functions"),
                    "},{\"name\":\"a\",\"module\":\"m\",\"file\":\"a.c\",\"line\":4,\"self\":"
                    "{\"time\":1,\"alloc\":8},\"total\":{\"time\":3.5,\"alloc\":9}}]");
}

TEST(the_json_report_of_a_comparison_has_the_base_too)
{
    const json_t *report = parsed(write_json, tree_of(comparison(), NULL), 0);
    assert_contains(member(report, "metrics"), "\"total\":3,\"base_total\":3");
    assert_contains(
        member(report, "functions"),
        "\"total\":{\"time\":0},\"base_self\":{\"time\":2},\"base_total\":{\"time\":2}");
    ck_assert_uint_eq(json_array_size(json_object_get(report, "threads")), 1);
}

TEST(json_is_ascii_whatever_the_names)
{
    const CallTree *tree = tree_of(sketch("x", "\"m\"", "a\x1b\xff\u00e9|\\=1"), NULL);
    Writer *const writers[] = {write_json, write_speedscope};
    for (size_t i = 0; i < COUNT_OF(writers); i++) {
        parsed(writers[i], tree, 0);
        assert_contains(written(writers[i], tree, 0).at, "\"a\\u001B\\uFFFD\\u00E9\"");
    }
}

TEST_EACH(an_export_keeps_hidden_calls_apart, 2)
{
    Query query = {0};
    query_add_pattern(&query, FILTER_HIDE, "^power$", PATTERN_STRICT, NULL);
    const CallTree *tree = tree_of(load_file("data/gprof/full.txt"), &query);
    query_free(&query);
    const Profile *again = load_bytes(written(_i ? write_pprof : write_speedscope, tree, 0));
    ck_assert_double_eq(self_of(again, "parse_product", "calls"), 6005000);
    ck_assert_double_eq(self_of(again, "[hidden]", "calls"), 1000000);
}
