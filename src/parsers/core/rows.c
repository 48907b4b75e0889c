#include "parsers/core/rows.h"

#include <math.h>

enum { ROWS_BETWEEN_ATTENDING = 4096 };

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

/* Rounds amounts to whole units so that they still add up. */
typedef struct {
    Import *import;
    RowColumn column;
    double carry;
} Payer;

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

bool rows_end_early(const Rows *rows, size_t column)
{
    if (!rows->all.count)
        return false;
    Parts *parts = sum_parts(rows, column);
    const double least = invisible_share * rows->all.at[0].figures[column].total;
    uint32_t i = (uint32_t)rows->all.count - 1;
    while (i != NONE &&
           rows->all.at[i].figures[column].total - parts[i].sum <= MAX(parts[i].margin, least))
        i = rows->all.at[i].parent;
    free(parts);
    return i != NONE;
}

static void warn_of_excess(const Rows *rows, Import *import, size_t column, const Parts *parts)
{
    for (size_t i = 0; i < rows->all.count; i++) {
        const Row *row = &rows->all.at[i];
        if (parts[i].sum - row->figures[column].total > parts[i].margin) {
            const Text name = row->function == NONE
                                  ? text_of("the total")
                                  : function_name(import->profile->symbols, row->function);
            import_warn(import, "the rows beneath %.*s add up to more than it has",
                        TEXT_ARGS(name));
            return;
        }
    }
}

static void pay(Payer *payer, StackId stack, double amount)
{
    const double due = amount * payer->column.scale + payer->carry;
    const double whole = amount > 0 && due > 0 ? round(due) : 0;
    payer->carry = due - whole;
    import_add(payer->import, stack, payer->column.metric, whole);
}

static void pay_beneath(Payer *payer, StackId stack, const char *name, double amount)
{
    const FunctionId function = import_name(payer->import, text_of(name));
    pay(payer, import_call(payer->import, stack, function), amount);
}

/* A row's total, once the rows above it were made to fit. */
static double fitted_total(const Row *row, size_t column, const Parts *parts)
{
    return row->figures[column].total * (row->parent == NONE ? 1 : parts[row->parent].factor);
}

/* Self cost for a tree of totals. Call it on the rows in order. */
static double take_remainder(const Row *row, size_t column, Parts *parts, size_t index)
{
    Parts *own = &parts[index];
    const double total = fitted_total(row, column, parts);
    const double printed = row->figures[column].total;
    const bool has_self = !(own->sum > 0) || printed - own->sum > own->margin;
    const double whole = has_self ? printed : own->sum;
    own->factor = whole > 0 ? total / whole : 0;
    return has_self ? (printed - own->sum) * own->factor : 0;
}

void rows_import_totals(Rows *rows, Import *import, RowColumn column)
{
    Payer payer = {import, column, 0};
    Parts *parts = sum_parts(rows, column.index);
    warn_of_excess(rows, import, column.index, parts);
    rows_place(rows, import);
    for (size_t i = 0; i < rows->all.count; i++) {
        const Row *row = &rows->all.at[i];
        pay(&payer, row->stack, take_remainder(row, column.index, parts, i));
    }
    free(parts);
}

void rows_import_inverted(Rows *rows, Import *import, RowColumn column)
{
    Payer payer = {import, column, 0};
    Parts *parts = sum_parts(rows, column.index);
    warn_of_excess(rows, import, column.index, parts);
    for (uint32_t i = 0; i < rows->all.count; i++) {
        if (i % ROWS_BETWEEN_ATTENDING == 0 && !input_attend(import->input))
            break;
        const double self = take_remainder(&rows->all.at[i], column.index, parts, i);
        if (self > 0) {
            StackId stack = ROOT;
            for (uint32_t callee = i; callee != NONE; callee = rows->all.at[callee].parent)
                stack = call(import, stack, &rows->all.at[callee]);
            pay(&payer, stack, self);
        }
    }
    free(parts);
}

void rows_import_shares(Rows *rows, Import *import, RowColumn column)
{
    Payer payer = {import, column, 0};
    Parts *parts = sum_parts(rows, column.index);
    warn_of_excess(rows, import, column.index, parts);
    rows_place(rows, import);
    for (size_t i = 0; i < rows->all.count; i++) {
        const Row *row = &rows->all.at[i];
        const double total = fitted_total(row, column.index, parts);
        const double shortfall = total - parts[i].sum;
        if (shortfall < 0)
            parts[i].factor = total / parts[i].sum;
        pay(&payer, row->stack, row->figures[column.index].self * parts[i].factor);
        if (shortfall > noise * total && column.scale > 0)
            pay_beneath(&payer, row->stack, "[rounding]", shortfall);
    }
    free(parts);
}

void rows_import_selves(Rows *rows, Import *import, RowColumn column)
{
    Payer payer = {import, column, 0};
    Parts *parts = sum_parts(rows, column.index);
    warn_of_excess(rows, import, column.index, parts);
    rows_place(rows, import);
    for (size_t i = 0; i < rows->all.count; i++) {
        const Row *row = &rows->all.at[i];
        const double shortfall = row->figures[column.index].total - parts[i].sum;
        pay(&payer, row->stack, row->figures[column.index].self);
        if (shortfall > parts[i].margin)
            pay_beneath(&payer, row->stack, "[not listed]", shortfall);
    }
    free(parts);
}
