#include "model/package.h"
#include "support/sketch.h"

static const struct {
    const char *path, *package;
} cases[] = {
    {"/srv/env/lib/python3.12/site-packages/django/db/models.py", "django"},
    {"/usr/lib/python3/dist-packages/six.py", "six"},
    {"C:\\Python312\\Lib\\site-packages\\numpy\\core\\numeric.py", "numpy"},
    {"/usr/lib/python3.11/json/encoder.py", "json"},
    {"/usr/lib/python3.11/os.py", "os"},
    {"<frozen importlib._bootstrap>", "importlib"},
    {"django/db/models.py", "django"},
    {"./tools/build.py", "build.py"},
    {"/srv/shop/views.py", "views.py"},
    {"/srv/shop/__init__.py", "shop"},
    {"/srv/node_modules/a/node_modules/@babel/core/lib/index.js", "@babel/core"},
    {"node:fs", "node"},
    {"/srv/app.ts", "app.ts"},
    {"/var/lib/gems/3.1.0/gems/rack-test-2.1.0/lib/rack/test.rb", "rack-test"},
    {"/usr/lib/ruby/3.1.0/set.rb", "ruby"},
    {"/srv/main.c", ""},
};

TEST_EACH(a_script_belongs_to_its_package, COUNT_OF(cases))
{
    ck_assert_str_eq(keep_string(text_copy(path_package(text_of(cases[_i].path)))),
                     cases[_i].package);
}

TEST(scripts_are_grouped_by_package)
{
    const Profile *profile = sketch("test", "time",
                                    "main||/srv/app.py;get||/env/site-packages/django/a.py;"
                                    "run||/env/site-packages/django/b.py=3\n"
                                    "scan|[jit]|/srv/node_modules/acorn/a.js=1");
    const Query query = {.grouping = GROUP_BY_MODULE};
    ck_assert_str_eq(stacks_of_tree(tree_of(profile, &query), 0), "acorn 1\napp.py;django 3\n");
}
