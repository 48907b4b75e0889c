/* Java thread dumps, from jstack, jcmd, SIGQUIT or ThreadMXBean. Each thread counts once a dump.
 *
 *     "main" #1 prio=5 os_prio=0 tid=0x00007f1c nid=0x21a7 waiting on condition
 *        java.lang.Thread.State: TIMED_WAITING (sleeping)
 *             at java.lang.Thread.sleep(java.base@17.0.15/Native Method)
 *             - locked <0x00000000f0237400> (a java.lang.Object)
 *             at shop.Till.close(Till.java:25)
 */
#include "parsers/core/format.h"

#include "parsers/shapes/frame_cache.h"

#define STATE_LINE "java.lang.Thread.State: "

typedef struct {
    Import *import;
    MetricId metric;
    bool is_open; /* The lines belong to a thread. */
    IdArray frames;
    IdArray carrier; /* The frames of the thread on which a virtual one is mounted. */
    FrameCache cache;
    LabelSetId dump_labels;
    unsigned dump_count;
    bool is_in_dump, awaits_end; /* Only HotSpot's own dumps have a last line. */
} Reader;

/* Leaves what follows the name. The report of a deadlock repeats stacks under a bare name, which
 * is no header. */
static bool take_header(Text *line, Text *name)
{
    static const char *const marks[] = {" prio=", " os_prio=", " tid=", " Id=", " - Thread t@"};
    Text rest = *line;
    uint64_t number;
    const bool is_numbered = text_skip(&rest, "#") && number_take_unsigned(&rest, &number);
    if (!text_skip(&rest, is_numbered ? " \"" : "\""))
        return false;
    const char *lock_owner = text_find(rest, " owned by \"");
    const char *quote =
        text_find_last_char(lock_owner ? text_between(rest.at, lock_owner) : rest, '"');
    if (!quote)
        return false;
    const Text details = text_between(quote + 1, text_end(rest));
    bool is_header = is_numbered;
    for (size_t i = 0; !is_header && i < COUNT_OF(marks); i++)
        is_header = text_find(details, marks[i]) != NULL;
    if (is_header) {
        *name = text_between(rest.at, quote);
        *line = details;
    }
    return is_header;
}

/* Leaves `CLASS.METHOD(PLACE)`. `jcmd Thread.dump_to_file` once wrote frames without the `at`. */
static bool take_frame(Text *line)
{
    Text rest = *line;
    const bool is_marked = text_skip(&rest, "at ");
    const char *open = text_find_char(rest, '(');
    if (!open || !text_find_char(text_between(open, text_end(rest)), ')'))
        return false;
    const Text method = text_between(rest.at, open);
    if (!text_find_char(method, '.') || (!is_marked && text_find_char(method, ' ')))
        return false;
    *line = rest;
    return true;
}

/* Drops the loader and module of `app//shop.Till`, and the address of `Till$$Lambda$1/0x7f01`,
 * which differs from run to run. */
static Text plain_class(Text name)
{
    for (const char *slash; (slash = text_find_last_char(name, '/')) != NULL;) {
        const Text last = text_between(slash + 1, text_end(name));
        if (last.length && !is_digit(*last.at))
            return last;
        name = text_between(name.at, slash);
    }
    return name;
}

static Location parse_frame(Import *import, Text text)
{
    const Text qualified = text_take_until(&text, '(');
    const char *dot = text_find_last_char(qualified, '.');
    const Text owner = dot ? text_between(qualified.at, dot) : qualified;
    const Text class_name = plain_class(owner);
    const char *package_end = text_find_last_char(class_name, '.');
    const Text package = text_between(class_name.at, package_end ? package_end : class_name.at);
    Location location = {0};
    Text source = text_base_name(text_take_until(&text, ')'));
    number_take_last(&source, ':', &location.line);

    Buffer name = {0}, file = {0};
    buffer_set(&name, class_name);
    buffer_append(&name, text_after(qualified, owner.length));
    if (text_find_char(source, '.')) { /* Not `Native Method` or `Unknown Source`. */
        for (Text rest = package; rest.length; ARRAY_PUSH(&file, '/'))
            buffer_append(&file, text_take_until(&rest, '.'));
        buffer_append(&file, source);
    }
    location.function = import_symbol(import, buffer_text(&name), package, buffer_text(&file), 0);
    ARRAY_FREE(&name);
    ARRAY_FREE(&file);
    return location;
}

