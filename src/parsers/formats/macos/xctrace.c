/* The XML of `xctrace export`: a <row> for each sample. An element is spelt out once, with an id,
 * and later ones that are equal to it only have a ref to that id. */
#include "parsers/core/format.h"

#include "base/idmap.h"
#include "base/number.h"

#include <expat.h>

#define ROOT_TAG "<trace-query-result"

typedef enum {
    ROW,
    SAMPLE_TIME,
    THREAD,
    WEIGHT,
    CYCLE_WEIGHT,
    PMC_EVENT,
    TAGGED_BACKTRACE,
    BACKTRACE,
    FRAME,
    BINARY,
    PATH,
    SOURCE,
    OTHER,
} Kind;

static const char *const tags[OTHER] = {
    "row",       "sample-time", "thread", "weight", "cycle-weight", "pmc-event", "tagged-backtrace",
    "backtrace", "frame",       "binary", "path",   "source",
};

/* What an element stands for: a number, or the id of a string, function or stack. */
typedef struct {
    Kind kind;
    uint32_t id;
    double number;
} Value;

typedef struct {
    Value value;
    uint64_t id;
    bool has_id, is_ref;
} Element;

typedef struct {
    Kind weight_kind; /* ROW while it has no weight. */
    double time, weight;
    StringId thread;
    StackId stack;
} XmlRow;

typedef struct {
    Import *import;
    XML_Parser parser;
    bool is_finished;
    ARRAY(Element) open;
    ARRAY(Value) values;
    IdMap value_of_id;
    Buffer text;
    XmlRow row;
    IdArray frames;
    Function function;
} Reader;

static const char *find_root(Text text)
{
    for (Text line; text_take_line(&text, &line);) {
        const char *root = text_find(line, ROOT_TAG);
        if (root && text_starts(text_trim_start(line), "<"))
            return root;
    }
    return NULL;
}

static bool probe(const Head *head)
{
    const char *root = find_root(head->text);
    return root && text_find(text_between(root, text_end(head->text)), "<node");
}

static inline bool is_same(const char *a, const char *b)
{
    return *a == *b && strcmp(a, b) == 0;
}

static const char *attribute(const char **attributes, const char *name)
{
    for (; *attributes; attributes += 2) {
        if (is_same(attributes[0], name))
            return attributes[1];
    }
    return "";
}

/* The parser is told that the file is Latin-1, so that a byte that is not UTF-8 spoils only its own
 * character. This gives back the file's bytes. */
static StringId string_of(Reader *reader, Text recoded)
{
    Buffer bytes = {0};
    for (size_t i = 0; i < recoded.length; i++) {
        char byte = recoded.at[i];
        if ((byte == '\xc2' || byte == '\xc3') && i + 1 < recoded.length)
            byte = (char)((byte & 3) << 6 | (recoded.at[++i] & 0x3f));
        ARRAY_PUSH(&bytes, byte);
    }
    const StringId string = import_string(reader->import, buffer_text(&bytes));
    ARRAY_FREE(&bytes);
    return string;
}

static bool parse_id(const char **attributes, const char *name, uint64_t *id)
{
    Text digits = text_of(attribute(attributes, name));
    return number_take_unsigned(&digits, id);
}

static void resolve(Reader *reader, Element *element)
{
    const uint32_t index = idmap_get(&reader->value_of_id, element->id);
    if (index != NONE && reader->values.at[index].kind == element->value.kind)
        element->value = reader->values.at[index];
    else
        input_fail(reader->import->input, "a <%s> refers to no earlier one",
                   tags[element->value.kind]);
}

static void read_attributes(Reader *reader, Value *value, const char **attributes)
{
    uint64_t line;
    if (value->kind == ROW) {
        reader->row = (XmlRow){0};
    } else if (value->kind == THREAD) {
        value->id = string_of(reader, text_of(attribute(attributes, "fmt")));
    } else if (value->kind == BINARY) {
        value->id = string_of(reader, text_of(attribute(attributes, "name")));
    } else if (value->kind == FRAME) {
        const char *name = attribute(attributes, "name");
        reader->function = (Function){
            .name = string_of(reader, text_of(*name ? name : attribute(attributes, "addr")))};
    } else if (value->kind == SOURCE && parse_id(attributes, "line", &line)) {
        reader->function.line = (uint32_t)MIN(line, UINT32_MAX);
    }
}

static void start_element(void *context, const char *tag, const char **attributes)
{
    Reader *reader = context;
    Element element = {0};
    while (element.value.kind < OTHER && !is_same(tags[element.value.kind], tag))
        element.value.kind++;
    reader->text.count = 0;
    if (element.value.kind != OTHER) {
        element.is_ref = parse_id(attributes, "ref", &element.id);
        element.has_id = !element.is_ref && parse_id(attributes, "id", &element.id);
        if (element.is_ref)
            resolve(reader, &element);
        else
            read_attributes(reader, &element.value, attributes);
    }
    ARRAY_PUSH(&reader->open, element);
    import_check_depth(reader->import, reader->open.count);
}

static void add_text(void *context, const char *text, int length)
{
    Reader *reader = context;
    /* An element that was spread over lines has white space around its text. */
    if (reader->open.count && ARRAY_LAST(&reader->open).value.kind != OTHER && *text != '\n')
        buffer_append(&reader->text, (Text){text, (size_t)length});
}

