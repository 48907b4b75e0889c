#include "codec/pprof_schema.h"
#include "codec/protobuf.h"
#include "support/sketch.h"

/* Indexes of the strings that finish() writes. */
enum {
    SAMPLES = 1,
    COUNT,
    WALL,
    MILLISECONDS,
    MAIN,
    OUTER,
    INLINED,
    SOURCE,
    BINARY,
    THREAD,
    DROPPED,
    BYTES,
    BASE,
    SPACE,
    ALLOC_SPACE,
    CONTENTIONS,
    UNLOCK,
};

/* Fields are pairs of a number and an integer, up to a 0. */
static void add_message(Buffer *outer, uint32_t number, const int64_t *fields, Text more)
{
    Buffer message = {0};
    for (; fields[0]; fields += 2) {
        protobuf_append_varint(&message, (uint64_t)fields[0] << 3);
        protobuf_append_varint(&message, (uint64_t)fields[1]);
    }
    buffer_append(&message, more);
    protobuf_append_bytes(outer, number, buffer_text(&message));
    ARRAY_FREE(&message);
}

#define FIELDS(...) ((const int64_t[]){__VA_ARGS__, 0})
#define ADD(outer, number, ...) add_message(outer, number, FIELDS(__VA_ARGS__), (Text){0})
#define AT PPROF_SAMPLE_LOCATIONS
#define VALUE PPROF_SAMPLE_VALUES

/* Adds the tables: location 70 is main, 5 is `inlined` within `outer`, and 9 has no name. */
static Text finish(Buffer *file)
{
    static const char *const strings[] = {"",
                                          "samples",
                                          "count",
                                          "wall",
                                          "milliseconds",
                                          "main",
                                          "outer(int)",
                                          "inlined",
                                          "a.cc",
                                          "/bin/app",
                                          "thread",
                                          "out.*",
                                          "bytes",
                                          "pprof::base",
                                          "space",
                                          "alloc_space",
                                          "contentions",
                                          "sync.(*Mutex).Unlock"};
    ADD(file, PPROF_SAMPLE_TYPE, PPROF_TYPE_NAME, SAMPLES, PPROF_TYPE_UNIT, COUNT);
    ADD(file, PPROF_SAMPLE_TYPE, PPROF_TYPE_NAME, WALL, PPROF_TYPE_UNIT, MILLISECONDS);
    ADD(file, PPROF_MAPPING, PPROF_ID, 1, PPROF_MAPPING_FILE, BINARY, PPROF_MAPPING_START,
        0x7f0000001000, PPROF_MAPPING_OFFSET, 0x1000);
    for (int name = MAIN; name <= INLINED; name++)
        ADD(file, PPROF_FUNCTION, PPROF_ID, name, PPROF_FUNCTION_NAME, name, PPROF_FUNCTION_FILE,
            SOURCE);
    Buffer lines = {0};
    ADD(&lines, PPROF_LOCATION_LINE, PPROF_LINE_FUNCTION, MAIN, PPROF_LINE_NUMBER, 10);
    add_message(file, PPROF_LOCATION, FIELDS(PPROF_ID, 70), buffer_text(&lines));
    lines.count = 0;
    ADD(&lines, PPROF_LOCATION_LINE, PPROF_LINE_FUNCTION, INLINED, PPROF_LINE_NUMBER, 31);
    ADD(&lines, PPROF_LOCATION_LINE, PPROF_LINE_FUNCTION, OUTER, PPROF_LINE_NUMBER, 22);
    add_message(
        file, PPROF_LOCATION,
        FIELDS(PPROF_ID, 5, PPROF_LOCATION_MAPPING, 1, PPROF_LOCATION_ADDRESS, 0x7f0000001234),
        buffer_text(&lines));
    ARRAY_FREE(&lines);
    ADD(file, PPROF_LOCATION, PPROF_ID, 9, PPROF_LOCATION_MAPPING, 1);
    for (size_t i = 0; i < COUNT_OF(strings); i++)
        protobuf_append_bytes(file, PPROF_STRING, text_of(strings[i]));
    keep_string(file->at);
    return buffer_text(file);
}

static Buffer one_sample(void)
{
    Buffer file = {0};
    ADD(&file, PPROF_SAMPLE, AT, 5, AT, 70, VALUE, 3, VALUE, 30);
    return file;
}

