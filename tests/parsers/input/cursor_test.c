#include "support/fixture.h"

#include "parsers/input/cursor.h"

/* A cursor on text that arrives `step` bytes at a time. */
typedef struct {
    Error error;
    Origin origin;
    Cursor cursor;
    size_t step;
} Trickle;

static size_t drip(Input *input, char *into, size_t room)
{
    const Trickle *trickle = input->state;
    const Text part = text_first(input_window(input->beneath), MIN(room, trickle->step));
    memcpy(into, part.at, part.length);
    input->beneath->at += part.length;
    return part.length;
}

static void release_trickle(void *object)
{
    Trickle *trickle = object;
    input_free(trickle->cursor.input);
    cursor_free(&trickle->cursor);
    error_clear(&trickle->error);
    free(trickle);
}

static Trickle *new_trickle(Text text, size_t step)
{
    static const InputSource source = {.fill = drip};
    Trickle *trickle = NEW(Trickle, 1);
    trickle->step = step;
    trickle->origin = (Origin){.name = "test", .fd = -1, .error = &trickle->error};
    trickle->cursor.input = input_stack(input_from_text(&trickle->origin, text), &source, trickle);
    return trickle;
}

static Cursor *trickling(const char *text, size_t step)
{
    return &((Trickle *)keep(new_trickle(text_of(text), step), release_trickle))->cursor;
}

static Cursor *cursor_on(const char *text)
{
    return trickling(text, SIZE_MAX);
}

/* Keys are made distinct, since jansson keeps only the last of a kind. */
static void write_string(Buffer *out, Random *random, uint32_t serial)
{
    static const char *const pieces[] = {
        "a",       "0123456789abcdef", " ", "\\\"", "\\\\", "\\n", "\\/",
        "\\u00e9", "\\ud83d\\ude00",   "é", "{",    "]",    ",",   ":",
    };
    buffer_append(out, text_of("\""));
    for (uint32_t count = random_below(random, 5); count; count--)
        buffer_append(out, text_of(pieces[random_below(random, COUNT_OF(pieces))]));
    buffer_format(out, "%.0u\"", serial);
}

static void write_space(Buffer *out, Random *random)
{
    static const char *const spaces[] = {"", "", "", "", "", " ", "\r\n\t  "};
    buffer_append(out, text_of(spaces[random_below(random, COUNT_OF(spaces))]));
}

/* NOLINTNEXTLINE(misc-no-recursion): `depth` bounds it. */
static void write_value(Buffer *out, Random *random, int depth)
{
    static const char *const scalars[] = {
        "0",
        "-1",
        "42",
        "0.1",
        "-2.5e-3",
        "1E+9",
        "9007199254740993",
        "1798776865073168.125",
        "123456789012345678901",
        "true",
        "false",
        "null",
    };
    enum { OBJECT, LIST, STRING, SCALAR, KINDS };
    const uint32_t kind = depth == 0  ? random_below(random, STRING)
                          : depth < 4 ? random_below(random, KINDS)
                                      : SCALAR;
    write_space(out, random);
    if (kind == SCALAR) {
        buffer_append(out, text_of(scalars[random_below(random, COUNT_OF(scalars))]));
    } else if (kind == STRING) {
        write_string(out, random, 0);
    } else {
        ARRAY_PUSH(out, kind == OBJECT ? '{' : '[');
        for (uint32_t left = random_below(random, 5) + !depth; left; left--) {
            if (kind == OBJECT) {
                write_space(out, random);
                write_string(out, random, left - 1);
                write_space(out, random);
                ARRAY_PUSH(out, ':');
            }
            write_value(out, random, depth + 1);
            write_space(out, random);
            buffer_append(out, text_of(left > 1 ? "," : ""));
        }
        ARRAY_PUSH(out, kind == OBJECT ? '}' : ']');
    }
}

static Text random_document(Random *random)
{
    Buffer text = {0};
    write_value(&text, random, 0);
    keep_string(text.at);
    return buffer_text(&text);
}

