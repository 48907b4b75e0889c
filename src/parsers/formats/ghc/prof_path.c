#include "parsers/formats/ghc/prof_path.h"

/* Each figure is off by up to a half: the ancestor's two, its children's, and one more child's. */
static int64_t rounding_of(const ProfAncestor *ancestor)
{
    return (ancestor->children + 3) / 2;
}

static bool has_room(const ProfAncestor *ancestor, const ProfLine *line)
{
    for (size_t cost = 0; cost < PROF_COSTS; cost++) {
        if ((int64_t)line->inherited[cost] > ancestor->due[cost] + rounding_of(ancestor))
            return false;
    }
    return true;
}

static size_t count_ancestors(const ProfPath *path, const ProfLine *line)
{
    size_t count = path->count;
    while (count && path->at[count - 1].indent >= line->indent)
        count--;
    return count;
}

void prof_path_add(ProfPath *path, const ProfLine *line)
{
    path->count = count_ancestors(path, line);
    ProfAncestor added = {.indent = line->indent};
    for (size_t cost = 0; cost < PROF_COSTS; cost++) {
        added.due[cost] = (int64_t)line->inherited[cost] - (int64_t)line->individual[cost];
        if (path->count)
            ARRAY_LAST(path).due[cost] -= (int64_t)line->inherited[cost];
    }
    if (path->count)
        ARRAY_LAST(path).children++;
    ARRAY_PUSH(path, added);
}

bool prof_path_fits(const ProfPath *path, const ProfLine *line)
{
    const size_t count = count_ancestors(path, line);
    return count && has_room(&path->at[count - 1], line);
}

size_t prof_path_find_indent(const ProfPath *path, const ProfLine *line)
{
    size_t count = path->count;
    while (count > 1 && !has_room(&path->at[count - 1], line))
        count--;
    return count ? path->at[count - 1].indent + 1 : 0;
}

bool prof_path_is_settled(const ProfPath *path)
{
    /* Rounding of hundreds of children could explain a large part, but seldom passes 1%. */
    enum { MOST_ROUNDING = 10 };
    ARRAY_EACH (ancestor, path) {
        const int64_t due = MAX(ancestor->due[PROF_TIME], ancestor->due[PROF_ALLOC]);
        if (due > MIN(rounding_of(ancestor), MOST_ROUNDING))
            return false;
    }
    return path->count > 0;
}
