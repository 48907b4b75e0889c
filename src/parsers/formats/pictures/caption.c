#include "parsers/formats/pictures/caption.h"

#include "parsers/formats/pprof/pprof_labels.h"

static bool take_grouped_number(Text *text, double *value)
{
    enum { GROUP_DIGITS = 3, THOUSAND = 1000 };
    if (!text->length || !is_digit(*text->at) || !number_take(text, value))
        return false;
    while (text->length > GROUP_DIGITS && text->at[0] == ',' && is_digit(text->at[1])) {
        double group = 0;
        *text = text_after(*text, 1);
        number_take(text, &group);
        *value = *value * THOUSAND + group;
    }
    return true;
}

/* `1,204 samples, 9.31%`, perhaps with a change after it, or in old versions before it. */
static bool parse_figures(Text figures, Caption *caption)
{
    const char *change = text_find(figures, "%; ");
    if (change)
        figures = text_between(figures.at, change);
    const char *weight = text_find(figures, " sample weight, ");
    if (weight)
        figures = text_between(weight + strlen(" sample weight, "), text_end(figures));
    caption->is_differential = change || weight;
    text_take_last_word(&figures);
    if (!take_grouped_number(&figures, &caption->value))
        return false;
    caption->unit = text_trim(figures);
    text_skip_suffix(&caption->unit, ",");
    return true;
}

bool caption_parse(Text text, Caption *caption)
{
    enum { MOST_PARENTHESES = 4 }; /* The unit may have some of its own. */
    text = text_trim(text);
    *caption = (Caption){.name = text};
    if (!text_ends(text, "%)"))
        return false;
    const char *open = text_end(text);
    for (int i = 0; i < MOST_PARENTHESES; i++) {
        open = text_find_last_char(text_between(text.at, open), '(');
        if (!open)
            break;
        if (parse_figures(text_between(open + 1, text_end(text)), caption)) {
            caption->name = text_trim(text_between(text.at, open));
            return true;
        }
    }
    return false;
}

Text caption_own_metric(Text line)
{
    const Text last = text_take_last_word(&line);
    if (last.length && !is_digit(*last.at))
        text_take_last_word(&line);
    return text_trim(line);
}

Amount caption_own_amount(Text figures)
{
    static const char prefixes[] = "kMGTP";
    const double day = 86400 * NANOSECONDS_PER_SECOND;
    Amount amount;
    if (!amount_take_number(&figures, &amount) || amount_take_unit(&figures, &amount))
        return amount;
    const Text word = text_take_word(&figures);
    const char *prefix = word.length == 1 ? text_find_char(text_of(prefixes), *word.at) : NULL;
    if (prefix)
        amount.value = round(amount.value * pow(1e3, (double)(prefix + 1 - prefixes)));
    else if (text_is(word, "c"))
        amount.unit = UNIT_CYCLES;
    else if (text_is(word, "d"))
        amount = (Amount){.value = amount.value * day, .unit = UNIT_NANOSECONDS};
    return amount;
}

MetricId caption_metric(Import *import, Text unit, double *scale)
{
    Amount one = {.value = 1, .unit = UNIT_COUNT};
    Text word = unit;
    if (!amount_take_unit(&word, &one) || word.length)
        one.unit = pprof_unit(unit, &one.value);
    *scale = one.value;
    if (one.unit != UNIT_COUNT) {
        const char *name = one.unit == UNIT_NANOSECONDS ? "time" : unit_name(one.unit);
        return import_metric(import, text_of(name), one.unit);
    }
    return !unit.length || text_is(unit, "samples") || text_is(unit, "sample")
               ? import_sample_count(import)
               : import_metric(import, unit, UNIT_COUNT);
}

void caption_heading(Import *import, Text heading)
{
    heading = text_trim(heading);
    if (!text_is(heading, "Flame Graph") && !text_is(heading, "Flame graph") &&
        !text_is(heading, "Icicle Graph"))
        import_title(import, heading);
}