TEST(a_go_cpu_profile_has_the_figures_of_pprof_top)
{
    const Profile *profile = load_file("data/pprof/cpu.pb.gz");
    ck_assert_str_eq(metric_name(profile, profile_default_metric(profile)).at, "cpu");
    ck_assert_double_eq(grand_total(profile, "cpu"), 940e6);
    ck_assert_double_eq(self_of(profile, "main.mix", "cpu"), 490e6);
    ck_assert_double_eq(self_of(profile, "main.hashPassword", "samples"), 16);
    ck_assert_double_eq(total_of(profile, "main.hashPassword", "cpu"), 650e6);
    ck_assert_str_eq(warnings_of(profile), "");
}

TEST(a_go_heap_profile_has_four_metrics_and_packages_as_modules)
{
    const Profile *profile = load_file("data/pprof/heap.pb.gz");
    ck_assert_str_eq(metric_name(profile, 0).at, "inuse_space");
    ck_assert_double_eq(self_of(profile, "main.remember", "inuse_space"), 66745977);
    ck_assert_double_eq(self_of(profile, "main.remember", "inuse_objects"), 4056);
    ck_assert_double_eq(self_of(profile, "main.renderResponse", "alloc_space"), 788028026);
    ck_assert_double_eq(grand_total(profile, "alloc_objects"), 420336);
    const FunctionId start = function_of(profile, "runtime/pprof.StartCPUProfile");
    ck_assert_str_eq(function_module(profile->symbols, start).at, "runtime/pprof");
}

TEST(inlined_lines_are_frames_and_the_innermost_has_the_cost)
{
    Buffer file = one_sample();
    const Profile *profile = load_bytes(finish(&file));
    ck_assert_str_eq(stacks_of(profile, "wall"), "main;outer(int);inlined 30000000\n");
    assert_contains(table_text(tree_of(profile, NULL), "samples"), "inlined|/bin/app|a.cc|31 3/3");
    ck_assert_str_eq(lines_of(profile, "inlined", "samples"), "31 3 3\n");
    ck_assert_str_eq(lines_of(profile, "outer(int)", "samples"), "22 0 3\n");
    ck_assert_str_eq(lines_of(profile, "main", "samples"), "10 0 3\n");
}

TEST(a_location_has_its_caller_and_the_address_within_its_binary)
{
    Buffer file = one_sample();
    const Profile *profile = load_bytes(finish(&file));
    const Locations *locations = &profile->locations;
    const IdSlice trace = id_lists_get(&locations->traces, profile->records.at[0].trace);
    ck_assert_uint_eq(trace.count, 2);
    const Location leaf = locations->all.at[trace.at[0]];
    ck_assert_uint_eq(leaf.address, 0x1234);
    ck_assert_str_eq(profile_text(profile, leaf.binary).at, "/bin/app");
    ck_assert_uint_eq(locations->all.at[leaf.inlined_into].line, 22);
}

/* Adds a function and a location within it, which both have this id, and a sample there. */
static void add_sampled_function(Buffer *file, int id, int name, int start_line)
{
    ADD(file, PPROF_FUNCTION, PPROF_ID, id, PPROF_FUNCTION_NAME, name, PPROF_FUNCTION_SYSTEM_NAME,
        name, PPROF_FUNCTION_FILE, SOURCE, PPROF_FUNCTION_START_LINE, start_line);
    Buffer line = {0};
    ADD(&line, PPROF_LOCATION_LINE, PPROF_LINE_FUNCTION, id);
    add_message(file, PPROF_LOCATION, FIELDS(PPROF_ID, id), buffer_text(&line));
    ARRAY_FREE(&line);
    ADD(file, PPROF_SAMPLE, AT, id, VALUE, 1, VALUE, 1);
}

TEST(the_start_line_tells_namesakes_apart)
{
    Buffer file = {0};
    add_sampled_function(&file, 100, WALL, 7);
    add_sampled_function(&file, 101, WALL, 40);
    add_sampled_function(&file, 102, WALL, 40);
    const char *table = table_text(tree_of(load_bytes(finish(&file)), NULL), "samples");
    assert_contains(table, "a.cc|7 1/1");
    assert_contains(table, "a.cc|40 2/2");
}

/* Adds a sample with one label or two. */
static void add_labelled(Buffer *file, int64_t value, const int64_t *first, const int64_t *second)
{
    Buffer labels = {0};
    add_message(&labels, PPROF_SAMPLE_LABEL, first, (Text){0});
    if (second)
        add_message(&labels, PPROF_SAMPLE_LABEL, second, (Text){0});
    add_message(file, PPROF_SAMPLE, FIELDS(AT, 70, VALUE, value, VALUE, 0), buffer_text(&labels));
    ARRAY_FREE(&labels);
}

