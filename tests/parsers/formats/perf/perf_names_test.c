/* Names, lines and stacks from real binaries, which the tests build. binutils is the reference. */
#include "support/recording.h"
#include "support/shell.h"

#include "base/number.h"
#include "parsers/symbols/kernel_symbols.h"

#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

static const char source[] = "#include <stdlib.h>\n"
                             "volatile int sink;\n"
                             "static inline __attribute__((always_inline)) void inner(void) {\n"
                             "    __asm__ volatile(\"nop; hot: nop\");\n"
                             "}\n"
                             "static inline __attribute__((always_inline)) void middle(void) {\n"
                             "    inner();\n"
                             "}\n"
                             "__attribute__((noinline)) void work(void) {\n"
                             "    middle();\n"
                             "    sink = rand();\n"
                             "}\n"
                             "int main(void) {\n"
                             "    work();\n"
                             "    return sink;\n"
                             "}\n";

enum { BASE = 0x7000000, LENGTH = 0x100000 };

#define BUILD_ID "\x01\x02\x03\x04\x05\x06\x07\x08"

static void run(const char *command)
{
    output_of(keep_string(string_format("cd $T && %s", command)));
}

static void build(const char *flags)
{
    scratch_file("app.c", source);
    setenv("PERF_BUILDID_DIR", scratch_file("cache", NULL), 1);
    run(keep_string(string_format(
        "cc -O1 -g -fPIE -pie -Wl,--build-id=0x0102030405060708 %s app.c -o app", flags)));
}

/* Where the first line of the disassembly that matches is mapped. */
static uint64_t address_of(const char *pattern)
{
    Text line =
        text_of(output_of(keep_string(string_format("objdump -d $T/app | grep -E '%s'", pattern))));
    uint64_t address;
    ck_assert(number_take_hex(&line, &address));
    return BASE + address;
}

static Tape *tape_of_app(bool has_build_id)
{
    const char *path = scratch_file("app", NULL);
    struct stat status;
    ck_assert_int_eq(stat(path, &status), 0);
    Tape *tape = tape_new();
    tape_map(tape, path, BASE, LENGTH, 0, status.st_ino);
    if (has_build_id)
        tape_build_id(tape, path, text_of(BUILD_ID));
    return tape;
}

/* One sample in the innermost function, whose return address lies just within the call. */
static Tape *tape_of_hot_spot(bool has_build_id)
{
    Tape *tape = tape_of_app(has_build_id);
    const uint64_t hot = address_of("<hot>:"), call = address_of("\\s<work>$");
    tape_sample(tape, (TapeSample){.period = 1, .chain = USER_CHAIN(hot, call + 1)});
    return tape;
}

#define WHOLE_STACK "main;work;middle;inner 1\n"

static const struct {
    const char *flags, *afterwards;
} builds[] = {
    {"", "true"},
    {"-gdwarf-4", "true"},
    {"-gsplit-dwarf", "true"},
    {"", "objcopy --compress-debug-sections=zlib app"},
    {"", "cp app twin && { ! command -v dwz || dwz -m shared.debug app twin; }"},
    {"", "objcopy --only-keep-debug app app.debug && objcopy -S --add-gnu-debuglink=app.debug app"},
    {"",
     "mkdir -p cache/.build-id/01/02030405060708 && mv app cache/.build-id/01/02030405060708/elf"},
};

