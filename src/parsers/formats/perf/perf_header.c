#include "parsers/formats/perf/perf_header.h"

#include "base/number.h"
#include "parsers/core/import.h"

enum {
    PERIOD_WIDTH = 10,
    NANOSECONDS_IN_FIRST_DIGIT = 100000000,
    /* The kernel allows a command 15 bytes, but Android's simpleperf prints whole package names. */
    LONGEST_LEAD = 256,
};

/* True for a word of digits and these other characters. */
ALWAYS_INLINE bool is_numeral(Text word, const char *others)
{
    for (size_t i = 0; i < word.length; i++) {
        if (!is_digit(word.at[i]) && (!word.at[i] || !strchr(others, word.at[i])))
            return false;
    }
    return word.length > 0;
}

static bool is_ids(Text word)
{
    return is_numeral(word, "/-") && is_digit(word.at[word.length - 1]);
}

/* The letters of -F +misc. */
static bool is_flags(Text word)
{
    while (word.length && text_find_char(text_of("KUHGgMESp"), *word.at))
        word = text_after(word, 1);
    return !word.length;
}

static bool is_cpu(Text word)
{
    return text_skip(&word, "[") && text_skip_suffix(&word, "]") && is_ids(word);
}

/* `word` lacks its colon. */
static bool parse_time(Text word, double *nanoseconds)
{
    uint64_t seconds;
    if (!number_take_unsigned(&word, &seconds) || !text_skip(&word, ".") || !word.length)
        return false;
    int fraction = 0;
    int place = NANOSECONDS_IN_FIRST_DIGIT;
    for (size_t i = 0; i < word.length; i++, place /= 10) {
        if (!is_digit(word.at[i]))
            return false;
        fraction += (word.at[i] - '0') * place;
    }
    *nanoseconds = (double)seconds * NANOSECONDS_PER_SECOND + fraction;
    return true;
}

/* True when the word and the blanks before it fill a field of this width. */
static bool is_padded(Text before, Text word, size_t width)
{
    const Text previous = text_trim_end(before);
    const size_t separator = previous.length > 0;
    return before.length - previous.length + word.length >= width + separator;
}

static bool is_event(Text word)
{
    return word.length > 1 && text_ends(word, ":") && !text_is(word, "ilen:") &&
           !text_is(word, "insn:");
}

/* These split the line around their field, leaving `lead` before it and `details` after it. */
static bool split_at_time(PerfHeader *header, Text *lead)
{
    Text rest = *lead;
    for (const char *colon;
         rest.at - lead->at < LONGEST_LEAD && (colon = text_find_char(rest, ':')) != NULL;) {
        rest = text_between(colon + 1, text_end(*lead));
        if (rest.length && !is_blank(*rest.at))
            continue;
        Text before = text_between(lead->at, colon);
        const Text word = text_take_last_word(&before);
        if (text_end(word) == colon && before.length < LONGEST_LEAD &&
            parse_time(word, &header->time)) {
            *lead = before;
            header->details = rest;
            return true;
        }
    }
    return false;
}

/* A command such as "tmux: server" has what looks like an event, so one after a number wins. */
static bool split_at_event(PerfHeader *header, Text *lead)
{
    Text rest = *lead;
    Text event = {0};
    bool after_number = false;
    for (Text word; (word = text_take_word(&rest)).length && word.at - lead->at < LONGEST_LEAD;) {
        if (is_event(word) && (after_number || !event.length)) {
            event = word;
            if (after_number)
                break;
        }
        after_number = is_ids(word) || is_cpu(word);
    }
    if (!event.length)
        return false;
    header->event = text_first(event, event.length - 1);
    header->details = text_between(text_end(event), text_end(*lead));
    *lead = text_between(lead->at, event.at);
    return true;
}

