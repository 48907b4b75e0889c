#include "parsers/formats/ghc/gc_pauses.h"

#include <stdio.h>

void gc_pauses_start(GcPauses *pauses, double time)
{
    ARRAY_EXTEND(&pauses->latest, (size_t)pauses->capability + 1, ARRAY_FILL_NONE);
    pauses->latest.at[pauses->capability] = (uint32_t)pauses->all.count;
    ARRAY_PUSH(&pauses->all, (GcPause){.start = time, .generation = NONE});
}

/* NULL when the capability has begun none. */
static GcPause *latest_pause(const GcPauses *pauses)
{
    const uint32_t index =
        pauses->capability < pauses->latest.count ? pauses->latest.at[pauses->capability] : NONE;
    return index != NONE ? &pauses->all.at[index] : NULL;
}

void gc_pauses_set_generation(GcPauses *pauses, uint32_t generation)
{
    GcPause *pause = latest_pause(pauses);
    if (pause)
        pause->generation = generation;
}

void gc_pauses_end(GcPauses *pauses, double time)
{
    GcPause *pause = latest_pause(pauses);
    if (pause && pause->end == 0)
        pause->end = time;
}

static int compare_starts(const void *left, const void *right, void *context)
{
    (void)context;
    return ORDER(((const GcPause *)left)->start, ((const GcPause *)right)->start);
}

/* The module shows that it is none of the user's code. */
static FunctionId runtime_function(Import *import, const char *name)
{
    return import_symbol(import, text_of(name), text_of("libHSrts"), (Text){0}, 0);
}

static void import_pause(Import *import, GcPause pause)
{
    const MetricId wait = import_metric(import, text_of("wait"), UNIT_NANOSECONDS);
    StackId stack = import_call(import, ROOT, runtime_function(import, "(GC pause)"));
    if (pause.generation != NONE) {
        char name[sizeof "generation 4294967295"];
        snprintf(name, sizeof name, "generation %u", pause.generation);
        stack = import_call(import, stack, runtime_function(import, name));
    }
    import_sample(import, stack,
                  (Sample){.start = pause.start,
                           .duration = pause.end - pause.start,
                           .amount = pause.end - pause.start,
                           .metric = (uint8_t)wait,
                           .counter = NO_COUNTER,
                           .measured = true});
}

void gc_pauses_import(GcPauses *pauses, Import *import)
{
    if (!pauses->all.count)
        return;
    import_thread(import, text_of("GC"));
    import_label(import, text_of("reason"), text_of("GC pause"));
    ARRAY_SORT(&pauses->all, compare_starts, NULL);
    for (size_t next = 0; next < pauses->all.count;) {
        GcPause pause = pauses->all.at[next++];
        for (; next < pauses->all.count && pauses->all.at[next].start < pause.end; next++) {
            pause.end = MAX(pause.end, pauses->all.at[next].end);
            pause.generation = MIN(pause.generation, pauses->all.at[next].generation);
        }
        if (pause.end > pause.start)
            import_pause(import, pause);
    }
}

void gc_pauses_free(GcPauses *pauses)
{
    ARRAY_FREE(&pauses->all);
    ARRAY_FREE(&pauses->latest);
}
