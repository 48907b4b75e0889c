#include "parsers/formats/perf/perf_facts.h"

#include "base/number.h"

#include <time.h>

/* perf writes the local time of its machine without a zone, so it is taken to be ours. */
static double parse_date(Text text)
{
    char *terminated = text_copy(text);
    struct tm date = {.tm_isdst = -1};
    const bool is_date = strptime(terminated, "%a %b %d %H:%M:%S %Y", &date) != NULL;
    free(terminated);
    return is_date ? (double)mktime(&date) : 0;
}

static bool find_number_after(Text text, const char *caption, double *number)
{
    const char *found = text_find(text, caption);
    Text rest = found ? text_between(found + strlen(caption), text_end(text)) : (Text){0};
    return number_take(&rest, number) && *number > 0;
}

/* The nanoseconds between an event's samples, or 0 if it is sampled by another count. */
static double parse_interval(Text event)
{
    double rate;
    if (!find_number_after(event, "sample_freq } = ", &rate) || text_starts(event, "name = dummy"))
        return 0;
    if (text_find(event, ", freq = 1"))
        return NANOSECONDS_PER_SECOND / rate;
    const bool is_clock =
        text_starts(event, "name = cpu-clock") || text_starts(event, "name = task-clock");
    return is_clock ? rate : 0;
}

static void read_comment(Import *import, Text key, Text value)
{
    Recording *recording = &import->recording;
    double milliseconds;
    if (text_is(key, "captured on")) {
        recording->date = parse_date(value);
    } else if (text_is(key, "hostname")) {
        recording->host = import_string(import, value);
    } else if (text_is(key, "cmdline")) {
        recording->command = import_string(import, value);
    } else if (text_is(key, "perf version")) {
        char *profiler = string_format("perf %.*s", TEXT_ARGS(value));
        recording->profiler = import_string(import, text_of(profiler));
        free(profiler);
    } else if (text_is(key, "sample duration") && number_take(&value, &milliseconds)) {
        recording->duration = milliseconds * NANOSECONDS_PER_MILLISECOND;
    } else if (text_is(key, "event") && recording->interval == 0) {
        recording->interval = parse_interval(value);
    }
}

void perf_read_facts(Import *import, Text line)
{
    double lost;
    if (text_skip(&line, "# ")) {
        const Text key = text_trim(text_take_until(&line, ':'));
        read_comment(import, key, text_trim(line));
    } else if (find_number_after(line, "PERF_RECORD_LOST lost ", &lost)) {
        import->recording.lost_samples += lost;
    }
}
