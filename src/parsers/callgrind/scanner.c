#include "parsers/callgrind/scanner.h"

#include "base/number.h"

#include <ctype.h>

/* What is not a short decimal: hexadecimal, a fraction, a negative, or cachegrind's `.` for 0. */
__attribute__((cold, noinline)) static const char *scan_rare_number(const char *at, const char *end,
                                                                    double *value)
{
    Text rest = text_between(at, end);
    Text word = text_take_word(&rest);
    const char *after = text_end(word);
    uint64_t bits = 0;
    if (text_is(word, ".") ||
        (text_starts(word, "0x") && number_take_hex(&word, &bits) && !word.length)) {
        *value = (double)bits;
        return after;
    }
    return number_parse(word, value) ? after : NULL;
}

static inline const char *skip_blanks(const char *at, const char *end)
{
    while (at < end && is_blank(*at))
        at++;
    return at;
}

/* Returns where the next word starts, or NULL for no number. Nearly all of a file is short decimals
 * with one space between. No digit follows a line, so the loop needs no bound. */
static inline const char *scan_number(const char *at, const char *end, double *value)
{
    enum { MOST_DIGITS = 18 };
    if (is_digit(*at)) {
        const char *after = at + 1;
        uint64_t sum = (uint64_t)(*at - '0');
        for (; is_digit(*after); after++)
            sum = sum * 10 + (uint64_t)(*after - '0');
        *value = (double)(int64_t)sum;
        if (after - at <= MOST_DIGITS && after == end)
            return end;
        if (after - at <= MOST_DIGITS && after[0] == ' ' && after[1] > ' ')
            return after + 1;
    }
    at = scan_rare_number(at, end, value);
    return at ? skip_blanks(at, end) : NULL;
}

/* Adds a line's numbers to `sums`, up to the first that is none. */
static inline bool add_costs(Scanner *scanner, const char *at, const char *end, Costs *sums)
{
    uint32_t count = 0;
    for (double cost; at < end; count++) {
        if (count == scanner->event_count || !(at = scan_number(at, end, &cost)))
            break;
        if (cost < 0)
            scanner->saw_negative = true;
        else
            sums->at[count] += cost;
    }
    sums->count = MAX(sums->count, count);
    return at == end;
}

/* Each position is absolute, `+n`, `-n` or `*`. Returns where the costs start, or NULL. */
static inline const char *scan_positions(const Scanner *scanner, const char *at, const char *end,
                                         uint32_t *line)
{
    for (uint32_t i = 0; at && i < scanner->position_count; i++) {
        const char sign = *at;
        double value = 0;
        if (sign == '*') {
            at = skip_blanks(at + 1, end);
            continue;
        }
        at = scan_number(at + (sign == '+' || sign == '-'), end, &value);
        if (i != scanner->line_position)
            continue;
        if (!is_digit(sign))
            value = sign == '-' ? *line - value : *line + value;
        *line = value > 0 && value <= UINT32_MAX ? (uint32_t)value : 0;
    }
    return at;
}

static void say(Buffer *records, Saying says, uint32_t line, Text rest)
{
    const Statement statement = {says, line};
    BUFFER_APPEND_VALUE(records, statement);
    buffer_append(records, rest);
}

static void say_costs(Buffer *records, Saying says, uint32_t line, const Costs *costs)
{
    say(records, says, line, (Text){(const char *)costs->at, costs->count * sizeof(double)});
}

static void send_self_cost(Scanner *scanner, Buffer *records)
{
    Costs *unsent = &scanner->unsent;
    if (!unsent->count)
        return;
    say_costs(records, SAYS_SELF_COST, scanner->line, unsent);
    memset(unsent->at, 0, unsent->count * sizeof(double));
    unsent->count = 0;
}

/* A record has one statement, so the line is read again after the self cost has gone. */
static bool hold(Scanner *scanner, Text line, Buffer *records)
{
    send_self_cost(scanner, records);
    scanner->held = line;
    return true;
}

static bool read_costs(Scanner *scanner, Saying says, Text numbers, Buffer *records)
{
    Costs costs;
    costs.count = 0;
    memset(costs.at, 0, scanner->event_count * sizeof(double));
    const bool is_sound = add_costs(scanner, numbers.at, text_end(numbers), &costs);
    if (is_sound)
        say_costs(records, says, scanner->line, &costs);
    return is_sound;
}

/* Takes back what a line added before it turned out to be no cost line. */
__attribute__((cold)) static bool withdraw(Scanner *scanner, Text numbers)
{
    Costs added = {0};
    add_costs(scanner, numbers.at, text_end(numbers), &added);
    for (uint32_t i = 0; i < added.count; i++)
        scanner->unsent.at[i] -= added.at[i];
    return false;
}

static inline bool read_cost_line(Scanner *scanner, Text text, Buffer *records)
{
    uint32_t line = scanner->line;
    const char *end = text_end(text);
    const char *at = scan_positions(scanner, text.at, end, &line);
    if (at && line != scanner->line && scanner->unsent.count)
        return hold(scanner, text, records);
    const bool is_call = scanner->is_call_cost_next;
    scanner->is_call_cost_next = false;
    if (!at)
        return false;
    scanner->line = line;
    if (is_call)
        return read_costs(scanner, SAYS_CALL_COST, text_between(at, end), records);
    return add_costs(scanner, at, end, &scanner->unsent) ||
           withdraw(scanner, text_between(at, end));
}