TEST_EACH(inlined_calls_and_lines_are_found_wherever_they_are_kept, COUNT_OF(builds))
{
    build(builds[_i].flags);
    Tape *tape = tape_of_hot_spot(true);
    const uint64_t hot = address_of("<hot>:") - BASE;
    run(builds[_i].afterwards);
    const Profile *profile = tape_load(tape);
    ck_assert_str_eq(stacks_of(profile, "samples"), WHOLE_STACK);
    ck_assert_str_eq(lines_of(profile, "inner", "samples"), "4 1 1\n");
    ck_assert_str_eq(lines_of(profile, "middle", "samples"), "7 0 1\n");
    ck_assert_str_eq(lines_of(profile, "work", "samples"), "10 0 1\n");
    ck_assert_str_eq(lines_of(profile, "main", "samples"), "14 0 1\n");
    const FunctionId inner = function_of(profile, "inner");
    ck_assert_str_eq(function_file(profile->symbols, inner).at, scratch_file("app.c", NULL));
    ck_assert_str_eq(function_module(profile->symbols, inner).at, "app");
    ck_assert_str_eq(warnings_of(profile), "");

    const IdSlice trace = id_lists_get(&profile->locations.traces, profile->records.at[0].trace);
    const Location *leaf = &profile->locations.all.at[trace.at[0]];
    ck_assert_uint_eq(leaf->address, hot);
    ck_assert_int_eq(access(profile_text(profile, leaf->binary).at, R_OK), 0);
}

TEST(a_pprof_export_keeps_inlined_calls_without_the_binary)
{
    build("");
    scratch_bytes("perf.data", tape_as_file(tape_of_hot_spot(true)));
    output_of("flametop $T/perf.data --export pprof > $T/app.pb.gz && rm $T/app");
    const Profile *again = load_file(scratch_file("app.pb.gz", NULL));
    ck_assert_str_eq(stacks_of(again, "samples"), WHOLE_STACK);
    ck_assert_str_eq(function_module(again->symbols, function_of(again, "inner")).at, "app");
    ck_assert_str_eq(
        output_of("flametop $T/app.pb.gz --no-inline --metric samples --export folded"),
        "main;work 1\n");
}

/* gcc mangles no name for any of these, and gives a lambda's function no line. */
static const char local_source[] =
    "#define INLINE __attribute__((always_inline))\n"
    "namespace { struct A { INLINE void run() { __asm__ volatile(\"nop; in_a: nop\"); } };\n"
    "            struct B { INLINE void run() { __asm__ volatile(\"nop; in_b: nop\"); } }; }\n"
    "namespace app { static inline INLINE void mix() { __asm__ volatile(\"in_mix: nop\"); } }\n"
    "int main() {\n"
    "    A().run(), B().run(), app::mix();\n"
    "    []() INLINE { __asm__ volatile(\"nop; in_first: nop\"); }();\n"
    "    []() INLINE { __asm__ volatile(\"nop; in_second: nop\"); }();\n"
    "}\n";

TEST(inlined_functions_that_are_local_to_a_file_stay_apart)
{
    scratch_file("app.cc", local_source);
    run("g++ -O1 -g -fPIE -pie -fdebug-prefix-map=$PWD=/src "
        "app.cc -o app");
    Tape *tape = tape_of_app(false);
    static const char *const spots[] = {
        "<in_a>:", "<in_b>:", "<in_mix>:", "<in_first>:", "<in_second>:"};
    for (size_t i = 0; i < COUNT_OF(spots); i++)
        tape_sample(tape, (TapeSample){.period = 1, .chain = USER_CHAIN(address_of(spots[i]))});
    ck_assert_str_eq(stacks_of(tape_load(tape), "samples"),
                     "main;(anonymous namespace)::A::run 1\n"
                     "main;(anonymous namespace)::B::run 1\n"
                     "main;app::mix 1\n"
                     "main;main::{lambda}::operator() (/src/app.cc:7:0) 1\n"
                     "main;main::{lambda}::operator() (/src/app.cc:8:0) 1\n");
}

/* Go describes an inlined function without its file. Here that attribute, 0x3a, is renamed. */
TEST(a_function_without_a_file_takes_that_of_its_code)
{
    build("");
    run("cc -O1 -g -fPIE -S app.c && sed -i '/debug_abbrev,/,/debug_aranges/s/0x3a$/0x2e/' app.s "
        "&& cc -pie app.s -o app");
    const Profile *profile = tape_load(tape_of_hot_spot(false));
    const FunctionId inner = function_of(profile, "inner");
    ck_assert_str_eq(function_file(profile->symbols, inner).at, scratch_file("app.c", NULL));
    ck_assert_uint_eq(function_line(profile->symbols, inner), 3);
}

