#include "parsers/formats/callgrind/scanner.h"

#include "base/number.h"

#include <ctype.h>
#include <limits.h>

/* A cost line is read where it lies in the window, which ends in a NUL. */
static inline const char *skip_blanks(const char *at)
{
    while (is_blank(*at))
        at++;
    return at;
}

/* A word that was read as a number. */
typedef struct {
    const char *end; /* NULL if it was none. */
    double value;
} Number;

/* What is not a short decimal: hexadecimal, a fraction, a negative, or cachegrind's `.` for 0. */
__attribute__((noinline)) static Number scan_rare_number(const char *at)
{
    Text word = {at, 0};
    while ((unsigned char)at[word.length] > ' ')
        word.length++;
    Number number = {at + word.length, 0};
    Text digits = word;
    uint64_t bits;
    if (text_starts(word, "0x") && number_take_hex(&digits, &bits) && !digits.length)
        return (Number){number.end, (double)bits};
    return text_is(word, ".") || number_parse(word, &number.value) ? number : (Number){0};
}

/* Nearly all of a file is decimals of a few digits. Their end is NULL if the word is another. */
ALWAYS_INLINE Number scan_decimal(const char *at)
{
    enum { MOST_DIGITS = 18 };
    uint64_t sum = (uint8_t)*at - (uint64_t)'0';
    if (sum > 9)
        return (Number){0};
    const char *end = at + 1;
    for (; (uint8_t)*end > ' '; end++) {
        const uint64_t digit = (uint8_t)*end - (uint64_t)'0';
        if (digit > 9 || end == at + MOST_DIGITS)
            return (Number){0};
        sum = sum * 10 + digit;
    }
    return (Number){end, (double)(int64_t)sum};
}

/* Adds the numbers that follow a word to `sums`. Returns the end of the line, or NULL on meeting
 * a word that is none. */
ALWAYS_INLINE const char *add_costs(Scanner *scanner, const char *at, Costs *sums)
{
    double *sum = sums->at;
    for (const double *limit = sum + scanner->event_count; *at != '\n';) {
        Number cost = *at == ' ' ? scan_decimal(at + 1) : (Number){0};
        if (!cost.end) {
            at = skip_blanks(at);
            if (*at == '\n' || at == scanner->input->end)
                break;
            cost = scan_rare_number(at);
            scanner->saw_negative |= cost.value < 0;
            cost.value = MAX(cost.value, 0);
            if (!cost.end)
                return NULL;
        }
        if (sum == limit)
            return NULL;
        *sum++ += cost.value;
        at = cost.end;
    }
    sums->count = MAX(sums->count, (uint32_t)(sum - sums->at));
    return at;
}

/* Each position is absolute, `+n`, `-n` or `*`. Returns the end of the last, or NULL. */
ALWAYS_INLINE const char *scan_positions(const Scanner *scanner, const char *at, uint32_t *line)
{
    for (uint32_t i = 0; i < scanner->position_count; i++) {
        if (i)
            at = *at == ' ' && at[1] > ' ' ? at + 1 : skip_blanks(at);
        const char sign = *at;
        if (sign == '*') {
            at++;
            continue;
        }
        at += sign == '+' || sign == '-';
        Number position = scan_decimal(at);
        if (!position.end && !(position = scan_rare_number(at)).end)
            return NULL;
        at = position.end;
        if (i != scanner->line_position)
            continue;
        if (!is_digit(sign))
            position.value = sign == '-' ? *line - position.value : *line + position.value;
        *line = position.value > 0 && position.value <= UINT32_MAX ? (uint32_t)position.value : 0;
    }
    return at;
}

static inline void say(Buffer *records, Saying says, uint32_t line, Text rest)
{
    *RECORD_ADD(records, Statement) = (Statement){says, line, rest.length};
    record_add_text(records, rest);
}

