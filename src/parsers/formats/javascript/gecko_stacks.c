#include "parsers/formats/javascript/gecko_stacks.h"

#include "parsers/formats/javascript/gecko_names.h"
#include "parsers/formats/javascript/script.h"

typedef struct {
    Import *import;
    const GeckoDocument *document;
    Scripts scripts;
    GeckoNames names;
} Linker;

static double cell(GeckoScope *scope, GeckoTableId table, GeckoColumn column, double row)
{
    return gecko_cell(gecko_table(scope, table), column, row_of_number(row));
}

static Text string_cell(GeckoScope *scope, GeckoTableId table, GeckoColumn column, double row)
{
    return gecko_string(scope, cell(scope, table, column, row));
}

static bool is_script_position(Text text)
{
    return script_take_position(&text).line &&
           (text_find_char(text, '/') || !text_find_char(text, ' '));
}

/* `name (in library) + 12`, `name (url:line:column)[source]`, a bare position, or a label. */
static ScriptFrameId frame_at_location(Linker *linker, Text location)
{
    Import *import = linker->import;
    const char *library = text_find(location, " (in ");
    if (library) {
        Text rest = text_between(library + strlen(" (in "), text_end(location));
        ScriptFrame frame = {.name = import_string(import, text_between(location.at, library))};
        frame.module = import_string(import, text_take_until(&rest, ')'));
        return scripts_frame(&linker->scripts, frame);
    }
    Text call = location;
    if (text_ends(call, "]") && text_find_char(call, '['))
        call = text_between(call.at, text_find_last_char(call, '['));
    const char *open = text_find(call, " (");
    if (open && text_skip_suffix(&call, ")")) {
        const Text position = text_between(open + strlen(" ("), text_end(call));
        if (is_script_position(position))
            return scripts_frame_at(import, &linker->scripts, text_between(call.at, open),
                                    position);
    } else if (!text_find_char(call, ' ') && is_script_position(call)) {
        return scripts_frame_at(import, &linker->scripts, (Text){0}, call);
    }
    return scripts_frame(&linker->scripts, (ScriptFrame){.name = import_string(import, location)});
}

enum { HAS_RESOURCE = 1 << 2, HAS_SOURCE = 1 << 3, HAS_LINE = 1 << 4 };

/* Recent versions mark an absent value by a flag instead of null. */
static double function_cell(GeckoScope *scope, GeckoColumn column, double row, uint32_t flag)
{
    const double flags = cell(scope, GECKO_FUNCTIONS, GECKO_FLAGS, row);
    return isnan(flags) || (number_to_uint32(flags) & flag)
               ? cell(scope, GECKO_FUNCTIONS, column, row)
               : NAN;
}

static ScriptFrameId frame_in_function_table(Linker *linker, GeckoScope *scope, double row)
{
    Import *import = linker->import;
    const Text name = string_cell(scope, GECKO_FUNCTIONS, GECKO_NAME, row);
    if (!name.at)
        return NONE;
    const double resource = function_cell(scope, GECKO_RESOURCE, row, HAS_RESOURCE);
    const double source = function_cell(scope, GECKO_SOURCE, row, HAS_SOURCE);
    const Text file = isnan(source) ? string_cell(scope, GECKO_FUNCTIONS, GECKO_FILE_NAME, row)
                                    : string_cell(scope, GECKO_SOURCES, GECKO_SOURCE_NAME, source);
    ScriptFrame frame = {
        .name = import_string(import, name),
        .line = number_to_uint32(function_cell(scope, GECKO_LINE_NUMBER, row, HAS_LINE)),
        .column = number_to_uint32(function_cell(scope, GECKO_COLUMN_NUMBER, row, HAS_LINE)),
    };
    frame.module = import_string(import, string_cell(scope, GECKO_RESOURCES, GECKO_NAME, resource));
    frame.script = scripts_url(import, &linker->scripts, file);
    return scripts_frame(&linker->scripts, frame);
}

/* A row of a frame table. It has neither of the first two if no stack uses it, or if it names no
 * function. */
typedef struct {
    ScriptFrameId noted; /* Or NONE. */
    bool is_symbolised;  /* It was an address, and its location may have inlined calls. */
    bool is_inlined;     /* The file says that it was compiled into its caller's frame. */
    LocationId id;       /* Of its location when that is not inlined, or NONE so far. */
    Location location;
} Frame;

typedef ARRAY(Frame) Frames;

static bool is_named(const Frame *frame)
{
    return frame->noted != NONE || frame->is_symbolised;
}

