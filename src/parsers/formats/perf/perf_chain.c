#include "parsers/formats/perf/perf_chain.h"

#include "parsers/symbols/native.h"

/* Lines hold addresses, of which a long recording has no end, so a full table starts afresh. */
enum { FEWEST_MEMOS = 1 << 8, MOST_MEMOS = 1 << 18 };

/* A line is known by its 64-bit hash alone. To compare its text, as a Dict does, would cost three
 * more cache misses; without that, one new line in 2^47 is mistaken. */
typedef struct PerfMemo {
    uint64_t key; /* 0 when the memo is free. */
    PerfFrame frame;
} Memo;

static Memo *home_of(const PerfChain *chain, uint64_t hash)
{
    return &chain->memos.at[hash & (chain->memos.count - 1)];
}

/* The memo with this key, or the free one that is to have it. */
static inline Memo *find_memo(const PerfChain *chain, uint64_t key)
{
    for (uint64_t position = key;; position++) {
        Memo *memo = home_of(chain, position);
        if (memo->key == key || !memo->key)
            return memo;
    }
}

static void make_room(PerfChain *chain)
{
    const size_t old_count = chain->memos.count;
    if (chain->memos_used < old_count / 2)
        return;
    Memo *old = chain->memos.at;
    chain->memos.count = CLAMP(old_count * 4, (size_t)FEWEST_MEMOS, (size_t)MOST_MEMOS);
    chain->memos.at = NEW(Memo, chain->memos.count);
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
    const Memo *memo = chain->memos.count ? find_memo(chain, key) : NULL;
    return memo && memo->key ? &memo->frame : NULL;
}

static const PerfFrame *remember(PerfChain *chain, uint64_t key, PerfFrame frame)
{
    make_room(chain);
    chain->memos_used++;
    Memo *memo = find_memo(chain, key);
    *memo = (Memo){key, frame};
    return &memo->frame;
}

/* A function has many addresses, so it has a memo too: under its symbol and DSO. */
static const PerfFrame *learn(PerfChain *chain, const PerfLine *line)
{
    NativeFrame native;
    if (!native_parse_frame(line->text, &native))
        return NULL;
    const uint64_t place = native.symbol.length ? native_is_in_kernel(&native) : native.address;
    const uint64_t key = perf_key(native.symbol, perf_key(native.dso, 0) + place);
    const PerfFrame *known = recall(chain, key);
    if (!known) {
        const FunctionId function = native_function(chain->import, &native);
        const Text module = function_module(chain->import->profile->symbols, function);
        known =
            remember(chain, key, (PerfFrame){0, function, native.dso.length > 0, !module.length});
    }
    PerfFrame frame = *known;
    frame.address = native.address;
    return remember(chain, line->key, frame);
}

/* NULL when the line is no frame. Valid until the next call. */
static inline const PerfFrame *frame_of(PerfChain *chain, const PerfLine *line)
{
    const PerfFrame *known = recall(chain, line->key);
    return known ? known : learn(chain, line);
}

/* An inlined frame names no DSO, but has the address of the frame that it lies in. */
static inline PerfLevel descend(Import *import, PerfLevel caller, const PerfFrame *frame)
{
    FunctionId function = frame->function;
    if (frame->lacks_module && caller.stack != ROOT && caller.address == frame->address) {
        const Profile *profile = import->profile;
        const Function *functions = profile->symbols->functions.at;
        Function inlined = functions[function];
        inlined.module = functions[stack_function(&profile->stacks, caller.stack)].module;
        function = import_function(import, inlined);
    }
    return (PerfLevel){.address = frame->address,
                       .stack = import_call(import, caller.stack, function)};
}

void perf_chain_expect(const PerfChain *chain, const PerfSample *sample)
{
    for (size_t i = 0; chain->memos.count && i < sample->line_count; i++)
        __builtin_prefetch(home_of(chain, sample->lines[i].key));
}

void perf_chain_pass_over(PerfChain *chain, const PerfSample *sample)
{
    chain->lanes[sample->lane].count = 0;
}

StackId perf_chain_take(PerfChain *chain, const PerfSample *sample)
{
    PerfLevels *levels = &chain->lanes[sample->lane];
    while (levels->count && ARRAY_LAST(levels).tail > sample->shared)
        levels->count--;
    PerfLevel level = levels->count ? ARRAY_LAST(levels) : (PerfLevel){0};
    if (level.tail != sample->shared)
        return NONE;
    for (size_t i = 0; i < sample->line_count; i++) {
        const PerfFrame *frame = frame_of(chain, &sample->lines[i]);
        if (!frame)
            return NONE;
        level = descend(chain->import, level, frame);
        level.tail = (size_t)(text_end(sample->chain) - sample->lines[i].text.at);
        ARRAY_PUSH(levels, level);
    }
    return level.stack;
}

static bool push(PerfChain *chain, const PerfFrame *frame)
{
    if (frame)
        ARRAY_PUSH(&chain->frames, *frame);
    return frame != NULL;
}

bool perf_chain_push(PerfChain *chain, Text text)
{
    return push(chain, frame_of(chain, &(PerfLine){text, perf_key(text, 0)}));
}

bool perf_chain_push_known(PerfChain *chain, Text text)
{
    return push(chain, recall(chain, perf_key(text, 0)));
}

/* Code inlined from a header would split a function if each file made a new one. */
void perf_chain_locate(PerfChain *chain, StringId file, uint32_t line)
{
    PerfFrame *frame = &ARRAY_LAST(&chain->frames);
    ARRAY_EXTEND(&chain->located, (size_t)frame->function + 1, ARRAY_FILL_NONE);
    FunctionId *located = &chain->located.at[frame->function];
    if (*located == NONE) {
        Function function = import_known_function(chain->import, frame->function);
        function.file = file;
        function.line = line;
        *located = import_function(chain->import, function);
    }
    frame->function = *located;
}

StackId perf_chain_finish(PerfChain *chain)
{
    PerfLevel level = {0};
    while (chain->frames.count)
        level = descend(chain->import, level, &ARRAY_POP(&chain->frames));
    return level.stack;
}

void perf_chain_free(PerfChain *chain)
{
    ARRAY_FREE(&chain->memos);
    ARRAY_FREE(&chain->frames);
    ARRAY_FREE(&chain->located);
    for (size_t lane = 0; lane < PERF_LANES; lane++)
        ARRAY_FREE(&chain->lanes[lane]);
}
