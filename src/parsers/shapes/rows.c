#include "parsers/shapes/rows.h"

#include <math.h>

/* Less than this share of a total is an artefact of floating point. */
static const double noise = 1e-12;
/* To lack less than this share of the tree changes no figure that is shown. */
static const double invisible_share = 1e-6;

/* What a row consists of: its self cost and the totals of the rows beneath it. */
typedef struct {
    double sum;
    double margin; /* How far rounding may have moved the sum from the row's total. */
    double factor; /* What makes the parts fit the cost that the row was given. */
} Parts;

/* The state of importing one column. */
typedef struct {
    Import *import;
    const Rows *rows;
    RowColumn column;
    Parts *parts; /* For each row. */
    double carry; /* Left over from rounding to whole units, so that the amounts still add up. */
    bool has_unlisted;
} ColumnImport;

Row *rows_add(Rows *rows, size_t indent, FunctionId function)
{
    const uint32_t parent = nesting_parent(&rows->nesting, indent, NONE);
    nesting_open(&rows->nesting, indent, (uint32_t)rows->all.count);
    ARRAY_PUSH(&rows->all, (Row){.parent = parent, .function = function});
    return &ARRAY_LAST(&rows->all);
}

static StackId call(Import *import, StackId caller, const Row *row)
{
    return row->function == NONE ? caller : import_call(import, caller, row->function);
}

void rows_place(Rows *rows, Import *import)
{
    for (; rows->placed < rows->all.count; rows->placed++) {
        Row *row = &rows->all.at[rows->placed];
        row->stack =
            call(import, row->parent == NONE ? ROOT : rows->all.at[row->parent].stack, row);
    }
}

void rows_free(Rows *rows)
{
    ARRAY_FREE(&rows->all);
    ARRAY_FREE(&rows->nesting);
    rows->placed = 0;
}

static Parts own_parts(const Figure *figure)
{
    return (Parts){figure->self, 2 * figure->margin + noise * figure->total, 1};
}

static void add_part(Parts *parts, const Figure *child)
{
    parts->sum += child->total;
    parts->margin += child->margin;
}

/* An entry for each row, for the caller to free. */
static Parts *sum_parts(const Rows *rows, size_t column)
{
    Parts *parts = NEW_UNSET(Parts, rows->all.count + 1);
    for (size_t i = 0; i < rows->all.count; i++) {
        const Row *row = &rows->all.at[i];
        parts[i] = own_parts(&row->figures[column]);
        if (row->parent != NONE)
            add_part(&parts[row->parent], &row->figures[column]);
    }
    return parts;
}

static bool has_room(const Figure *parent, const Parts *parts, const Figure *child)
{
    return parent->self < parent->total &&
           parts->sum + child->total <= parent->total + parts->margin + child->margin;
}

bool rows_infer_nesting(Rows *rows, size_t column)
{
    Row *all = rows->all.at;
    Parts *parts = NEW_UNSET(Parts, rows->all.count + 1);
    bool is_nested = false;
    for (uint32_t i = 0; i < rows->all.count; i++) {
        const Figure *figure = &all[i].figures[column];
        uint32_t parent = i ? i - 1 : NONE;
        while (parent != NONE && !has_room(&all[parent].figures[column], &parts[parent], figure))
            parent = all[parent].parent;
        all[i].parent = parent;
        parts[i] = own_parts(figure);
        if (parent != NONE)
            add_part(&parts[parent], figure);
        is_nested |= parent != NONE;
    }
    free(parts);
    return is_nested;
}

static bool is_visibly_short(const Rows *rows, size_t column, const Row *row, const Parts *parts)
{
    const double least = invisible_share * rows->all.at[0].figures[column].total;
    return row->figures[column].total - parts->sum > MAX(parts->margin, least);
}

bool rows_end_early(const Rows *rows, size_t column)
{
    Parts *parts = sum_parts(rows, column);
    uint32_t i = rows->all.count ? (uint32_t)rows->all.count - 1 : NONE;
    while (i != NONE && !is_visibly_short(rows, column, &rows->all.at[i], &parts[i]))
        i = rows->all.at[i].parent;
    free(parts);
    return i != NONE;
}

