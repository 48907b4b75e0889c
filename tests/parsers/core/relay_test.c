/* Files of a megabyte are split across two threads; the same bytes in memory are not. */
#include "support/fixture.h"

enum { ENTRIES = 40000 };

static void write_trace(Buffer *text, Random *random)
{
    buffer_format(text, "{\"traceEvents\":[\n");
    for (int i = 0; i < ENTRIES; i++)
        buffer_format(text, "{\"ph\":\"X\",\"ts\":%d,\"dur\":%u,\"name\":\"f%u\"},\n", i * 10,
                      1 + random_below(random, 9), random_below(random, 99));
    buffer_format(text, "{}],\"after\":1}");
}

static void write_ghc_json(Buffer *text, Random *random)
{
    buffer_format(text, "{\"cost_centres\":[{\"id\":0,\"label\":\"a\"},{\"id\":1,\"label\":\"b\"}],"
                        "\"profile\":{\"id\":0,\"children\":[\n");
    for (int i = 0; i < ENTRIES; i++)
        buffer_format(text, "{\"id\":%u,\"children\":[{\"id\":1,\"ticks\":2}],\"ticks\":%u},\n",
                      random_below(random, 2), random_below(random, 9));
    buffer_format(text, "{\"id\":1}]},\"tick_interval\":1000}");
}

static void write_callgrind(Buffer *text, Random *random)
{
    buffer_format(text, "# callgrind format\ncreator: callgrind-3\nevents: time\n");
    for (int i = 0; i < ENTRIES; i++)
        buffer_format(text, "fn=f%u\n%u 3\ncfn=g%u\ncalls=1 0\n+1 4\n-1 %u\n",
                      random_below(random, 99), 1 + random_below(random, 9),
                      random_below(random, 9), random_below(random, 9));
    buffer_format(text, "totals: 0\n");
}

static void (*const writers[])(Buffer *, Random *) = {write_trace, write_ghc_json, write_callgrind};

static char *long_text(int kind)
{
    Random random = random_seeded(kind);
    Buffer text = {0};
    writers[kind](&text, &random);
    ck_assert_uint_gt(strlen(buffer_string(&text)), 1 << 20);
    return keep(text.at, free);
}

TEST_EACH(two_threads_give_what_one_does, COUNT_OF(writers))
{
    const char *text = long_text(_i);
    const Profile *profile = load_file_on_two_threads(scratch_file("long", text));
    ck_assert(!profile->incomplete);
    ck_assert(strcmp(stacks_of(profile, "time"), stacks_of(load_text(text), "time")) == 0);
}

TEST_EACH(a_late_cut_keeps_what_is_whole, COUNT_OF(writers))
{
    char *text = long_text(_i);
    text[strlen(text) - 200] = '\0';
    const Profile *profile = load_file_on_two_threads(scratch_file("long", text));
    const Profile *expected = load_text(text);
    ck_assert(profile->incomplete);
    ck_assert_double_eq(profile_total(profile, 0), profile_total(expected, 0));
}

TEST_EACH(late_damage_has_its_line, 2)
{
    char *text = long_text(_i);
    strchr(text + strlen(text) - 200, '\n')[1] = '?';
    const char *path = scratch_file("long", text);
    Error error = {0};
    ck_assert_ptr_null(load_joined(&(Paths){&path, 1, 1}, NULL, JOIN_FILES, NULL, &error));
    assert_contains(keep_string(error.message), refusal_of(text) + strlen("test"));
}

/* The demangler recurses once for each parameter. */
TEST(the_second_thread_has_stack_enough_for_a_long_symbol)
{
    char *text = long_text(0);
    *strstr(text, "{}]") = '\0';
    char parameters[1000] = {0};
    memset(parameters, 'i', sizeof parameters - 1);
    const char *trace = keep_string(string_format(
        "%s{\"ph\":\"X\",\"ts\":1e7,\"dur\":1,\"name\":\"OptFunction\",\"args\":{\"detail\":"
        "\"_Z1f%s\"}}]}",
        text, parameters));
    ck_assert(strstr(stacks_of(load_file_on_two_threads(scratch_file("long", trace)), "time"),
                     "f(int, int, "));
}

static void write_ghc_prof(Buffer *text, Random *random)
{
    buffer_format(text,
                  "\tFri Jan  1 05:07 2027 Time and Allocation Profiling Report  (Final)\n\n"
                  "\t   app +RTS -P\n\n\ttotal time  = %d secs (%d ticks @ 1000 us, 1 processor)\n"
                  "\ttotal alloc = 0 bytes\n\n"
                  "COST CENTRE MODULE SRC no. entries %%time %%alloc %%time %%alloc ticks bytes\n\n"
                  "MAIN MAIN <built-in> 1 0 0.0 0.0 100.0 0.0 0 0\n",
                  ENTRIES / 1000, ENTRIES);
    for (int i = 0; i < ENTRIES; i++)
        buffer_format(text, "%*sf%u Main a.hs:1:1 %d 1 0.0 0.0 0.0 0.0 1 0\n", 1 + i % 3, "",
                      random_below(random, 99), i + 2);
}

static void write_perf_script(Buffer *text, Random *random)
{
    for (int i = 0; i < ENTRIES; i++) {
        buffer_format(text, "app %u 5.%06d: 1 cpu-clock:\n", random_below(random, 99), i);
        for (uint32_t depth = 1 + random_below(random, 5); depth--;)
            buffer_format(text, "\t%16x f%u (/bin/app)\n", depth, random_below(random, 2));
        ARRAY_PUSH(text, '\n');
    }
}

TEST_EACH(lines_that_a_second_thread_scans_give_the_same_stacks, 2)
{
    Random random = random_seeded(_i);
    Buffer text = {0};
    (_i ? write_perf_script : write_ghc_prof)(&text, &random);
    const char *metric = _i ? "cpu-clock" : "time";
    const Profile *profile = load_file_on_two_threads(scratch_file("long", buffer_string(&text)));
    ck_assert_double_eq(grand_total(profile, metric), _i ? ENTRIES : ENTRIES * 1e6);
    ck_assert(strcmp(stacks_of(profile, metric), stacks_of(load_text(text.at), metric)) == 0);
    ARRAY_FREE(&text);
}
