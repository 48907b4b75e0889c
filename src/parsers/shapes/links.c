#include "parsers/shapes/links.h"

/* States of a row that has no stack. */
#define UNVISITED NONE
#define ON_PATH (NONE - 1)
#define BROKEN (NONE - 2)

uint32_t links_add(Links *links, uint32_t parent, FunctionId function)
{
    ARRAY_PUSH(&links->rows, (Link){parent, function, UNVISITED});
    return (uint32_t)links->rows.count - 1;
}

/* Lists the rows from this one up to the first that is settled, and returns that one's stack. */
static StackId climb(Import *import, Links *links, uint32_t row)
{
    do {
        if (row >= links->rows.count || links->rows.at[row].function == NONE) {
            import_dangling(import, "a frame");
            return BROKEN;
        }
        Link *link = &links->rows.at[row];
        if (link->stack == ON_PATH) {
            input_refuse(import->input, "the callers of a frame form a circle");
            return BROKEN;
        }
        if (link->stack != UNVISITED)
            return link->stack;
        link->stack = ON_PATH;
        ARRAY_PUSH(&links->path, row);
        row = link->parent;
    } while (row != NONE);
    return ROOT;
}

StackId links_stack(Import *import, Links *links, uint32_t row)
{
    if (row == NO_STACK_ROW)
        return ROOT;
    if (row < links->rows.count && links->rows.at[row].stack < BROKEN)
        return links->rows.at[row].stack;
    StackId stack = climb(import, links, row);
    while (links->path.count) {
        Link *link = &links->rows.at[ARRAY_POP(&links->path)];
        if (stack != BROKEN && link->function != NO_FRAME)
            stack = import_call(import, stack, link->function);
        link->stack = stack;
    }
    return stack == BROKEN ? NONE : stack;
}

void links_place(Import *import, Links *links)
{
    for (uint32_t row = 0; row < links->rows.count; row++) {
        Link *link = &links->rows.at[row];
        const StackId caller = link->parent < row     ? links->rows.at[link->parent].stack
                               : link->parent == NONE ? ROOT
                                                      : UNVISITED;
        if (caller < BROKEN && link->function < NO_FRAME)
            link->stack = import_call(import, caller, link->function);
    }
}

/* Each step leads from one table to the next, and takes all the rows before the next step does, so
 * that their cache misses overlap. */
void links_expect(const Import *import, const Links *links, const uint32_t rows[LINKS_BATCH])
{
    const Profile *profile = import->profile;
    StackId stacks[LINKS_BATCH];
    for (size_t i = 0; i < LINKS_BATCH; i++) {
        const StackId stack = rows[i] < links->rows.count ? links->rows.at[rows[i]].stack : ROOT;
        stacks[i] = stack < BROKEN ? stack : ROOT;
        __builtin_prefetch(&profile->stacks.links.at[stacks[i]]);
    }
    const Matrix *weights = &profile->weights.sides[SIDE_NEWER];
    for (size_t i = 0; i < LINKS_BATCH && weights->rows; i++) {
        const RecordId first = profile->stacks.links.at[stacks[i]].record;
        const RecordId record = first < weights->rows ? first : 0;
        __builtin_prefetch(&profile->records.at[record]);
        __builtin_prefetch(matrix_find_row(weights, record));
    }
}

/* For a row that has a stack. */
static TraceId trace_of_row(Import *import, Links *links, uint32_t row)
{
    if (row >= links->lines.count)
        return NO_TRACE;
    LinkLine *leaf = &links->lines.at[row];
    if (leaf->trace != NO_TRACE)
        return leaf->trace;
    size_t depth = 0;
    for (bool is_listed = false; row != NONE && depth <= LINES_DEPTH_LIMIT; depth++) {
        const LinkLine *line = &links->lines.at[row];
        if (line->location != NO_LOCATION && !is_listed)
            ARRAY_PUSH(&links->path, line->location);
        is_listed = line->is_inlined;
        row = links->rows.at[row].parent;
    }
    if (row == NONE && links->path.count)
        leaf->trace = import_trace(import, (IdSlice){links->path.at, links->path.count});
    links->path.count = 0;
    return leaf->trace;
}

void links_add_cost(Import *import, Links *links, uint32_t row, MetricId metric, double value)
{
    const StackId stack = links_stack(import, links, row);
    if (stack == NONE)
        return;
    const TraceId trace = trace_of_row(import, links, row);
    if (trace != NO_TRACE)
        import_add_traced(import, trace, metric, value);
    else
        import_add(import, stack, metric, value);
}

void links_add_sample(Import *import, Links *links, uint32_t row, Sample sample)
{
    const StackId stack = links_stack(import, links, row);
    if (stack != NONE)
        import_any_sample(import, stack, trace_of_row(import, links, row), sample);
}

Links links_of_stacks(Import *import, const Stacks *stacks, const LinkFrames *frames)
{
    bool has_lines = false;
    ARRAY_EACH (frame, frames)
        has_lines |= frame->line != 0;
    Links links = {0};
    ARRAY_EACH (stack, &stacks->all) {
        const Location frame = stack->parent == NONE             ? (Location){.function = NO_FRAME}
                               : stack->function < frames->count ? frames->at[stack->function]
                                                                 : (Location){.function = NONE};
        links_add(&links, stack->parent, frame.function);
        if (has_lines)
            ARRAY_PUSH(&links.lines, (LinkLine){.location = frame.function < NO_FRAME
                                                                ? import_location(import, frame)
                                                                : NO_LOCATION});
    }
    return links;
}

void links_free(Links *links)
{
    ARRAY_FREE(&links->lines);
    ARRAY_FREE(&links->rows);
    ARRAY_FREE(&links->path);
}

void import_dangling(Import *import, const char *what)
{
    if (cursor_ok(&import->json))
        input_refuse(import->input, "it refers to %s that it does not define", what);
}
