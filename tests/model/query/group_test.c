#include "support/screen.h"

static const Profile *instances(void)
{
    return sketch("test", "time",
                  "main;walk;walk;void sort<int>(int*)=1\n"
                  "main;walk;walk;Item* sort<Item, std::less<Item> >(Item*);Set<int>::add(int)=2\n"
                  "main;operator<<(Log&, std::vector<int>)=4\n"
                  "main;Set<char>::add(char)=8");
}

TEST(instances_share_a_row_and_other_functions_stay)
{
    const Query query = {.grouping = GROUP_BY_TEMPLATE};
    ck_assert_str_eq(stacks_of_tree(tree_of(instances(), &query), 0),
                     "main;Set<>::add 8\n"
                     "main;operator<<(Log&, std::vector<int>) 4\n"
                     "main;walk;walk;sort<> 1\n"
                     "main;walk;walk;sort<>;Set<>::add 2\n");
}

TEST(a_filter_on_a_template_takes_all_its_instances)
{
    App *app = screen_of(instances(), "--view top");
    press(app, "bbbb");
    assert_shows(app, "by template");
    assert_cursor(app, "Set<>::add");
    press(app, "d");
    ck_assert_double_eq(session_total(&app->session, 0), 5);
    press(app, "gd");
    ck_assert_double_eq(session_total(&app->session, 0), 1);
}
