#include "base/file_set.h"
#include "sources/source.h"
#include "support/programs.h"

TEST(a_command_is_read_like_a_file)
{
    const Outcome run =
        shell("flametop --export folded --from 'echo note >&2; echo \"a;b 3\" | gzip'");
    ck_assert_int_eq(run.status, 0);
    ck_assert_str_eq(run.out, "a;b 3\n");
    ck_assert_str_eq(run.err, "note\n");
}

TEST(a_command_that_fails_is_a_failure_whatever_it_printed)
{
    const Outcome run =
        shell("flametop --from 'echo \"a;b 3\"; echo connection lost >&2; exit 255'");
    ck_assert_int_eq(run.status, 1);
    ck_assert_str_eq(run.out, "");
    assert_contains(run.err, "echo exited with status 255: connection lost");
}

TEST(a_command_that_prints_no_profile_is_stopped)
{
    const Outcome run = shell("flametop --format pprof --from 'echo $$ >$T/pid; exec yes \"~\"'");
    ck_assert_int_eq(run.status, 1);
    ck_assert(!is_alive(await_pid("pid")));
}

TEST_EACH(only_the_program_of_a_command_is_shown, 2)
{
    assert_lacks(output_of(_i ? "flametop --json --from 'KEY=hunter2 echo \"a;b 3\"'"
                              : "flametop --export svg --from 'echo \"a;b 3\" # hunter2'"),
                 "hunter2");
}

static const char *const misuses[][2] = {
    {"--record", "--record needs a command"},
    {"--record --pid 1 app", "choose one of"},
    {"--pid 1 file", "takes the place of files"},
    {"--pid 0", "needs the number of a process"},
    {"--pid 4294967297", "needs the number of a process"},
    {"--duration 1 file", "--duration needs"},
    {"--every 0 file", "needs a number of seconds"},
    {"--every 1 --record app", "live already"},
    {"--every 1 -", "cannot read a pipe again"},
    {"--watch", "needs a profile"},
    {"--watch --from true", "--watch follows files"},
    {"--watch http://127.0.0.1/", "--watch follows files"},
    {"--watch --json file", "for the screen"},
};

TEST_EACH(options_that_do_not_go_together_are_refused, COUNT_OF(misuses))
{
    const Outcome run = shell(keep_string(string_format("flametop %s", misuses[_i][0])));
    ck_assert_int_eq(run.status, 2);
    assert_contains(run.err, misuses[_i][1]);
}

TEST(output_reads_as_plain_lines_and_only_its_end_is_kept)
{
    enum { LINES = 200000 };
    Console *console = console_new(false);
    Buffer text = {0};
    console_write(console, text_of("\033[1;31mred\033[0m\r\n10%\r99"));
    console_write(console, text_of("%\n\ncut \033["));
    console_read(console, &text);
    ck_assert_str_eq(buffer_string(&text), "red\n99%\n\ncut \n");
    for (int line = 0; line < LINES; line++)
        console_write(console, text_of("many words\n"));
    console_write(console, text_of("the end\n\n"));
    ck_assert(text_is(console_last_line(console, "", &text), "the end"));
    ck_assert(text_starts(buffer_text(&text), "(Earlier output was dropped.)"));
    ck_assert_uint_lt(text.count, MEBIBYTES(1));
    ARRAY_FREE(&text);
    console_free(console);
}

TEST(heap_profiles_that_are_read_again_become_a_heap_over_time)
{
    const char *names[] = {"data/pprof/series/1.pb.gz", "data/pprof/series/2.pb.gz"};
    Source source = {.every = 1};
    Error error = {0};
    ck_assert(source_prepare(&source, &(Paths){0}, FOR_SCREEN, &error));
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        Profile *reading =
            source_read_paths(&(Paths){&names[i], 1, 1}, NULL, JOIN_FILES, NULL, &error);
        const Profile *heap = keep_profile(source_add_reading(&source, reading));
        ck_assert_uint_eq(heap->heaps.at[0].moments.count, i + 1);
        ck_assert(file_set_has(&heap->files, names[i]));
    }
    Profile *other = load_text("main;a 1\n");
    ck_assert_ptr_eq(source_add_reading(&source, other), other);
    source_free(&source);
}
