#include "support/fixture.h"

#define HEADER "app    17  5.000100:        250 cycles: \n"
#define LEAF "\t            1290 leaf+0x10 (/bin/app)\n"
#define WORK "\t            12d0 work+0x11 (/bin/app)\n"
#define MAIN "\t            1310 main+0x12 (/bin/app)\n"
#define SAMPLE HEADER LEAF WORK MAIN "\n"

static const char *module_of(const Profile *profile, const char *function)
{
    return function_module(profile->symbols, function_of(profile, function)).at;
}

/* The figures of `perf report --no-children -n`. */
static const struct {
    const char *file, *event, *heaviest;
    double samples, period, self;
} recordings[] = {
    {"before.txt.gz", "cpu-clock:u", "shop::with_interest<120u>", 610, 611835490, 344},
    {"calc.txt", "cpu-clock:u", "multiply", 59, 296482375, 39},
    {"no-call-chains.txt", "cpu-clock:u", "multiply", 58, 291457250, 30},
    {"threads.txt", "cpu-clock", "collatz_steps", 59, 118236472, 49},
};

TEST_EACH(recordings_have_the_figures_of_perf_report, COUNT_OF(recordings))
{
    const Profile *profile =
        load_file(keep_string(string_format("data/perf-script/%s", recordings[_i].file)));
    const MetricId event = metric_of(profile, recordings[_i].event);
    ck_assert_uint_eq(profile_default_metric(profile), event);
    ck_assert_int_eq(profile->metrics[event].unit, UNIT_NANOSECONDS);
    ck_assert_double_eq(profile_total(profile, event), recordings[_i].period);
    ck_assert_double_eq(grand_total(profile, "samples"), recordings[_i].samples);
    ck_assert_double_eq(self_of(profile, recordings[_i].heaviest, "samples"), recordings[_i].self);
    ck_assert_double_eq((double)profile->samples.count, recordings[_i].samples);
    ck_assert_str_eq(warnings_of(profile), "");
}

TEST(each_event_has_its_period_and_its_count)
{
    const Profile *profile = load_file("data/perf-script/two-events.txt");
    ck_assert_uint_eq(profile->metric_count, 4);
    ck_assert_double_eq(grand_total(profile, "cpu-clock/freq=199/u"), 95477375);
    ck_assert_double_eq(grand_total(profile, "cpu-clock/freq=199/u samples"), 19);
    ck_assert_double_eq(grand_total(profile, "page-faults/period=200/u"), 8000);
    ck_assert_double_eq(grand_total(profile, "page-faults/period=200/u samples"), 40);
}

static const struct {
    const char *header, *thread, *period_metric;
} headers[] = {
    {"Pool 2    17  5.000100:        250 cycles:u: ", "Pool 2 17", "cycles:u"},
    {"[IO 0] 16/17 [003] U      5.000100123: cycles: ", "[IO 0] 16/17", NULL},
    {"tmux: server    17        250 cycles: ", "tmux: server 17", "cycles"},
    {"app\t17 [001] 5.000100:\t\t250 task-clock:u:", "app 17", "task-clock:u"},
    {"app    17 [000] 2027-01-01 05:00:00.000100     5.000100: x: ", "app 17", NULL},
    {"app    17 [001]  5.000100: sched:sched_switch: prev_pid=17 ==> 1.5: x", "app 17", NULL},
    {":-1    -1 [001]  5.000100: cycles: ", ":-1 -1", NULL},
    {"app        250 ", "app", "period"},
    {"   17 ", "17", NULL},
    {"app ", "app", NULL},
    {"", "test", NULL},
};

TEST_EACH(any_fields_may_be_chosen, COUNT_OF(headers))
{
    const char *sample = keep_string(string_format("%s\n" LEAF MAIN "\n", headers[_i].header));
    const Profile *profile = load_text(keep_string(string_format("# x\n%s%s", sample, sample)));
    ck_assert_str_eq(stacks_of(profile, "samples"), "main;leaf 2\n");
    ck_assert_str_eq(thread_name(profile, 0).at, headers[_i].thread);
    ck_assert_uint_eq(profile->metric_count, headers[_i].period_metric ? 2 : 1);
    if (headers[_i].period_metric)
        ck_assert_double_eq(grand_total(profile, headers[_i].period_metric), 500);
    ck_assert_str_eq(warnings_of(profile), "");
}

