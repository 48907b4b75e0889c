#include "model/combine/transfer_ids.h"

#include "model/combine/description.h"
#include "model/name.h"

StringId transfer_string(const Transfer *transfer, StringId string)
{
    return symbols_string(transfer->into->symbols, symbols_text(transfer->from->symbols, string));
}

/* A library takes the name that it has in `into`, where one tool wrote its version and another
 * the version of its interface. */
static StringId move_module(const Transfer *transfer, StringId module)
{
    const Symbols *into = transfer->into->symbols;
    const Text name = profile_text(transfer->from, module);
    const Text library = without_library_version(name);
    StringId *moved = &transfer->modules[module];
    if (*moved == NONE)
        *moved = dict_find(&into->strings, name);
    for (FunctionId id = 0;
         *moved == NONE && library.length < name.length && id < symbols_count(into); id++) {
        const Text known = function_module(into, id);
        if (known.length > library.length && text_equals(without_library_version(known), library))
            *moved = into->functions.at[id].module;
    }
    return *moved != NONE ? *moved : (*moved = transfer_string(transfer, module));
}

FunctionId transfer_add_function(const Transfer *transfer, FunctionId id)
{
    Function function = transfer->from->symbols->functions.at[id];
    function.name = transfer_string(transfer, function.name);
    function.minified_name = transfer_string(transfer, function.minified_name);
    function.module = move_module(transfer, function.module);
    function.file = transfer_string(transfer, function.file);
    /* After an edit, another anonymous function can stand on the line that this one had. */
    while (transfer->as_base && symbols_find(transfer->into->symbols, function) != NONE) {
        char *name =
            string_format("%.*s [base]", TEXT_ARGS(profile_text(transfer->into, function.name)));
        function.name = symbols_string(transfer->into->symbols, text_of(name));
        free(name);
    }
    return symbols_function(transfer->into->symbols, function);
}

static bool lacks_parameters(Text name)
{
    return name_without_parameters(name).length == name.length;
}

void transfer_complete_functions(const Transfer *transfer)
{
    Symbols *into = transfer->into->symbols;
    const Symbols *from = transfer->from->symbols;
    for (FunctionId id = 0; id < symbols_count(from); id++) {
        const FunctionId counterpart = transfer->functions[id];
        if (counterpart == NONE)
            continue;
        const Function *known = &from->functions.at[id];
        Function fuller = into->functions.at[counterpart];
        const bool is_first_mapped = known->minified_name && !fuller.minified_name;
        if (is_first_mapped || (!lacks_parameters(function_name(from, id)) &&
                                lacks_parameters(function_name(into, counterpart))))
            fuller.name = transfer_string(transfer, known->name);
        if (is_first_mapped)
            fuller.minified_name = transfer_string(transfer, known->minified_name);
        if (!fuller.module)
            fuller.module = move_module(transfer, known->module);
        if (!fuller.file)
            fuller.file = transfer_string(transfer, known->file);
        if (!fuller.is_placed && (known->is_placed || !fuller.line)) {
            fuller.line = known->line;
            fuller.column = known->column;
            fuller.is_placed = known->is_placed;
        }
        symbols_refine(into, counterpart, fuller);
    }
}

Place transfer_place(const Transfer *transfer, Place place)
{
    Place moved = {.function = transfer_function(transfer, place.function),
                   .line = place.line,
                   .stack = transfer->stacks[place.stack]};
    if (place.file != transfer->from->symbols->functions.at[place.function].file) {
        moved.file = transfer_string(transfer, place.file);
        return moved;
    }
    moved.file = transfer->into->symbols->functions.at[moved.function].file;
    if (transfer->shifts)
        moved.line = line_shifted(transfer->shifts[place.function], place.line);
    return moved;
}

void transfer_row(const Transfer *transfer, Matrix *into, size_t into_row, const Matrix *from,
                  size_t from_row)
{
    const double *values = matrix_find_row(from, from_row);
    if (!values)
        return;
    /* The whole width at once, since each new column moves every row. */
    double *sums = matrix_row(into, into_row,
                              (size_t)transfer->into->metric_count * (transfer->as_base ? 2 : 1));
    for (MetricId metric = 0; metric < MIN(from->width, transfer->from->metric_count); metric++) {
        if (transfer->columns[metric] != NONE)
            sums[transfer->columns[metric]] += values[metric];
    }
}
