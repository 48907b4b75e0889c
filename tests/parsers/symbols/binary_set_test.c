/* Each format of bare addresses is named from a program that the test builds. */
#include "support/fixture.h"
#include "support/shell.h"

#include "base/number.h"
#include "codec/pprof_schema.h"
#include "codec/protobuf.h"

#include <inttypes.h>
#include <sys/stat.h>

enum { BASE = 0x7000000 };

/* Returns the address of an instruction of `inner`, inlined in `main`. It is its offset too. */
static uint64_t build(void)
{
    scratch_file("app.c", "static inline __attribute__((always_inline)) void inner(void) {\n"
                          "    __asm__ volatile(\"nop; hot: nop; nop\");\n"
                          "}\n"
                          "int main(void) { inner(); }\n");
    Text line = text_of(output_of("cd $T && cc -O1 -g -fPIE -pie -Wl,--build-id=0x0102030405060708 "
                                  "app.c -o app && nm app | grep ' hot$'"));
    uint64_t address;
    ck_assert(number_take_hex(&line, &address));
    return address;
}

TEST_EACH(a_heap_profile_is_named_only_by_the_file_that_was_mapped, 2)
{
    const uint64_t address = build();
    const char *app = scratch_file("app", NULL);
    struct stat status;
    ck_assert_int_eq(stat(app, &status), 0);
    const Profile *profile = load_text(keep_string(string_format(
        "heap profile: 1: 8 [1: 8] @ heapprofile\n1: 8 [1: 8] @ 0x%" PRIx64 "\n"
        "MAPPED_LIBRARIES:\n%x-%x r-xp 00000000 00:00 %ju %s\n",
        BASE + address + 1, BASE, 2 * BASE, (uintmax_t)status.st_ino + (uintmax_t)_i, app)));
    ck_assert_str_eq(stacks_of(profile, "inuse_space"),
                     _i ? "[unknown in app] 8\n" : "main;inner 8\n");
}

static const char *samply_file(uint64_t address, const char *build_id)
{
    return scratch_file(
        "profile.json",
        keep_string(string_format(
            "{\"meta\": {\"preprocessedProfileVersion\": 49}, \"libs\": [{\"name\": \"app\", "
            "\"path\": \"%s\", \"codeId\": \"%s\", \"breakpadId\": \"AB120\"}], \"threads\": [{"
            "\"samples\": {\"stack\": [1]}, \"stackTable\": {\"prefix\": [null, 0], \"frame\": [0, "
            "1]},"
            "\"frameTable\": {\"func\": [0, 1]}, \"funcTable\": {\"name\": [0, 1], \"resource\": "
            "[-1, 0]},"
            "\"resourceTable\": {\"lib\": [0], \"name\": [2]},"
            "\"stringArray\": [\"start\", \"0x%" PRIx64 "\", \"app\"]}]}",
            scratch_file("app", NULL), build_id, address)));
}

TEST(samply_is_named_by_the_binary_with_lines_and_inlined_calls)
{
    const Profile *profile = load_file(samply_file(build(), "0102030405060708"));
    ck_assert_str_eq(stacks_of(profile, "samples"), "start;main;inner 1\n");
    ck_assert_str_eq(lines_of(profile, "inner", "samples"), "2 1 1\n");
    ck_assert_str_eq(lines_of(profile, "main", "samples"), "4 0 1\n");
}

TEST(samply_is_named_by_its_sidecar_without_the_binary)
{
    const char *path = samply_file(0x20, "ff");
    assert_contains(warnings_of(load_file(path)), "show addresses");
    scratch_file(
        "profile.syms.json",
        "{\"string_table\": [\"UNKNOWN\", \"parse\"], \"data\": [{\"debug_id\": \"ab-12\", "
        "\"symbol_table\": [{\"rva\": 16, \"symbol\": 1}], \"known_addresses\": [[32, 0]]}]}");
    ck_assert_str_eq(stacks_of(load_file(path), "samples"), "start;parse 1\n");
}

/* Each of the pairs is a field's number and its value. */
static void add_message(Buffer *file, uint32_t number, const uint64_t (*pairs)[2], size_t count)
{
    Buffer message = {0};
    for (size_t i = 0; i < count; i++)
        protobuf_append_integer(&message, (uint32_t)pairs[i][0], pairs[i][1]);
    protobuf_append_bytes(file, number, buffer_text(&message));
    ARRAY_FREE(&message);
}

#define ADD(file, number, ...)                                    \
    add_message(file, number, (const uint64_t[][2]){__VA_ARGS__}, \
                COUNT_OF(((const uint64_t[][2]){__VA_ARGS__})))

TEST_EACH(pprof_is_named_only_by_the_same_build, 3)
{
    enum { SAMPLES = 1, COUNT, PATH, BUILD_ID };
    static const char *const build_ids[] = {"0102030405060708", "ff02030405060708", ""};
    const uint64_t address = build();
    const char *const strings[] = {"", "samples", "count", scratch_file("app", NULL),
                                   build_ids[_i]};
    Buffer file = {0};
    ADD(&file, PPROF_SAMPLE_TYPE, {PPROF_TYPE_NAME, SAMPLES}, {PPROF_TYPE_UNIT, COUNT});
    ADD(&file, PPROF_SAMPLE, {PPROF_SAMPLE_LOCATIONS, 1}, {PPROF_SAMPLE_VALUES, 5});
    ADD(&file, PPROF_MAPPING, {PPROF_ID, 1}, {PPROF_MAPPING_START, BASE},
        {PPROF_MAPPING_LIMIT, 2ULL * BASE}, {PPROF_MAPPING_FILE, PATH},
        {PPROF_MAPPING_BUILD_ID, BUILD_ID});
    ADD(&file, PPROF_LOCATION, {PPROF_ID, 1}, {PPROF_LOCATION_MAPPING, 1},
        {PPROF_LOCATION_ADDRESS, BASE + address});
    for (size_t i = 0; i < COUNT_OF(strings); i++)
        protobuf_append_bytes(&file, PPROF_STRING, text_of(strings[i]));
    const Profile *profile = load_bytes(buffer_text(&file));
    ARRAY_FREE(&file);
    ck_assert_str_eq(stacks_of(profile, "samples"), _i ? "[app] 5\n" : "main;inner 5\n");
}
