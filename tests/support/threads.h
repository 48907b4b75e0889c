/* Tells whether the code under test used a second thread. */
#ifndef TESTS_SUPPORT_THREADS_H
#define TESTS_SUPPORT_THREADS_H

/* Fails unless this test has started a thread. On a single core, parsers rightly start none. */
void assert_second_core_was_used(void);

#endif
