/* What compiling each module cost, phase by phase: the lines of GHC's -ddump-timings, alone or in
 * a build log, and the JSON and CSV that ghc-timings-report makes of them.
 *
 *     Simplifier [Data.Table]: alloc=3468384 time=27.709
 */
#include "parsers/core/format.h"

#include "base/number.h"
#include "parsers/input/csv.h"
#include "parsers/shapes/trailing_lines.h"

#include <ctype.h>
#include <math.h>

static const char alloc_mark[] = ": alloc=";

enum { NAME, MODULE, ALLOC, TIME, FIELDS };
static const char *const field_names[FIELDS] = {"phaseName", "phaseModule", "phaseAlloc",
                                                "phaseTime"};

typedef struct {
    double bytes, milliseconds;
} Spent;

typedef struct {
    Text package, module, name; /* The first two may be empty. */
    Spent spent;
} Phase;

/* A phase that runs inside another is logged before it, and the outer one's figures include it. */
typedef struct {
    const char *outer; /* The name of the phase that it waits for. */
    LabelSetId package;
    FunctionId function;
    Spent spent;
} InnerPhase;

static const char typechecker[] = "Renamer/typechecker";

typedef struct {
    Import *import;
    MetricId time, alloc;
    ARRAY(InnerPhase) waiting; /* Summed by package and name. */
    ARRAY(Spent) latest;       /* For each module's function, its latest phase. */
    Spent latest_of_any;
    Buffer fact;
} Reader;

static Reader new_reader(Import *import)
{
    import->recording.is_part = true;
    Reader reader = {import, .time = import_metric(import, text_of("time"), UNIT_NANOSECONDS)};
    reader.alloc = import_metric(import, text_of("alloc"), UNIT_BYTES);
    return reader;
}

static void add_spent(const Reader *reader, StackId above, FunctionId function, Spent spent)
{
    Import *import = reader->import;
    const StackId stack = import_call(import, above, function);
    import_add(import, stack, reader->time,
               round(spent.milliseconds * NANOSECONDS_PER_MILLISECOND));
    import_add(import, stack, reader->alloc, spent.bytes);
}

/* An inner phase whose outer one never came stands by itself. */
static void finish_reader(Reader *reader)
{
    ARRAY_EACH (inner, &reader->waiting) {
        reader->import->labels = inner->package;
        add_spent(reader, ROOT, inner->function, inner->spent);
    }
    ARRAY_FREE(&reader->waiting);
    ARRAY_FREE(&reader->latest);
    ARRAY_FREE(&reader->fact);
}

/* A short phase can cost just the same in two builds, so the one before it must match too. */
static bool is_repeat(Reader *reader, const Phase *phase, FunctionId module)
{
    Spent pair[] = {reader->latest_of_any, phase->spent};
    if (module != NONE) {
        ARRAY_EXTEND(&reader->latest, (size_t)module + 1, 0);
        pair[0] = reader->latest.at[module];
        reader->latest.at[module] = reader->latest_of_any = phase->spent;
    }
    buffer_set(&reader->fact, (Text){(const char *)pair, sizeof pair});
    buffer_append(&reader->fact, phase->module);
    buffer_append(&reader->fact, phase->name);
    return import_is_repeat(reader->import, buffer_text(&reader->fact));
}

/* Template Haskell's splices are compiled as the modules `expr`, `Ghci1`, `Ghci2` and so on. */
static bool is_splice(Text module)
{
    uint64_t number;
    return text_is(module, "expr") ||
           (text_skip(&module, "Ghci") && number_take_unsigned(&module, &number) && !module.length);
}

static bool is_running_splice(const Reader *reader)
{
    ARRAY_EACH (inner, &reader->waiting) {
        if (inner->outer == typechecker && inner->package == reader->import->labels)
            return true;
    }
    return false;
}

/* The name of the phase that this one runs inside, or NULL. */
static const char *outer_phase_of(const Reader *reader, const Phase *phase)
{
    static const struct {
        const char *inner, *outer;
    } nested[] = {
        {"systool:cpp", "Chasing dependencies"},
        {"systool:hs-cpp", "Chasing dependencies"},
        {"systool:pp", "Chasing dependencies"},
        {"systool:unlit", "Chasing dependencies"},
        {"LLVM CodeGen", "CodeGen"},
    };
    if (is_splice(phase->module) ||
        (text_is(phase->name, "systool:linker") && is_running_splice(reader)))
        return typechecker;
    for (size_t i = 0; i < COUNT_OF(nested); i++) {
        if (text_is(phase->name, nested[i].inner))
            return nested[i].outer;
    }
    return NULL;
}

