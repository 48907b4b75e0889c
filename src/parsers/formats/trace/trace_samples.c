#include "parsers/formats/trace/trace_samples.h"

static uint32_t row_of_id(TraceSamples *samples, Text id)
{
    const uint32_t row = dict_intern(&samples->ids, id);
    if (row == samples->links.rows.count)
        links_add(&samples->links, NONE, NONE);
    return row;
}

void trace_samples_read_frames(Import *import, TraceSamples *samples)
{
    Cursor *json = &import->json;
    CURSOR_EACH_KEY (json, id) {
        const uint32_t row = row_of_id(samples, id);
        uint32_t parent = NONE;
        Function function = {0};
        CURSOR_EACH_KEY (json, key) {
            if (text_is(key, "name"))
                function.name = import_string(import, cursor_label(json));
            else if (text_is(key, "category"))
                function.module = import_string(import, cursor_label(json));
            else if (text_is(key, "parent") && cursor_kind(json) != CURSOR_NULL)
                parent = row_of_id(samples, cursor_label(json));
            else
                cursor_skip(json);
        }
        if (cursor_ok(json)) {
            samples->links.rows.at[row].parent = parent;
            samples->links.rows.at[row].function = import_function(import, function);
        }
    }
}

void trace_samples_add(TraceSamples *samples, uint32_t track, double time, Text frame)
{
    ARRAY_EXTEND(&samples->of_track, (size_t)track + 1, 0);
    ticks_add(&samples->of_track.at[track], time, row_of_id(samples, frame));
}

void trace_samples_import(Import *import, TraceSamples *samples, uint32_t track)
{
    ticks_import(import, &samples->of_track.at[track], &samples->links, -INFINITY);
}

void trace_samples_free(TraceSamples *samples)
{
    dict_free(&samples->ids);
    links_free(&samples->links);
    ARRAY_EACH (ticks, &samples->of_track)
        ARRAY_FREE(ticks);
    ARRAY_FREE(&samples->of_track);
}
