#include "model/query/own_code.h"
#include "support/screen.h"
#include "support/shell.h"

/* Frames as sketch() spells them, each called by a `main` that is the user's. */
static const char *const others[] = {
    "get||/env/lib/python3.12/site-packages/django/db.py",
    "dumps||/usr/lib/python3.11/json/__init__.py",
    "_find_and_load||<frozen importlib._bootstrap>",
    "get||django/db/models/query.py",
    "run||threading.py",
    "<built-in method builtins.len>",
    "scan|acorn|/srv/node_modules/acorn/index.js",
    "open|node|node:fs",
    "(garbage collector)",
    "net/http.Serve|net/http|/opt/go/src/net/http/server.go",
    "github.com/a/b.Run|github.com/a/b|github.com/a/b@v1.2.0/run.go",
    "memcpy|libc.so.6",
    "inflate|/usr/lib/libpng16.so.16",
    "schedule|[kernel.kallsyms]",
    "push_back|app|/usr/include/c++/12/bits/stl_vector.h",
    "void std::sort<int*>(int*, int*)|app",
    "operator new(unsigned long)",
    "<alloc::vec::Vec<T> as core::ops::Drop>::drop|app",
    "parse|app|/home/me/.cargo/registry/src/toml/de.rs",
    "java.util.HashMap.get|java.util|java/util/HashMap.java",
    "Data.Map.Internal.insert|Data.Map.Internal",
    "[unknown]",
    "allocate||new_allocator.h",
};

static const char *const own[] = {
    "__init__||/srv/shop/cart.py",
    "view||shop/views.py",
    "dumps||/srv/shop/json.py",
    "handle|server.js|/usr/src/app/server.js",
    "(anonymous)|node.js|/srv/node.js",
    "shop/cart.Add|shop/cart|shop/cart/add.go",
    "io.shop.Cart.add|io.shop|io/shop/Cart.java",
    "std::hash<Key>::operator()|app|/srv/key.h",
    "std::vector<int> load<int>(char const*)|app",
    "serve|/usr/bin/server|/src/server.c",
    "solve|libsolver.so.2",
    "serve|/usr/local/bin/server",
    "Data.Trie.insert|Data.Trie|src/Data/Trie.hs",
};

static bool is_own_beneath_main(const char *frame)
{
    const Profile *profile =
        sketch("test", "time", keep_string(string_format("main|app;%s=1", frame)));
    const bool *is_own = keep(own_code_find(profile), free);
    ck_assert(is_own[function_of(profile, "main")]);
    return is_own[stack_function(&profile->stacks, profile->records.at[0].stack)];
}

TEST_EACH(libraries_and_runtimes_are_not_own, COUNT_OF(others))
{
    ck_assert_msg(!is_own_beneath_main(others[_i]), "%s", others[_i]);
}

TEST_EACH(what_only_resembles_a_library_is_own, COUNT_OF(own))
{
    ck_assert_msg(is_own_beneath_main(own[_i]), "%s", own[_i]);
}

static const char *own_stacks(const char *lines)
{
    const Query query = {.own_code = true};
    return stacks_of_tree(tree_of(sketch("test", "time", lines), &query), 0);
}

TEST(the_nearest_own_caller_pays)
{
    ck_assert_str_eq(own_stacks("_start;main;qsort|libc.so.6;compare;strcmp|libc.so.6=3\n"
                                "_start;main;qsort|libc.so.6=2\n"
                                "_start=1"),
                     "[hidden] 1\nmain 2\nmain;compare 3\n");
}

TEST(an_installed_program_is_own_when_nothing_else_is)
{
    ck_assert_str_eq(own_stacks("load|node|node:module;check|tsc|/node_modules/tsc/a.js;"
                                "open|node|node:fs=2"),
                     "check 2\n");
}

TEST(bare_native_frames_around_scripts_are_the_interpreter)
{
    ck_assert_str_eq(own_stacks("uv_run;v8::Call;handle||/srv/app.js;ossl_init=2"), "handle 2\n");
}

TEST(the_key_shows_what_is_own_and_is_undone)
{
    App *app = screen_of(sketch("test", "time",
                                "view||shop/views.py;get||django/db.py=5\n"
                                "view||shop/views.py;sum||shop/cart.py;log||app.py=1"),
                         "--view top");
    press(app, "o");
    assert_shows(app, "own code (shop, app.py)");
    assert_hides(app, "get");
    press(app, "!");
    assert_shows(app, "Taken as your own code");
    press(app, "<Esc>u");
    assert_shows(app, "get");
    assert_hides(app, "own code (");
}

TEST(the_pauses_of_a_collector_are_the_runtime)
{
    assert_lacks(output_of("flametop --own-code --metric wait --export folded data/jfr/depot.jfr"),
                 "G1Full");
    assert_lacks(output_of("flametop --own-code --export folded "
                           "data/ghc-eventlog/plain.eventlog.gz"),
                 "generation");
}
