#include "parsers/core/perf_chain.h"

#include "base/scan.h"
#include "parsers/core/native.h"

/* Lines hold addresses, of which a long recording has no end. */
enum { MOST_REMEMBERED_LINES = 1 << 17 };

static void forget_lines(PerfChain *chain)
{
    dict_free(&chain->lines);
    ARRAY_FREE(&chain->frame_of_line);
}

/* NULL when the line is no frame. Valid until the next call. */
static const PerfFrame *frame_of(PerfChain *chain, Text line)
{
    const uint32_t known = dict_find(&chain->lines, line);
    if (known != NONE)
        return &chain->frame_of_line.at[known];
    NativeFrame native;
    if (!native_parse_frame(line, &native))
        return NULL;
    if (dict_count(&chain->lines) == MOST_REMEMBERED_LINES)
        forget_lines(chain);
    dict_intern(&chain->lines, line);
    const FunctionId function = native_function(chain->import, &native);
    const Text module = function_module(chain->import->profile->symbols, function);
    ARRAY_PUSH(&chain->frame_of_line,
               (PerfFrame){native.address, function, native.dso.length > 0, !module.length});
    return &ARRAY_LAST(&chain->frame_of_line);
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

/* Passes over lines that start with a tab, as `at` does. The window's padding stops it. */
static const char *skip_tabbed_lines(const char *at, const char *end)
{
    for (; at < end; at += SCAN_WIDTH) {
        const uint32_t last_newlines = scan_for(at, '\n') & ~scan_for(at + 1, '\t');
        if (last_newlines)
            return at + scan_first(last_newlines) + 1;
    }
    return end;
}

static StackId read_chain(PerfChain *chain, PerfRecent *recent, Text text)
{
    /* A line is shared only together with the newline before it. */
    const size_t shared = text_common_suffix(buffer_text(&recent->text), text);
    while (recent->levels.count && ARRAY_LAST(&recent->levels).tail >= shared)
        recent->levels.count--;
    buffer_set(&recent->text, text);

    PerfLevel level = recent->levels.count ? ARRAY_LAST(&recent->levels) : (PerfLevel){0};
    while (level.tail < text.length) {
        const Text inner = text_first(text, text.length - level.tail - 1);
        const char *newline = text_find_last_char(inner, '\n');
        const Text line = newline ? text_between(newline + 1, text_end(inner)) : inner;
        const PerfFrame *frame = frame_of(chain, line);
        if (!frame)
            return NONE;
        level = descend(chain->import, level, frame);
        level.tail = (size_t)(text_end(text) - line.at);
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

bool perf_chain_push(PerfChain *chain, Text line)
{
    const PerfFrame *frame = frame_of(chain, line);
    if (frame)
        ARRAY_PUSH(&chain->frames, *frame);
    return frame != NULL;
}

bool perf_chain_push_known(PerfChain *chain, Text line)
{
    const uint32_t known = dict_find(&chain->lines, line);
    if (known != NONE)
        ARRAY_PUSH(&chain->frames, chain->frame_of_line.at[known]);
    return known != NONE;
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
    forget_lines(chain);
    ARRAY_FREE(&chain->frames);
    ARRAY_FREE(&chain->located);
    for (size_t i = 0; i < PERF_RECENT_THREADS; i++) {
        ARRAY_FREE(&chain->recent[i].text);
        ARRAY_FREE(&chain->recent[i].levels);
    }
}
