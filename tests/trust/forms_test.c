/* A sample gives the same table after what editors, Windows, logs and pastebins do to it. */
#include "trust/samples.h"

#include <unistr.h>
#include <zstd.h>

/* A change to the lines of a text. */
typedef struct {
    const char *name;
    const char *above, *below;
    const char *gutter; /* Follows each line's number. */
    const char *prefix, *ending;
} Layout;

static const Layout layouts[] = {
    {"CRLF", .ending = "\r\n"},
    {"CR", .ending = "\r"},
    {"a byte order mark", .above = "\xef\xbb\xbf"},
    {"trailing blanks", .ending = " \t \n"},
    {"blank lines around it", .above = "\n \n\n", .below = "\n\n \n"},
    {"double spacing", .ending = "\n\n"},
    {"text above", .above = "Here is the slow run:\n\n$ ./profile.sh --all\n"},
    {"text below", .below = "\nDone. Thanks for looking!\n"},
    {"a code fence", .above = "```\n", .below = "```"},
    {"the numbers of cat -n", .gutter = "\t"},
    {"the numbers of grep -n", .gutter = ":"},
    {"the numbers of an editor", .gutter = " | "},
    {"time stamps", .prefix = "2024-01-02T03:04:05.6789012Z "},
};

static Text kept(Buffer buffer)
{
    return (Text){keep(buffer.at, free), buffer.count};
}

static const char *or_else(const char *string, const char *absent)
{
    return string ? string : absent;
}

static Text laid_out(Text text, const Layout *layout)
{
    Buffer out = {0};
    buffer_append(&out, text_of(or_else(layout->above, "")));
    for (unsigned number = 1; text.length; number++) {
        if (layout->gutter)
            buffer_format(&out, "%*u%s", *layout->gutter == '\t' ? 6 : 0, number, layout->gutter);
        buffer_append(&out, text_of(or_else(layout->prefix, "")));
        buffer_append(&out, text_take_until(&text, '\n'));
        buffer_append(&out, text_of(or_else(layout->ending, "\n")));
    }
    buffer_append(&out, text_of(or_else(layout->below, "")));
    return kept(out);
}

static Text in_utf16(Text text, bool swapped)
{
    const Text marked = laid_out(text, &(Layout){.above = "\xef\xbb\xbf", .ending = "\r\n"});
    size_t count = 0;
    uint16_t *units =
        keep(u8_to_u16((const uint8_t *)marked.at, marked.length, NULL, &count), free);
    ck_assert_ptr_nonnull(units);
    for (size_t i = 0; swapped && i < count; i++)
        units[i] = __builtin_bswap16(units[i]);
    return (Text){(const char *)units, count * sizeof *units};
}

static Text in_zstd(Text text)
{
    const size_t room = ZSTD_compressBound(text.length);
    char *packed = keep(NEW_UNSET(char, room), free);
    return (Text){packed, ZSTD_compress(packed, room, text.at, text.length, 1)};
}

/* The --json report, up to its warnings. */
static Text table_text(const Profile *profile)
{
    const Text report = written(write_json, tree_of(profile, NULL), 0);
    return text_between(report.at, text_find(report, "\"warnings\":"));
}

/* A sample as it is stored. */
typedef struct {
    const char *path;
    Text bytes, table;
} Clean;

static Clean clean_sample(int index)
{
    const Text bytes = file_bytes(sample_path(index));
    return (Clean){sample_path(index), bytes, table_text(load_bytes(bytes))};
}

static void assert_same(const Clean *clean, const char *form, Text bytes)
{
    enum { SHOWN = 100 };
    const Profile *profile = try_loading(bytes);
    ck_assert_msg(profile, "%s with %s: %s", clean->path, form, refusal_of_bytes(bytes));
    ck_assert_msg(!profile->incomplete, "%s with %s: %s", clean->path, form, warnings_of(profile));
    const Text table = table_text(profile);
    const size_t same = text_common_prefix(table, clean->table);
    const size_t from = same - MIN(same, SHOWN / 2);
    ck_assert_msg(text_equals(table, clean->table), "%s with %s:\n%.*s\ninstead of\n%.*s",
                  clean->path, form, SHOWN, table.at + from, SHOWN, clean->table.at + from);
}