/* Appends a statement with these costs, and resets them to zero. */
static void say_costs(Buffer *records, Saying says, uint32_t line, Costs *costs)
{
    const size_t size = costs->count * sizeof(double);
    *RECORD_ADD(records, Statement) = (Statement){says, line, size};
    double *said = record_add(records, size);
    for (uint32_t i = 0; i < costs->count; i++) {
        said[i] = costs->at[i];
        costs->at[i] = 0;
    }
    costs->count = 0;
}

static inline void send_self_cost(Scanner *scanner, Buffer *records)
{
    if (scanner->unsent.count)
        say_costs(records, SAYS_SELF_COST, scanner->line, &scanner->unsent);
}

/* Passes on the costs of one line, without adding them to others. Returns its end, or NULL. */
static const char *send_costs(Scanner *scanner, Saying says, const char *at, Buffer *records)
{
    const char *end = add_costs(scanner, at, &scanner->lone);
    if (end)
        say_costs(records, says, scanner->line, &scanner->lone);
    else
        scanner->lone = (Costs){0};
    return end;
}

/* Takes back what a line added before it turned out to be no cost line. */
static void withdraw(Scanner *scanner, const char *numbers)
{
    Costs added = {0};
    add_costs(scanner, numbers, &added);
    for (uint32_t i = 0; i < scanner->event_count; i++)
        scanner->unsent.at[i] -= added.at[i];
}

static inline bool starts_cost_line(char c)
{
    return is_digit(c) || c == '+' || c == '-' || c == '*';
}

/* Returns the end of the line, or NULL if it is damaged. */
ALWAYS_INLINE const char *read_cost_line(Scanner *scanner, const char *at, Buffer *records)
{
    uint32_t line = scanner->line;
    at = scan_positions(scanner, at, &line);
    if (at && line != scanner->line) {
        send_self_cost(scanner, records);
        scanner->line = line;
    }
    if (scanner->is_call_cost_next) {
        scanner->is_call_cost_next = false;
        return at ? send_costs(scanner, SAYS_CALL_COST, at, records) : NULL;
    }
    const char *end = at ? add_costs(scanner, at, &scanner->unsent) : NULL;
    if (at && !end)
        withdraw(scanner, at);
    return end;
}

/* Takes the cost lines that come next and lie whole in the window, without first looking for the
 * end of each. */
__attribute__((noinline)) static void read_cost_lines(Scanner *scanner, Input *input,
                                                      Buffer *records, size_t enough)
{
    const char *last_newline = text_find_last_char(input_window(input), '\n');
    const char *at = input->at;
    while (last_newline && at < last_newline && starts_cost_line(*at) && records->count < enough) {
        const char *end = read_cost_line(scanner, at, records);
        if (!end) {
            input->at = (end = rawmemchr(at, '\n')) + 1;
            skipped_lines_note(&scanner->skipped, input);
        }
        at = end + 1;
    }
    input->at = at;
}

