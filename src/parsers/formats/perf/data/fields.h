/* The records of a perf.data, and the fields within them. The layouts are those of
 * linux/perf_event.h and of the kernel's tools/perf/Documentation/perf.data-file-format.txt. */
#ifndef PARSERS_FORMATS_PERF_DATA_FIELDS_H
#define PARSERS_FORMATS_PERF_DATA_FIELDS_H

#include "base/text.h"

#include <linux/perf_event.h>

/* The types of record that perf adds to the kernel's. */
enum {
    RECORD_FIRST_OF_PERF = 64,
    RECORD_ATTRIBUTES = 64,
    RECORD_TRACING_DATA = 66,
    RECORD_BUILD_ID = 67,
    RECORD_FINISHED_ROUND = 68,
    RECORD_AUXTRACE_INFO = 70,
    RECORD_AUXTRACE = 71,
    RECORD_THREAD_MAP = 73,
    RECORD_EVENT_UPDATE = 78,
    RECORD_FEATURE = 80,
    RECORD_COMPRESSED = 81,
    RECORD_COMPRESSED_ALIGNED = 83,
    RECORD_TYPE_LIMIT = 128, /* Far above any type so far, so one past it shows damage. */
};

typedef struct {
    uint32_t type;
    uint16_t misc;
    Text body; /* What follows the header. */
} DataRecord;

static inline unsigned record_cpu_mode(const DataRecord *record)
{
    return record->misc & PERF_RECORD_MISC_CPUMODE_MASK;
}

/* Takes fields in turn. Past the end they are zero or empty, so one check at the end will do. */
typedef struct {
    Text rest;
    bool ran_out;
} Fields;

static inline Text take_bytes(Fields *fields, uint64_t length)
{
    if (length > fields->rest.length) {
        *fields = (Fields){.rest = {text_end(fields->rest), 0}, .ran_out = true};
        return fields->rest;
    }
    const Text bytes = text_first(fields->rest, length);
    fields->rest = text_after(fields->rest, length);
    return bytes;
}

static inline Text take_array(Fields *fields, uint64_t count, size_t size)
{
    uint64_t length;
    return take_bytes(fields, __builtin_mul_overflow(count, size, &length) ? UINT64_MAX : length);
}

/* Copies the start of a word. Past the end it leaves the value as it is. */
static inline void word_copy(void *value, size_t size, Text words, size_t index)
{
    if (index < words.length / sizeof(uint64_t))
        memcpy(value, words.at + index * sizeof(uint64_t), size);
}

/* 0 past the end. */
static inline uint64_t word_at(Text words, size_t index)
{
    uint64_t value = 0;
    word_copy(&value, sizeof value, words, index);
    return value;
}

static inline uint64_t take_u64(Fields *fields)
{
    return word_at(take_bytes(fields, sizeof(uint64_t)), 0);
}

static inline uint32_t take_u32(Fields *fields)
{
    uint32_t value = 0;
    const Text bytes = take_bytes(fields, sizeof value);
    if (bytes.length)
        memcpy(&value, bytes.at, sizeof value);
    return value;
}

/* Strings are padded with NULs. */
static inline Text before_nul(Text bytes)
{
    return text_take_until(&bytes, '\0');
}

#endif
