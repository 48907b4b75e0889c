#include "parsers/core/relay.h"

enum { SMALLEST_FILE = 1 << 20, BATCH_SIZE = 16 << 10 };

typedef uint32_t Length;

struct Relay {
    Import *import;
    Input *carrier; /* The records, each after its length; NULL when taking turns. */

    /* The producer's, on cache lines of their own. */
    char apart[CACHE_LINE];
    Produce *produce;
    void *state;
    Cursor json;
    Buffer batch;
    Text unsent;
    bool is_done;
    char also_apart[CACHE_LINE];
};

static Text produce_batch(Relay *relay)
{
    Buffer *batch = &relay->batch;
    batch->count = 0;
    while (!relay->is_done && batch->count < BATCH_SIZE) {
        const size_t start = batch->count;
        ARRAY_RESERVE(batch, start + sizeof(Length));
        batch->count += sizeof(Length);
        relay->is_done = !relay->produce(relay->state, &relay->json, batch);
        const Length length = (Length)(batch->count - start - sizeof(Length));
        memcpy(batch->at + start, &length, sizeof length);
        if (relay->is_done)
            batch->count = start;
    }
    return buffer_text(batch);
}

static size_t carry(Input *carrier, char *into, size_t room)
{
    Relay *relay = carrier->state;
    size_t length = 0;
    while (length < room &&
           (relay->unsent.length || (relay->unsent = produce_batch(relay)).length)) {
        const Text part = text_first(relay->unsent, room - length);
        memcpy(into + length, part.at, part.length);
        length += part.length;
        relay->unsent = text_after(relay->unsent, part.length);
    }
    return length;
}

Relay *relay_start(Import *import, Produce *produce, void *state)
{
    static const InputSource records = {.fill = carry};
    Relay *relay = NEW(Relay, 1);
    *relay = (Relay){.import = import, .produce = produce, .state = state, .json = import->json};
    if (import->input->origin->size >= SMALLEST_FILE) {
        relay->carrier = import->input = input_stack(import->input, &records, relay);
        relay->carrier->may_read_ahead = relay->carrier->is_binary = relay->carrier->has_no_places =
            true;
    }
    return relay;
}

bool relay_next(Relay *relay, Text *record)
{
    if (!relay->carrier) {
        relay->batch.count = 0;
        const bool has_more = relay->produce(relay->state, &relay->json, &relay->batch);
        *record = buffer_text(&relay->batch);
        return has_more;
    }
    Length length;
    if (!input_take(relay->carrier, sizeof length, record))
        return false;
    memcpy(&length, record->at, sizeof length);
    return input_take(relay->carrier, length, record);
}

void relay_stop(Relay *relay)
{
    Import *import = relay->import;
    if (relay->carrier)
        import->input = input_unstack(relay->carrier);
    import->json = relay->json;
    ARRAY_FREE(&relay->batch);
    free(relay);
}
