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
    StackId stack = climb(import, links, row);
    while (links->path.count) {
        Link *link = &links->rows.at[ARRAY_POP(&links->path)];
        if (stack != BROKEN && link->function != NO_FRAME)
            stack = import_call(import, stack, link->function);
        link->stack = stack;
    }
    return stack == BROKEN ? NONE : stack;
}

void links_free(Links *links)
{
    ARRAY_FREE(&links->rows);
    ARRAY_FREE(&links->path);
}

void import_dangling(Import *import, const char *what)
{
    if (cursor_ok(&import->json))
        input_refuse(import->input, "it refers to %s that it does not define", what);
}