TEST(stripped_code_is_split_by_function)
{
    build("");
    Tape *tape = tape_of_hot_spot(true);
    const char *expected =
        keep_string(string_format("[app+0x%" PRIx64 "];[app+0x%" PRIx64 "] 1\n",
                                  address_of("<main>:") - BASE, address_of("<work>:") - BASE));
    run("strip app");
    const Profile *profile = tape_load(tape);
    ck_assert_str_eq(stacks_of(profile, "samples"), expected);
    assert_contains(warnings_of(profile), "no symbols in app (100% of samples)");
}

static const char *const ways_to_strip[] = {
    "objcopy --only-keep-debug app mini && strip -g mini && gzip mini && strip app && "
    "objcopy --add-section .gnu_debugdata=mini.gz app",
    "mkdir -p cache/.build-id/01/02030405060708 && strip -g app && "
    "cp app cache/.build-id/01/02030405060708/elf && strip app",
};

TEST_EACH(a_stripped_binary_may_have_its_names_packed_or_cached, COUNT_OF(ways_to_strip))
{
    build("");
    const Tape *tape = tape_of_hot_spot(true);
    run(ways_to_strip[_i]);
    ck_assert_str_eq(stacks_of(tape_load(tape), "samples"), "main;work 1\n");
}

TEST(a_stub_is_named_after_its_target)
{
    build("");
    Tape *tape = tape_of_app(true);
    tape_tick(tape, address_of("<rand@plt>:"));
    const Profile *profile = tape_load(tape);
    ck_assert_str_eq(stacks_of(profile, "samples"), "rand@plt 1\n");
    assert_contains(warnings_of(profile), "stacks have no callers in app (100% of samples)");
}

TEST_EACH(a_rebuilt_binary_lends_no_names, 2)
{
    build("");
    const char *recording = scratch_bytes("perf.data", tape_as_file(tape_of_hot_spot(_i)));
    ck_assert_str_eq(stacks_of(load_file(recording), "samples"), WHOLE_STACK);
    run("mv app old && touch -d '1 hour ago' perf.data");
    build("-Wl,--build-id=0x0909090909090909");
    const Profile *profile = load_file(recording);
    ck_assert_str_eq(stacks_of(profile, "samples"), "[unknown in app];[unknown in app] 1\n");
    assert_contains(warnings_of(profile), _i ? "another build is there now" : "not the very file");
}

TEST(without_a_build_id_a_binary_must_be_older_than_the_recording)
{
    build("");
    const char *recording = scratch_bytes("perf.data", tape_as_file(tape_of_hot_spot(false)));
    run("touch -d '1 hour ago' perf.data");
    assert_lacks(stacks_of(load_file(recording), "samples"), "main");
}

TEST(the_id_of_a_build_that_came_during_the_recording_names_no_earlier_one)
{
    build("");
    const Text bytes = tape_as_file(tape_of_hot_spot(true));
    const char *recording = scratch_bytes("perf.data", bytes);
    run("mv app old && cp old app && touch -d '1 minute' app");
    ck_assert_str_eq(stacks_of(load_file(recording), "samples"), WHOLE_STACK);
    run("touch -d '2 minutes' perf.data");
    const bool knows_creation = !text_starts(text_of(output_of("stat -c %W $T/perf.data")), "0");
    ck_assert_str_eq(stacks_of(load_file(recording), "samples"),
                     knows_creation ? "[unknown in app];[unknown in app] 1\n" : WHOLE_STACK);
}

TEST(builds_that_shared_a_path_are_told_apart_by_inode)
{
    build("");
    Tape *tape = tape_of_hot_spot(true);
    const char *path = scratch_file("app", NULL);
    tape_build_id(tape, path, text_of("a container's"));
    tape_map(tape, path, BASE, LENGTH, 0, 1);
    tape_tick(tape, address_of("<hot>:"));
    ck_assert_str_eq(stacks_of(tape_load(tape), "samples"), "[unknown in app] 1\n" WHOLE_STACK);
}