/* NO_LOCATION unless the function has only an address for a name, and something names that. */
static LocationId symbolise(Linker *linker, GeckoScope *scope, double function)
{
    Text name = string_cell(scope, GECKO_FUNCTIONS, GECKO_NAME, function);
    uint64_t address;
    if (!text_starts(name, "0x") || !number_take_hex(&name, &address) || name.length)
        return NO_LOCATION;
    const double resource = function_cell(scope, GECKO_RESOURCE, function, HAS_RESOURCE);
    const double library = cell(scope, GECKO_RESOURCES, GECKO_LIBRARY, resource);
    return gecko_names_locate(&linker->names, row_of_number(library), address);
}

static void name_frame(Linker *linker, GeckoScope *scope, uint32_t row, Frame *frame)
{
    const Text location = string_cell(scope, GECKO_FRAMES, GECKO_LOCATION, row);
    const double function = cell(scope, GECKO_FRAMES, GECKO_FUNC, row);
    const LocationId id = symbolise(linker, scope, function);
    frame->is_symbolised = id != NO_LOCATION;
    if (frame->is_symbolised)
        frame->id = id;
    else if (location.at)
        frame->noted = frame_at_location(linker, location);
    else
        frame->noted = frame_in_function_table(linker, scope, function);
}

static Frames name_frames(Linker *linker, GeckoScope *scope)
{
    const Numbers *columns = gecko_table(scope, GECKO_FRAMES)->columns;
    Frames frames = {0};
    ARRAY_RESERVE(&frames, MAX(columns[GECKO_LOCATION].count, columns[GECKO_FUNC].count));
    while (frames.count < MAX(columns[GECKO_LOCATION].count, columns[GECKO_FUNC].count))
        ARRAY_PUSH(&frames, (Frame){.noted = NONE, .id = NONE});
    ARRAY_EACH (number, &scope->tables[GECKO_STACKS].columns[GECKO_FRAME]) {
        const uint32_t row = row_of_number(*number);
        if (row < frames.count && !is_named(&frames.at[row]))
            name_frame(linker, scope, row, &frames.at[row]);
    }
    return frames;
}

/* Gives each frame its location. True if the frames have lines or inlining worth keeping: lines
 * that only repeat where each function is defined are not those being executed. A label has a line
 * in Gecko's own source but no file, so that line is dropped.
 */
static bool locate_frames(Linker *linker, GeckoScope *scope, Frames *frames)
{
    const GeckoTable *table = gecko_table(scope, GECKO_FRAMES);
    bool says_more = false;
    for (size_t row = 0; row < frames->count; row++) {
        Frame *frame = &frames->at[row];
        if (frame->is_symbolised)
            frame->location = known_location(linker->import, frame->id);
        says_more |= frame->is_symbolised;
        if (frame->noted == NONE)
            continue;
        const ScriptFrame noted = scripts_noted(&linker->scripts, frame->noted);
        const uint32_t line =
            noted.script != NO_SCRIPT ? number_to_uint32(gecko_cell(table, GECKO_LINE, row)) : 0;
        const uint32_t column = number_to_uint32(gecko_cell(table, GECKO_COLUMN, row));
        frame->location =
            scripts_location(linker->import, &linker->scripts, frame->noted, line, column);
        frame->is_inlined = gecko_cell(table, GECKO_INLINE_DEPTH, row) > 0;
        says_more |= frame->is_inlined ||
                     (line && (line != noted.line || (column && column != noted.column)));
    }
    return says_more;
}

static LinkLine line_of_stack(Import *import, const Links *links, uint32_t row, Frame *frame)
{
    const uint32_t parent = links->rows.at[row].parent;
    if (frame->is_symbolised)
        return (LinkLine){frame->id, .is_inlined = frame->location.inlined_into != NO_LOCATION};
    if (frame->is_inlined && parent < row && links->lines.at[parent].location != NO_LOCATION) {
        Location location = frame->location;
        location.inlined_into = links->lines.at[parent].location;
        return (LinkLine){.location = import_location(import, location), .is_inlined = true};
    }
    if (frame->id == NONE)
        frame->id = import_location(import, frame->location);
    return (LinkLine){.location = frame->id};
}

static uint32_t parent_of_stack(const GeckoTable *stacks, uint32_t row)
{
    const double offset = gecko_cell(stacks, GECKO_PREFIX_OFFSET, row);
    const double prefix = gecko_cell(stacks, GECKO_PREFIX, row);
    return offset > 0 ? row_of_number(row - offset) : prefix >= 0 ? row_of_number(prefix) : NONE;
}