static void warn_of_excess(const Rows *rows, Import *import, size_t column, const Parts *parts)
{
    for (size_t i = 0; i < rows->all.count; i++) {
        const Row *row = &rows->all.at[i];
        if (parts[i].sum - row->figures[column].total > parts[i].margin) {
            const Text name =
                row->function == NONE
                    ? text_of("the total")
                    : import_text(import, import_known_function(import, row->function).name);
            import_warn(import, "the rows beneath %.*s add up to more than it has",
                        TEXT_ARGS(name));
            return;
        }
    }
}

static double whole_units(ColumnImport *state, double amount)
{
    const double due = amount * state->column.scale + state->carry;
    const double whole = amount > 0 && due > 0 ? round(due) : 0;
    state->carry = due - whole;
    return whole;
}

static void add_cost(ColumnImport *state, StackId stack, double amount)
{
    import_add(state->import, stack, state->column.metric, whole_units(state, amount));
}

static void add_beneath(ColumnImport *state, StackId stack, const char *name, double amount)
{
    const FunctionId function = import_name(state->import, text_of(name));
    add_cost(state, import_call(state->import, stack, function), amount);
}

/* A row's total, once the rows above it were made to fit. */
static double fitted_total(const ColumnImport *state, const Row *row)
{
    const double factor = row->parent == NONE ? 1 : state->parts[row->parent].factor;
    return row->figures[state->column.index].total * factor;
}

/* Where a file prints only totals, a row's self cost is what its children leave of its total. */
static double take_remainder(const ColumnImport *state, const Row *row, Parts *parts)
{
    const double printed = row->figures[state->column.index].total;
    const bool has_self = !(parts->sum > 0) || printed - parts->sum > parts->margin;
    const double whole = has_self ? printed : parts->sum;
    parts->factor = whole > 0 ? fitted_total(state, row) / whole : 0;
    return has_self ? (printed - parts->sum) * parts->factor : 0;
}

static void add_remainder(ColumnImport *state, const Row *row, Parts *parts)
{
    add_cost(state, row->stack, take_remainder(state, row, parts));
}

/* In an inverted tree, the top row above this one is the leaf. */
static void add_inverted(ColumnImport *state, const Row *row, Parts *parts)
{
    const double self = take_remainder(state, row, parts);
    if (!(self > 0))
        return;
    StackId stack = call(state->import, ROOT, row);
    while (row->parent != NONE) {
        row = &state->rows->all.at[row->parent];
        stack = call(state->import, stack, row);
    }
    add_cost(state, stack, self);
}

static void add_share(ColumnImport *state, const Row *row, Parts *parts)
{
    const double total = fitted_total(state, row);
    const double shortfall = total - parts->sum;
    if (shortfall < 0)
        parts->factor = total / parts->sum;
    add_cost(state, row->stack, row->figures[state->column.index].self * parts->factor);
    if (shortfall > noise * total && state->column.scale > 0)
        add_beneath(state, row->stack, "[rounding]", shortfall);
}

static void add_self(ColumnImport *state, const Row *row, Parts *parts)
{
    const Figure *figure = &row->figures[state->column.index];
    const double shortfall = figure->total - parts->sum;
    add_cost(state, row->stack, figure->self);
    if (shortfall > parts->margin)
        add_beneath(state, row->stack, "[not listed]", shortfall);
    state->has_unlisted |= is_visibly_short(state->rows, state->column.index, row, parts);
}

void rows_import(Rows *rows, Import *import, RowRule rule, RowColumn column)
{
    static void (*const steps[])(ColumnImport *, const Row *, Parts *) = {
        [ROWS_BY_TOTALS] = add_remainder,
        [ROWS_INVERTED] = add_inverted,
        [ROWS_BY_SHARES] = add_share,
        [ROWS_BY_SELVES] = add_self,
    };
    ColumnImport state = {import, rows, column, .parts = sum_parts(rows, column.index)};
    warn_of_excess(rows, import, column.index, state.parts);
    if (rule != ROWS_INVERTED)
        rows_place(rows, import);
    for (size_t i = 0; i < rows->all.count; i++) {
        if (!input_poll_at(import->input, i + 1))
            break;
        steps[rule](&state, &rows->all.at[i], &state.parts[i]);
    }
    if (state.has_unlisted && !import_is_incomplete(import))
        import_warn(import, "some rows have more than the rows beneath them; see [not listed]");
    free(state.parts);
}