TEST(a_named_pipe_is_never_opened)
{
    run("mkfifo app");
    Tape *tape = tape_of_app(true);
    tape_tick(tape, BASE);
    ck_assert_str_eq(stacks_of(tape_load(tape), "samples"), "[unknown in app] 1\n");
}

TEST_EACH(a_damaged_binary_costs_only_names, 4)
{
    build("");
    const Text bytes = tape_as_file(tape_of_hot_spot(true));
    const Text binary = file_bytes(scratch_file("app", NULL));
    Random random = random_seeded(_i);
    for (int i = 0; i < 25; i++) {
        char *spoilt = keep(text_copy(binary), free);
        for (int flips = 0; flips < 60; flips++)
            spoilt[random_below(&random, binary.length)] = (char)random_below(&random, 256);
        scratch_bytes("app", (Text){spoilt, binary.length});
        ck_assert_double_eq(grand_total(load_bytes(bytes), "samples"), 1);
    }
}

static Tape *tape_of_kernel(const char *build_id)
{
    const uint64_t text = 0xffffffffa0000000;
    setenv("PERF_BUILDID_DIR", scratch_file("cache", NULL), 1);
    scratch_file("cache/.build-id/01/02030405060708/kallsyms",
                 "0000000000000000 A fixed_percpu_data\n"
                 "ffffffff81000000 T _text\n"
                 "ffffffff81000100 t __schedule_alias\n"
                 "ffffffff81000100 W schedule\n"
                 "ffffffff81000200 t do_idle\n"
                 "ffffffff81000300 D jiffies\n"
                 "ffffffff80000000 t ext4_read\t[ext4]\n");
    Tape *tape = tape_new();
    tape_build_id(tape, "[kernel.kallsyms]", text_of(build_id));
    tape_map(tape, "[kernel.kallsyms]_text", text, 0x1000, text, 0);
    tape_map(tape, "/lib/modules/xfs.ko.xz", text + 0x8000, 0x1000, 0, 0);
    tape_sample(tape, (TapeSample){.chain = KERNEL_CHAIN(text + 0x100, text + 0x300)});
    tape_sample(tape, (TapeSample){.chain = KERNEL_CHAIN(text + 0x300, text + 0x8010)});
    return tape;
}

TEST(a_kernel_is_named_from_the_cache_though_it_has_moved)
{
    ck_assert_str_eq(
        stacks_of(tape_load(tape_of_kernel(BUILD_ID)), "samples"),
        "[unknown in kernel xfs];[unknown in kernel.kallsyms] 1\ndo_idle;schedule 1\n");
}

/* Names of any length up to the kernel's limit, some with an alias, and gaps of data between. */
TEST_EACH(each_address_of_a_long_list_has_its_own_symbol, 3)
{
    enum { SYMBOLS = 400, SIZE = 0x40 };
    const uint64_t text = 0xffffffff81000000;
    Random random = random_seeded(_i);
    Buffer list = {0};
    buffer_format(&list, "%" PRIx64 " T _text\n", text);
    const char *names[SYMBOLS];
    for (uint32_t i = 0; i < SYMBOLS; i++) {
        const int width = (int)random_below(&random, _i ? 510 : 30);
        const bool is_data = i % 7 == 3;
        names[i] = is_data ? NULL : keep_string(string_format("f%0*u", width, i));
        if (i % 5 == 0)
            buffer_format(&list, "%" PRIx64 " t alias\n", text + (uint64_t)i * SIZE);
        buffer_format(&list, "%" PRIx64 " %s%s\n", text + (uint64_t)i * SIZE,
                      is_data ? "D data" : "t ", is_data ? "" : names[i]);
    }
    setenv("PERF_BUILDID_DIR", scratch_file("cache", NULL), 1);
    scratch_file("cache/.build-id/01/02030405060708/kallsyms", buffer_string(&list));
    ARRAY_FREE(&list);

    KernelSymbols symbols = {0};
    kernel_symbols_read(&symbols, &(KernelClues){.build_id = text_of(BUILD_ID),
                                                 .anchor = text_of("_text"),
                                                 .anchor_address = text});
    ck_assert_uint_eq(kernel_symbols_find(&symbols, text - 1, (Text){0}).length, 0);
    for (int i = 0; i < 10 * SYMBOLS; i++) {
        const uint32_t offset = random_below(&random, (size_t)SYMBOLS * SIZE);
        const char *expected = names[offset / SIZE] ? names[offset / SIZE] : "";
        ck_assert(text_is(kernel_symbols_find(&symbols, text + offset, (Text){0}), expected));
    }
    kernel_symbols_free(&symbols);
}