/* The JVM calls its own threads RUNNABLE even while they wait, and they run no Java code. */
static void add_thread_without_stack(const Reader *reader)
{
    Import *import = reader->import;
    const FunctionId nothing = import_name(import, text_of("[no stack]"));
    import_mark_idle(import, nothing);
    import_add(import, import_call(import, ROOT, nothing), reader->metric, 1);
}

static void finish_thread(Reader *reader)
{
    Import *import = reader->import;
    ARRAY_EACH (frame, &reader->carrier)
        ARRAY_PUSH(&reader->frames, *frame);
    if (reader->is_open && reader->frames.count)
        import_add_traced(import, import_trace(import, ids_slice(&reader->frames)), reader->metric,
                          1);
    else if (reader->is_open)
        add_thread_without_stack(reader);
    reader->is_open = false;
    reader->frames.count = reader->carrier.count = 0;
}

static void read_state(Import *import, Text words)
{
    static const char *const states[] = {"NEW",     "RUNNABLE",      "BLOCKED",
                                         "WAITING", "TIMED_WAITING", "TERMINATED"};
    while (words.length) {
        Text word = text_take_word(&words);
        text_skip(&word, "state=");
        for (size_t i = 0; i < COUNT_OF(states); i++) {
            if (text_is(word, states[i]))
                import_label(import, text_of("state"), word);
        }
    }
}

static void start_thread(Reader *reader, Text name, Text details)
{
    finish_thread(reader);
    reader->is_open = true;
    reader->awaits_end |= reader->is_in_dump && text_find(details, " nid=");
    reader->import->labels = reader->dump_labels;
    import_thread(reader->import, name.length ? name : text_of("(unnamed)"));
    read_state(reader->import, details);
}

static void start_dump(Reader *reader, Text machine)
{
    Import *import = reader->import;
    char number[sizeof "4294967295"];
    snprintf(number, sizeof number, "%u", ++reader->dump_count);
    import->labels = reader->dump_labels;
    reader->dump_labels = import_label(import, text_of("dump"), text_of(number));
    reader->is_in_dump = true;
    text_skip_suffix(&machine, ":");
    import->recording.profiler = import_string(import, machine);
}

/* A line at the margin that is no part of a thread. */
static void read_outer_line(Reader *reader, Text line)
{
    finish_thread(reader);
    if (text_skip(&line, "Full thread dump "))
        start_dump(reader, line);
    else if (text_starts(line, "JNI global ref"))
        reader->is_in_dump = reader->awaits_end = false;
    else if (text_starts(line, "Found one Java-level deadlock"))
        import_warn(reader->import,
                    "dump %u reports a deadlock; --label state=BLOCKED shows the "
                    "threads that wait for a monitor",
                    reader->dump_count);
    else if (!reader->dump_count && is_digit(*line.at))
        import_date(reader->import, line, "%Y-%m-%d %H:%M:%S");
}

static void read_line(Reader *reader, Text indented)
{
    Import *import = reader->import;
    Text line = text_trim_start(indented), name;
    if (!line.length || *line.at == '-')
        return;
    if (take_header(&line, &name)) {
        start_thread(reader, name, line);
    } else if (text_skip(&line, STATE_LINE)) {
        read_state(import, line);
    } else if (reader->is_open && take_frame(&line)) {
        import_push_frame(import, &reader->frames,
                          frame_cache_get(&reader->cache, import, line, parse_frame));
    } else if (text_starts(line, "Mounted virtual thread")) {
        ARRAY_COPY(&reader->carrier, &reader->frames);
        reader->frames.count = 0;
    } else if (line.at == indented.at) {
        read_outer_line(reader, line);
    }
}

static void read_jstack(Import *import)
{
    Reader reader = {.import = import, .dump_labels = import->labels};
    reader.metric = import_metric(import, text_of("threads"), UNIT_COUNT);
    for (Text line; input_line(import->input, &line);)
        read_line(&reader, line);
    finish_thread(&reader);
    if (reader.awaits_end)
        import_incomplete(import, "it ends inside a dump");
    ARRAY_FREE(&reader.frames);
    ARRAY_FREE(&reader.carrier);
    frame_cache_free(&reader.cache);
}

static bool probe(const Head *head)
{
    bool follows_header = false;
    Text rest = head->text, name;
    for (Text line; text_take_line(&rest, &line);) {
        line = text_trim_start(line);
        if (follows_header && (text_starts(line, STATE_LINE) || take_frame(&line)))
            return true;
        if (line.length)
            follows_header = take_header(&line, &name);
    }
    return false;
}

const Format jstack_format = {
    .id = "jstack",
    .description = "Java thread dumps, one or many, from jstack, jcmd or SIGQUIT",
    .probe_text = probe,
    .read = read_jstack,
};
