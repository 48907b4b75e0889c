#include "parsers/formats/pprof/legacy_cpu.h"

#include "parsers/formats/pprof/legacy_stacks.h"

/* The words of the header. */
enum { FIRST_COUNT, HEADER_DEPTH, VERSION, MICROSECONDS, PADDING, HEADER_WORDS };

typedef struct {
    size_t size; /* 0 when the input is no such profile. */
    bool is_big_endian;
} WordFormat;

static uint64_t word_at(WordFormat format, Text words, size_t index)
{
    const uint64_t word = number_big_endian((Text){words.at + index * format.size, format.size});
    return format.is_big_endian ? word : __builtin_bswap64(word) >> (sizeof word - format.size) * 8;
}

static WordFormat word_format(Text start)
{
    static const WordFormat candidates[] = {{8, false}, {4, false}, {8, true}, {4, true}};
    for (size_t i = 0; i < COUNT_OF(candidates); i++) {
        const WordFormat format = candidates[i];
        if (start.length >= HEADER_WORDS * format.size && !word_at(format, start, FIRST_COUNT) &&
            word_at(format, start, HEADER_DEPTH) == HEADER_WORDS - VERSION &&
            !word_at(format, start, VERSION) && word_at(format, start, MICROSECONDS) &&
            !word_at(format, start, PADDING))
            return format;
    }
    return (WordFormat){0};
}

bool legacy_cpu_probe(const Head *head)
{
    return word_format(head->text).size != 0;
}

/* False when the input ends before the record that marks the end. */
static bool read_records(LegacyStacks *stacks, WordFormat format)
{
    Import *import = stacks->import;
    for (Text words; input_take(import->input, 2 * format.size, &words);) {
        const double count = (double)word_at(format, words, 0);
        const uint64_t depth = word_at(format, words, 1);
        if (!import_check_depth(import, depth) ||
            !input_take(import->input, depth * format.size, &words))
            break;
        const uint64_t leaf = depth ? word_at(format, words, 0) : 0;
        if (count == 0 && depth == 1 && !leaf)
            return true;
        /* The unwinder may find the leaf, which the signal gave, once more. */
        for (size_t i = 0; i < depth; i++) {
            const uint64_t address = word_at(format, words, i);
            if (i != 1 || address != leaf)
                legacy_stacks_push(stacks, address - (i > 0));
        }
        ARRAY_PUSH(&stacks->costs, (LegacyCost){legacy_stacks_end(stacks),
                                                import->labels,
                                                {count * import->recording.interval, count}});
    }
    return false;
}

bool legacy_cpu_read(Import *import)
{
    const WordFormat format =
        word_format(input_peek(import->input, HEADER_WORDS * sizeof(uint64_t)));
    Text header;
    if (!format.size || !input_take(import->input, HEADER_WORDS * format.size, &header))
        return false;
    import->recording.interval =
        (double)word_at(format, header, MICROSECONDS) * NANOSECONDS_PER_MICROSECOND;
    LegacyStacks stacks = {.import = import, .drop = LEGACY_DROP_SIGNAL_HANDLER};
    stacks.metrics[stacks.metric_count++] = import_metric(import, text_of("cpu"), UNIT_NANOSECONDS);
    stacks.metrics[stacks.metric_count++] = import_sample_count(import);
    if (read_records(&stacks, format)) {
        for (Text line; input_line(import->input, &line);)
            legacy_stacks_read_mapping(&stacks, line);
    } else {
        import_incomplete(import, "it ends before the list of its binaries; did the program exit?");
    }
    legacy_stacks_finish(&stacks);
    return true;
}
