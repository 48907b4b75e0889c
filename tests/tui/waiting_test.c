#include "support/screen.h"

static const char *second_metric(const char *weights, const char *options)
{
    App *app = screen_of(sketch("x", "time alloc wait", weights), options);
    press(app, "c");
    return metric_name(app->session.profile, app->session.other).at;
}

TEST(c_sets_waiting_beside_work_when_there_is_more_of_it)
{
    ck_assert_str_eq(second_metric("main=2 9 3", ""), "wait");
    ck_assert_str_eq(second_metric("main=3 9 2", ""), "alloc");
    ck_assert_str_eq(second_metric("main=3 9 2", "--metric wait"), "time");
}