static const char *const single_lines[] = {
    "     55d1209de430 add\n",
    "   app    17  5.1:           401230 add (/bin/app)\n",
    "   app    17  5.1: cycles:      55d1209de430 add+0x1 (/bin/app) ilen: 2 insn: 48 8d\n",
    "5.1: faults:     562dfc2ff1e0 data (/bin/app)      55d1209de430 add (/bin/app)\n",
    "app 17 5.1: 1 cycles: 55d1209de430 add+0x1 (/bin/app)\n",
    "   app    17  5.1: cycles:      55d1209de430 add (/bin/app)\n  app.c:3\n|3   a += b;\n",
};

TEST_EACH(without_call_chains_a_line_is_a_sample, COUNT_OF(single_lines))
{
    const Profile *profile =
        load_text(keep_string(string_format("%s%s", single_lines[_i], single_lines[_i])));
    ck_assert_str_eq(stacks_of(profile, "samples"), "add 2\n");
    ck_assert_str_eq(warnings_of(profile), "");
}

TEST(modules_are_the_same_in_every_run)
{
    const Profile *profile =
        load_text(HEADER "\tffffffffc0001000 ext4_read+0x1 ([ext4])\n"
                         "\tffffffff81001000 vfs_read+0x1 (/boot/vmlinux-6.1)\n"
                         "\t    7f0000001000 [unknown] (/lib/libz.so (deleted))\n"
                         "\t    7f0000002000 JS:*run /a.js:3:9+0x1 (/tmp/perf-17.map)\n"
                         "\t            1290 operator+(A, B)+0x1 (inlined)\n" LEAF "\n");
    ck_assert_str_eq(module_of(profile, "ext4_read"), "[kernel ext4]");
    ck_assert_str_eq(module_of(profile, "vfs_read"), "[kernel.kallsyms]");
    ck_assert_str_eq(module_of(profile, "[unknown in libz.so]"), "libz.so");
    ck_assert_str_eq(module_of(profile, "run"), "[jit]");
    const FunctionId inlined = stack_function(&profile->stacks, 2);
    ck_assert_str_eq(function_name(profile->symbols, inlined).at, "operator+(A, B)");
    ck_assert_str_eq(function_module(profile->symbols, inlined).at, "app");
}

TEST(every_frame_has_its_source_line_and_a_header_does_not_split_a_function)
{
    const Profile *profile =
        load_text(HEADER LEAF "  util.h:4\n" MAIN "  app.c:20\n\n" HEADER LEAF "  app.c:9\n" MAIN
                              "  app.c:21\n\n" HEADER LEAF "  app.c:9\n" MAIN "  ??:0\n\n");
    ck_assert_str_eq(function_file(profile->symbols, function_of(profile, "leaf")).at, "app.c");
    ck_assert_uint_eq(symbols_count(profile->symbols), 2);
    assert_contains(lines_of(profile, "leaf", "cycles"), "9 500 500\n");
    assert_contains(lines_of(profile, "leaf", "cycles"), "util.h:4 250 250\n");
    assert_contains(lines_of(profile, "main", "samples"), "20 0 1\n21 0 1\n");
}

/* With -F +srcline, the mark moves to the line beneath. */
static const char *const inlined_frames[] = {
    "\t            1290 tiny+0x10 (inlined)\n" LEAF,
    "\t            1290 tiny+0x10\n  app.c:3 (inlined)\n" LEAF "  app.c:7\n",
};