static bool read_context(Scanner *scanner, Text line, Buffer *records)
{
    static const struct {
        char key[sizeof(uint64_t)];
        Saying says;
    } keys[] = {
        {"cfn=", SAYS_CALLEE},
        {"calls=", SAYS_CALLS},
        {"cob=", SAYS_CALLEE_OBJECT},
        {"cfi=", SAYS_CALLEE_FILE},
        {"cfl=", SAYS_CALLEE_FILE},
        {"fn=", SAYS_FUNCTION},
        {"fi=", SAYS_FILE},
        {"fe=", SAYS_FILE},
        {"fl=", SAYS_FILE},
        {"ob=", SAYS_OBJECT},
        {"jfi=", SAYS_OTHER_FILE},
        {"jfn=", SAYS_OTHER_FUNCTION},
        {"frfn=", SAYS_OTHER_FUNCTION},
    };
    /* A jump's target is not needed, and the line after it is a cost line without costs. */
    if (text_starts(line, "jcnd=") || text_starts(line, "jump=") || text_starts(line, "rec="))
        return true;
    /* The key with its `=`, padded with NULs as those in the table are. */
    const size_t length = scan_first(scan_for(line.at, '=') | 1U << (sizeof keys->key - 1)) + 1;
    uint64_t key;
    memcpy(&key, line.at, sizeof key);
    key &= htole64(UINT64_MAX >> (sizeof key - length) * CHAR_BIT);
    size_t row = 0;
    while (row < COUNT_OF(keys) && memcmp(&key, keys[row].key, sizeof key) != 0)
        row++;
    if (row == COUNT_OF(keys))
        return false;
    Text value = text_after(line, length);
    const Saying says = keys[row].says;
    scanner->has_function |= says == SAYS_FUNCTION;
    scanner->has_callee |= says == SAYS_CALLEE;
    if (says == SAYS_CALLS || says == SAYS_FUNCTION)
        scanner->is_call_cost_next = says == SAYS_CALLS;
    if (says != SAYS_CALLS) {
        say(records, says, 0, value);
        return true;
    }
    double count = NAN;
    const bool is_sound = scanner->has_callee && number_take(&value, &count);
    say(records, says, 0, (Text){(const char *)&count, sizeof count});
    return is_sound;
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

static void read_creator(Scanner *scanner, Text creator, Buffer *records)
{
    scanner->closing_key = text_starts(creator, "callgrind-") ? "totals"
                           : text_is(creator, CACHEGRIND)     ? "summary"
                                                              : NULL;
    scanner->is_summary_due = text_starts(creator, "xdebug ");
    say(records, SAYS_CREATOR, 0, creator);
}

/* Only valgrind's closing line is the sum of the costs. Any other `summary:` is measured apart. */
static void read_sum(Scanner *scanner, Text key, Buffer *records)
{
    if (text_is(key, "summary")) {
        scanner->is_summary_due = false;
        /* Cachegrind's comes last, so this is another producer that names no creator. */
        if (!scanner->has_function && !scanner->has_preamble)
            read_creator(scanner, (Text){0}, records);
    }
    if (text_is(key, scanner->closing_key ? scanner->closing_key : "totals")) {
        send_costs(scanner, SAYS_TOTALS, text_end(key) + 1, records);
        scanner->is_open = false;
        scanner->totals_lack_newline = scanner->input->last_line_open;
    }
}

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
        if (!scanner->has_preamble)
            read_creator(scanner, text_of(CACHEGRIND), records);
    } else if (text_is(key, "creator")) {
        read_creator(scanner, value, records);
    } else if (text_is(key, "summary") || text_is(key, "totals")) {
        read_sum(scanner, key, records);
    }
    scanner->has_preamble |= text_is(key, "version") || text_is(key, "creator") ||
                             text_is(key, "pid") || text_is(key, "positions");
    return true;
}

/* Self cost can wait across calls and jumps, but not across a change of place or of events. */
static inline bool moves_on(Text line)
{
    return *line.at != 'c' && *line.at != 'j';
}

static bool read_line(Scanner *scanner, Input *input, Text line, Buffer *records)
{
    if (scanner->is_open && starts_cost_line(*line.at))
        return read_cost_line(scanner, line.at, records) != NULL;
    if (moves_on(line))
        send_self_cost(scanner, records);
    if (scanner->event_count && read_context(scanner, line, records))
        return scanner->is_open = true;
    return *line.at == '#' || read_header(scanner, input, line, records) || !scanner->is_open;
}

void scanner_produce(void *state, Cursor *json, Buffer *records, size_t enough)
{
    Scanner *scanner = state;
    Input *input = scanner->input = json->input;
    for (Text line; records->count < enough;) {
        if (!input_line(input, &line)) {
            send_self_cost(scanner, records);
            return;
        }
        line = text_trim_start(line);
        if (line.length && !read_line(scanner, input, line, records))
            skipped_lines_note(&scanner->skipped, input);
        if (scanner->is_open && starts_cost_line(*input->at))
            read_cost_lines(scanner, input, records, enough);
    }
}
