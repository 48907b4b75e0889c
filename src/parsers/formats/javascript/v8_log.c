/* The JSON of `node --prof-process --preprocess`: a table of code, and ticks that point into it. */
#include "parsers/core/format.h"

#include "parsers/formats/javascript/script.h"
#include "parsers/shapes/links.h"

typedef enum { CODE_OTHER, CODE_SCRIPT, CODE_NATIVE, CODE_LIBRARY } CodeType;

/* Few entries are ever sampled, so each becomes a function only when it is. */
typedef struct {
    uint32_t name, kind; /* In the reader's dictionary. */
    CodeType type;
    ScriptFrameId frame; /* NONE unless it was sampled. */
    FunctionId function;
} Code;

typedef struct {
    double time; /* Microseconds. */
    size_t end;  /* Of its part of `frames`. */
    bool is_idle;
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
    Code code = {.frame = NONE};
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

/* V8's states ATOMICS_WAIT and IDLE. Before the first was added, IDLE had its number. */
static bool is_idle_state(double state)
{
    enum { ATOMICS_WAIT = 7, IDLE = 8 };
    return state == ATOMICS_WAIT || state == IDLE;
}

static void read_tick(Reader *reader)
{
    Cursor *json = &reader->import->json;
    double time = 0;
    bool is_idle = false;
    CURSOR_EACH_KEY (json, key) {
        if (text_is(key, "s"))
            read_stack(reader);
        else if (text_is(key, "tm"))
            time = cursor_number(json);
        else if (text_is(key, "vm"))
            is_idle = is_idle_state(cursor_number(json));
        else
            cursor_skip(json);
    }
    if (cursor_ok(json))
        ARRAY_PUSH(&reader->ticks, (Tick){time, reader->frames.count, is_idle});
}

static ScriptFrameId frame_named(Reader *reader, Text name, Text module)
{
    ScriptFrame frame = {.name = import_string(reader->import, name)};
    frame.module = import_string(reader->import, module);
    return scripts_frame(&reader->scripts, frame);
}

/* In `name position`, both may hold blanks: `get size /my app/a.js:3:9`. Each tier of a function
 * has code of its own under the same text, so they all become one function. */
static ScriptFrameId script_named(Reader *reader, Text text)
{
    const char *blank = text_find(text, " file://");
    if (!blank)
        blank = text_find(text, " /");
    if (!blank)
        blank = text_find_last_char(text, ' ');
    if (!blank)
        return frame_named(reader, text, (Text){0});
    return scripts_frame_at(reader->import, &reader->scripts, text_between(text.at, blank),
                            text_between(blank + 1, text_end(text)));
}

static ScriptFrameId frame_of_code(Reader *reader, const Code *code)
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
    return frame_named(reader, name, module);
}

/* Gives each row of code that was sampled its function. */
static void find_functions(Reader *reader)
{
    ARRAY_EACH (row, &reader->frames) {
        if (*row < reader->code.count && reader->code.at[*row].frame == NONE)
            reader->code.at[*row].frame = frame_of_code(reader, &reader->code.at[*row]);
    }
    ARRAY_EACH (code, &reader->code) {
        if (code->frame != NONE)
            code->function = scripts_function(reader->import, &reader->scripts, code->frame);
    }
}

static StackId call_idle(Reader *reader, StackId caller)
{
    const ScriptFrameId idle = frame_named(reader, text_of(SCRIPT_IDLE), (Text){0});
    return import_call(reader->import, caller,
                       scripts_function(reader->import, &reader->scripts, idle));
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
        stack = import_call(import, stack, reader->code.at[row].function);
    }
    return stack;
}

static void import_ticks(Reader *reader)
{
    const MetricId samples = import_sample_count(reader->import);
    size_t start = 0;
    ARRAY_EACH (tick, &reader->ticks) {
        StackId stack = stack_between(reader, start, tick->end);
        if (stack != NONE && tick->is_idle)
            stack = call_idle(reader, stack);
        if (stack != NONE)
            import_sample(reader->import, stack,
                          (Sample){.start = tick->time * NANOSECONDS_PER_MICROSECOND,
                                   .amount = 1,
                                   .metric = (uint8_t)samples,
                                   .counter = NO_COUNTER});
        start = tick->end;
    }
    if (reader->ticks.count)
        reader->import->recording.duration =
            (ARRAY_LAST(&reader->ticks).time - reader->ticks.at[0].time) *
            NANOSECONDS_PER_MICROSECOND;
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
    find_functions(&reader);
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