/* Gives the functions that an address was inlined into rows of their own, after the file's. */
static void insert_inliners(Import *import, Links *links, uint32_t row)
{
    LocationId id = known_location(import, links->lines.at[row].location).inlined_into;
    while (id != NO_LOCATION) {
        const Location outer = known_location(import, id);
        const uint32_t added = links_add(links, links->rows.at[row].parent, outer.function);
        ARRAY_PUSH(&links->lines, (LinkLine){id, .is_inlined = outer.inlined_into != NO_LOCATION});
        links->rows.at[row].parent = added;
        row = added;
        id = outer.inlined_into;
    }
}

/* NULL when the stack's frame is missing, or names no function. */
static Frame *frame_of_stack(const Frames *frames, const GeckoTable *stacks, uint32_t row)
{
    const uint32_t index = row_of_number(stacks->columns[GECKO_FRAME].at[row]);
    return index < frames->count && is_named(&frames->at[index]) ? &frames->at[index] : NULL;
}

static void link_functions(GeckoScope *scope, const Frames *frames)
{
    const GeckoTable *stacks = &scope->tables[GECKO_STACKS];
    const uint32_t count = (uint32_t)stacks->columns[GECKO_FRAME].count;
    ARRAY_RESERVE(&scope->links.rows, count);
    for (uint32_t row = 0; row < count; row++) {
        const Frame *frame = frame_of_stack(frames, stacks, row);
        links_add(&scope->links, parent_of_stack(stacks, row),
                  frame ? frame->location.function : NONE);
    }
}

static bool has_category(const GeckoTable *table, double category)
{
    ARRAY_EACH (cell, &table->columns[GECKO_CATEGORY]) {
        if (*cell == category)
            return true;
    }
    return false;
}

/* A stack has its own category, or its frame's, or else its caller's. */
static void find_idle_stacks(GeckoScope *scope, uint32_t idle_category)
{
    const GeckoTable *stacks = &scope->tables[GECKO_STACKS];
    const GeckoTable *frames = gecko_table(scope, GECKO_FRAMES);
    if (!has_category(stacks, idle_category) && !has_category(frames, idle_category))
        return;
    for (uint32_t row = 0; row < scope->links.rows.count; row++) {
        const uint32_t parent = scope->links.rows.at[row].parent;
        double category = gecko_cell(stacks, GECKO_CATEGORY, row);
        if (isnan(category))
            category =
                cell(scope, GECKO_FRAMES, GECKO_CATEGORY, gecko_cell(stacks, GECKO_FRAME, row));
        const bool is_idle =
            isnan(category) ? parent < row && scope->is_idle.at[parent] : category == idle_category;
        ARRAY_PUSH(&scope->is_idle, is_idle);
    }
}

static void link_lines(Import *import, GeckoScope *scope, const Frames *frames)
{
    const GeckoTable *stacks = &scope->tables[GECKO_STACKS];
    Links *links = &scope->links;
    const uint32_t count = (uint32_t)links->rows.count;
    for (uint32_t row = 0; row < count; row++) {
        Frame *frame = frame_of_stack(frames, stacks, row);
        const LinkLine line = frame ? line_of_stack(import, links, row, frame) : (LinkLine){0};
        ARRAY_PUSH(&links->lines, line);
    }
    for (uint32_t row = 0; row < count; row++) {
        const Frame *frame = frame_of_stack(frames, stacks, row);
        if (frame && frame->is_symbolised)
            insert_inliners(import, links, row);
    }
}

static void link_stacks(Linker *linker, GeckoScope *scope, Frames *frames)
{
    const bool has_lines = locate_frames(linker, scope, frames);
    link_functions(scope, frames);
    find_idle_stacks(scope, linker->document->idle_category);
    if (has_lines)
        link_lines(linker->import, scope, frames);
    gecko_table_free(&scope->tables[GECKO_STACKS]);
    links_place(linker->import, &scope->links);
}

void gecko_link_stacks(Import *import, GeckoDocument *document)
{
    Linker linker = {import,
                     document,
                     {.columns_may_start_at_zero = true},
                     {.import = import, .listed = document->libraries}};
    GeckoScope **scopes = document->scopes.at;
    Frames *frames = NEW(Frames, document->scopes.count);
    for (size_t i = 0; i < document->scopes.count && input_poll(import->input); i++) {
        if (scopes[i]->tables[GECKO_STACKS].is_usable)
            frames[i] = name_frames(&linker, scopes[i]);
    }
    for (size_t i = 0; i < document->scopes.count; i++) {
        if (scopes[i]->tables[GECKO_STACKS].is_usable && input_poll(import->input))
            link_stacks(&linker, scopes[i], &frames[i]);
        ARRAY_FREE(&frames[i]);
    }
    free(frames);
    scripts_free(&linker.scripts);
    gecko_names_free(&linker.names);
}