static void take_period_and_event(PerfHeader *header)
{
    Text rest = header->details;
    Text word = text_take_word(&rest);
    Text digits = word;
    /* An address can be all digits too, but its field is wider. */
    if (is_numeral(word, "") &&
        !is_padded(text_between(header->details.at, word.at), word, PERF_ADDRESS_WIDTH + 1) &&
        number_take_unsigned(&digits, &header->period)) {
        header->fields |= PERF_PERIOD;
        header->details = rest;
        word = text_take_word(&rest);
    }
    if (is_event(word)) {
        header->event = text_first(word, word.length - 1);
        header->details = rest;
    }
}

/* The last address that has a symbol, since the data address of -F +addr comes before the
 * instruction's, and the bare physical address after it. NULL when there is none. */
static const char *find_padded_address(Text text)
{
    const char *address = NULL;
    for (Text rest = text; rest.length;) {
        const char *gap = rest.at;
        const Text word = text_take_word(&rest);
        if ((size_t)(text_end(word) - gap) > PERF_ADDRESS_WIDTH &&
            word.length <= PERF_ADDRESS_WIDTH && is_numeral(word, "abcdef") &&
            (rest.length || !address))
            address = word.at;
    }
    return address;
}

/* Cuts off the instruction, registers and branches that -F can add after the frame. */
static Text without_later_fields(Text frame)
{
    static const char *const openings[] = {" ilen: ", " insn: ", " ABI:", " 0x", "\t"};
    const char *dso = text_find(frame, " (/");
    if (!dso)
        dso = text_find(frame, " ([");
    const char *close = dso ? text_find(text_between(dso, text_end(frame)), ") ") : NULL;
    if (dso)
        return close ? text_between(frame.at, close + 1) : frame;
    for (size_t i = 0; i < COUNT_OF(openings); i++) {
        const char *opening = text_find(frame, openings[i]);
        if (opening)
            frame = text_between(frame.at, opening);
    }
    return frame;
}

/* Returns what comes before the frame. */
static Text find_frame(PerfHeader *header, Text text)
{
    if (!text.length)
        return text;
    const char *address = find_padded_address(text);
    Text rest = text;
    const Text first = text_take_word(&rest);
    /* Pasting can collapse the padding. */
    if (!address && header->event.length && text_ends(text, ")") && is_numeral(first, "abcdef"))
        address = first.at;
    if (!address)
        return text;
    header->fields |= PERF_FRAME;
    header->frame = without_later_fields(text_between(address, text_end(text)));
    return text_between(text.at, address);
}

static void take_last_period(PerfHeader *header, Text *lead)
{
    Text before = *lead;
    Text word = text_take_last_word(&before);
    if (is_numeral(word, "") && is_padded(before, word, PERIOD_WIDTH) &&
        number_take_unsigned(&word, &header->period)) {
        header->fields |= PERF_PERIOD;
        *lead = before;
    }
}

static void parse_lead(PerfHeader *header, Text lead)
{
    Text before = lead;
    Text word = text_take_last_word(&before);
    if (is_numeral(word, ":.") && text_find_char(word, ':')) {
        text_take_last_word(&before); /* The date that comes with the time of day. */
        lead = before;
        word = text_take_last_word(&before);
    }
    header->task = lead;
    if (is_flags(word))
        word = text_take_last_word(&before);
    if (is_cpu(word)) {
        header->cpu = text_between(word.at + 1, text_end(word) - 1);
        while (header->cpu.length > 1 && text_skip(&header->cpu, "0"))
            continue;
        lead = before;
        word = text_take_last_word(&before);
    }
    if (is_ids(word)) {
        header->fields |= PERF_IDS;
        header->ids = word;
        lead = before;
    }
    header->command = text_trim(lead);
}

PerfHeader perf_header_parse(Text line)
{
    PerfHeader header = {0};
    Text lead = line;
    if (split_at_time(&header, &lead)) {
        header.fields |= PERF_TIME;
        take_period_and_event(&header);
        find_frame(&header, header.details);
    } else {
        if (split_at_event(&header, &lead))
            find_frame(&header, header.details);
        else
            lead = find_frame(&header, line);
        take_last_period(&header, &lead);
    }
    if (header.event.length)
        header.fields |= PERF_EVENT;
    parse_lead(&header, lead);
    return header;
}
