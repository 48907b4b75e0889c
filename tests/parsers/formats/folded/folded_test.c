#include "support/fixture.h"

TEST(repeated_and_unsorted_stacks_add_up)
{
    const Profile *profile = load_text("a;b;c 1\na;bc 2\na;b 4\nd 8\na;b;c 16\na;b;c;d 32\n");
    ck_assert_str_eq(profile->format, "folded");
    ck_assert_str_eq(stacks_of(profile, "samples"), "a;b 4\na;b;c 17\na;b;c;d 32\na;bc 2\nd 8\n");
    ck_assert_str_eq(warnings_of(profile), "");
}

TEST(counts_may_be_fractional_and_names_hold_blanks)
{
    const Profile *profile = load_text("main;run (a.py:3) 1.25\nmain;worker 7 2\n");
    ck_assert_double_eq(self_of(profile, "run", "samples"), 1.25);
    ck_assert_double_eq(self_of(profile, "worker 7", "samples"), 2);
}

TEST(an_empty_stack_still_counts)
{
    ck_assert_str_eq(stacks_of(load_text("a;b 1\n 4\n"), "samples"), "[no stack] 4\na;b 1\n");
}

TEST(comments_are_no_stacks_even_when_they_end_in_a_number)
{
    ck_assert_str_eq(stacks_of(load_text("# rate: 100\n#draw;b 1\n// 5\n"), "samples"),
                     "#draw;b 1\n");
}

TEST(other_lines_are_counted_and_reported)
{
    const Profile *profile = load_text("a;b 1\noops\na;c 1\nagain\n");
    assert_contains(warnings_of(profile), "skipped 2 lines that are not folded, first line 2");
    ck_assert(!profile->incomplete);
}

TEST(a_last_line_without_its_count_is_incomplete)
{
    ck_assert(load_text("a;b 1\na;c 2\na;d")->incomplete);
    ck_assert(!load_text("a;b 1\na;c 2")->incomplete);
}

TEST(two_counts_make_a_comparison)
{
    const Profile *profile = load_text("a;b 1 2\na;c 3 0\n");
    ck_assert(profile->has_base);
    ck_assert_double_eq(profile_total(profile, 0), 2);
    ck_assert_double_eq(profile_total(profile, profile_base_column(profile, 0)), 4);
}

TEST(a_negative_count_is_refused_with_its_line)
{
    ck_assert_str_eq(refusal_of("a;b 1\na;c -2\n"), "test:2: the value -2 is negative");
}

TEST(prose_that_ends_in_numbers_is_no_profile)
{
    assert_contains(refusal_of("Chapter 1\nIt was the year 1984\nand so on\nsee page 12\n"),
                    "not a profile");
}

TEST_EACH(an_export_reads_back_as_the_same_stacks, 20)
{
    Random random = random_seeded(_i);
    const char *stacks = stacks_of(load_text(random_folded(&random)), "samples");
    ck_assert_str_eq(stacks_of(load_text(stacks), "samples"), stacks);
}

TEST(a_title_that_ends_in_a_number_is_no_stack)
{
    ck_assert_str_eq(stacks_of(load_text("Run 12 took 5\n\na;b 1\nGC thread 2\n"), "samples"),
                     "GC thread 2\na;b 1\n");
}

TEST(a_line_that_may_be_a_comment_or_a_stack_is_reported)
{
    assert_contains(warnings_of(load_text("a;b 1\n#draw 7\na;c 1\n")), "skipped line 2");
}

TEST(a_first_stack_of_several_words_is_no_title)
{
    ck_assert_double_eq(
        grand_total(load_text("operator new 50\n# note\na;b 3\na;c 1\n"), "samples"), 54);
    ck_assert_double_eq(grand_total(load_text("VM Thread 50\n\na;b 3\n\na;c 1\n"), "samples"), 54);
}

TEST(a_count_may_end_in_a_point)
{
    ck_assert_str_eq(stacks_of(load_text("a;b 7.\nc 2.\nIt ran until 2020.\n"), "samples"),
                     "a;b 7\nc 2\n");
}

static const char *const captions[] = {
    "Total: 500\n",
    "Total samples: 500\n",
    "total 500\n",
    "samples = 500\n",
    "Recorded on host number 12\n",
    "Done; wrote 3 files of 4\n",
    "\nElapsed seconds 12\n\n",
    "-----\nPage count 2\n-----\n",
};

TEST_EACH(text_above_or_below_the_stacks_does_not_count, COUNT_OF(captions))
{
    const char *stacks = "main;mix 300\nmain;pour 200\n";
    const Profile *above = load_text(keep_string(string_format("%s%s", captions[_i], stacks)));
    const Profile *below = load_text(keep_string(string_format("%s%s", stacks, captions[_i])));
    ck_assert_str_eq(stacks_of(above, "samples"), stacks);
    ck_assert_str_eq(stacks_of(below, "samples"), stacks);
    assert_contains(warnings_of(below), "skipped");
}

static const char *const stacks_of_one_frame[] = {
    "a;b 1\ntotal 5\n",
    "a;b 1\nwait for input 5\nz;b 1\n",
    "wait for input 5\nwait for input;read 1\n",
    "operator new 50\n",
    "Source /usr/include/map 50\n",
    "[no stack] 4\n",
    "<method 'disable' of '_lsprof.Profiler' objects> 7\nexec;run 5\n",
    "(anonymous namespace)::Grid::at(int, int) const 9\n",
    "GC thread 2\nVM Thread 3\n",
};

