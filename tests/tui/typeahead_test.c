#include "support/test.h"
#include "tui/typeahead.h"

/* Keys before the bar were typed before the screen showed that it was busy. */
static const struct {
    Mode mode;
    int key;
    const char *keys;
    Interrupt expected;
} cases[] = {
    {MODE_VIEW, 'f', "|jj", INTERRUPT_NOTHING},
    {MODE_VIEW, 'f', "|jjq", INTERRUPT_QUIT},
    {MODE_VIEW, 'f', "q|", INTERRUPT_QUIT},
    {MODE_VIEW, 'f', "j|\033", INTERRUPT_CANCEL},
    {MODE_VIEW, 'f', "\033|", INTERRUPT_CANCEL},
    {MODE_VIEW, 'f', "|\033q", INTERRUPT_QUIT},
    {MODE_VIEW, 'f', "\n\033|", INTERRUPT_NOTHING},
    {MODE_VIEW, 'f', "|/sql", INTERRUPT_NOTHING},
    {MODE_VIEW, 'f', "|/sql\033", INTERRUPT_NOTHING},
    {MODE_VIEW, 'f', "|/sql\nq", INTERRUPT_QUIT},
    {MODE_VIEW, 'f', "|?jq", INTERRUPT_NOTHING},
    {MODE_VIEW, 'f', "|?qq", INTERRUPT_QUIT},
    {MODE_VIEW, 'f', "wa.svg\nq|", INTERRUPT_NOTHING},
    {MODE_VIEW, 't', "s|q", INTERRUPT_NOTHING},
    {MODE_VIEW, 't', "|q", INTERRUPT_QUIT},
    {MODE_SEARCH, 's', "|ql", INTERRUPT_NOTHING},
    {MODE_SEARCH, 's', "|ql\033", INTERRUPT_CANCEL},
    {MODE_FILE_NAME, '\n', "q|", INTERRUPT_NOTHING},
    {MODE_FILE_NAME, '\n', "|q", INTERRUPT_QUIT},
    {MODE_CONFIRM_OVERWRITE, 'y', "q|q", INTERRUPT_QUIT},
};

TEST_EACH(q_and_esc_jump_the_queue_unless_they_mean_something_else, COUNT_OF(cases))
{
    Typeahead keys = {0};
    Waiting waiting = {.mode = cases[_i].mode, .key = cases[_i].key, .can_cancel = true};
    for (const char *key = cases[_i].keys; *key; key++) {
        if (*key == '|')
            waiting.blind_count = typeahead_count(&keys);
        else
            typeahead_add(&keys, (Event){.key = *key});
    }
    ck_assert_int_eq(typeahead_interrupt(&keys, waiting), cases[_i].expected);
    ARRAY_FREE(&keys.events);
}
