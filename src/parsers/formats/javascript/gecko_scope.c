#include "parsers/formats/javascript/gecko_scope.h"

static const char *const table_names[GECKO_TABLES] = {
    "samples", "stackTable", "frameTable", "funcTable", "resourceTable", "sources",
};

typedef struct {
    Import *import;
    GeckoDocument *document;
} Reader;

static GeckoScope *new_scope(Reader *reader, GeckoScope *outer)
{
    GeckoScope *scope = NEW(GeckoScope, 1);
    scope->outer = outer;
    ARRAY_PUSH(&reader->document->scopes, scope);
    return scope;
}

static uint32_t read_name(Reader *reader, Cursor *json)
{
    return dict_intern(&reader->document->names, cursor_label(json));
}

static void read_strings(Cursor *json, GeckoScope *scope)
{
    ARRAY_RESERVE(&scope->strings, 1);
    CURSOR_EACH_ITEM (json) {
        buffer_append(&scope->strings, cursor_label(json));
        if (cursor_ok(json))
            ARRAY_PUSH(&scope->string_ends, scope->strings.count);
    }
}

static void read_categories(Reader *reader, Cursor *json)
{
    uint32_t index = 0;
    CURSOR_EACH_ITEM (json) {
        for (bool is_object = cursor_object(json); is_object && cursor_seek(json, "name");) {
            if (text_is(cursor_string(json), "Idle"))
                reader->document->idle_category = index;
        }
        index++;
    }
}

static void read_product(Reader *reader, Text product)
{
    import_title(reader->import, product);
    reader->document->is_vernier = text_is(product, "Ruby/Vernier");
}

/* A table that is not read states its length, or else lists its rows. */
static void count_unread(Reader *reader, Cursor *json, const char *kind)
{
    if (cursor_kind(json) != CURSOR_OBJECT) {
        cursor_skip(json);
        return;
    }
    uint64_t rows = 0, length = 0;
    CURSOR_EACH_KEY (json, key) {
        if (text_is(key, "length")) {
            length = number_to_uint32(cursor_number(json));
        } else if (text_is(key, "data")) {
            CURSOR_EACH_ITEM (json) {
                cursor_skip(json);
                rows++;
            }
        } else {
            cursor_skip(json);
        }
    }
    if (rows || length)
        import_unread_events(reader->import, text_of(kind), MAX(rows, length));
}

static void read_meta(Reader *reader, Cursor *json, GeckoScope *scope)
{
    CURSOR_EACH_KEY (json, key) {
        if (text_is(key, "interval"))
            scope->interval = cursor_number(json);
        else if (text_is(key, "startTime"))
            scope->start = cursor_number(json);
        else if (text_is(key, "product") && !scope->outer)
            read_product(reader, cursor_string(json));
        else if (text_is(key, "categories") && !scope->outer)
            read_categories(reader, json);
        else if (text_is(key, "presymbolicated"))
            reader->document->is_from_perf = cursor_boolean(json);
        else
            cursor_skip(json);
    }
}

static void read_content(Reader *reader, Cursor *json, GeckoScope *scope, Text key)
{
    size_t table = 0;
    while (table < GECKO_TABLES && !text_is(key, table_names[table]))
        table++;
    if (table < GECKO_TABLES)
        gecko_table_read(json, &scope->tables[table]);
    else if (text_is(key, "stringTable") || text_is(key, "stringArray"))
        read_strings(json, scope);
    else if (text_is(key, "meta"))
        read_meta(reader, json, scope);
    else if (text_is(key, "libs") && !scope->outer && !reader->document->libraries)
        reader->document->libraries = cursor_value(json);
    else if (text_is(key, "name"))
        scope->name = read_name(reader, json);
    else if (text_is(key, "processName"))
        scope->process = read_name(reader, json);
    else if (text_is(key, "markers"))
        count_unread(reader, json, "markers");
    else if (text_is(key, "jsAllocations") || text_is(key, "nativeAllocations"))
        count_unread(reader, json, "allocations");
    else if (text_is(key, "pid"))
        scope->pid = read_name(reader, json);
    else if (text_is(key, "tid"))
        scope->tid = read_name(reader, json);
    else
        cursor_skip(json);
}

/* NOLINTNEXTLINE(misc-no-recursion): MOST_LEVELS bounds it. */
static void read_scope(Reader *reader, Cursor *json, GeckoScope *scope, int level)
{
    enum { MOST_LEVELS = 8 };
    if (level > MOST_LEVELS) {
        input_fail(json->input, "processes are nested deeper than the limit of %d", MOST_LEVELS);
    } else if (cursor_kind(json) == CURSOR_STRING) {
        /* Old versions hold a child process as a document inside a string. */
        Cursor inner = {.input = input_from_text(json->input->origin, cursor_string(json))};
        read_scope(reader, &inner, scope, level + 1);
        if (inner.ran_out && cursor_ok(json))
            input_fail(json->input, "the profile of a child process is cut short");
        input_free(inner.input);
        cursor_free(&inner);
    } else {
        CURSOR_EACH_KEY (json, key) {
            if (text_is(key, "threads") || text_is(key, "processes")) {
                CURSOR_EACH_ITEM (json)
                    read_scope(reader, json, new_scope(reader, scope), level + 1);
            } else if (text_is(key, "profile") || text_is(key, "shared")) {
                read_scope(reader, json, scope, level + 1);
            } else {
                read_content(reader, json, scope, key);
            }
        }
    }
}

void gecko_document_read(Import *import, GeckoDocument *document)
{
    Reader reader = {import, document};
    document->idle_category = NONE;
    dict_intern(&document->names, text_of(""));
    read_scope(&reader, &import->json, new_scope(&reader, NULL), 0);
}

void gecko_document_free(GeckoDocument *document)
{
    ARRAY_EACH (each, &document->scopes) {
        GeckoScope *scope = *each;
        for (size_t table = 0; table < GECKO_TABLES; table++)
            gecko_table_free(&scope->tables[table]);
        ARRAY_FREE(&scope->strings);
        ARRAY_FREE(&scope->string_ends);
        ARRAY_FREE(&scope->is_idle);
        links_free(&scope->links);
        free(scope);
    }
    ARRAY_FREE(&document->scopes);
    dict_free(&document->names);
    json_decref(document->libraries);
}

GeckoScope *gecko_owner(GeckoScope *scope, GeckoTableId table)
{
    while (scope->outer && !scope->tables[table].is_usable)
        scope = scope->outer;
    return scope;
}

const GeckoTable *gecko_table(GeckoScope *scope, GeckoTableId table)
{
    static const GeckoTable empty;
    const GeckoTable *found = &gecko_owner(scope, table)->tables[table];
    return found->is_usable ? found : &empty;
}

Text gecko_string(const GeckoScope *scope, double index)
{
    while (scope->outer && !scope->string_ends.count)
        scope = scope->outer;
    const uint32_t row = row_of_number(index);
    if (row >= scope->string_ends.count)
        return (Text){0};
    const size_t start = row ? scope->string_ends.at[row - 1] : 0;
    return (Text){scope->strings.at + start, scope->string_ends.at[row] - start};
}
