#include "parsers/input/decode.h"

#include "parsers/input/bounds.h"
#include "parsers/input/unpackers.h"

typedef struct {
    const Unpacker *unpacker;
    void *state;
    bool at_boundary;
    uint64_t consumed, produced;
} Unpacking;

typedef enum { NO_MAGIC, PART_OF_MAGIC, WHOLE_MAGIC } MagicMatch;

/* It reads only as far as the bytes agree, so as not to wait on a pipe without need. */
static MagicMatch match_magic(Input *input, Text magic)
{
    for (size_t i = 0; i < magic.length; i++) {
        const Text start = input_peek(input, i + 1);
        if (start.length == i)
            return i > (magic.at[0] == '?') ? PART_OF_MAGIC : NO_MAGIC;
        if (magic.at[i] != '?' && magic.at[i] != start.at[i])
            return NO_MAGIC;
    }
    return magic.length ? WHOLE_MAGIC : NO_MAGIC;
}

static MagicMatch match_unpacker(Input *input, const Unpacker *unpacker)
{
    const MagicMatch first = match_magic(input, unpacker->magics[0]);
    return first != NO_MAGIC ? first : match_magic(input, unpacker->magics[1]);
}

/* Like gzip, this passes over the zeros that tapes and block devices add, and stops with a warning
 * at anything else. */
static bool has_further_stream(Input *packed, const Unpacker *unpacker)
{
    while (input_peek(packed, 1).length && !*packed->at)
        packed->at++;
    if (match_unpacker(packed, unpacker) != NO_MAGIC)
        return true;
    if (input_window(packed).length)
        packed->origin->notices |= NOTICE_TRAILING_BYTES;
    do
        packed->at = packed->end;
    while (input_more(packed));
    return false;
}

static size_t unpack(Input *input, char *into, size_t room)
{
    Unpacking *unpacking = input->state;
    const Unpacker *unpacker = unpacking->unpacker;
    Input *beneath = input->beneath;
    while (!unpacking->at_boundary || has_further_stream(beneath, unpacker)) {
        const UnpackStep step = unpacker->step(unpacking->state, input_window(beneath), into, room);
        beneath->at += step.consumed;
        unpacking->consumed += step.consumed;
        unpacking->produced += step.produced;
        unpacking->at_boundary = step.at_boundary;
        if (step.fault)
            return input_fail(beneath, "damaged %s data: %s", unpacker->name, step.fault);
        if (unpacking->produced > EXPANSION_ALLOWANCE + unpacking->consumed * EXPANSION_RATIO_LIMIT)
            return input_refuse(input,
                                "unpacks to more than the limit of %u times its size; "
                                "to read it all the same, run: %s -dc FILE | flametop",
                                EXPANSION_RATIO_LIMIT, unpacker->name);
        if (step.produced)
            return input_poll(input) ? step.produced : 0;
        if (!step.at_boundary && !step.consumed && !input_more(beneath)) {
            input->origin->cut_short = true;
            break;
        }
    }
    return 0;
}

static void release(void *state)
{
    Unpacking *unpacking = state;
    unpacking->unpacker->stop(unpacking->state);
    free(unpacking);
}

static const Unpacker *find_unpacker(Input *input)
{
    for (size_t i = 0; i < UNPACKER_COUNT; i++) {
        if (match_unpacker(input, &unpackers[i]) == WHOLE_MAGIC)
            return &unpackers[i];
    }
    return NULL;
}

Input *decode_compression(Input *input)
{
    /* pprof files are gzipped already, and people compress them again. */
    enum { MOST_LAYERS = 3 };
    static const InputSource unpacked = {unpack, release};
    const Unpacker *unpacker;
    for (int layer = 0; layer < MOST_LAYERS && (unpacker = find_unpacker(input)); layer++) {
        Unpacking *unpacking = NEW(Unpacking, 1);
        *unpacking = (Unpacking){.unpacker = unpacker, .state = unpacker->start()};
        input->position.kind = POSITION_IN_BYTES;
        input = input_stack(input, &unpacked, unpacking);
    }
    return input;
}