TEST_EACH(an_inlined_frame_lies_in_its_caller, COUNT_OF(inlined_frames))
{
    const char *sample = keep_string(string_format(HEADER "%s" MAIN "\n", inlined_frames[_i]));
    const Profile *profile = load_text(keep_string(
        string_format("%s%s" HEADER "\t            1400 tiny+0x1 (/bin/app)\n\n", sample, sample)));
    ck_assert_str_eq(stacks_of(profile, "samples"), "main;leaf;tiny 2\ntiny 1\n");
    ck_assert_str_eq(module_of(profile, "tiny"), "app");
    const Location *all = profile->locations.all.at;
    const IdSlice trace = id_lists_get(&profile->locations.traces, profile->records.at[0].trace);
    ck_assert_uint_eq(trace.count, 2);
    ck_assert_uint_eq(all[all[trace.at[0]].inlined_into].function, function_of(profile, "leaf"));
}

TEST(a_real_frame_that_perf_calls_inlined_is_given_its_binary)
{
    const Profile *profile =
        load_text(SAMPLE HEADER "\t           98f5e __GI___libc_free+0x6e (inlined)\n"
                                "\t            2000 cloned+0x1 (inlined)\n" MAIN
                                "\t           27249 call_main+0x79 (/lib/libc.so.6)\n"
                                "\t           27304 __libc_start_main_impl+0x84 (inlined)\n"
                                "\t            1010 _start+0x20 (/bin/app)\n\n" HEADER
                                "\t            1500 callback+0x1 (inlined)\n"
                                "\t           d44a3 run_thread+0x1 (/lib/libstdc++.so.6)\n\n");
    ck_assert_str_eq(module_of(profile, "__GI___libc_free"), "libc.so.6");
    ck_assert_str_eq(module_of(profile, "__libc_start_main_impl"), "libc.so.6");
    ck_assert_str_eq(module_of(profile, "cloned"), "app");
    ck_assert_str_eq(module_of(profile, "callback"), "app");
}

TEST(the_tiers_of_a_javascript_function_are_one_function)
{
    const Profile *profile =
        load_text(HEADER "\t    7f0000002000 JS:~run /a.js:3:9+0x1 (/tmp/perf-17.map)\n\n" HEADER
                         "\t    7f0000003000 JS:*run /a.js:3:9+0x1 (/tmp/perf-17.map)\n\n");
    ck_assert_double_eq(self_of(profile, "run", "samples"), 2);
    ck_assert_uint_eq(function_line(profile->symbols, function_of(profile, "run")), 3);
}

TEST(samples_are_labelled_with_command_process_and_cpu)
{
    const Profile *profile = load_text("app 16/17 [000] 5.1: cycles:\n" MAIN "\n"
                                       "pool 16/18 [012] 5.2: cycles:\n" MAIN "\n"
                                       "app 30/30 [012] 5.3: cycles:\n" MAIN "\n");
    ck_assert_str_eq(label_totals_of(profile, "command", "samples"), "app 2\npool 1\n");
    ck_assert_str_eq(label_totals_of(profile, "process", "samples"), "16 2\n30 1\n");
    ck_assert_str_eq(label_totals_of(profile, "cpu", "samples"), "0 1\n12 2\n");
}

static const struct {
    const char *events[3], *chosen;
} defaults[] = {
    {{"900 page-faults", "5 cpu-clock", "900 page-faults"}, "cpu-clock"},
    {{"5 cpu_atom/cycles/P", "9 cpu_core/cycles/P", "1 cpu_atom/cycles/P"}, "cpu_core/cycles/P"},
    {{"900 branches", "1 cache-misses", "1 cache-misses"}, "cache-misses"},
};

TEST_EACH(the_default_metric_is_the_largest_of_time_and_cycles, COUNT_OF(defaults))
{
    Buffer text = {0};
    for (size_t i = 0; i < COUNT_OF(defaults[_i].events); i++)
        buffer_format(&text, "app 17 5.%zu: %s:\n" MAIN "\n", i, defaults[_i].events[i]);
    const Profile *profile = load_text(buffer_string(&text));
    ck_assert_str_eq(metric_name(profile, profile_default_metric(profile)).at, defaults[_i].chosen);
    ARRAY_FREE(&text);
}