/* Builds what the cursor reads. With `random`, some values go through jansson instead. */
/* NOLINTNEXTLINE(misc-no-recursion): the documents are shallow. */
static json_t *rebuild(Cursor *cursor, Random *random)
{
    if (random && !random_below(random, 4))
        return cursor_value(cursor);
    json_t *value = NULL;
    switch (cursor_kind(cursor)) {
    case CURSOR_OBJECT:
        value = json_object();
        CURSOR_EACH_KEY (cursor, key) {
            char *name = text_copy(key);
            json_object_set_new(value, name, rebuild(cursor, random));
            free(name);
        }
        return value;
    case CURSOR_ARRAY:
        value = json_array();
        CURSOR_EACH_ITEM (cursor)
            json_array_append_new(value, rebuild(cursor, random));
        return value;
    case CURSOR_STRING: {
        const Text text = cursor_string(cursor);
        return json_stringn(text.length ? text.at : "", text.length);
    }
    case CURSOR_BOOLEAN:
        return json_boolean(cursor_boolean(cursor));
    case CURSOR_NULL:
        cursor_skip(cursor);
        return json_null();
    default:
        return json_real(cursor_number(cursor));
    }
}

static const size_t steps[] = {1, 2, 3, 7, 16, 17, SIZE_MAX};

TEST_EACH(it_reads_what_jansson_reads_wherever_the_refills_fall, 40)
{
    Random random = random_seeded(_i);
    const Text text = random_document(&random);
    json_t *expected = json_loadb(text.at, text.length, JSON_DECODE_INT_AS_REAL, NULL);
    ck_assert_ptr_nonnull(expected);
    for (size_t i = 0; i < 2 * COUNT_OF(steps); i++) {
        Trickle *trickle = new_trickle(text, steps[i / 2]);
        json_t *found = rebuild(&trickle->cursor, i % 2 ? &random : NULL);
        ck_assert(cursor_ok(&trickle->cursor));
        ck_assert_msg(json_equal(found, expected), "%.*s", TEXT_ARGS(text));
        json_decref(found);
        release_trickle(trickle);
    }
    json_decref(expected);
}

TEST_EACH(skipping_stops_right_after_the_value, 20)
{
    Random random = random_seeded(_i);
    const Text value = random_document(&random);
    const char *text = keep_string(string_format("[%.*s,7]", TEXT_ARGS(value)));
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        Cursor *cursor = trickling(text, steps[i]);
        ck_assert(cursor_array(cursor) && cursor_item(cursor));
        cursor_skip(cursor);
        ck_assert(cursor_item(cursor));
        ck_assert_int_eq(cursor_integer(cursor), 7);
        ck_assert(!cursor_item(cursor) && cursor_ok(cursor));
    }
}

TEST_EACH(members_are_claimed_in_any_order_and_spelling, 40)
{
    static const char *const keys[] = {"a", "ab", "a longer key", "\\u0061b", "abc", ""};
    static const size_t meanings[] = {0, 1, 2, 1, 3, 3};
    Random random = random_seeded(_i);
    double expected[4] = {0};
    Buffer text = {0};
    for (uint32_t i = 0, count = 1 + random_below(&random, 12); i < count; i++) {
        const size_t key = _i % 2 ? i % COUNT_OF(keys) : random_below(&random, COUNT_OF(keys));
        ARRAY_PUSH(&text, i ? ',' : '{');
        write_space(&text, &random);
        buffer_format(&text, "\"%s\"", keys[key]);
        write_space(&text, &random);
        ARRAY_PUSH(&text, ':');
        write_space(&text, &random);
        if (meanings[key] == 3)
            write_value(&text, &random, 1);
        else
            buffer_format(&text, "%u", 1U << i);
        expected[meanings[key]] += 1U << i;
    }
    buffer_append(&text, text_of("}7,"));
    buffer_string(&text);
    keep_string(text.at);
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        Cursor *cursor = trickling(text.at, steps[i]);
        double found[3] = {0};
        CURSOR_EACH_MEMBER (cursor, member) {
            if (cursor_claim(cursor, &member, "a"))
                found[0] += cursor_number(cursor);
            if (cursor_claim(cursor, &member, "ab"))
                found[1] += cursor_number(cursor);
            if (cursor_claim(cursor, &member, "a longer key"))
                found[2] += cursor_number(cursor);
        }
        ck_assert_mem_eq(found, expected, sizeof found);
        ck_assert_int_eq(cursor_integer(cursor), 7);
    }
}