#define TEXT_LABEL(key, text) FIELDS(PPROF_LABEL_KEY, key, PPROF_LABEL_TEXT, text)
#define NUMBER_LABEL(key, number, unit) \
    FIELDS(PPROF_LABEL_KEY, key, PPROF_LABEL_NUMBER, number, PPROF_LABEL_UNIT, unit)

TEST(each_sample_has_only_its_own_labels)
{
    Buffer file = {0};
    add_labelled(&file, 1, TEXT_LABEL(SPACE, MAIN), TEXT_LABEL(WALL, SOURCE));
    add_labelled(&file, 2, TEXT_LABEL(SPACE, INLINED), NULL);
    add_labelled(&file, 4, TEXT_LABEL(SPACE, MAIN), TEXT_LABEL(WALL, SOURCE));
    const Profile *profile = load_bytes(finish(&file));
    ck_assert_str_eq(label_totals_of(profile, "space", "samples"), "inlined 2\nmain 5\n");
    ck_assert_str_eq(label_totals_of(profile, "wall", "samples"), " 2\na.cc 5\n");
}

TEST(several_values_of_a_key_are_one_in_any_order)
{
    Buffer file = {0};
    add_labelled(&file, 1, TEXT_LABEL(SPACE, MAIN), TEXT_LABEL(SPACE, INLINED));
    add_labelled(&file, 2, TEXT_LABEL(SPACE, INLINED), TEXT_LABEL(SPACE, MAIN));
    add_labelled(&file, 4, TEXT_LABEL(SPACE, MAIN), TEXT_LABEL(SPACE, MAIN));
    ck_assert_str_eq(label_totals_of(load_bytes(finish(&file)), "space", "samples"),
                     "inlined, main 3\nmain 4\n");
}

TEST(numeric_labels_are_named_as_pprof_tags_names_them)
{
    Buffer file = {0};
    add_labelled(&file, 1, NUMBER_LABEL(BYTES, 48, 0), NUMBER_LABEL(WALL, 1500, MILLISECONDS));
    add_labelled(&file, 2, NUMBER_LABEL(BYTES, 1536, 0), NUMBER_LABEL(WALL, 0, MILLISECONDS));
    add_labelled(&file, 4, NUMBER_LABEL(BYTES, 2 << 20, 0), NUMBER_LABEL(SPACE, -4096, 0));
    const Profile *profile = load_bytes(finish(&file));
    ck_assert_str_eq(label_totals_of(profile, "bytes", "samples"), "1.50kB 2\n2MB 4\n48B 1\n");
    ck_assert_str_eq(label_totals_of(profile, "wall", "samples"), " 4\n0 2\n1.50s 1\n");
    ck_assert_str_eq(label_totals_of(profile, "space", "samples"), " 3\n-4096 4\n");
}

TEST(the_mark_of_a_base_is_no_label)
{
    Buffer file = one_sample();
    add_labelled(&file, -4, TEXT_LABEL(BASE, MAIN), NULL);
    const Profile *profile = load_bytes(finish(&file));
    ck_assert(profile->has_base);
    ck_assert_uint_eq(profile->records.at[0].labels, profile->records.at[1].labels);
}

TEST(the_recording_has_its_program_date_duration_and_interval)
{
    Buffer file = one_sample();
    protobuf_append_integer(&file, PPROF_TIME_NANOS, 86400000000000);
    protobuf_append_integer(&file, PPROF_DURATION_NANOS, 5000);
    protobuf_append_integer(&file, PPROF_PERIOD, 10);
    ADD(&file, PPROF_PERIOD_TYPE, PPROF_TYPE_NAME, WALL, PPROF_TYPE_UNIT, MILLISECONDS);
    const Profile *profile = load_bytes(finish(&file));
    const Recording *recording = &profile->recordings.at[0];
    ck_assert_str_eq(profile_text(profile, recording->command).at, "/bin/app");
    ck_assert_double_eq(recording->date, 86400);
    ck_assert_double_eq(recording->duration, 5000);
    ck_assert_double_eq(recording->interval, 10e6);
}

