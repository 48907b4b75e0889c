#include "parsers/core/relay.h"

enum { SMALLEST_FILE = 1 << 20, TURNS_AT_FIRST = 256, BATCH_SIZE = 256 << 10 };

struct Relay {
    Import *import;
    Input *carrier; /* Stands in for the input once the producer runs ahead. */
    size_t turns;
    Buffer turn;
    bool is_done;

    /* The producer's, on cache lines of their own. */
    char apart[CACHE_LINE];
    Produce *produce;
    void *state;
    Cursor json;
    char also_apart[CACHE_LINE];
};

static void produce_batch(void *stand_in, Buffer *batch)
{
    const Input *carrier = stand_in;
    Relay *relay = carrier->state;
    relay->produce(relay->state, &relay->json, batch, BATCH_SIZE);
}

static void start_carrier(Relay *relay)
{
    Input *carrier = input_from_text(relay->import->input->origin, (Text){0});
    carrier->beneath = relay->import->input;
    carrier->state = relay;
    carrier->position.kind = POSITION_UNKNOWN;
    carrier->may_read_ahead = true;
    relay->import->input = relay->carrier = carrier;
}

Relay *relay_start(Import *import, Produce *produce, void *state)
{
    Relay *relay = NEW(Relay, 1);
    *relay = (Relay){.import = import, .produce = produce, .state = state, .json = import->json};
    /* Taking turns at first gives an early fault its line, and binary data has none. */
    if (import->input->position.kind == POSITION_IN_BYTES)
        relay->turns = TURNS_AT_FIRST;
    return relay;
}

/* Without a carrier it is one record at a time: a pipe may stall, and any fault has its line. */
bool relay_next(Relay *relay, Text *records)
{
    if (relay->is_done)
        return false;
    if (relay->turns++ == TURNS_AT_FIRST && relay->import->input->origin->size >= SMALLEST_FILE)
        start_carrier(relay);
    Input *carrier = relay->carrier;
    if (carrier && !input_poll(carrier))
        return false;
    if (carrier)
        input_start_ahead(carrier, produce_batch);
    if (carrier && carrier->ahead) {
        *records = buffer_text(ahead_next(carrier->ahead, carrier->origin));
    } else {
        relay->turn.count = 0;
        relay->produce(relay->state, &relay->json, &relay->turn, carrier ? BATCH_SIZE : 1);
        *records = buffer_text(&relay->turn);
    }
    relay->is_done = !records->length;
    return !relay->is_done;
}

bool relay_is_ahead(const Relay *relay)
{
    return relay->carrier && relay->carrier->ahead;
}

void relay_stop(Relay *relay)
{
    Import *import = relay->import;
    if (relay->carrier)
        import->input = input_unstack(relay->carrier);
    import->json = relay->json;
    ARRAY_FREE(&relay->turn);
    free(relay);
}