TEST_EACH(a_stack_of_one_frame_is_not_taken_for_text, COUNT_OF(stacks_of_one_frame))
{
    const Profile *profile = load_text(stacks_of_one_frame[_i]);
    ck_assert_str_eq(stacks_of(profile, "samples"), stacks_of_one_frame[_i]);
    ck_assert_str_eq(warnings_of(profile), "");
}

TEST(lists_of_names_and_numbers_are_not_claimed)
{
    Buffer census = {0};
    buffer_set(&census, text_of("PROGRAM \"x\"\nUNIT \"bytes\"\n"));
    for (int i = 0; i < 50; i++)
        buffer_format(&census, "BEGIN %d.0\nTHUNK\t%d\nEND %d.0\n", i, i * 8, i);
    assert_contains(refusal_of(buffer_string(&census)), "not a");
    ARRAY_FREE(&census);
    assert_contains(refusal_of("MemTotal:  100\nMemFree:  50\n"), "not a");
    assert_contains(refusal_of("perf: failed with status 1\n"), "not a");
}

TEST(a_semicolon_may_lie_within_a_name)
{
    const Profile *profile = load_text("java;Lfarm/Barn 1\njava;Lfarm/Barn;::fill;feed 2\n"
                                       "java;put(Ljava/lang/Long;I)V;feed 4\n"
                                       "rust;<[u8; 32] as Hash>::hash;feed 8\n");
    ck_assert_double_eq(total_of(profile, "Lfarm/Barn", "samples"), 1);
    ck_assert_double_eq(total_of(profile, "Lfarm/Barn;::fill", "samples"), 2);
    ck_assert_double_eq(total_of(profile, "put(Ljava/lang/Long;I)V", "samples"), 4);
    ck_assert_double_eq(total_of(profile, "<[u8; 32] as Hash>::hash", "samples"), 8);
    ck_assert_double_eq(self_of(profile, "feed", "samples"), 14);
}

static const char *const with_lines[] = {
    "top (a.py:9);sum (a.py:3) 1\ntop (a.py:9);sum (a.py:4) 2\ntop (a.py:8) 4\n",
    "top - a.rb:9;sum - a.rb:3; 1\ntop - a.rb:9;sum - a.rb:4; 2\ntop - a.rb:8; 4\n",
    "a.py:top:9;a.py:sum:3 1\na.py:top:9;a.py:sum:4 2\na.py:top:8 4\n",
};

TEST_EACH(an_executing_line_does_not_split_its_function, COUNT_OF(with_lines))
{
    const Profile *profile = load_text(with_lines[_i]);
    ck_assert_str_eq(stacks_of(profile, "samples"), "top 4\ntop;sum 3\n");
    ck_assert_str_eq(lines_of(profile, "sum", "samples"), "3 1 1\n4 2 2\n");
    ck_assert_str_eq(lines_of(profile, "top", "samples"), "8 4 4\n9 0 3\n");
}

TEST(namesakes_in_two_files_or_places_stay_two)
{
    ck_assert_uint_eq(symbols_count(load_text("f (a.py:1);f (b.py:1) 1\n")->symbols), 2);
    ck_assert_uint_eq(symbols_count(load_text("JS:*f /a.js:1:5;JS:*f /a.js:1:9 1\n")->symbols), 2);
}

TEST(tiers_of_compilation_are_one_function)
{
    const Profile *profile =
        load_text("node;JS:~f /a.js:1:5 1\nnode;JS:*f /a.js:1:5 2\n"
                  "A.run_[j];A.g_[j] 1\nA.run_[j];A.g_[i] 2\nA.run_[0];A.g_[1];sys_read_[k] 4\n");
    ck_assert_double_eq(total_of(profile, "f", "samples"), 3);
    ck_assert_double_eq(total_of(profile, "A.g", "samples"), 7);
    ck_assert_str_eq(function_module(profile->symbols, function_of(profile, "sys_read")).at,
                     "[kernel.kallsyms]");
    const Location inlined = ARRAY_LAST(&profile->locations.all);
    ck_assert_uint_eq(inlined.function, function_of(profile, "A.g"));
    ck_assert_uint_eq(profile->locations.all.at[inlined.inlined_into].function,
                      function_of(profile, "A.run"));
}

#define AUSTIN(mode) "# austin: 3.6.0\n# interval: 50\n# mode: " mode "\n\n"

TEST(austin_counts_microseconds_or_bytes)
{
    const Profile *wall = load_text(AUSTIN("wall") "P7;T0:7;/a.py:top:2;/a.py:f:5 120\n"
                                                   "P7;T0:8;/a.py:top:2 30\n\n# duration: 150\n");
    ck_assert_str_eq(stacks_of(wall, "time"), "top 30000\ntop;f 120000\n");
    ck_assert_str_eq(label_totals_of(wall, "thread", "time"), "P7 T0:7 120000\nP7 T0:8 30000\n");
    ck_assert_double_eq(wall->recordings.at[0].duration, 150000);

    const Profile *memory = load_text(AUSTIN("memory") "P7;T7;/a.py:f:5 64\nP7;T7;/a.py:g:9 -16\n");
    ck_assert_str_eq(stacks_of(memory, "alloc"), "f 64\n");
    ck_assert_str_eq(stacks_of(memory, "freed"), "g 16\n");

    const Profile *full =
        load_text(AUSTIN("full") "P7;T7;/a.py:f:5 10,0,64\nP7;T7;/a.py:g:9 20,1,0\n");
    ck_assert_str_eq(stacks_of(full, "time"), "f 10000\ng 20000\n");
    ck_assert_str_eq(stacks_of(full, "cpu"), "f 10000\n");
    ck_assert_str_eq(stacks_of(full, "alloc"), "f 64\n");
}