TEST_EACH(compression_changes_nothing, sample_count())
{
    const Clean clean = clean_sample(_i);
    assert_same(&clean, "gzip", gzipped(clean.bytes));
    assert_same(&clean, "zstd", in_zstd(clean.bytes));
}

TEST_EACH(the_form_of_a_text_changes_nothing, sample_count())
{
    if (format_of_sample(_i)->probe_binary)
        return;
    const Clean clean = clean_sample(_i);
    assert_same(&clean, "UTF-16", in_utf16(clean.bytes, false));
    assert_same(&clean, "UTF-16 in the other order", in_utf16(clean.bytes, true));
    for (Text shorter = clean.bytes; text_skip_suffix(&shorter, "\n");)
        assert_same(&clean, "no final newline", shorter);
    for (const Layout *layout = layouts; layout < layouts + COUNT_OF(layouts); layout++) {
        /* `1:main;f 2` is valid as it stands. */
        if (!format_of_sample(_i)->is_free_text || strcmp(or_else(layout->gutter, ""), ":") != 0)
            assert_same(&clean, layout->name, laid_out(clean.bytes, layout));
    }
}

/* Where the keys are data, such as the ids of frames, no tool adds one. */
static bool is_keyed_by_data(const char *key)
{
    return strcmp(key, "frames") == 0 || strcmp(key, "edges") == 0 || strcmp(key, "lines") == 0;
}

/* Reorders the keys of every object, and adds an unknown one. */
/* NOLINTNEXTLINE(misc-no-recursion): the samples are shallow. */
static void shuffle_keys(json_t *value, const char *name, Random *random)
{
    for (size_t i = 0; i < json_array_size(value); i++)
        shuffle_keys(json_array_get(value, i), "", random);
    if (!json_is_object(value))
        return;
    ARRAY(char *) keys = {0};
    for (void *at = json_object_iter(value); at; at = json_object_iter_next(value, at))
        ARRAY_PUSH(&keys, string_copy(json_object_iter_key(at)));
    if (!is_keyed_by_data(name))
        json_object_set_new(value, "addedLater", json_pack("{s:[i,s]}", "name", 1, "]}"));
    while (keys.count) {
        char **chosen = &keys.at[random_below(random, keys.count)];
        json_t *member = json_incref(json_object_get(value, *chosen));
        shuffle_keys(member, *chosen, random);
        json_object_del(value, *chosen);
        json_object_set_new(value, *chosen, member);
        free(*chosen);
        *chosen = keys.at[--keys.count];
    }
    ARRAY_FREE(&keys);
}

static Text dumped(const json_t *document, size_t flags)
{
    return text_of(keep_string(json_dumps(document, flags)));
}

TEST_EACH(the_form_of_json_changes_nothing, sample_count())
{
    enum { SHUFFLES = 3 };
    const Clean clean = clean_sample(_i);
    json_t *document = json_loadb(clean.bytes.at, clean.bytes.length, 0, NULL);
    if (!document)
        return;
    assert_same(&clean, "indentation", dumped(document, JSON_INDENT(2) | JSON_ENSURE_ASCII));
    assert_same(&clean, "sorted keys", dumped(document, JSON_SORT_KEYS | JSON_ESCAPE_SLASH));
    Random random = random_seeded(_i);
    for (int i = 0; i < SHUFFLES; i++) {
        shuffle_keys(document, "", &random);
        assert_same(&clean, "shuffled and unknown keys", dumped(document, JSON_COMPACT));
    }
    json_decref(document);
}

TEST_EACH(a_byte_that_is_not_utf8_costs_only_its_character, sample_count())
{
    const Clean clean = clean_sample(_i);
    if (format_of_sample(_i)->probe_binary || !text_find(clean.table, "\"main\""))
        return;
    char *spoilt = keep(text_copy(clean.bytes), free);
    for (char *name = spoilt; (name = strstr(name, "main")) != NULL;)
        name[2] = '\xe9';
    const Profile *profile = load_text(spoilt);
    ck_assert_msg(text_find(table_text(profile), "\"ma\\uFFFDn\""), "%s", clean.path);
    ck_assert_double_eq(profile_total(profile, 0), profile_total(load_bytes(clean.bytes), 0));
}
