/* When each record's cost was spent. A recording can have millions of samples, which differ little
 * from one to the next and are only read in order. So each is stored as what changed, mostly in 5
 * or 9 bytes: one that says what follows, the step in time, and the record unless that is new. */
#ifndef MODEL_SAMPLES_H
#define MODEL_SAMPLES_H

#include "base/text.h"
#include "model/weights.h"

/* The part of a record that was spent at one time. */
typedef struct {
    double start;    /* Nanoseconds, from any origin. */
    double duration; /* 0 when the file gives only the instant. */
    double amount;   /* What it adds to `metric`. */
    RecordId record;
    uint8_t metric;
    uint8_t counter; /* A further metric that it adds 1 to, or NO_COUNTER. */
    bool measured;   /* The amount accrued evenly, so a time range may take part of it. */
} Sample;

enum { NO_COUNTER = UINT8_MAX };

/* Adds all of a sample to its record's row. */
static inline void sample_weigh(const Sample *sample, Matrix *weights)
{
    matrix_add(weights, sample->record, sample->metric, sample->amount);
    if (sample->counter != NO_COUNTER)
        matrix_add(weights, sample->record, sample->counter, 1);
}

/* Starts zeroed. They are in file order, not sorted. */
typedef struct {
    size_t count;
    double earliest, latest; /* Of their starts, or 0 when there are none. */
    Buffer packed;
    Sample last;
    RecordId new_record; /* One more than the highest so far. */
} Samples;

void samples_add(Samples *samples, const Sample *sample);
Samples samples_copy(const Samples *samples);
void samples_free(Samples *samples);

/* Declares `item` as a pointer to each sample in turn, which is valid until the next. */
#define SAMPLES_EACH(item, samples)                                           \
    for (const Sample *const item =                                           \
             &(SampleCursor){.rest = buffer_text(&(samples)->packed)}.sample; \
         samples_next((SampleCursor *)(item));)

/* The rest is private. */

typedef struct {
    Sample sample; /* First, so that a pointer to it is one to the cursor. */
    RecordId new_record;
    Text rest;
} SampleCursor;

/* How a number is stored: not at all, as a float to add to the previous one, or as a double. */
typedef enum { NUMBER_SAME, NUMBER_STEP, NUMBER_WHOLE } NumberForm;

/* A sample's first byte has the form of each number, and bits for the fields that follow. */
enum {
    START_SHIFT = 0,
    DURATION_SHIFT = 2,
    AMOUNT_SHIFT = 4,
    FORM_MASK = 3,
    HAS_METRICS = 1 << 6,
    HAS_RECORD = 1 << 7
};

ALWAYS_INLINE void sample_take(Text *rest, void *field, size_t size)
{
    memcpy(field, rest->at, size);
    *rest = (Text){rest->at + size, rest->length - size};
}

ALWAYS_INLINE void sample_take_number(Text *rest, unsigned forms, unsigned shift, double *number)
{
    const NumberForm form = forms >> shift & FORM_MASK;
    if (form == NUMBER_STEP) {
        float step;
        sample_take(rest, &step, sizeof step);
        *number += step;
    } else if (form == NUMBER_WHOLE) {
        sample_take(rest, number, sizeof *number);
    }
}

ALWAYS_INLINE bool samples_next(SampleCursor *cursor)
{
    Sample *sample = &cursor->sample;
    Text *rest = &cursor->rest;
    if (!rest->length)
        return false;
    uint8_t forms;
    sample_take(rest, &forms, sizeof forms);
    sample->record = cursor->new_record;
    if (forms & HAS_RECORD)
        sample_take(rest, &sample->record, sizeof sample->record);
    cursor->new_record = MAX(cursor->new_record, sample->record + 1);
    sample_take_number(rest, forms, START_SHIFT, &sample->start);
    sample_take_number(rest, forms, DURATION_SHIFT, &sample->duration);
    sample_take_number(rest, forms, AMOUNT_SHIFT, &sample->amount);
    if (forms & HAS_METRICS) {
        sample_take(rest, &sample->metric, sizeof sample->metric);
        sample_take(rest, &sample->counter, sizeof sample->counter);
        sample_take(rest, &sample->measured, sizeof sample->measured);
    }
    return true;
}

#endif