/* False when too many phases wait already. */
static bool wait_for_outer(Reader *reader, InnerPhase added)
{
    enum { MOST_WAITING = 1024 };
    ARRAY_EACH (inner, &reader->waiting) {
        if (inner->function == added.function && inner->package == added.package) {
            inner->spent.bytes += added.spent.bytes;
            inner->spent.milliseconds += added.spent.milliseconds;
            return true;
        }
    }
    if (reader->waiting.count == MOST_WAITING)
        return false;
    ARRAY_PUSH(&reader->waiting, added);
    return true;
}

/* Subtracts the smaller of the two from both, and returns it. */
static double take_from_both(double *a, double *b)
{
    const double common = fmin(*a, *b);
    *a -= common;
    *b -= common;
    return common;
}

/* Moves cost from the outer phase to those that waited for it. In a parallel build some of theirs
 * may belong to another module, so what does not fit goes on waiting. */
static void add_inner_phases(Reader *reader, Phase *outer, StackId above, FunctionId function)
{
    size_t kept = 0;
    ARRAY_EACH (inner, &reader->waiting) {
        if (inner->package == reader->import->labels && text_is(outer->name, inner->outer)) {
            const Spent inside = {
                take_from_both(&inner->spent.bytes, &outer->spent.bytes),
                take_from_both(&inner->spent.milliseconds, &outer->spent.milliseconds)};
            add_spent(reader, import_call(reader->import, above, function), inner->function,
                      inside);
        }
        if (inner->spent.bytes != 0 || inner->spent.milliseconds != 0)
            reader->waiting.at[kept++] = *inner;
    }
    reader->waiting.count = kept;
}

/* WriteIface names the file that it writes instead of a module. */
static bool is_file(Text module)
{
    return text_ends(module, ".hi") || text_ends(module, "_hi") || text_find_char(module, '/');
}

static void add_phase(Reader *reader, Phase phase)
{
    Import *import = reader->import;
    phase.name = text_trim(phase.name);
    import_thread(import, phase.package);
    const char *outer = outer_phase_of(reader, &phase);
    if (outer || is_file(phase.module))
        phase.module.length = 0;
    const FunctionId module = phase.module.length
                                  ? import_symbol(import, phase.module, phase.module, (Text){0}, 0)
                                  : NONE;
    if (!import_check_weight(import, phase.spent.bytes) ||
        !import_check_weight(import, phase.spent.milliseconds) || is_repeat(reader, &phase, module))
        return;
    const FunctionId function = import_name(import, phase.name);
    if (outer && wait_for_outer(reader, (InnerPhase){outer, import->labels, function, phase.spent}))
        return;
    const StackId above = module == NONE ? ROOT : import_call(import, ROOT, module);
    add_inner_phases(reader, &phase, above, function);
    add_spent(reader, above, function, phase.spent);
}

/* Stack and Nix put `package> ` before what GHC writes. */
static Text take_package(Text *line)
{
    const char *arrow = text_find(*line, "> ");
    if (!arrow)
        return (Text){0};
    Text prefix = text_between(line->at, arrow);
    *line = text_between(arrow + 1, text_end(*line));
    return text_take_last_word(&prefix);
}

static bool parse_line(Text line, Phase *phase)
{
    const char *mark = text_find(line, alloc_mark);
    if (!mark)
        return false;
    Text costs = text_between(mark + strlen(alloc_mark), text_end(line));
    if (!number_take(&costs, &phase->spent.bytes) || !text_skip(&costs, " time=") ||
        !number_parse(costs, &phase->spent.milliseconds))
        return false;
    Text name = text_between(line.at, mark);
    phase->package = take_package(&name);
    phase->module = (Text){0};
    const char *bracket = text_find_last_char(name, '[');
    if (bracket && text_skip_suffix(&name, "]")) {
        phase->module = text_between(bracket + 1, text_end(name));
        name = text_between(name.at, bracket);
    }
    phase->name = name;
    return true;
}

