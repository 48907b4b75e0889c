#include "parsers/formats/perf/perf_chain.h"

#include "model/name.h"
#include "parsers/symbols/native.h"

/* Lines hold addresses, of which a long recording has no end, so a full table starts afresh. */
enum { FEWEST_MEMOS = 1 << 8, MOST_MEMOS = 1 << 18 };

/* A line is known by its 64-bit hash alone. To compare its text, as a Dict does, would cost three
 * more cache misses; without that, one new line in 2^47 is mistaken. */
typedef struct PerfMemo {
    uint64_t key; /* 0 when the memo is free. */
    PerfFrame frame;
} LineMemo;

/* A symbol and its binary, which the lines of many addresses share. */
typedef struct PerfSymbol {
    FunctionId id; /* NONE until it is needed. It stays so for an inlined one. */
    bool was_outermost, was_called;
} Symbol;

/* A hash that is never 0. */
static uint64_t key_of(Text text)
{
    const uint64_t hash = fingerprint_bytes(text.at, text.length);
    return MAX(hash, 1);
}

/* The memo with this key, or the free one that is to have it. */
static inline LineMemo *find_memo(const PerfChain *chain, uint64_t key)
{
    for (uint64_t position = key;; position++) {
        LineMemo *memo = &chain->memos.at[position & (chain->memos.count - 1)];
        if (memo->key == key || !memo->key)
            return memo;
    }
}

static void make_room(PerfChain *chain)
{
    const size_t old_count = chain->memos.count;
    if (chain->memos_used < old_count / 2)
        return;
    LineMemo *old = chain->memos.at;
    chain->memos.count = CLAMP(old_count * 4, (size_t)FEWEST_MEMOS, (size_t)MOST_MEMOS);
    chain->memos.at = NEW(LineMemo, chain->memos.count);
    if (old_count == MOST_MEMOS)
        chain->memos_used = 0;
    for (size_t i = 0; i < old_count && chain->memos_used; i++) {
        if (old[i].key)
            *find_memo(chain, old[i].key) = old[i];
    }
    free(old);
}

static inline const PerfFrame *recall(const PerfChain *chain, uint64_t key)
{
    const LineMemo *memo = chain->memos.count ? find_memo(chain, key) : NULL;
    return memo && memo->key ? &memo->frame : NULL;
}

static uint32_t symbol_of(PerfChain *chain, const NativeFrame *native)
{
    const uint64_t place = native->symbol.length ? native_is_in_kernel(native) : native->address;
    const uint64_t parts[] = {key_of(native->symbol), key_of(native->dso), place};
    uint32_t *index = intmap_slot(&chain->symbol_index, fingerprint_bytes(parts, sizeof parts));
    if (*index == NONE) {
        *index = (uint32_t)chain->symbols.count;
        ARRAY_PUSH(&chain->symbols, (Symbol){.id = NONE});
        ARRAY_PUSH(&chain->descriptions, native_describe(chain->import, native));
    }
    return *index;
}

static const PerfFrame *learn(PerfChain *chain, Text line, uint64_t key)
{
    NativeFrame native;
    if (!native_parse_frame(line, &native))
        return NULL;
    const PerfFrame frame = {native.address, symbol_of(chain, &native), native.dso.length > 0,
                             text_is(native.dso, "inlined")};
    perf_modules_note(&chain->modules, chain->descriptions.at[frame.symbol].module, frame.address);
    make_room(chain);
    chain->memos_used++;
    LineMemo *memo = find_memo(chain, key);
    *memo = (LineMemo){key, frame};
    return &memo->frame;
}

/* NULL when the line is no frame. Valid until the next call. */
static inline const PerfFrame *frame_of(PerfChain *chain, Text line, uint64_t key)
{
    const PerfFrame *known = recall(chain, key);
    return known ? known : learn(chain, line, key);
}

/* For a frame whose function depends on more than its own line: on its source, or its caller. */
static CallFrame resolve(PerfChain *chain, const PerfLane *lane, const PerfSourceFrame *source)
{
    const PerfFrame *frame = &source->frame;
    Function function = chain->descriptions.at[frame->symbol];
    CallFrame call = {.file = source->file, .line = source->line};
    if (frame->is_marked_inlined) {
        const size_t depth = lane->path.levels.count;
        const StringId caller =
            depth ? import_known_function(chain->import,
                                          lane->path.levels.at[depth - 1].frame.function)
                        .module
                  : EMPTY_STRING;
        call.is_inlined = depth && lane->addresses.at[depth - 1] == frame->address;
        if (function.module == EMPTY_STRING)
            function.module = call.is_inlined
                                  ? caller
                                  : perf_modules_infer(&chain->modules, chain->import,
                                                       function.name, frame->address, caller);
    }
    if (function.file == EMPTY_STRING) {
        function.file = source->file;
        function.line = source->line;
    }
    call.function = function_files_find(&chain->files, chain->import, function);
    return call;
}

