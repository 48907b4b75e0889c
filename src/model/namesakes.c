#include "model/namesakes.h"

#include "base/unicode.h"
#include "model/name.h"

enum { RECENT_NAMES = 1024 };

struct RecentName {
    FunctionId function;
    size_t width;
    Buffer text;   /* Empty in a slot that is not in use. */
    size_t length; /* Of the name, which is the end of the text. */
};

/* The sort only has to bring equal names together, so it compares ids and not texts. */
static int compare_places(const void *left, const void *right, void *functions)
{
    const Function *a = (const Function *)functions + *(const FunctionId *)left;
    const Function *b = (const Function *)functions + *(const FunctionId *)right;
    if (a->name != b->name)
        return ORDER(a->name, b->name);
    return a->file != b->file ? ORDER(a->file, b->file) : ORDER(a->line, b->line);
}

static Distinction distinction_between(const Function *a, const Function *b)
{
    if (a->name != b->name)
        return DISTINCT_BY_NAME;
    if (a->file != b->file)
        return DISTINCT_BY_FILE;
    if (!a->is_placed || !b->is_placed || (a->line == b->line && a->column == b->column))
        return DISTINCT_BY_NAME;
    return a->line != b->line ? DISTINCT_BY_LINE : DISTINCT_BY_COLUMN;
}

/* The functions that have a place, and a name that is not theirs alone. */
static IdArray list_candidates(const Symbols *symbols)
{
    const Function *functions = symbols->functions.at;
    IdArray candidates = {0};
    uint32_t *uses = symbols_count_names(symbols);
    for (FunctionId id = 0; id < symbols_count(symbols); id++) {
        const Function *function = &functions[id];
        if (uses[function->name] > 1 && !function->is_line &&
            (function->is_placed || function->file))
            ARRAY_PUSH(&candidates, id);
    }
    free(uses);
    return candidates;
}

Namesakes *namesakes_new(const Symbols *symbols)
{
    const Function *functions = symbols->functions.at;
    Distinction *distinctions = NEW(Distinction, symbols_count(symbols));
    for (FunctionId id = 0; id < symbols_count(symbols); id++)
        distinctions[id] = functions[id].is_line ? DISTINCT_BY_LINE : DISTINCT_BY_NAME;
    IdArray candidates = list_candidates(symbols);
    ARRAY_SORT(&candidates, compare_places, functions);
    for (size_t i = 1; i < candidates.count; i++) {
        const FunctionId earlier = candidates.at[i - 1];
        const FunctionId later = candidates.at[i];
        distinctions[later] = distinction_between(&functions[earlier], &functions[later]);
        distinctions[earlier] = MAX(distinctions[earlier], distinctions[later]);
    }
    ARRAY_FREE(&candidates);
    Namesakes *namesakes = NEW(Namesakes, 1);
    *namesakes = (Namesakes){.symbols = symbols, .distinctions = distinctions};
    namesakes->recent = NEW(struct RecentName, RECENT_NAMES);
    return namesakes;
}

void namesakes_free(Namesakes *namesakes)
{
    if (!namesakes)
        return;
    lookalikes_free(namesakes->lookalikes);
    for (size_t i = 0; i < RECENT_NAMES; i++)
        ARRAY_FREE(&namesakes->recent[i].text);
    free(namesakes->recent);
    free(namesakes->distinctions);
    free(namesakes);
}

/* Shortens a name that has template arguments or parameters. It first loses its qualifiers, and
 * only then the arguments that tell it from its lookalikes. */
static Text shorten_bracketed(Namesakes *namesakes, Buffer *into, FunctionId function, size_t width)
{
    enum { FEWEST_TELLING_BYTES = 3 };
    if (!namesakes->lookalikes)
        namesakes->lookalikes = lookalikes_new(namesakes->symbols);
    size_t telling = lookalikes_brief(namesakes->lookalikes, into, function, SIZE_MAX);
    Text head = name_without_parameters(function_name(namesakes->symbols, function));
    name_take_kind(&head);
    const bool needs_parameters = name_without_parameters(buffer_text(into)).length < into->count;
    if (!needs_parameters && name_fits(head, width))
        return buffer_set(into, head);
    Text shorter = name_drop_qualifiers(buffer_text(into), width);
    const size_t needed = unicode_text_width(shorter);
    if (needed <= width || !telling)
        return shorter;
    telling -= MIN(needed - width, telling);
    lookalikes_brief(namesakes->lookalikes, into, function,
                     telling >= FEWEST_TELLING_BYTES ? telling : 0);
    return name_drop_qualifiers(buffer_text(into), width);
}