TEST(the_default_type_comes_first_or_else_the_last)
{
    Buffer plain = one_sample();
    ck_assert_str_eq(metric_name(load_bytes(finish(&plain)), 0).at, "wall");
    Buffer file = one_sample();
    protobuf_append_integer(&file, PPROF_DEFAULT_SAMPLE_TYPE, SAMPLES);
    const Profile *profile = load_bytes(finish(&file));
    ck_assert_str_eq(metric_name(profile, 0).at, "samples");
    ck_assert_uint_eq(profile->preferred_metric, 0);
}

TEST(samples_without_names_or_stacks_still_count)
{
    Buffer file = {0};
    ADD(&file, PPROF_SAMPLE, AT, 9, AT, 70, VALUE, 1, VALUE, 0);
    ADD(&file, PPROF_SAMPLE, VALUE, 2, VALUE, 0);
    ck_assert_str_eq(stacks_of(load_bytes(finish(&file)), "samples"),
                     "[no stack] 2\nmain;[app] 1\n");
}

TEST(dropped_frames_are_charged_to_their_caller_unless_kept_or_outermost)
{
    Buffer file = one_sample();
    ADD(&file, PPROF_SAMPLE, AT, 5, VALUE, 1, VALUE, 0);
    protobuf_append_integer(&file, PPROF_DROP_FRAMES, DROPPED);
    ck_assert_str_eq(stacks_of(load_bytes(finish(&file)), "samples"),
                     "main 3\nouter(int);inlined 1\n");
    Buffer kept = one_sample();
    protobuf_append_integer(&kept, PPROF_DROP_FRAMES, DROPPED);
    protobuf_append_integer(&kept, PPROF_KEEP_FRAMES, DROPPED);
    ck_assert_str_eq(stacks_of(load_bytes(finish(&kept)), "samples"),
                     "main;outer(int);inlined 3\n");
}

TEST(a_thread_label_names_the_thread)
{
    Buffer label = {0};
    ADD(&label, PPROF_SAMPLE_LABEL, PPROF_LABEL_KEY, THREAD, PPROF_LABEL_TEXT, MAIN);
    Buffer file = one_sample();
    add_message(&file, PPROF_SAMPLE, FIELDS(AT, 70, VALUE, 1, VALUE, 1), buffer_text(&label));
    ARRAY_FREE(&label);
    const Profile *profile = load_bytes(finish(&file));
    ck_assert_str_eq(stacks_of_tree(tree_of(profile, query_of(FILTER_LABEL, "main")), 1),
                     "main 1\n");
}

TEST(negative_values_are_the_base_of_a_comparison)
{
    Buffer file = one_sample();
    ADD(&file, PPROF_SAMPLE, AT, 70, VALUE, -4, VALUE, 0);
    const Profile *profile = load_bytes(finish(&file));
    ck_assert_str_eq(stacks_of(profile, "samples"), "main 4 0\nmain;outer(int);inlined 0 3\n");
    assert_contains(warnings_of(profile), "differences");
}

TEST(damage_is_refused_with_its_place)
{
    Buffer nowhere = {0};
    ADD(&nowhere, PPROF_SAMPLE, AT, 6, VALUE, 1, VALUE, 1);
    ck_assert_str_eq(refusal_of_bytes(finish(&nowhere)), "test: byte 2: there is no location 6");
    Buffer short_sample = {0};
    ADD(&short_sample, PPROF_SAMPLE, AT, 5, VALUE, 1);
    assert_contains(refusal_of_bytes(finish(&short_sample)), "1 values for 2 sample types");
    Buffer twice = one_sample();
    ADD(&twice, PPROF_LOCATION, PPROF_ID, 9);
    assert_contains(refusal_of_bytes(finish(&twice)), "location 9 is defined twice");
}

static const char *save(const char *name, Text bytes)
{
    const char *path = scratch_file(name, NULL);
    FILE *file = fopen(path, "w");
    ck_assert(file && fwrite(bytes.at, bytes.length, 1, file) && !fclose(file));
    return path;
}

static const Profile *load_together(const char **paths, size_t count)
{
    Error error = {0};
    Profile *profile = load_joined(&(Paths){paths, count, count}, NULL, JOIN_FILES, NULL, &error);
    ck_assert_pstr_eq(error.message, NULL);
    return keep_profile(profile);
}