static inline void descend(PerfChain *chain, PerfLane *lane, const PerfSourceFrame *source,
                           size_t position)
{
    Symbol *symbol = &chain->symbols.at[source->frame.symbol];
    const Function *description = &chain->descriptions.at[source->frame.symbol];
    CallFrame call = {.function = symbol->id};
    if (source->line || source->frame.is_marked_inlined)
        call = resolve(chain, lane, source);
    else if (symbol->id == NONE)
        call.function = symbol->id = description->file
                                         ? import_function(chain->import, *description)
                                         : resolve(chain, lane, source).function;
    lane->addresses.count = lane->path.levels.count;
    symbol->was_called |= lane->addresses.count > 0;
    symbol->was_outermost |= lane->addresses.count == 0;
    ARRAY_PUSH(&lane->addresses, source->frame.address);
    call_path_push(&lane->path, chain->import, call, position);
}

void perf_chain_expect(PerfChain *chain, const PerfChainChange *change)
{
    if (chain->keys_taken == chain->keys.count)
        chain->keys_taken = chain->keys.count = 0;
    const char *at = change->text;
    for (size_t i = 0; i < change->line_count; at += change->lengths[i++] + 1) {
        const uint64_t key = key_of((Text){at, change->lengths[i]});
        if (chain->memos.count)
            __builtin_prefetch(&chain->memos.at[key & (chain->memos.count - 1)]);
        ARRAY_PUSH(&chain->keys, key);
    }
}

/* All the lines are looked up before any is followed, since an inner frame may be the first to
 * name the binary of an outer one. */
static void look_up_lines(PerfChain *chain, const PerfChainChange *change)
{
    const size_t first = chain->keys_taken;
    chain->keys_taken += change->line_count;
    chain->taken.count = 0;
    const char *at = change->text;
    for (size_t i = 0; i < change->line_count; at += change->lengths[i++] + 1)
        ARRAY_PUSH(&chain->taken,
                   *frame_of(chain, (Text){at, change->lengths[i]}, chain->keys.at[first + i]));
}

CallPath *perf_chain_take(PerfChain *chain, const PerfChainChange *change)
{
    PerfLane *lane = &chain->lanes[change->lane];
    look_up_lines(chain, change);
    size_t position = change->shared;
    while (lane->path.levels.count && ARRAY_LAST(&lane->path.levels).position > position)
        lane->path.levels.count--;
    for (size_t i = change->line_count; i--;) {
        position += change->lengths[i] + 1;
        descend(chain, lane, &(PerfSourceFrame){.frame = chain->taken.at[i]}, position);
    }
    return &lane->path;
}

static bool push(PerfChain *chain, const PerfFrame *frame)
{
    if (frame)
        ARRAY_PUSH(&chain->frames, (PerfSourceFrame){.frame = *frame});
    return frame != NULL;
}

bool perf_chain_push(PerfChain *chain, Text text)
{
    return push(chain, frame_of(chain, text, key_of(text)));
}

bool perf_chain_push_known(PerfChain *chain, Text text)
{
    return push(chain, recall(chain, key_of(text)));
}

CallPath *perf_chain_finish(PerfChain *chain)
{
    chain->gathered.path.levels.count = 0;
    while (chain->frames.count)
        descend(chain, &chain->gathered, &ARRAY_POP(&chain->frames), 0);
    return &chain->gathered.path;
}

/* A process that is exiting has kernel frames alone. */
bool perf_chain_lacks_usual_callers(const PerfChain *chain)
{
    const uint32_t outermost = ARRAY_LAST(&chain->frames).frame.symbol;
    const Symbol *symbol = &chain->symbols.at[outermost];
    return symbol->was_called && !symbol->was_outermost &&
           !module_is_kernel(import_text(chain->import, chain->descriptions.at[outermost].module));
}

static void free_lane(PerfLane *lane)
{
    call_path_free(&lane->path);
    ARRAY_FREE(&lane->addresses);
}

void perf_chain_free(PerfChain *chain)
{
    ARRAY_FREE(&chain->memos);
    ARRAY_FREE(&chain->frames);
    ARRAY_FREE(&chain->keys);
    ARRAY_FREE(&chain->taken);
    ARRAY_FREE(&chain->symbols);
    ARRAY_FREE(&chain->descriptions);
    intmap_free(&chain->symbol_index);
    perf_modules_free(&chain->modules);
    function_files_free(&chain->files);
    for (size_t lane = 0; lane < PERF_LANES; lane++)
        free_lane(&chain->lanes[lane]);
    free_lane(&chain->gathered);
}
