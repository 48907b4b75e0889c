/* Check, with tests that register themselves: each NAME_test.c becomes the suite NAME. */
#ifndef TESTS_SUPPORT_TEST_H
#define TESTS_SUPPORT_TEST_H

#include <check.h>
#include <stdint.h>
#include <string.h>

void test_register(const char *file, const TTest *test, int repeats);

/* Runs the body `repeats` times, with `_i` counting from 0: a table's row, or a seed. */
#define TEST_EACH(name, repeats)                                   \
    static const TTest *name;                                      \
    __attribute__((constructor)) static void register_##name(void) \
    {                                                              \
        test_register(__FILE__, name, (int)(repeats));             \
    }                                                              \
    START_TEST(name)

#define TEST(name) TEST_EACH(name, 1)

#define assert_contains(text, part) \
    ck_assert_msg(strstr(text, part), "no \"%s\" in:\n%.1500s", part, text)
#define assert_lacks(text, part) \
    ck_assert_msg(!strstr(text, part), "\"%s\" in:\n%.1500s", part, text)

/* A seeded generator, the same on every machine. */
typedef struct {
    uint64_t state;
} Random;

static inline Random random_seeded(int seed)
{
    return (Random){(uint64_t)seed << 32};
}

/* From 0 up to, but not including, `limit`. */
uint32_t random_below(Random *random, size_t limit);

/* Until the test ends. */
void keep_to_one_core(void);

#endif