static bool parse_csv_header(Text line, Csv *csv, uint32_t columns[FIELDS])
{
    if (!text_find(line, field_names[ALLOC]))
        return false;
    csv->separator = csv_separator(line);
    csv_split(csv, line);
    for (size_t field = 0; field < FIELDS; field++) {
        if ((columns[field] = csv_find(csv, field_names[field])) == NONE)
            return false;
    }
    return true;
}

static bool probe(const Head *head)
{
    if (!text_find(head->text, alloc_mark) && !text_find(head->text, field_names[ALLOC]))
        return false;
    Csv csv = {0};
    uint32_t columns[FIELDS];
    Phase phase;
    bool found = false;
    for (Text rest = head->text, line; !found && text_take_line(&rest, &line);)
        found = parse_line(line, &phase) || parse_csv_header(line, &csv, columns);
    csv_free(&csv);
    return found;
}

static void read_csv_rows(Reader *reader, Csv *csv, const uint32_t columns[FIELDS])
{
    TrailingLines trailing = {0};
    for (Text line; input_line(reader->import->input, &line);) {
        Phase phase = {0};
        if (csv_split(csv, line) && csv_number(csv, columns[ALLOC], &phase.spent.bytes) &&
            csv_number(csv, columns[TIME], &phase.spent.milliseconds)) {
            trailing_lines_skip(&trailing, reader->import);
            phase.name = csv_field(csv, columns[NAME]);
            phase.module = csv_field(csv, columns[MODULE]);
            add_phase(reader, phase);
        } else if (line.length && csv_find(csv, field_names[ALLOC]) == NONE) {
            trailing_lines_note(&trailing, reader->import,
                                text_find_char(line, csv->separator) != NULL);
        }
    }
}

/* GHC always prints three decimals, so a last line with fewer was cut. */
static bool is_cut(const Input *input, Text line)
{
    const size_t fraction = strlen(".000");
    return input->last_line_open && line.at[line.length - fraction] != '.';
}

static bool begins_like_phase(Text line, bool follows_phase)
{
    return (follows_phase && isupper((unsigned char)*line.at)) ||
           (text_find(line, " [") && (!text_find_char(line, ']') || text_find(line, "]: a")));
}

static void read_text(Import *import)
{
    Reader reader = new_reader(import);
    Csv csv = {0};
    uint32_t columns[FIELDS];
    Phase phase;
    bool is_phase = false;
    for (Text line; input_line(import->input, &line);) {
        const bool follows_phase = is_phase;
        is_phase = parse_line(line, &phase) && !is_cut(import->input, line);
        if (is_phase)
            add_phase(&reader, phase);
        else if (text_find(line, alloc_mark) ||
                 (import->input->last_line_open && begins_like_phase(line, follows_phase)))
            import_skip_line(import);
        else if (parse_csv_header(line, &csv, columns))
            read_csv_rows(&reader, &csv, columns);
    }
    csv_free(&csv);
    finish_reader(&reader);
}

static void read_json(Import *import)
{
    Reader reader = new_reader(import);
    CURSOR_EACH_ITEM (&import->json) {
        json_t *record = cursor_value(&import->json);
        const json_t *fields[FIELDS];
        for (size_t field = 0; field < FIELDS; field++)
            fields[field] = json_object_get(record, field_names[field]);
        if (json_is_number(fields[ALLOC]) && json_is_number(fields[TIME]))
            add_phase(&reader, (Phase){
                                   .module = json_text(fields[MODULE]),
                                   .name = json_text(fields[NAME]),
                                   .spent = {json_number_value(fields[ALLOC]),
                                             json_number_value(fields[TIME])},
                               });
        else if (record)
            input_fail(import->input, "a phase lacks the number phaseAlloc or phaseTime");
        json_decref(record);
    }
    finish_reader(&reader);
}

const Format ghc_timings_format = {
    .id = "ghc-timings",
    .description = "GHC's -ddump-timings, also in a build log; ghc-timings-report's JSON and CSV",
    .json_marks = {"phaseAlloc"},
    .probe_text = probe,
    .read = read_text,
    .read_json = read_json,
};
