#include "parsers/input/ahead.h"
#include "support/fixture.h"

#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

enum { LINES = 120000 };

/* Long enough to be read ahead, with a line longer than a block's headroom now and then. */
static Buffer long_profile(int seed, double *total)
{
    Random random = random_seeded(seed);
    Buffer text = {0};
    for (int line = 0; line < LINES; line++) {
        const uint32_t count = 1 + random_below(&random, 9);
        const int padding = line % 20011 == 20010 ? (int)random_below(&random, 600000) : 0;
        buffer_format(&text, "main;f%u;%*sg %u\n", random_below(&random, 50), padding, "", count);
        *total += count;
    }
    return text;
}

static const char *pack(const char *path, const Buffer *text)
{
    gzFile file = gzopen(path, "wb1");
    ck_assert_int_eq(gzwrite(file, text->at, (unsigned)text->count), (int)text->count);
    ck_assert_int_eq(gzclose(file), Z_OK);
    return path;
}

static const char *save(Buffer *text, bool packed)
{
    const char *path = packed ? pack(scratch_file("long.gz", NULL), text)
                              : scratch_file("long", buffer_string(text));
    ARRAY_FREE(text);
    return path;
}

TEST_EACH(a_long_file_gives_what_its_text_does, 4)
{
    double total = 0;
    Buffer text = long_profile(_i, &total);
    const char *expected = stacks_of(load_bytes(buffer_text(&text)), "samples");
    const Profile *profile = load_file_on_two_threads(save(&text, _i % 2));
    ck_assert_double_eq(grand_total(profile, "samples"), total);
    ck_assert(strcmp(stacks_of(profile, "samples"), expected) == 0);
}

TEST_EACH(a_late_fault_has_its_line, 2)
{
    double total = 0;
    Buffer text = long_profile(_i, &total);
    buffer_format(&text, "a;b -1\n%*s", 1 << 21, "");
    const char *path = save(&text, _i);
    Error error = {0};
    ck_assert_ptr_null(load_joined(&(Paths){&path, 1, 1}, NULL, JOIN_FILES, NULL, &error));
    assert_contains(keep_string(error.message), ":120001: the value -1 is negative");
}

TEST(a_late_cut_is_incomplete)
{
    double total = 0;
    Buffer text = long_profile(0, &total);
    const char *path = save(&text, true);
    struct stat status;
    ck_assert(stat(path, &status) == 0 && truncate(path, status.st_size - 100) == 0);
    assert_contains(warnings_of(load_file_on_two_threads(path)), "its compressed data ends early");
}

TEST(late_damage_is_refused)
{
    double total = 0;
    Buffer text = long_profile(0, &total);
    const char *path = save(&text, true);
    FILE *file = fopen(path, "r+");
    ck_assert(file && fseek(file, -8, SEEK_END) == 0 && fputs("bad!", file) >= 0 && !fclose(file));
    Error error = {0};
    ck_assert_ptr_null(load_joined(&(Paths){&path, 1, 1}, NULL, JOIN_FILES, NULL, &error));
    assert_contains(keep_string(error.message), "damaged gzip data");
}

/* Stands for a second load that ends when this one is half done. */
static bool free_the_core_midway(void *batches_before, const Progress *progress)
{
    if (progress->bytes_read < progress->size / 2)
        ck_assert_uint_eq(ahead_batches_filled(), *(const size_t *)batches_before);
    else
        ahead_share_cores(false);
    return true;
}

/* Folded text is read ahead in blocks, and perf script through a relay. */
TEST_EACH(a_load_takes_up_a_core_that_becomes_free, 2)
{
    Buffer text = {0};
    for (int line = 0; line < LINES; line++)
        buffer_format(&text,
                      _i ? "app 1 1.0: 1 cycles:\n\t%16x f (app)\n\n" : "main;function%x 1\n",
                      line % 100);
    const char *path = save(&text, false);
    keep_to_one_core();
    size_t before = ahead_batches_filled();
    ahead_share_cores(true);
    const Watcher watcher = {free_the_core_midway, &before};
    const Profile *profile =
        keep_profile(load_joined(&(Paths){&path, 1, 1}, NULL, JOIN_FILES, &watcher, &(Error){0}));
    ck_assert_uint_gt(ahead_batches_filled(), before);
    ck_assert_double_eq(grand_total(profile, "samples"), LINES);
}

TEST(a_short_file_needs_no_thread)
{
    const size_t before = ahead_batches_filled();
    load_file(scratch_file("short", "a;b 1\n"));
    ck_assert_uint_eq(ahead_batches_filled(), before);
}