TEST_EACH(runs_of_numbers_are_read_as_single_ones_are, 10)
{
    static const char *const oddities[] = {
        "-3", " 4", "5 ", "0.5", "1e3", "null", "12345678901234567890"};
    Random random = random_seeded(_i);
    Buffer text = {0};
    for (int i = 0; i < 5 * CURSOR_RUN; i++) {
        ARRAY_PUSH(&text, i ? ',' : '[');
        if (random_below(&random, 10 * (size_t)_i + 2))
            buffer_format(&text, "%.*s", 1 + (int)random_below(&random, 15), "918273645546372");
        else
            buffer_append(&text, text_of(oddities[random_below(&random, COUNT_OF(oddities))]));
    }
    ARRAY_PUSH(&text, ']');
    buffer_string(&text);
    keep_string(text.at);
    json_t *expected = json_loads(text.at, JSON_DECODE_INT_AS_REAL, NULL);
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        Numbers numbers = {0};
        cursor_numbers(trickling(text.at, steps[i]), &numbers);
        ck_assert_uint_eq(numbers.count, (size_t)5 * CURSOR_RUN);
        size_t same = 0;
        for (size_t at = 0; at < numbers.count; at++)
            same += numbers.at[at] == json_number_value(json_array_get(expected, at));
        ck_assert_uint_eq(same, numbers.count);
        ARRAY_FREE(&numbers);
    }
    json_decref(expected);
}

TEST_EACH(a_document_cut_anywhere_runs_out_and_is_not_called_damaged, 10)
{
    Random random = random_seeded(_i);
    const Text text = random_document(&random);
    for (size_t length = 0; length < text.length; length++) {
        Trickle *trickle = new_trickle(text_first(text, length), steps[length % COUNT_OF(steps)]);
        json_decref(rebuild(&trickle->cursor, length % 2 ? &random : NULL));
        ck_assert_msg(trickle->cursor.ran_out && !trickle->error.message, "at %zu: %s", length,
                      trickle->error.message);
        release_trickle(trickle);
    }
}

static const struct {
    const char *text, *message;
} damaged[] = {
    {"[1 2]", "test:1: damaged JSON: expected ',' or ']' at '2]'"},
    {"{\"a\":1,\n\"b\" 2}", "test:2: damaged JSON: expected ':' at '2}'"},
    {"{\"a\":1\"b\":2}", "test:1: damaged JSON: expected ',' or '}' at '\"b\":2}'"},
    {"{,\"a\":1}", "test:1: damaged JSON: expected a key at ',\"a\":1}'"},
    {"[,1]", "test:1: damaged JSON: expected a number at ',1]'"},
    {"[1.2.3]", "test:1: damaged JSON: expected a number at '1.2.3]'"},
    {"[NaN]", "test:1: damaged JSON: expected a number at 'NaN]'"},
    {"[trve]", "test:1: damaged JSON: expected true at 'trve]'"},
};

TEST_EACH(damage_is_reported_with_its_place, COUNT_OF(damaged))
{
    Cursor *cursor = cursor_on(damaged[_i].text);
    json_decref(rebuild(cursor, NULL));
    ck_assert_pstr_eq(cursor->input->origin->error->message, damaged[_i].message);
}

TEST(null_stands_in_for_any_type_and_a_last_comma_passes)
{
    Numbers numbers = {0};
    Cursor *cursor = cursor_on("null null [1,null,3,] ");
    ck_assert(!cursor_object(cursor) && !cursor_string(cursor).length);
    cursor_numbers(cursor, &numbers);
    ck_assert(cursor_ok(cursor) && numbers.count == 3 && numbers.at[1] == 0);
    ARRAY_FREE(&numbers);
}

TEST(bad_escapes_cost_only_themselves)
{
    ck_assert(text_is(cursor_string(cursor_on("\"\\x \\u12 \\ud800!\"")), "\\x \\u12 \uFFFD!"));
}

TEST(numbers_and_labels_may_be_quoted)
{
    ck_assert_double_eq(cursor_quoted_number(cursor_on("\"12.5\",")), 12.5);
    ck_assert(text_is(cursor_label(cursor_on(" 12 ,")), "12"));
    ck_assert(text_is(cursor_label(cursor_on("\"0x1\",")), "0x1"));
    ck_assert_int_eq(cursor_integer(cursor_on("1e300,")), INT64_MAX);
}
