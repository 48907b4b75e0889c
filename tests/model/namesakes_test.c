#include "model/name.h"
#include "model/namesakes.h"
#include "support/sketch.h"

static void release_symbols(void *symbols)
{
    symbols_free(symbols);
}

static void release_namesakes(void *namesakes)
{
    namesakes_free(namesakes);
}

static Namesakes *namesakes_of(const char *const *names, size_t count)
{
    Symbols *symbols = keep(symbols_new(), release_symbols);
    for (size_t i = 0; i < count; i++)
        symbols_named(symbols, text_of(names[i]));
    return keep(namesakes_new(symbols), release_namesakes);
}

static const char *label(Namesakes *namesakes, FunctionId function, size_t width)
{
    Buffer scratch = {0};
    char *copy = text_copy(namesakes_label(namesakes, &scratch, function, width));
    ARRAY_FREE(&scratch);
    return keep_string(copy);
}

static const char *const names[] = {
    "void jit::Pipeline::Run<jit::ParsePhase, int>(jit::Graph*)",
    "bool jit::Pipeline::Run<jit::SchedulePhase, int>(jit::Graph*)",
    "InstantiateFunction std::map<int, shop::Order, std::less<int>>::operator[]",
    "InstantiateFunction std::map<int, shop::Customer, std::less<int>>::operator[]",
    "shop::Log::write(shop::Order const&, unsigned long) const",
    "shop::Log::write(shop::Customer const&, unsigned long) const",
    "shop::Cache<shop::Order, shop::Clock>::evict(unsigned long)",
};

static const struct {
    FunctionId function;
    size_t width;
    const char *expected;
} labels[] = {
    {0, 40, "jit::Pipeline::Run<ParsePhase>"},
    {1, 20, "Run<SchedulePhase>"},
    {1, 10, "Run<Sche" NAME_ELLIPSIS ">"},
    {1, 6, "Run"},
    {2, 60, "InstantiateFunction std::map<Order>::operator[]"},
    {3, 38, "Instantiate" NAME_ELLIPSIS " map<Customer>::operator[]"},
    {3, 25, "map<Customer>::operator[]"},
    {3, 12, "operator[]"},
    {4, 20, "write(Order const&)"},
    {6, 30, "shop::Cache::evict"},
};

TEST_EACH(what_sets_a_name_apart_outlasts_its_qualifiers, COUNT_OF(labels))
{
    ck_assert_str_eq(
        label(namesakes_of(names, COUNT_OF(names)), labels[_i].function, labels[_i].width),
        labels[_i].expected);
}

TEST_EACH(instances_have_distinct_labels_given_room, 20)
{
    static const char *const types[] = {"int",         "int*",           "lib::Key",
                                        "lib::KeySet", "lib::Box<char>", "lib::Box<long>"};
    enum { INSTANCES = 12, WIDTH = 50 };
    Random random = random_seeded(_i);
    const char *instances[INSTANCES];
    for (size_t i = 0; i < INSTANCES; i++) {
        const char *first = types[random_below(&random, COUNT_OF(types))];
        instances[i] = keep_string(
            string_format("some::rather::long_way::to::the::class_of::Table<%s, %s>::find(int)",
                          first, types[random_below(&random, COUNT_OF(types))]));
    }
    Namesakes *namesakes = namesakes_of(instances, INSTANCES);
    for (FunctionId a = 0; a < symbols_count(namesakes->symbols); a++) {
        for (FunctionId b = 0; b < a; b++)
            ck_assert_str_ne(label(namesakes, a, WIDTH), label(namesakes, b, WIDTH));
    }
}

TEST_EACH(any_names_get_labels_that_keep_something, 40)
{
    static const char *const parts[] = {"a", "B ", "::", ".", "<",  ">",
                                        "(", ")",  ",",  " ", "語", "operator"};
    enum { NAMES = 16 };
    Random random = random_seeded(_i);
    const char *odd_names[NAMES];
    for (size_t i = 0; i < NAMES; i++) {
        Buffer name = {0};
        buffer_append(&name, text_of(i % 2 ? "f<" : "f("));
        for (uint32_t length = random_below(&random, 8); length; length--)
            buffer_append(&name, text_of(parts[random_below(&random, COUNT_OF(parts))]));
        buffer_append(&name, text_of(i % 2 ? ">" : ")"));
        odd_names[i] = keep_string(text_copy(buffer_text(&name)));
        ARRAY_FREE(&name);
    }
    Namesakes *namesakes = namesakes_of(odd_names, NAMES);
    for (FunctionId id = 0; id < symbols_count(namesakes->symbols); id++)
        ck_assert_str_ne(label(namesakes, id, random_below(&random, 12)), "");
}

static const char *const sketched = "get||a/x.py=1\nget||a/y.py=2\n"
                                    "run||/app.js|12:3=4\nrun||/app.js|40:3=8\n"
                                    "||/app.js|1:120=16\n||/app.js|1:455=32\nalone||/app.js|7:1=64";

TEST(a_position_never_cuts_the_name)
{
    const Profile *profile =
        sketch("x", "time", "render||app.js|1200:3=1\nrender||app.js|1400:3=1");
    Namesakes *namesakes = keep(namesakes_new(profile->symbols), release_namesakes);
    ck_assert_str_eq(label(namesakes, 0, 11), "render:1200");
    ck_assert_str_eq(label(namesakes, 0, 10), "render");
}

TEST(folded_namesakes_stay_apart_when_read_back)
{
    const char *folded = stacks_of(sketch("x", "time", sketched), "time");
    ck_assert_str_eq(folded, "JS: /app.js:1:120 16\nJS: /app.js:1:455 32\n"
                             "JS:run /app.js:12:3 4\nJS:run /app.js:40:3 8\n"
                             "alone 64\nget (a/x.py) 1\nget (a/y.py) 2\n");
    ck_assert_str_eq(stacks_of_tree(tree_of(load_text(folded), NULL), 0), folded);
}

TEST(the_svg_labels_namesakes_with_their_places)
{
    const char *svg = written(write_svg, tree_of(sketch("x", "time", sketched), NULL), 0).at;
    assert_contains(svg, ">(anonymous) app.js:1:455</text>");
    assert_contains(svg, ">run:40</text>");
}

/* So many widths make the remembered names displace each other. */
TEST(a_label_does_not_depend_on_those_that_were_asked_for_before)
{
    Namesakes *used = namesakes_of(names, COUNT_OF(names));
    for (size_t turn = 0; turn < 2000; turn++) {
        const FunctionId function = (FunctionId)(turn % COUNT_OF(names));
        const size_t width = turn % 79;
        Namesakes *fresh = namesakes_new(used->symbols);
        const char *expected = label(fresh, function, width);
        namesakes_free(fresh);
        ck_assert_str_eq(label(used, function, width), expected);
    }
}
