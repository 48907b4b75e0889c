#include "support/test.h"

#include "base/dict.h"

#include <sched.h>

static Dict suite_names;
static ARRAY(TCase *) cases;

void test_register(const char *file, const TTest *test, int repeats)
{
    Text name = text_base_name(text_of(file));
    text_skip_suffix(&name, "_test.c");
    const uint32_t suite = dict_intern(&suite_names, name);
    if (suite == cases.count)
        ARRAY_PUSH(&cases, tcase_create(dict_text(&suite_names, suite).at));
    tcase_add_loop_test(cases.at[suite], test, 0, repeats);
}

uint32_t random_below(Random *random, size_t limit)
{
    return (uint32_t)(hash_integer(random->state++ * 0x2545f4914f6cdd1dU + 1) % limit);
}

void keep_to_one_core(void)
{
    cpu_set_t core;
    CPU_ZERO(&core);
    CPU_SET((size_t)sched_getcpu(), &core);
    ck_assert_int_eq(sched_setaffinity(0, sizeof core, &core), 0);
}

int main(void)
{
    /* Only there to end a hang: no test depends on speed. */
    const double timeout_seconds = 120;
    SRunner *runner = srunner_create(NULL);
    for (uint32_t i = 0; i < cases.count; i++) {
        Suite *suite = suite_create(dict_text(&suite_names, i).at);
        tcase_set_timeout(cases.at[i], timeout_seconds);
        suite_add_tcase(suite, cases.at[i]);
        srunner_add_suite(runner, suite);
    }
    srunner_run_all(runner, CK_ENV);
    /* A misspelt CK_RUN_SUITE must not pass. */
    const bool failed = srunner_ntests_failed(runner) || !srunner_ntests_run(runner);
    srunner_free(runner);
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
