/* The JSON of `node --prof-process --preprocess`: a table of code, and ticks that point into it. */
#include "parsers/core/format.h"

#include "parsers/formats/javascript/script.h"
#include "parsers/shapes/links.h"

typedef enum { CODE_OTHER, CODE_SCRIPT, CODE_NATIVE, CODE_LIBRARY } CodeType;

/* Few entries are ever sampled, so each becomes a function only when it is. */
typedef struct {
    uint32_t name, kind; /* In the reader's dictionary. */
    CodeType type;
    FunctionId function;
} Code;

typedef struct {
    double time; /* Microseconds. */
    size_t end;  /* Of its part of `frames`. */
} Tick;

typedef struct {
    Import *import;
    Dict texts;
    ARRAY(Code) code;
    ARRAY(Tick) ticks;
    IdArray frames; /* Rows of `code`, leaf first; NONE for an address that V8 could not place. */
    Scripts scripts;
} Reader;

static CodeType type_named(Text name)
{
    return text_is(name, "JS")           ? CODE_SCRIPT
           : text_is(name, "CPP")        ? CODE_NATIVE
           : text_is(name, "SHARED_LIB") ? CODE_LIBRARY
                                         : CODE_OTHER;
}

static void read_code(Reader *reader)
{
    Cursor *json = &reader->import->json;
    Code code = {.function = NONE};
    CURSOR_EACH_KEY (json, key) {
        if (text_is(key, "type"))
            code.type = type_named(cursor_string(json));
        else if (text_is(key, "name"))
            code.name = dict_intern(&reader->texts, cursor_string(json));
        else if (text_is(key, "kind"))
            code.kind = dict_intern(&reader->texts, cursor_string(json));
        else
            cursor_skip(json);
    }
    if (cursor_ok(json))
        ARRAY_PUSH(&reader->code, code);
}

/* Each row of code is followed by an offset into it. As in V8's own report, an address that was not
 * placed matters only as the leaf. */
static void read_stack(Reader *reader)
{
    Cursor *json = &reader->import->json;
    size_t position = 0;
    CURSOR_EACH_ITEM (json) {
        if (position % 2 && cursor_kind(json) != CURSOR_NUMBER) {
            cursor_skip(json);
            position++;
            continue;
        }
        double run[CURSOR_RUN];
        const size_t count = cursor_number_run(json, run);
        for (size_t i = position % 2; i < count; i += 2) {
            if (run[i] >= 0 || position + i == 0)
                ARRAY_PUSH(&reader->frames, run[i] >= 0 ? row_of_number(run[i]) : NONE);
        }
        position += count;
        import_check_depth(reader->import, position / 2);
    }
}

static void read_tick(Reader *reader)
{
    Cursor *json = &reader->import->json;
    double time = 0;
    CURSOR_EACH_KEY (json, key) {
        if (text_is(key, "s"))
            read_stack(reader);
        else if (text_is(key, "tm"))
            time = cursor_number(json);
        else
            cursor_skip(json);
    }
    if (cursor_ok(json))
        ARRAY_PUSH(&reader->ticks, (Tick){time, reader->frames.count});
}

/* In `name position`, both may hold blanks: `get size /my app/a.js:3:9`. */
static FunctionId script_named(Reader *reader, Text text)
{
    const char *blank = text_find(text, " file://");
    if (!blank)
        blank = text_find(text, " /");
    if (!blank)
        blank = text_find_last_char(text, ' ');
    if (!blank)
        return import_name(reader->import, text);
    return script_function(reader->import, &reader->scripts, text_between(text.at, blank),
                           text_between(blank + 1, text_end(text)));
}

static FunctionId function_of_code(Reader *reader, const Code *code)
{
    Text name = dict_text(&reader->texts, code->name);
    Text module = dict_text(&reader->texts, code->kind);
    if (code->type == CODE_SCRIPT)
        return script_named(reader, name);
    if (code->type == CODE_LIBRARY)
        module = text_base_name(name);
    /* Old versions keep the letter that nm puts before a symbol. */
    if (code->type == CODE_NATIVE && name.length > 2 && name.at[1] == ' ')
        name = text_after(name, 2);
    return import_symbol(reader->import, name, module, (Text){0}, 0);
}

/* NONE when a frame's code is missing. */
static StackId stack_between(Reader *reader, size_t start, size_t end)
{
    Import *import = reader->import;
    StackId stack = ROOT;
    while (end-- > start) {
        const uint32_t row = reader->frames.at[end];
        if (row == NONE)
            return import_call(import, stack, import_name(import, text_of("[unknown]")));
        if (row >= reader->code.count) {
            import_dangling(import, "code");
            return NONE;
        }
        Code *code = &reader->code.at[row];
        if (code->function == NONE)
            code->function = function_of_code(reader, code);
        stack = import_call(import, stack, code->function);
    }
    return stack;
}

static void import_ticks(Reader *reader)
{
    const MetricId samples = import_sample_count(reader->import);
    size_t start = 0;
    ARRAY_EACH (tick, &reader->ticks) {
        const StackId stack = stack_between(reader, start, tick->end);
        if (stack != NONE)
            import_sample(reader->import, stack,
                          (Sample){.start = tick->time * NANOSECONDS_PER_MICROSECOND,
                                   .amount = 1,
                                   .metric = (uint8_t)samples,
                                   .counter = NO_COUNTER});
        start = tick->end;
    }
}

static void read_v8_log(Import *import)
{
    Cursor *json = &import->json;
    Reader reader = {.import = import};
    dict_intern(&reader.texts, text_of(""));
    CURSOR_EACH_KEY (json, key) {
        if (text_is(key, "code")) {
            CURSOR_EACH_ITEM (json)
                read_code(&reader);
        } else if (text_is(key, "ticks")) {
            CURSOR_EACH_ITEM (json)
                read_tick(&reader);
        } else {
            cursor_skip(json);
        }
    }
    import_ticks(&reader);
    dict_free(&reader.texts);
    ARRAY_FREE(&reader.code);
    ARRAY_FREE(&reader.ticks);
    ARRAY_FREE(&reader.frames);
    scripts_free(&reader.scripts);
}

const Format v8_log_format = {
    .id = "v8-log",
    .description = "V8's tick log, as node --prof-process --preprocess prints it",
    .json_marks = {"ticks.tm ticks.s", "functions.codes", "code.name code.type code.kind"},
    .read_json = read_v8_log,
};
