#include "parsers/formats/folded/austin.h"

#include "base/number.h"
#include "parsers/formats/folded/folded_stack.h"

/* What the numbers of a line are. MODE_FULL has `TIME,IS_IDLE,BYTES`. */
typedef enum { MODE_TIME, MODE_MEMORY, MODE_FULL } Mode;

typedef struct {
    Import *import;
    FoldedStack stack;
    Mode mode;
} Reader;

typedef struct {
    double microseconds, idle, bytes;
} Values;

bool austin_has_header(Text head)
{
    return text_starts(head, "# austin: ") || text_find(head, "\n# austin: ");
}

static void read_comment(Reader *reader, Text line)
{
    Recording *recording = &reader->import->recording;
    double microseconds;
    if (text_skip(&line, "# mode: ")) {
        reader->mode = text_is(line, "memory") ? MODE_MEMORY
                       : text_is(line, "full") ? MODE_FULL
                                               : MODE_TIME;
    } else if (text_skip(&line, "# austin: ")) {
        char *profiler = string_format("Austin %.*s", TEXT_ARGS(line));
        recording->profiler = import_string(reader->import, text_of(profiler));
        free(profiler);
    } else if (text_skip(&line, "# interval: ") && number_parse(line, &microseconds)) {
        recording->interval = microseconds * NANOSECONDS_PER_MICROSECOND;
    } else if (text_skip(&line, "# duration: ") && number_parse(line, &microseconds)) {
        recording->duration = microseconds * NANOSECONDS_PER_MICROSECOND;
    }
}

static bool parse_values(Text word, Mode mode, Values *values)
{
    if (mode == MODE_FULL)
        return number_parse(text_take_until(&word, ','), &values->microseconds) &&
               number_parse(text_take_until(&word, ','), &values->idle) &&
               number_parse(word, &values->bytes);
    return number_parse(word, mode == MODE_MEMORY ? &values->bytes : &values->microseconds);
}

/* Takes `P310;T0:310;`, which is the process and the interpreter with its thread. */
static bool take_thread(Import *import, Text *stack)
{
    const char *start = stack->at;
    Text process = text_take_until(stack, ';');
    const Text thread = text_take_until(stack, ';');
    if (!text_skip(&process, "P") || !text_starts(thread, "T"))
        return false;
    import_label(import, text_of("process"), process);
    char *name = string_format("%.*s %.*s", TEXT_ARGS(text_between(start, text_end(process))),
                               TEXT_ARGS(thread));
    import_thread(import, text_of(name));
    free(name);
    return true;
}

static void add(Reader *reader, const char *metric, Unit unit, double value)
{
    Import *import = reader->import;
    const MetricId id = import_metric(import, text_of(metric), unit);
    if (value != 0)
        call_path_add(&reader->stack.path, import, id, value);
}

static bool read_sample(Reader *reader, Text line)
{
    Values values = {0};
    if (!parse_values(text_take_last_word(&line), reader->mode, &values))
        return false;
    line = text_trim(line);
    if (!take_thread(reader->import, &line))
        return false;
    folded_stack_read(&reader->stack, reader->import, line);
    const double time = values.microseconds * NANOSECONDS_PER_MICROSECOND;
    if (reader->mode != MODE_MEMORY)
        add(reader, "time", UNIT_NANOSECONDS, time);
    if (reader->mode == MODE_FULL)
        add(reader, "cpu", UNIT_NANOSECONDS, values.idle != 0 ? 0 : time);
    if (reader->mode != MODE_TIME) {
        add(reader, "alloc", UNIT_BYTES, MAX(values.bytes, 0));
        add(reader, "freed", UNIT_BYTES, MAX(-values.bytes, 0));
    }
    return true;
}

void austin_read(Import *import)
{
    Reader reader = {.import = import};
    for (Text line; input_line(import->input, &line);) {
        if (text_starts(line, "#"))
            read_comment(&reader, line);
        else if (line.length && !read_sample(&reader, line))
            import_skip_line(import);
    }
    folded_stack_free(&reader.stack);
}