TEST(another_kernel_lends_no_names)
{
    const Profile *profile = tape_load(tape_of_kernel("another"));
    ck_assert_double_eq(self_of(profile, "[unknown in kernel.kallsyms]", "samples"), 2);
    assert_contains(warnings_of(profile), "recorded on another kernel");
}

TEST(generated_code_has_the_latest_name_in_its_map)
{
    Tape *tape = tape_new();
    tape->pid = tape->tid = (uint32_t)getpid();
    tape_map(tape, "//anon", BASE, LENGTH, BASE, 0);
    tape_tick(tape, BASE + 0x10);
    tape_tick(tape, BASE + 0x110);
    tape_tick(tape, BASE + 0x210);
    const char *path = keep_string(string_format("/tmp/perf-%u.map", tape->pid));
    const char *map =
        scratch_file("map", "7000100 20 old\n7000000 20 first one\n7000100 40 new\n7000200 20 ha");
    ck_assert_int_eq(symlink(map, path), 0);
    const Profile *profile = tape_load(tape);
    unlink(path);
    ck_assert_str_eq(stacks_of(profile, "samples"), "[unknown in jit] 1\nfirst one 1\nnew 1\n");
    ck_assert_str_eq(function_module(profile->symbols, function_of(profile, "new")).at, "[jit]");
}

static const char *disassembly_of(const Tape *tape, const char *options)
{
    scratch_bytes("perf.data", tape_as_file(tape));
    return output_of(keep_string(string_format(
        "flametop $T/perf.data --metric samples --view disassembly %s | tr -s ' '", options)));
}

TEST(disassembly_has_the_cost_of_each_instruction_and_the_lines_between)
{
    build("");
    Tape *tape = tape_of_app(true);
    const uint64_t hot = address_of("<work>:");
    const uint64_t call = address_of("call.*<work>");
    const uint64_t call_length = 5;
    for (int i = 0; i < 3; i++)
        tape_sample(tape, (TapeSample){.period = 1, .chain = USER_CHAIN(hot, call + call_length)});
    tape_tick(tape, call);

    const char *caller = disassembly_of(tape, "--select ^main$");
    assert_contains(caller, keep_string(string_format(
                                " app.c:14 work();\n 1 4 100%% %" PRIx64 " call", call - BASE)));
    assert_contains(disassembly_of(tape, "--select ^work$"),
                    keep_string(string_format(" 3 3 75.0%% %" PRIx64 " ", hot - BASE)));
}

TEST(disassembly_refuses_addresses_that_lie_within_instructions)
{
    build("");
    Tape *tape = tape_of_app(true);
    tape_tick(tape, address_of("call.*<work>") + 2);
    assert_contains(disassembly_of(tape, ""), "rebuilt after it was profiled");
}

TEST(disassembly_says_what_it_lacks)
{
    build("");
    scratch_bytes("perf.data", tape_as_file(tape_of_hot_spot(true)));
    assert_contains(
        output_of("f=$(command -v flametop); PATH=/nowhere $f $T/perf.data --view disassembly"),
        "needs objdump");
    assert_contains(output_of("flametop data/callgrind/calc.callgrind --view disassembly"),
                    "no addresses");
}