TEST(counts_give_way_when_there_are_many_events)
{
    Buffer text = {0};
    for (int sample = 0; sample < 2 * METRIC_LIMIT; sample++) {
        const int event = sample % METRIC_LIMIT + 1;
        buffer_format(&text, "app 17 5.%03d: %d event%d:\n" MAIN "\n", sample, event, event);
    }
    const Profile *profile = load_text(buffer_string(&text));
    for (int event = 1; event <= METRIC_LIMIT; event++)
        ck_assert_double_eq(grand_total(profile, keep_string(string_format("event%d", event))),
                            2 * event);
    SAMPLES_EACH (sample, &profile->samples)
        ck_assert_uint_eq(sample->counter, NO_COUNTER);
    ARRAY_FREE(&text);
}

TEST(the_header_and_lost_records_give_the_facts_of_the_recording)
{
    const Profile *profile = load_text(
        "# captured on    : Sat Jan  2 08:00:00 2027\n# hostname : mill\n# perf version : 6.1\n"
        "# cmdline : /usr/bin/perf record -e cycles:u ./app \n"
        "# event : name = cycles:u, , size = 128, { sample_period, sample_freq } = 500, freq = 1\n"
        "# sample duration :     12.500 ms\n" SAMPLE "app 17 5.2: PERF_RECORD_LOST lost 3\n" SAMPLE
        "app 17 5.3: PERF_RECORD_LOST lost 4\n");
    const Recording recording = profile->recordings.at[0];
    ck_assert_str_eq(profile_text(profile, recording.host).at, "mill");
    ck_assert_str_eq(profile_text(profile, recording.profiler).at, "perf 6.1");
    ck_assert_str_eq(profile_text(profile, recording.command).at,
                     "/usr/bin/perf record -e cycles:u ./app");
    ck_assert_double_eq_tol(recording.date, 1798876800, 15 * 3600); /* In any time zone. */
    ck_assert_double_eq(recording.interval, 2e6);
    ck_assert_double_eq(recording.duration, 12.5e6);
    ck_assert_double_eq(recording.lost_samples, 7);
}

TEST(side_band_records_are_no_samples)
{
    const Profile *profile = load_text("app 17 0.000000: PERF_RECORD_COMM exec: app:17/17\n" SAMPLE
                                       "app 17 6.000000: PERF_RECORD_EXIT(17:17):(1:1)\n"
                                       "PERF_RECORD_FINISHED_ROUND\n");
    ck_assert_str_eq(stacks_of(profile, "samples"), "main;work;leaf 1\n");
    ck_assert_str_eq(warnings_of(profile), "");
}

TEST(a_cut_sample_is_told_and_left_out_unless_it_may_be_whole)
{
    const Text whole = text_of(SAMPLE SAMPLE SAMPLE);
    const size_t start = strlen(SAMPLE SAMPLE);
    for (size_t length = start + 1; length <= whole.length; length++) {
        const bool is_whole = length >= whole.length - 2;
        /* A file ends like this when its last newlines were trimmed. */
        if (!is_whole && whole.at[length - 1] == ')')
            continue;
        const Profile *profile = load_bytes(text_first(whole, length));
        ck_assert_msg(profile->incomplete == !is_whole, "cut at %zu", length - start);
        /* A sample whose last line is whole may be whole itself, and is kept. */
        if (!is_whole && text_ends(text_trim_end(text_first(whole, length)), "\n"))
            ck_assert_double_eq(grand_total(profile, "samples"), 3);
        else
            ck_assert_str_eq(stacks_of(profile, "samples"),
                             is_whole ? "main;work;leaf 3\n" : "main;work;leaf 2\n");
    }
}

