#include "support/fixture.h"

#include "parsers/formats/tracers/tally.h"

#define FRAMES "              app`work+0x1\n              app`main+0x2\n"

TEST(kernel_and_user_stacks_of_one_entry_join)
{
    const Profile *profile = load_file("data/written/dtrace/server.txt");
    ck_assert_double_eq(grand_total(profile, "samples"), 50);
    ck_assert_double_eq(total_of(profile, "server`main", "samples"), 50);
    ck_assert_double_eq(self_of(profile, "genunix`uiomove", "samples"), 12);
    ck_assert_double_eq(self_of(profile, "0x7fffbf2a10c4", "samples"), 31);
    ck_assert_str_eq(warnings_of(profile), "");
}

TEST(other_keys_name_the_thread)
{
    const Profile *profile = load_text("\n  app\n" FRAMES "                3\n\n"
                                       "             4711\n" FRAMES "                4\n\n"
                                       "                5\n");
    ck_assert_str_eq(stacks_of(profile, "samples"), "[no stack] 5\napp`main;app`work 7\n");
    ck_assert_str_eq(thread_name(profile, 0).at, "app");
    ck_assert_str_eq(thread_name(profile, 1).at, "4711");
}

TEST(frames_without_a_value_are_incomplete)
{
    const Profile *profile = load_text(FRAMES "                3\n\n" FRAMES);
    ck_assert(profile->incomplete);
    ck_assert_double_eq(grand_total(profile, "samples"), 3);
}

TEST(a_heading_alone_has_no_samples)
{
    assert_contains(refusal_of("CPU     ID   FUNCTION:NAME\n  0  1   :tick-1s\n"), "no samples");
}

TEST(the_memo_of_lines_stays_small_however_many_offsets_there_are)
{
    Error error = {0};
    Origin origin = {.name = "test", .fd = -1, .error = &error};
    Input *input = input_from_text(&origin, (Text){0});
    Import import;
    import_start(&import, input, "dtrace", NULL);
    Tally tally = {0};
    Buffer line = {0};
    for (uint32_t offset = 0; offset < 40000; offset++) {
        line.count = 0;
        buffer_format(&line, "%0200x", offset);
        tally_push_frame(&tally, &import, buffer_text(&line), (CallFrame){.function = offset});
        ck_assert(tally_push_known_frame(&tally, &import, buffer_text(&line)));
        ck_assert_uint_eq(ARRAY_LAST(&tally.frames).function, offset);
        tally_clear(&tally);
    }
    ck_assert_uint_lt(dict_count(&tally.lines), 20000);
    tally_finish(&tally, &import);
    ck_assert_ptr_null(import_finish(&import));
    error_clear(&error);
    input_free(input);
    ARRAY_FREE(&line);
}

TEST(keys_after_the_stack_share_the_line_of_the_value)
{
    const Profile *profile = load_text("\n  sched                     2\n\n"
                                       "              app`mix+0x1c\n              app`main+0x4\n"
                                       "  app                       3\n\n"
                                       "              app`main+0x8\n"
                                       "             1234                5\n");
    ck_assert_str_eq(stacks_of(profile, "samples"),
                     "[no stack] 2\napp`main 5\napp`main;app`mix 3\n");
    ck_assert_str_eq(label_totals_of(profile, "thread", "samples"), "1234 5\napp 3\nsched 2\n");
}

TEST(an_aggregation_without_stacks_does_not_count_or_name_a_thread)
{
    const Profile *profile =
        load_text("\n  other                     2\n\n  app                    1234\n"
                  "              app`main+0x4\n                3\n");
    ck_assert_str_eq(label_totals_of(profile, "thread", "samples"), "app 1234 3\n");
}
