/* The part of import.h that checks costs and adds them. */
#include "parsers/core/import.h"

#include <math.h>

bool check_weight(Input *input, double value)
{
    if (value >= 0 && value <= WEIGHT_LIMIT)
        return true;
    return input_fail(input, "the value %g is %s", value,
                      value < 0 ? "negative" : "not a number up to the limit of 2^64");
}

ALWAYS_INLINE RecordId record_of(Import *import, StackId stack, TraceId trace)
{
    if (stack == ROOT)
        stack =
            stacks_call(&import->profile->stacks, ROOT, import_name(import, text_of("[no stack]")));
    const Record record = {stack, import->labels, trace};
    return import->record_index
               ? profile_indexed_record(import->profile, import->record_index, record)
               : profile_record(import->profile, record);
}

static void add(Import *import, StackId stack, TraceId trace, MetricId metric, double value)
{
    if (import_check_weight(import, value) && (stack != ROOT || value > 0))
        weights_add(&import->profile->weights, record_of(import, stack, trace), metric, value);
}

void import_add(Import *import, StackId stack, MetricId metric, double value)
{
    add(import, stack, NO_TRACE, metric, value);
}

void import_add_traced(Import *import, TraceId trace, MetricId metric, double value)
{
    add(import, import_stack_of_trace(import, trace), trace, metric, value);
}

ALWAYS_INLINE void add_all(Import *import, StackId stack, TraceId trace, const double *values)
{
    const size_t count = import->profile->metric_count;
    double *row = matrix_row(&import->profile->weights.sides[SIDE_NEWER],
                             record_of(import, stack, trace), count);
    for (size_t metric = 0; metric < count; metric++)
        row[metric] += values[metric];
}

void import_add_all(Import *import, StackId stack, const double *values)
{
    add_all(import, stack, NO_TRACE, values);
}

void import_add_all_traced(Import *import, TraceId trace, const double *values)
{
    add_all(import, import_stack_of_trace(import, trace), trace, values);
}

RecordId import_sample_record(Import *import, StackId stack, TraceId trace, double start,
                              double amount, double duration)
{
    if (!import_check_weight(import, amount) || !import_check_weight(import, duration))
        return NONE;
    if (fabs(start) <= WEIGHT_LIMIT)
        return record_of(import, stack, trace);
    input_fail(import->input, "the time %g is out of range", start);
    return NONE;
}

void import_call_cost(Import *import, Place place, FunctionId callee, MetricId metric, double value)
{
    LineCosts *lines = &import->profile->lines;
    if (place.line && value != 0 && import_check_weight(import, value))
        matrix_add(&lines->costs, line_costs_row(lines, (CostedLine){place, callee}), metric,
                   value);
}

void import_line_cost(Import *import, Place place, MetricId metric, double value)
{
    import_call_cost(import, place, NONE, metric, value);
}