/* Chains in perf's own layout reuse the previous one; with blanks for tabs, none does. */
TEST_EACH(reusing_outer_frames_changes_no_stack, 8)
{
    Random random = random_seeded(_i);
    Buffer text = {0};
    for (int sample = 0; sample < 300; sample++) {
        buffer_format(&text, "app %u 5.%06d: cycles:\n", random_below(&random, 3), sample);
        for (uint32_t depth = random_below(&random, 6); depth--;) {
            const uint32_t function = random_below(&random, depth ? 400 : 2);
            buffer_format(&text, "\t%16x f%u (/bin/app)\n", function, function % 3);
        }
        buffer_append(&text, text_of("\n"));
    }
    const char *stacks = stacks_of(load_text(buffer_string(&text)), "samples");
    ARRAY_EACH (byte, &text) {
        if (*byte == '\t')
            *byte = ' ';
    }
    ck_assert_str_eq(stacks_of(load_text(buffer_string(&text)), "samples"), stacks);
    ARRAY_FREE(&text);
}

/* A blank line that holds blanks ends a sample too, but not a plain one. */
static const Profile *load_line_by_line(Text text)
{
    Buffer slow = {0};
    for (Text line; text_take_line(&text, &line);)
        buffer_format(&slow, "%.*s%s\n", TEXT_ARGS(line), line.length ? "" : " ");
    const Profile *profile = load_text(buffer_string(&slow));
    ARRAY_FREE(&slow);
    return profile;
}

/* Lines from a few bytes to two strides, read by two threads or by one beside another load. */
TEST_EACH(lines_of_any_length_read_as_they_do_one_by_one, 4)
{
    Random random = random_seeded(_i);
    const char *newline = _i % 2 ? "\r\n" : "\n";
    Buffer text = {0};
    buffer_append(&text, text_of(HEADER LEAF "\n"));
    while (text.count < 2 << 20) {
        buffer_append(&text, text_of("app 1 5.000001: cycles:"));
        for (uint32_t depth = 1 + random_below(&random, 9); depth--;) {
            const int width = (int)random_below(&random, random_below(&random, 2) ? 4 : 130);
            buffer_format(&text, "%s\t1 f%0*d", newline, width, 0);
        }
        buffer_format(&text, "%s%s", newline, newline);
    }
    if (_i >= 2) {
        keep_to_one_core();
        ahead_share_cores(true);
    }
    const size_t batches = ahead_batches_filled();
    const Profile *profile = load_file(scratch_file("test", buffer_string(&text)));
    ck_assert((ahead_batches_filled() == batches) == (_i >= 2));
    ck_assert(strcmp(stacks_of(profile, "samples"),
                     stacks_of(load_line_by_line(buffer_text(&text)), "samples")) == 0);
    ck_assert_str_eq(warnings_of(profile), "");
    ARRAY_FREE(&text);
}

/* More threads than lanes, and now and then a sample that must be read line by line. */
TEST_EACH(a_long_file_with_odd_samples_reads_as_it_does_line_by_line, 4)
{
    Random random = random_seeded(_i);
    const char *newline = _i % 2 ? "\r\n" : "\n";
    Buffer text = {0};
    for (int sample = 0; sample < 9000; sample++) {
        buffer_format(&text, "app %u 5.%06d: cycles:%s", random_below(&random, _i < 2 ? 2 : 200),
                      sample, newline);
        for (uint32_t depth = 1 + random_below(&random, 6); depth--;) {
            const uint32_t function = random_below(&random, depth > 2 ? 400 : 2);
            const bool is_damaged = sample && !random_below(&random, 500);
            buffer_format(&text, is_damaged ? "\t%16xz f%u%s" : "\t%16x f%u (/bin/app)%s", function,
                          function % 7, newline);
        }
        buffer_append(&text, text_of(newline));
        if (!random_below(&random, 500))
            buffer_format(&text, "app 1 5.%06d: PERF_RECORD_EXIT(1:1):(1:1)%s", sample, newline);
    }
    const Profile *profile = load_file(scratch_file("test", buffer_string(&text)));
    const Profile *expected = load_line_by_line(buffer_text(&text));
    ck_assert_double_eq(grand_total(profile, "samples"), 9000);
    const Query by_thread = {.grouping = GROUP_BY_THREAD};
    ck_assert(strcmp(stacks_of_tree(tree_of(profile, &by_thread), 0),
                     stacks_of_tree(tree_of(expected, &by_thread), 0)) == 0);
    assert_contains(warnings_of(expected), "skipped");
    assert_contains(warnings_of(profile), warnings_of(expected));
    ARRAY_FREE(&text);
}

