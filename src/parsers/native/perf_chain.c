#include "parsers/native/perf_chain.h"

#include "base/scan.h"
#include "parsers/native/native.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

/* Lines hold addresses, of which a long recording has no end, so a full table starts afresh. */
enum { FEWEST_MEMOS = 1 << 8, MOST_MEMOS = 1 << 18 };

/* A line is known by a 128-bit hash alone. To compare its text, as a Dict does, would cost three
 * more cache misses, and those are most of the time that a load takes. */
typedef struct PerfMemo {
    XXH128_hash_t key; /* Odd in `high64`, unless the memo is free. */
    PerfFrame frame;
} Memo;

typedef struct PerfLine {
    Text text;
    XXH128_hash_t key;
} Line;

static Line line_of(Text text)
{
    Line line = {text, XXH3_128bits(text.at, text.length)};
    line.key.high64 |= 1;
    return line;
}

static Memo *home_of(const PerfChain *chain, uint64_t hash)
{
    return &chain->memos.at[hash & (chain->memos.count - 1)];
}

/* The memo with this key, or the free one that is to have it. */
static Memo *find_memo(const PerfChain *chain, XXH128_hash_t key)
{
    for (uint64_t position = key.low64;; position++) {
        Memo *memo = home_of(chain, position);
        if (!memo->key.high64 || (memo->key.high64 == key.high64 && memo->key.low64 == key.low64))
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
        if (old[i].key.high64)
            *find_memo(chain, old[i].key) = old[i];
    }
    free(old);
}

/* NULL when the line is no frame. Valid until the next call. */
static const PerfFrame *frame_of(PerfChain *chain, const Line *line)
{
    make_room(chain);
    Memo *memo = find_memo(chain, line->key);
    if (memo->key.high64)
        return &memo->frame;
    NativeFrame native;
    if (!native_parse_frame(line->text, &native))
        return NULL;
    const FunctionId function = native_function(chain->import, &native);
    const Text module = function_module(chain->import->profile->symbols, function);
    *memo = (Memo){line->key, {native.address, function, native.dso.length > 0, !module.length}};
    chain->memos_used++;
    return &memo->frame;
}

/* An inlined frame names no DSO, but has the address of the frame that it lies in. */
static PerfLevel descend(Import *import, PerfLevel caller, const PerfFrame *frame)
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

/* True when a line ends in the next INPUT_PADDING bytes and the one after it has no tab. */
static bool block_ends_chain(const char *at)
{
    typedef char Bytes __attribute__((vector_size(SCAN_WIDTH), aligned(1), may_alias));
    typedef uint64_t Words __attribute__((vector_size(SCAN_WIDTH)));
    Words hits = {0};
#pragma GCC unroll 4
    for (size_t i = 0; i < INPUT_PADDING; i += SCAN_WIDTH)
        hits |= (Words)(*(const Bytes *)(at + i) == '\n') &
                ~(Words)(*(const Bytes *)(at + i + 1) == '\t');
    return (hits[0] | hits[1]) != 0;
}

/* Passes over lines that start with a tab, as `at` does. It may read into the window's padding. */
static const char *skip_tabbed_lines(const char *at, const char *end)
{
    while (at < end && !block_ends_chain(at))
        at += INPUT_PADDING;
    for (; at < end; at += SCAN_WIDTH) {
        const uint32_t hits = scan_for(at, '\n') & ~scan_for(at + 1, '\t');
        if (hits)
            return at + scan_first(hits) + 1;
    }
    return end;
}

/* Replaces the remembered text, and returns the length of the tail that the two share. */
static size_t replace_text(Buffer *kept, Text text)
{
    if (text.length > kept->capacity) {
        ARRAY_RESERVE(kept, text.length);
        kept->count = 0;
    }
    char *end = kept->at + kept->capacity;
    const size_t shared = text_common_suffix(text_between(end - kept->count, end), text);
    memcpy(end - text.length, text.at, text.length - shared);
    kept->count = text.length;
    return shared;
}

/* All are hashed before any is looked up, so that their memos load side by side. */
static void split_lines(PerfChain *chain, Text text)
{
    make_room(chain);
    chain->lines.count = 0;
    while (text.length) {
        const char *end = text_end(text) - 1;
        const char *newline = text_find_last_char(text_between(text.at, end), '\n');
        text = text_between(text.at, newline ? newline + 1 : text.at);
        ARRAY_PUSH(&chain->lines, line_of(text_between(text.at + text.length, end)));
        __builtin_prefetch(home_of(chain, ARRAY_LAST(&chain->lines).key.low64));
    }
}

static StackId read_chain(PerfChain *chain, PerfRecent *recent, Text text)
{
    /* A line is shared only together with the newline before it. */
    const size_t shared = replace_text(&recent->text, text);
    while (recent->levels.count && ARRAY_LAST(&recent->levels).tail >= shared)
        recent->levels.count--;

    PerfLevel level = recent->levels.count ? ARRAY_LAST(&recent->levels) : (PerfLevel){0};
    split_lines(chain, text_first(text, text.length - level.tail));
    ARRAY_EACH (line, &chain->lines) {
        const PerfFrame *frame = frame_of(chain, line);
        if (!frame)
            return NONE;
        level = descend(chain->import, level, frame);
        level.tail = (size_t)(text_end(text) - line->text.at);
        ARRAY_PUSH(&recent->levels, level);
    }
    return level.stack;
}

StackId perf_chain_take(PerfChain *chain)
{
    Input *input = chain->import->input;
    if (*input->at != '\t')
        return NONE;
    const char *end = skip_tabbed_lines(input->at, input->end);
    const char *blank = end + (*end == '\r');
    if (*blank != '\n')
        return NONE;
    PerfRecent *recent = &chain->recent[chain->import->thread % PERF_RECENT_THREADS];
    const StackId stack = read_chain(chain, recent, text_between(input->at, end));
    if (stack != NONE && !input_failed(input))
        input->at = blank + 1;
    return stack;
}

bool perf_chain_push(PerfChain *chain, Text text)
{
    const Line line = line_of(text);
    const PerfFrame *frame = frame_of(chain, &line);
    if (frame)
        ARRAY_PUSH(&chain->frames, *frame);
    return frame != NULL;
}

bool perf_chain_push_known(PerfChain *chain, Text text)
{
    make_room(chain);
    const Memo *memo = find_memo(chain, line_of(text).key);
    if (memo->key.high64)
        ARRAY_PUSH(&chain->frames, memo->frame);
    return memo->key.high64 != 0;
}

/* Code inlined from a header would split a function if each file made a new one. */
void perf_chain_locate(PerfChain *chain, StringId file, uint32_t line)
{
    PerfFrame *frame = &ARRAY_LAST(&chain->frames);
    ARRAY_EXTEND(&chain->located, (size_t)frame->function + 1, ARRAY_FILL_NONE);
    FunctionId *located = &chain->located.at[frame->function];
    if (*located == NONE) {
        Function function = chain->import->profile->symbols->functions.at[frame->function];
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
    ARRAY_FREE(&chain->lines);
    ARRAY_FREE(&chain->frames);
    ARRAY_FREE(&chain->located);
    for (size_t i = 0; i < PERF_RECENT_THREADS; i++) {
        ARRAY_FREE(&chain->recent[i].text);
        ARRAY_FREE(&chain->recent[i].levels);
    }
}
