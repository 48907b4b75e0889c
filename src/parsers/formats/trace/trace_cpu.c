#include "parsers/formats/trace/trace_cpu.h"

static void read_data(Import *import, V8Cpu *cpu, Text text)
{
    const Cursor outer = import->json;
    Input *data = input_from_text(import->input->origin, text);
    data->position = (InputPosition){.kind = import->input->position.kind,
                                     .newlines = input_line_number(import->input) - 1};
    import->json = (Cursor){.input = data};
    v8_cpu_read(import, cpu);
    cursor_free(&import->json);
    import->json = outer;
    input_free(data);
    if (input_failed(import->input))
        import->input->at = import->input->end;
}

void trace_cpu_add(Import *import, TraceCpuProfiles *profiles, const TraceRecord *event,
                   uint32_t track)
{
    const Text name = trace_text(event, TRACE_NAME);
    /* A `CpuProfile` is whole, and joins no other. */
    const bool is_whole = text_is(name, "CpuProfile");
    const TraceNumber key[] = {is_whole, event->pid,
                               is_whole ? (TraceNumber)profiles->all.count : event->id};
    const uint32_t index = dict_intern(&profiles->keys, (Text){(const char *)key, sizeof key});
    const bool is_new = index == profiles->all.count;
    if (is_new)
        ARRAY_PUSH(&profiles->all,
                   (TraceCpuProfile){.cpu.nodes.scripts = profiles->scripts, .track = track});
    TraceCpuProfile *profile = &profiles->all.at[index];
    read_data(import, &profile->cpu, trace_text(event, TRACE_DATA));

    if (!text_is(name, "ProfileChunk")) {
        /* Chunks come from the profiler's own thread; the profiled one wrote this event. */
        profile->track = track;
        profile->cpu.nodes.lacks_start = false;
    } else if (is_new) {
        /* The profile began before the trace did, or a ring buffer has dropped its start. A chunk
         * is written just after its last sample. */
        profile->cpu.nodes.lacks_start = true;
        profile->cpu.start = isnan(event->time) ? 0 : event->time - v8_cpu_length(&profile->cpu);
    }
}

static int compare_starts(const void *left, const void *right, void *profiles)
{
    const uint32_t i = *(const uint32_t *)left, j = *(const uint32_t *)right;
    const TraceCpuProfile *a = (const TraceCpuProfile *)profiles + i;
    const TraceCpuProfile *b = (const TraceCpuProfile *)profiles + j;
    if (a->track != b->track)
        return ORDER(a->track, b->track);
    return a->cpu.start != b->cpu.start ? ORDER(a->cpu.start, b->cpu.start) : ORDER(i, j);
}

void trace_cpu_choose(Import *import, TraceCpuProfiles *profiles)
{
    IdArray order = {0};
    for (uint32_t i = 0; i < profiles->all.count; i++) {
        TraceCpuProfile *profile = &profiles->all.at[i];
        profile->is_shown = profile->cpu.samples.count > 0;
        if (profile->is_shown && !profile->cpu.nodes.lacks_start)
            ARRAY_PUSH(&order, i);
    }
    ARRAY_SORT(&order, compare_starts, profiles->all.at);
    TraceCpuProfile *shown = NULL;
    double shown_until = 0;
    ARRAY_EACH (index, &order) {
        TraceCpuProfile *next = &profiles->all.at[*index];
        if (shown && shown->track == next->track && next->cpu.start < shown_until) {
            import_unread_events(import, text_of("second CPU profile of a thread"), 1);
            (next->cpu.source > shown->cpu.source ? shown : next)->is_shown = false;
        }
        if (next->is_shown) {
            shown = next;
            shown_until = next->cpu.start + v8_cpu_length(&next->cpu);
        }
    }
    ARRAY_FREE(&order);
}

void trace_cpu_free(TraceCpuProfiles *profiles)
{
    ARRAY_EACH (profile, &profiles->all)
        v8_cpu_free(&profile->cpu);
    ARRAY_FREE(&profiles->all);
    dict_free(&profiles->keys);
}
