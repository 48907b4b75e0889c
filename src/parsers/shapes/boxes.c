#include "parsers/shapes/boxes.h"

#include "parsers/shapes/links.h"
#include "parsers/symbols/frame_name.h"
#include "parsers/symbols/native.h"

FlameBox boxes_named(Import *import, Text name, bool is_in_kernel)
{
    const FrameName frame = frame_name_of_folded(name);
    const Text module = text_of(is_in_kernel || frame.is_in_kernel ? NATIVE_KERNEL : "");
    return (FlameBox){
        .parent = NONE,
        .function = import_function(import, frame_name_function(import, &frame, module)),
        .line = frame.executing_line,
    };
}

/* Leaves each box with only its own cost. */
static void subtract_children(FlameBoxes *boxes)
{
    double *children = NEW(double, boxes->count);
    ARRAY_EACH (box, boxes) {
        if (box->parent != NONE)
            children[box->parent] += box->value;
    }
    ARRAY_EACH (box, boxes) {
        if (box->parent != NONE && children[box->parent] > boxes->at[box->parent].value)
            box->value *= boxes->at[box->parent].value / children[box->parent];
    }
    for (size_t i = 0; i < boxes->count; i++)
        boxes->at[i].value = MAX(boxes->at[i].value - children[i], 0);
    free(children);
}

static LocationId location_of(Import *import, const FlameBox *box)
{
    return box->function == NONE
               ? NO_LOCATION
               : import_location(import, (Location){.function = box->function, .line = box->line});
}

static void import_upright(const FlameBoxes *boxes, Import *import, MetricId metric)
{
    bool has_lines = false;
    ARRAY_EACH (box, boxes)
        has_lines |= box->line != 0;
    Links links = {0};
    for (uint32_t i = 0; i < boxes->count && input_poll_at(import->input, i); i++) {
        const FlameBox *box = &boxes->at[i];
        links_add(&links, box->parent, box->function == NONE ? NO_FRAME : box->function);
        if (has_lines)
            ARRAY_PUSH(&links.lines, (LinkLine){.location = location_of(import, box)});
        if (box->value > 0)
            links_add_cost(import, &links, i, metric, box->value);
    }
    links_free(&links);
}

/* async-profiler's `[main tid=4100]` comes first in a stack, whichever way round the rest is. */
static bool is_thread(const Import *import, FunctionId function)
{
    const Text name = import_text(import, import_known_function(import, function).name);
    return text_starts(name, "[") && text_find(name, "tid=");
}

static void import_reversed(const FlameBoxes *boxes, Import *import, MetricId metric)
{
    IdArray path = {0};
    for (uint32_t i = 0; i < boxes->count && input_poll(import->input); i++) {
        if (boxes->at[i].value <= 0)
            continue;
        path.count = 0;
        for (uint32_t box = i; box != NONE; box = boxes->at[box].parent) {
            if (boxes->at[box].function != NONE)
                ARRAY_PUSH(&path, boxes->at[box].function);
        }
        StackId outer = ROOT;
        if (path.count && is_thread(import, ARRAY_LAST(&path)))
            outer = import_call(import, ROOT, ARRAY_POP(&path));
        ids_reverse(&path);
        import_add(import, import_leaf_first(import, outer, &path), metric, boxes->at[i].value);
    }
    ARRAY_FREE(&path);
}

void boxes_import(FlameBoxes *boxes, Import *import, MetricId metric, bool children_are_callers)
{
    ARRAY_EACH (box, boxes)
        import_check_weight(import, box->value);
    subtract_children(boxes);
    if (children_are_callers)
        import_reversed(boxes, import, metric);
    else
        import_upright(boxes, import, metric);
}