/* Works out the value of an element from its contents. */
static void evaluate(Reader *reader, Value *value)
{
    Import *import = reader->import;
    switch (value->kind) {
    case SAMPLE_TIME:
    case WEIGHT:
    case CYCLE_WEIGHT:
    case PMC_EVENT:
        if (!number_parse(buffer_text(&reader->text), &value->number))
            input_fail(import->input, "a <%s> holds no number", tags[value->kind]);
        break;
    case PATH:
        value->id = string_of(reader, text_trim(buffer_text(&reader->text)));
        break;
    case FRAME:
        value->id = import_function(import, reader->function);
        break;
    case BACKTRACE:
    case TAGGED_BACKTRACE: /* It holds either frames or a backtrace. */
        value->id = reader->frames.count ? import_leaf_first(import, ROOT, &reader->frames)
                                         : reader->row.stack;
        reader->frames.count = 0;
        break;
    default:
        break;
    }
}

static void add_row(Import *import, const XmlRow *row)
{
    static const struct {
        const char *name;
        Unit unit;
    } metrics[] = {
        [WEIGHT] = {"time", UNIT_NANOSECONDS},
        [CYCLE_WEIGHT] = {"cycles", UNIT_CYCLES},
        [PMC_EVENT] = {"events", UNIT_COUNT},
    };
    if (!metrics[row->weight_kind].name)
        return;
    Sample sample = {.start = row->time, .amount = row->weight};
    sample.metric = (uint8_t)import_metric(import, text_of(metrics[row->weight_kind].name),
                                           metrics[row->weight_kind].unit);
    sample.counter = (uint8_t)import_sample_count(import);
    import_thread(import, import_text(import, row->thread));
    import_sample(import, row->stack, sample);
}

/* Gives a value to the row, backtrace or frame that it is part of. */
static void apply(Reader *reader, Value value)
{
    switch (value.kind) {
    case ROW:
        add_row(reader->import, &reader->row);
        break;
    case SAMPLE_TIME:
        reader->row.time = value.number;
        break;
    case THREAD:
        reader->row.thread = value.id;
        break;
    case WEIGHT:
    case CYCLE_WEIGHT:
    case PMC_EVENT:
        reader->row.weight_kind = value.kind;
        reader->row.weight = value.number;
        break;
    case BACKTRACE:
    case TAGGED_BACKTRACE:
        reader->row.stack = value.id;
        break;
    case FRAME:
        import_push_frame(reader->import, &reader->frames, value.id);
        break;
    case BINARY:
        reader->function.module = value.id;
        break;
    case PATH:
        reader->function.file = value.id;
        break;
    default:
        break;
    }
}

static void end_element(void *context, const char *tag)
{
    (void)tag;
    Reader *reader = context;
    Element element = ARRAY_POP(&reader->open);
    if (input_failed(reader->import->input))
        return;
    if (!element.is_ref)
        evaluate(reader, &element.value);
    if (element.has_id) {
        *idmap_slot(&reader->value_of_id, element.id) = (uint32_t)reader->values.count;
        ARRAY_PUSH(&reader->values, element.value);
    }
    apply(reader, element.value);
    reader->is_finished = !reader->open.count;
}

/* expat gets a line at a time, so that a fault is reported with the right line number. */
static void parse(Reader *reader)
{
    Input *input = reader->import->input;
    while (!reader->is_finished && input_peek(input, 1).length) {
        const char *newline = text_find_char(input_window(input), '\n');
        const Text piece = text_between(input->at, newline ? newline + 1 : input->end);
        input->at = text_end(piece);
        if (XML_Parse(reader->parser, piece.at, (int)piece.length, false) || reader->is_finished)
            continue;
        const enum XML_Error fault = XML_GetErrorCode(reader->parser);
        if (fault == XML_ERROR_NO_MEMORY)
            fatal("out of memory");
        input_fail(input, "damaged XML: %s", XML_ErrorString(fault));
    }
    XML_Parse(reader->parser, NULL, 0, true);
    if (!reader->is_finished)
        import_incomplete(reader->import, "it ends inside the XML document");
}

static void read_xctrace(Import *import)
{
    /* Starting at the root passes over other text, and over any entities that it might declare. */
    const char *root = find_root(input_window(import->input));
    if (!root)
        return;
    import->input->at = root;
    Reader reader = {.import = import,
                     .value_of_id = IDMAP_START,
                     .parser = memory_checked(XML_ParserCreate("ISO-8859-1"))};
    XML_SetUserData(reader.parser, &reader);
    XML_SetElementHandler(reader.parser, start_element, end_element);
    XML_SetCharacterDataHandler(reader.parser, add_text);
    parse(&reader);
    if (import_is_empty(import) && reader.is_finished)
        input_refuse(import->input, "this xctrace table has no samples with a weight; export "
                                    "one whose schema is time-profile or cpu-profile");
    XML_ParserFree(reader.parser);
    ARRAY_FREE(&reader.open);
    ARRAY_FREE(&reader.values);
    idmap_free(&reader.value_of_id);
    ARRAY_FREE(&reader.text);
    ARRAY_FREE(&reader.frames);
}

const Format xctrace_format = {
    .id = "xctrace",
    .description = "Instruments' time and CPU profiles, as the XML of xctrace export",
    .probe_text = probe,
    .read = read_xctrace,
};