static const char *save_heap(const char *name, int default_type, int64_t amount)
{
    Buffer file = {0};
    ADD(&file, PPROF_PERIOD_TYPE, PPROF_TYPE_NAME, SPACE, PPROF_TYPE_UNIT, BYTES);
    ADD(&file, PPROF_SAMPLE_TYPE, PPROF_TYPE_NAME, ALLOC_SPACE, PPROF_TYPE_UNIT, BYTES);
    ADD(&file, PPROF_SAMPLE_TYPE, PPROF_TYPE_NAME, SPACE, PPROF_TYPE_UNIT, BYTES);
    ADD(&file, PPROF_SAMPLE, AT, 70, VALUE, amount, VALUE, 1, VALUE, 1, VALUE, 1);
    protobuf_append_integer(&file, PPROF_DEFAULT_SAMPLE_TYPE, (uint64_t)default_type);
    return save(name, finish(&file));
}

TEST(heap_and_allocs_are_one_heap_but_replicas_add_up)
{
    const char *paths[] = {save_heap("a.allocs", ALLOC_SPACE, 100), save_heap("a.heap", 0, 101),
                           save_heap("b.heap", 0, 20), save_heap("b.allocs", ALLOC_SPACE, 21)};
    ck_assert_double_eq(grand_total(load_together(paths, 2), "alloc_space"), 100);
    ck_assert_double_eq(grand_total(load_together(paths + 1, 2), "alloc_space"), 121);
    ck_assert_double_eq(grand_total(load_together(paths, 4), "alloc_space"), 120);
}

static const char *save_contention(const char *name, int leaf, int start_line)
{
    Buffer file = {0};
    ADD(&file, PPROF_PERIOD_TYPE, PPROF_TYPE_NAME, CONTENTIONS, PPROF_TYPE_UNIT, COUNT);
    add_sampled_function(&file, 100, leaf, start_line);
    return save(name, finish(&file));
}

TEST(mutex_and_block_delays_are_two_metrics)
{
    const char *paths[] = {save_contention("a.block", MAIN, 1),
                           save_contention("a.mutex", UNLOCK, 1),
                           save_contention("b.mutex", UNLOCK, 2)};
    const Profile *all = load_together(paths, 3);
    ck_assert_double_eq(grand_total(all, "wall"), 1e6);
    ck_assert_double_eq(grand_total(all, "wall:mutex"), 2e6);
    ck_assert_double_eq(grand_total(load_together(paths + 1, 2), "wall"), 2e6);
}

/* A file of a megabyte is split across two threads; the same bytes in memory are not. */
TEST_EACH(a_long_file_reads_as_its_bytes_do, 3)
{
    enum { MANY = 100000 };
    static const int64_t locations[] = {5, 9, 70};
    Random random = random_seeded(_i);
    Buffer file = {0};
    for (int sample = 0; sample < MANY; sample++)
        ADD(&file, PPROF_SAMPLE, AT, locations[random_below(&random, 3)], AT,
            locations[random_below(&random, 3)], AT, locations[random_below(&random, 3)], VALUE, 1,
            VALUE, 2);
    if (_i == 1)
        protobuf_append_integer(&file, PPROF_DROP_FRAMES, DROPPED);
    if (_i == 2)
        ADD(&file, PPROF_SAMPLE, AT, 6, VALUE, 1, VALUE, 1);
    const Text bytes = finish(&file);
    ck_assert_uint_gt(bytes.length, 1 << 20);
    const char *path = save("test", bytes);
    if (_i == 2) {
        Error error = {0};
        ck_assert_ptr_null(load_joined(&(Paths){&path, 1, 1}, NULL, JOIN_FILES, NULL, &error));
        assert_contains(keep_string(error.message), "test: byte 1200002: there is no location 6");
    } else {
        const Profile *profile = load_file_on_two_threads(path);
        ck_assert_double_eq(grand_total(profile, "samples"), MANY);
        ck_assert_str_eq(stacks_of(profile, "wall"), stacks_of(load_bytes(bytes), "wall"));
    }
}

TEST(a_cut_file_opens_only_if_its_metrics_have_names)
{
    Buffer file = one_sample();
    const Text whole = finish(&file);
    const Profile *profile = load_bytes(text_first(whole, whole.length - 3));
    ck_assert(profile->incomplete);
    ck_assert_double_eq(grand_total(profile, "samples"), 3);
    assert_contains(refusal_of_bytes(text_first(whole, whole.length / 2)), "incomplete");
}

TEST(text_that_happens_to_parse_as_fields_is_not_claimed)
{
    ck_assert_str_eq(load_text("\n\na;b 1\na;c 2\n")->format, "folded");
    ck_assert_str_eq(load_text("HHHHHH;PPPP 1\n")->format, "folded");
}
