#include "parsers/formats/jfr/settings.h"

/* What async-profiler uses when its settings say 0. */
#define DEFAULT_CPU_INTERVAL (10 * NANOSECONDS_PER_MILLISECOND)
#define DEFAULT_WALL_INTERVAL (50 * NANOSECONDS_PER_MILLISECOND)

/* `20 ms`, or bare nanoseconds. For 0 and anything else, it is `otherwise`. */
static double parse_interval(Text text, double otherwise)
{
    static const char *const units[] = {"ns", "us", "ms", "s"};
    double interval;
    if (!number_take(&text, &interval) || interval <= 0)
        return otherwise;
    text = text_trim(text);
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        if (!text.length || text_is(text, units[i]))
            return interval;
        interval *= 1e3;
    }
    return otherwise;
}

/* Without a main event, any execution samples are those of `--wall`. */
static Trigger trigger_of(Text event)
{
    if (!event.length || text_is(event, "wall"))
        return TRIGGER_WALL;
    return text_is(event, "cpu") || text_ends(event, "timer") || text_ends(event, "-clock")
               ? TRIGGER_CPU
               : TRIGGER_OTHER;
}

/* The JDK has only a `period`. async-profiler writes `event`, and then `interval` and `wall`. */
void jfr_settings_apply(JfrSettings *settings, Chunk *chunk, const Object *setting,
                        uint64_t execution_type)
{
    const Text name = chunk_text(chunk, &setting->slots[FIELD_NAME]);
    const Slot *value = &setting->slots[FIELD_VALUE];
    if (text_is(name, "event")) {
        *settings = (JfrSettings){.trigger = trigger_of(chunk_text(chunk, value))};
    } else if (text_is(name, "version")) {
        char *profiler = string_format("async-profiler %.*s", TEXT_ARGS(chunk_text(chunk, value)));
        chunk->import->recording.profiler = import_string(chunk->import, text_of(profiler));
        free(profiler);
    } else if (setting->slots[FIELD_ID].number != execution_type) {
        return;
    } else if (text_is(name, "period")) {
        *settings = (JfrSettings){
            .cpu_interval = parse_interval(chunk_text(chunk, value), settings->cpu_interval)};
    } else if (text_is(name, "interval") && settings->trigger == TRIGGER_CPU) {
        settings->cpu_interval = parse_interval(chunk_text(chunk, value), DEFAULT_CPU_INTERVAL);
    } else if (text_is(name, "wall") ||
               (text_is(name, "interval") && settings->trigger == TRIGGER_WALL)) {
        settings->wall_interval = parse_interval(chunk_text(chunk, value), DEFAULT_WALL_INTERVAL);
        settings->has_second_clock = settings->trigger != TRIGGER_WALL;
    }
}

/* Only the wall clock looks at the thread's state; the main event leaves it at its default. */
bool jfr_is_of_second_clock(const JfrSettings *settings, Chunk *chunk, const Object *sample)
{
    return settings->has_second_clock &&
           !text_is(chunk_text(chunk, &sample->slots[FIELD_STATE]), "STATE_DEFAULT");
}
