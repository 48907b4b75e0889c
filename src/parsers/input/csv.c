#include "parsers/input/csv.h"

#include "base/number.h"

char csv_separator(Text header)
{
    for (header = text_trim_start(header); header.length; header = text_after(header, 1)) {
        if (*header.at == ',' || *header.at == ';' || *header.at == '\t')
            return *header.at;
    }
    return ',';
}

/* Takes what follows an opening quote, up to and including the closing one. */
static bool take_quoted(Text *line, Buffer *into)
{
    while (text_find_char(*line, '"')) {
        buffer_append(into, text_take_until(line, '"'));
        if (!text_skip(line, "\""))
            return true;
        ARRAY_PUSH(into, '"');
    }
    return false;
}

bool csv_split(Csv *csv, Text line)
{
    csv->fields.count = csv->text.count = 0;
    /* With room for the whole line, the fields never move. */
    ARRAY_RESERVE(&csv->text, line.length + 1);
    while (line.length) {
        const char *start = csv->text.at + csv->text.count;
        while (text_skip(&line, " "))
            continue;
        if (text_skip(&line, "\"") && !take_quoted(&line, &csv->text))
            return false;
        buffer_append(&csv->text, text_take_until(&line, csv->separator));
        ARRAY_PUSH(&csv->fields, text_trim(text_between(start, csv->text.at + csv->text.count)));
    }
    return true;
}

Text csv_field(const Csv *csv, size_t index)
{
    return index < csv->fields.count ? csv->fields.at[index] : (Text){0};
}

uint32_t csv_find(const Csv *csv, const char *text)
{
    for (uint32_t i = 0; i < csv->fields.count; i++) {
        if (text_is(csv->fields.at[i], text))
            return i;
    }
    return NONE;
}

bool csv_number(Csv *csv, size_t index, double *value)
{
    const Text field = csv_field(csv, index);
    const char *comma = text_find_char(field, ',');
    if (comma && csv->separator != ',')
        csv->text.at[comma - csv->text.at] = '.';
    return number_parse(field, value);
}

void csv_free(Csv *csv)
{
    ARRAY_FREE(&csv->fields);
    ARRAY_FREE(&csv->text);
}