/* The subject of a trace's event says more than its kind, which gets the room that is left. */
static Text shorten_with_kind(Namesakes *namesakes, Buffer *into, FunctionId function, Text kind,
                              size_t width)
{
    enum { SHORTEST_KIND = 8, KEPT_FOR_SUBJECT = 28 };
    const size_t for_kind = MIN(kind.length + 1, width - MIN(width, KEPT_FOR_SUBJECT));
    const bool may_cut_kind = for_kind > SHORTEST_KIND;
    Buffer scratch = {0};
    const Text subject =
        shorten_bracketed(namesakes, &scratch, function, may_cut_kind ? width - for_kind : width);
    const size_t spare = width - MIN(unicode_text_width(subject) + 1, width);
    into->count = 0;
    if (kind.length <= spare)
        buffer_format(into, "%.*s ", TEXT_ARGS(kind));
    else if (may_cut_kind && spare >= SHORTEST_KIND)
        buffer_format(into, "%.*s" NAME_ELLIPSIS " ", (int)spare - 1, kind.at);
    buffer_append(into, subject);
    ARRAY_FREE(&scratch);
    return buffer_text(into);
}

static Text shorten(Namesakes *namesakes, Buffer *into, FunctionId function, size_t width)
{
    const Text name = function_name(namesakes->symbols, function);
    if (!name_has_brackets(name))
        return name_shorten(into, name, width);
    Text subject = name;
    const Text kind = name_take_kind(&subject);
    if (kind.length && text_starts(subject, "<un")) /* `<unnamed loop>` and `<unknown>`. */
        return buffer_set(into, name);
    return kind.length ? shorten_with_kind(namesakes, into, function, kind, width)
                       : shorten_bracketed(namesakes, into, function, width);
}

Text namesakes_name(Namesakes *namesakes, Buffer *into, FunctionId function, size_t width)
{
    enum { SLOTS_APART = 37 }; /* Leaves room for a function's other widths. */
    const Text name = function_name(namesakes->symbols, function);
    if (name_fits(name, width))
        return buffer_set(into, name);
    struct RecentName *recent =
        &namesakes->recent[((size_t)function * SLOTS_APART + width) % RECENT_NAMES];
    if (!recent->text.count || recent->function != function || recent->width != width) {
        recent->function = function;
        recent->width = width;
        const Text shorter = shorten(namesakes, &recent->text, function, width);
        recent->length = name_hint_qualifier(&recent->text, shorter, width).length;
    }
    const Text text = buffer_set(into, buffer_text(&recent->text));
    return text_after(text, text.length - recent->length);
}

void namesakes_append_position(const Namesakes *namesakes, Buffer *into, FunctionId function)
{
    const Function *place = &namesakes->symbols->functions.at[function];
    if (place->line)
        buffer_format(into, ":%u", place->line);
    if (place->column && namesakes->distinctions[function] == DISTINCT_BY_COLUMN)
        buffer_format(into, ":%u", place->column);
}

void namesakes_append_place(const Namesakes *namesakes, Buffer *into, FunctionId function)
{
    const Text name = function_name(namesakes->symbols, function);
    const Text file = function_file(namesakes->symbols, function);
    const Text module = function_module(namesakes->symbols, function);
    if (!file.length && !text_starts(name, module.at))
        buffer_append(into, text_base_name(module));
    const bool shows_file = file.length && !text_ends(name, file.at);
    if (shows_file)
        buffer_append(into, text_base_name(file));
    if (shows_file || namesakes->distinctions[function] >= DISTINCT_BY_LINE)
        namesakes_append_position(namesakes, into, function);
}

/* `run:12`. A position never costs the function's own name a letter. */
static Text name_and_position(Namesakes *namesakes, Buffer *into, FunctionId function, size_t width)
{
    Buffer position = {0};
    namesakes_append_position(namesakes, &position, function);
    const size_t room = width - MIN(width, position.count);
    Text label = namesakes_name(namesakes, into, function, room);
    if (name_fits(label, room)) {
        const size_t start = into->count - label.length;
        buffer_append(into, buffer_text(&position));
        label = text_after(buffer_text(into), start);
    } else {
        label = namesakes_name(namesakes, into, function, width);
    }
    ARRAY_FREE(&position);
    return label;
}

Text namesakes_label(Namesakes *namesakes, Buffer *into, FunctionId function, size_t width)
{
    const Symbols *symbols = namesakes->symbols;
    const Text name = function_name(symbols, function);
    const Distinction distinction = namesakes->distinctions[function];
    const bool goes_by_place =
        symbols->functions.at[function].anonymous && function_file(symbols, function).length;
    if (!goes_by_place && distinction == DISTINCT_BY_NAME)
        return namesakes_name(namesakes, into, function, width);

    buffer_set(into, name);
    ARRAY_PUSH(into, ' ');
    namesakes_append_place(namesakes, into, function);
    if (into->count <= width)
        return buffer_text(into);
    if (!goes_by_place)
        return distinction >= DISTINCT_BY_LINE ? name_and_position(namesakes, into, function, width)
                                               : namesakes_name(namesakes, into, function, width);
    const Text place = text_after(buffer_text(into), name.length + 1);
    if (place.length <= width || distinction < DISTINCT_BY_LINE)
        return place;
    into->count = 0;
    namesakes_append_position(namesakes, into, function);
    return buffer_text(into);
}