TEST_EACH(blank_lines_inside_call_chains_change_nothing, 4)
{
    Random random = random_seeded(_i);
    Buffer text = {0};
    for (int line = 0; line < 60000; line++) {
        static const char *const lines[] = {HEADER, LEAF, WORK, MAIN, "\n"};
        buffer_append(&text, text_of(lines[line % 5]));
        /* Seldom or often, and one or several in a row. */
        while (line > 5 && !random_below(&random, _i % 2 ? 3 : 5000))
            ARRAY_PUSH(&text, '\n');
    }
    const char *file = buffer_string(&text);
    const Profile *profile = _i < 2 ? load_file(scratch_file("test", file)) : load_text(file);
    ck_assert_str_eq(stacks_of(profile, "samples"), "main;work;leaf 12000\n");
    ck_assert_str_eq(warnings_of(profile), "");
    ARRAY_FREE(&text);
}

TEST(one_symbol_may_be_in_several_binaries_or_have_no_name)
{
    const Profile *profile =
        load_text("app 1 5.1: cycles:\n"
                  "\t            1000 f+0x1 (/bin/a)\n\t            1001 f+0x2 (/bin/b)\n"
                  "\t            1002 f+0x3 (/bin/a)\n"
                  "\t            2000\n\t            2001\n\n");
    ck_assert_str_eq(stacks_of_tree(tree_of(profile, &(Query){.grouping = GROUP_BY_MODULE}), 0),
                     "[no module];a;b;a 1\n");
    ck_assert_str_eq(stacks_of(profile, "samples"), "0x2001;0x2000;f;f;f 1\n");
}

/* Hands over one sample a call, once those before it are in the profile. */
static size_t next_sample(Input *input, char *into, size_t room)
{
    const Import *import = input->state;
    const Text sample = text_of(SAMPLE);
    const size_t delivered = input->position.bytes / sample.length;
    ck_assert_uint_eq(import->profile->samples.count, delivered);
    ck_assert_uint_ge(room, sample.length);
    memcpy(into, sample.at, sample.length);
    return delivered < 3 ? sample.length : 0;
}

static bool watch(const Origin *origin, bool wait)
{
    (void)origin;
    (void)wait;
    return true;
}

TEST(a_sample_is_added_before_more_input_is_awaited)
{
    static const InputSource slow_pipe = {.fill = next_sample};
    Error error = {0};
    Origin origin = {.name = "test", .fd = -1, .error = &error, .poll_ui = watch};
    Import import;
    Input *input = input_stack(input_from_text(&origin, (Text){0}), &slow_pipe, &import);
    import_start(&import, input, "perf-script", NULL);
    format_find("perf-script")->read(&import);
    ck_assert_double_eq(grand_total(keep_profile(import_finish(&import)), "samples"), 3);
    input_free(input);
}

TEST(tables_of_addresses_logs_and_source_code_are_no_profile)
{
    assert_contains(refusal_of("\"a 1 5.1: cycles: \",\n\"a 1 5.2: cycles: \",\n"), "not a");
    assert_contains(refusal_of("0000000000001139 T main\n0000000000001040 T _start\n"), "not a");
    assert_contains(refusal_of("[   12.345678] usb 1-1: new device\nworker 3 1.5: done.\n"),
                    "not a");
}

TEST(a_last_sample_without_its_blank_line_is_kept_whatever_its_stack)
{
    ck_assert_str_eq(stacks_of(load_text(SAMPLE HEADER LEAF WORK), "samples"),
                     "main;work;leaf 1\nwork;leaf 1\n");
    ck_assert_str_eq(stacks_of(load_text(SAMPLE HEADER), "samples"),
                     "[no stack] 1\nmain;work;leaf 1\n");
}