static bool read_context(Scanner *scanner, Text line, Buffer *records)
{
    static const struct {
        char key[8];
        Saying says;
    } keys[] = {
        {"cfn", SAYS_CALLEE},
        {"calls", SAYS_CALLS},
        {"cob", SAYS_CALLEE_OBJECT},
        {"cfi", SAYS_CALLEE_FILE},
        {"cfl", SAYS_CALLEE_FILE},
        {"fn", SAYS_FUNCTION},
        {"fi", SAYS_FILE},
        {"fe", SAYS_FILE},
        {"fl", SAYS_FILE},
        {"ob", SAYS_OBJECT},
        {"jfi", SAYS_OTHER_FILE},
        {"jfn", SAYS_OTHER_FUNCTION},
        {"frfn", SAYS_OTHER_FUNCTION},
    };
    /* A jump's target is not needed, and the line after it is a cost line without costs. */
    if (text_starts(line, "jcnd=") || text_starts(line, "jump=") || text_starts(line, "rec="))
        return true;
    char key[sizeof keys->key] = {0};
    size_t length = 0;
    for (; length < MIN(line.length, sizeof key - 1) && line.at[length] != '='; length++)
        key[length] = line.at[length];
    Text value = text_after(line, length);
    size_t row = 0;
    while (row < COUNT_OF(keys) && memcmp(key, keys[row].key, sizeof key) != 0)
        row++;
    if (row == COUNT_OF(keys) || !text_skip(&value, "="))
        return false;
    const Saying says = keys[row].says;
    scanner->has_callee |= says == SAYS_CALLEE;
    if (says == SAYS_CALLS || says == SAYS_FUNCTION)
        scanner->is_call_cost_next = says == SAYS_CALLS;
    say(records, says, 0, value);
    double count;
    return says != SAYS_CALLS || (scanner->has_callee && number_take(&value, &count));
}

static void read_positions(Scanner *scanner, Text names)
{
    scanner->position_count = 0;
    scanner->line_position = NONE;
    for (Text name; (name = text_take_word(&names)).length; scanner->position_count++) {
        if (text_is(name, "line"))
            scanner->line_position = scanner->position_count;
    }
}

static void read_events(Scanner *scanner, Input *input, Text names, Buffer *records)
{
    uint32_t count = 0;
    for (Text rest = names; text_take_word(&rest).length;)
        count++;
    if (count > METRIC_LIMIT) {
        input_fail(input, "more events than the limit of %d", METRIC_LIMIT);
        return;
    }
    scanner->event_count = count;
    scanner->is_open = true;
    say(records, SAYS_EVENTS, 0, names);
}

/* Only valgrind's closing line is the sum of the costs. Any other `summary:` is measured apart. */
static bool read_header(Scanner *scanner, Input *input, Text line, Buffer *records)
{
    size_t length = 0;
    while (length < line.length && islower((unsigned char)line.at[length]))
        length++;
    const Text key = text_first(line, length);
    Text value = text_after(line, length);
    if (!text_skip(&value, ":"))
        return false;
    value = text_trim_start(value);

    if (text_is(key, "events")) {
        read_events(scanner, input, value, records);
    } else if (text_is(key, "positions")) {
        read_positions(scanner, value);
    } else if (text_is(key, "cmd")) {
        say(records, SAYS_COMMAND, 0, value);
    } else if (text_is(key, "creator")) {
        scanner->closing_key = text_starts(value, "callgrind-") ? "totals" : NULL;
    } else if (text_is(key, "desc") && text_find(value, " cache:") && !scanner->closing_key) {
        scanner->closing_key = "summary";
    } else if (text_is(key, scanner->closing_key ? scanner->closing_key : "totals")) {
        read_costs(scanner, SAYS_TOTALS, value, records);
        scanner->is_open = false;
    }
    return true;
}

/* Self cost can wait across calls and jumps, but not across a change of place or of events. */
static inline bool moves_on(Text line)
{
    return *line.at != 'c' && *line.at != 'j';
}

static inline bool read_line(Scanner *scanner, Input *input, Text line, Buffer *records)
{
    const char first = *line.at;
    if (scanner->is_open && (is_digit(first) || first == '+' || first == '-' || first == '*'))
        return read_cost_line(scanner, line, records);
    if (scanner->unsent.count && moves_on(line))
        return hold(scanner, line, records);
    if (scanner->event_count && read_context(scanner, line, records))
        return scanner->is_open = true;
    return first == '#' || read_header(scanner, input, line, records) || !scanner->is_open;
}

bool scanner_produce(void *state, Cursor *json, Buffer *records)
{
    Scanner *scanner = state;
    Input *input = json->input;
    const size_t start = records->count;
    for (Text line;
         records->count == start && ((line = scanner->held).length || input_line(input, &line));) {
        scanner->held.length = 0;
        line = text_trim_start(line);
        if (line.length && !read_line(scanner, input, line, records))
            skipped_lines_note(&scanner->skipped, input);
    }
    if (records->count == start)
        send_self_cost(scanner, records);
    return records->count > start;
}
