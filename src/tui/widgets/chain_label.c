#include "tui/widgets/chain_label.h"

#include "base/unicode.h"
#include "tui/widgets/paint.h"

#include <assert.h>

enum {
    LONGEST_CYCLE = 8, /* The most functions in a mutual recursion that is shown as one. */
    LONGEST_NAMED_CYCLE = 3,
    FEWEST_NOTABLE_REPEATS = 3, /* Fewer are not worth naming in the middle of a long chain. */
    SHORTEST_NAME = 8,
    ROOMY_LABEL = 28, /* With fewer columns, names need their qualifiers more than a figure. */
};

FrameId chain_shown_frame(const Outline *outline, Chain chain, FrameId cursor, const bool *flags)
{
    if (cursor != NONE && chain_holds(outline, chain, cursor))
        return cursor;
    FrameId shown = chain_face(outline, chain);
    const FrameId above = outline_frame(outline, chain.first)->parent;
    for (FrameId frame = chain.last; flags && frame != above;
         frame = outline_frame(outline, frame)->parent) {
        if (flags[outline_frame(outline, frame)->function])
            shown = frame;
    }
    return shown;
}

ChainLabel chain_label(const Outline *outline, Chain chain, FrameId shown)
{
    ChainLabel label = {.face = chain_length(outline, (Chain){chain.first, shown}) - 1,
                        .goes_to_callers = outline->direction == TO_CALLERS};
    const FrameId above = outline_frame(outline, chain.first)->parent;
    for (FrameId frame = chain.last; frame != above; frame = outline_frame(outline, frame)->parent)
        ARRAY_PUSH(&label.functions, outline_frame(outline, frame)->function);
    ids_reverse(&label.functions);
    return label;
}

/* One frame, or a recursion: `cycle` functions that come `repeats` times in a row. */
typedef struct {
    size_t start, cycle, repeats;
} Part;

static size_t part_end(Part part)
{
    return part.start + part.cycle * part.repeats;
}

/* The part that reaches furthest, with the shortest cycle that does. */
static Part part_at(const IdArray *functions, size_t start)
{
    Part longest = {start, 1, 1};
    for (size_t cycle = 1; cycle <= LONGEST_CYCLE; cycle++) {
        size_t end = start + cycle;
        while (end < functions->count && functions->at[end] == functions->at[end - cycle])
            end++;
        const Part part = {start, cycle, (end - start) / cycle};
        if (part.repeats > 1 && part_end(part) > part_end(longest))
            longest = part;
    }
    return longest;
}

/* A part that the row may name, with its text so far. */
typedef struct {
    Part part;
    bool is_face, is_end, is_recursion;
    Buffer text;
    int width;
} Word;

enum { MOST_WORDS = 4 };

typedef struct {
    const Session *session;
    const ChainLabel *label;
    Word words[MOST_WORDS];
    size_t count;
    Word *face;
} Phrase;

static void append_arrow(Buffer *into, const Phrase *phrase)
{
    unicode_append(into, phrase->label->goes_to_callers ? GLYPH_CALLED_BY : GLYPH_CALLS);
}

static void append_separator(Buffer *into, const Phrase *phrase, bool is_double)
{
    ARRAY_PUSH(into, ' ');
    append_arrow(into, phrase);
    if (is_double)
        append_arrow(into, phrase);
    ARRAY_PUSH(into, ' ');
}

static int width_of(const Buffer *text)
{
    return (int)unicode_text_width(buffer_text(text));
}

/* The name is wider than `width` if it has no shorter form, unless it `clips`. */
static void append_name(Buffer *into, const Phrase *phrase, size_t index, int width, bool clips)
{
    Buffer scratch = {0};
    Text name = namesakes_label(phrase->session->namesakes, &scratch,
                                phrase->label->functions.at[index], (size_t)width);
    const bool has_ellipsis =
        clips && width >= FEWEST_FOR_ELLIPSIS && (int)unicode_text_width(name) > width;
    buffer_append(into, clips ? take_columns(&name, width - has_ellipsis) : name);
    if (has_ellipsis)
        unicode_append(into, GLYPH_ELLIPSIS);
    ARRAY_FREE(&scratch);
}

static void append_repeats(Buffer *into, Part part)
{
    if (part.repeats == 1)
        return;
    ARRAY_PUSH(into, ' ');
    unicode_append(into, GLYPH_TIMES);
    buffer_format(into, "%zu", part.repeats);
}

static void spell_word(Word *word, const Phrase *phrase, int name_width, bool clips)
{
    const Part part = word->part;
    buffer_set(&word->text, text_of(part.cycle > 1 ? "(" : ""));
    const bool names_all = part.cycle <= LONGEST_NAMED_CYCLE;
    append_name(&word->text, phrase, word->is_face && !names_all ? phrase->label->face : part.start,
                name_width, clips);
    for (size_t i = 1; names_all && i < part.cycle; i++) {
        append_separator(&word->text, phrase, false);
        append_name(&word->text, phrase, part.start + i, name_width, clips);
    }
    if (!names_all) {
        append_separator(&word->text, phrase, false);
        buffer_format(&word->text, "%zu more", part.cycle - 1);
    }
    buffer_append(&word->text, text_of(part.cycle > 1 ? ")" : ""));
    append_repeats(&word->text, part);
    word->width = width_of(&word->text);
}

/* The words are the ends, the face and the deepest recursion; or all parts, if they are few. */
static void choose_words(Phrase *phrase)
{
    const IdArray *functions = &phrase->label->functions;
    ARRAY(Part) parts = {0};
    size_t deepest = 0;
    for (size_t start = 0; start < functions->count; start = part_end(ARRAY_LAST(&parts))) {
        ARRAY_PUSH(&parts, part_at(functions, start));
        if (ARRAY_LAST(&parts).repeats > parts.at[deepest].repeats)
            deepest = parts.count - 1;
    }
    for (size_t i = 0; i < parts.count; i++) {
        const Part part = parts.at[i];
        const size_t face = phrase->label->face;
        const Word word = {.part = part,
                           .is_face = part.start <= face && face < part_end(part),
                           .is_end = !i || i + 1 == parts.count,
                           .is_recursion = i == deepest && part.repeats >= FEWEST_NOTABLE_REPEATS};
        if (word.is_face)
            phrase->face = &phrase->words[phrase->count];
        if (word.is_face || word.is_end || word.is_recursion || parts.count <= MOST_WORDS)
            phrase->words[phrase->count++] = word;
    }
    ARRAY_FREE(&parts);
}

/* From the most that a row says to the least. */
typedef enum {
    NAME_ALL,       /* a › b › c */
    NAME_RECURSION, /* a › 2 more › b ×9 › c */
    COUNT_BETWEEN,  /* a › 11 more › c */
    NAME_ENDS,      /* a ›› c */
    CLIP_ENDS,      /* The same, with every name but the face's cut short. */
} Wording;

static bool is_said(const Word *word, Wording wording)
{
    return word->is_face || word->is_end || wording == NAME_ALL ||
           (word->is_recursion && wording == NAME_RECURSION);
}

/* Replaces `into` with the row's text, and returns its width. */
static int join(Buffer *into, const Phrase *phrase, Wording wording)
{
    into->count = 0;
    size_t named_until = 0;
    for (const Word *word = phrase->words; word < phrase->words + phrase->count; word++) {
        if (!is_said(word, wording))
            continue;
        const size_t skipped = word->part.start - named_until;
        if (skipped && wording <= COUNT_BETWEEN) {
            append_separator(into, phrase, false);
            buffer_format(into, "%zu more", skipped);
        }
        if (named_until)
            append_separator(into, phrase, skipped && wording > COUNT_BETWEEN);
        buffer_append(into, buffer_text(&word->text));
        named_until = part_end(word->part);
    }
    return width_of(into);
}

/* Lets a word that is one name take some of the spare columns, and returns those that are left. */
static int widen(Word *word, const Phrase *phrase, int spare)
{
    Buffer repeats = {0};
    append_repeats(&repeats, word->part);
    const int room = word->width + spare;
    if (word->part.cycle == 1)
        spell_word(word, phrase, room - width_of(&repeats), true);
    ARRAY_FREE(&repeats);
    return room - word->width;
}

/* Names give up their qualifiers before the row gives up a part. False when no wording fits. */
static bool spell_to_fit(Buffer *into, Phrase *phrase, int room)
{
    Wording wording = NAME_ALL;
    while (wording < CLIP_ENDS && join(into, phrase, wording) > room)
        wording++;
    const bool clips = wording == CLIP_ENDS;
    for (Word *word = phrase->words; clips && word < phrase->words + phrase->count; word++)
        spell_word(word, phrase, SHORTEST_NAME, !word->is_face);
    int spare = room - join(into, phrase, wording);
    if (spare < 0)
        return false;
    if (!clips)
        spare = widen(phrase->face, phrase, spare);
    for (Word *word = phrase->words; word < phrase->words + phrase->count; word++) {
        if (!word->is_face && is_said(word, wording))
            spare = widen(word, phrase, spare);
    }
    join(into, phrase, wording);
    return true;
}

/* The face alone, with an arrow on the side where the rest is. */
static void spell_face(Buffer *into, const Phrase *phrase, int room)
{
    const Part part = phrase->face->part;
    Buffer after = {0};
    append_repeats(&after, part);
    into->count = 0;
    if (part.start || part.cycle > 1)
        append_arrow(into, phrase);
    else if (phrase->count > 1)
        append_arrow(&after, phrase);
    if (room - width_of(into) - width_of(&after) < FEWEST_LETTERS)
        after.count = 0;
    room -= width_of(into) + width_of(&after);
    if (room >= FEWEST_LETTERS)
        append_name(into, phrase, phrase->label->face, room, true);
    else
        into->count = 0;
    buffer_append(into, buffer_text(&after));
    ARRAY_FREE(&after);
}

/* As a room, this asks for the ends and the count between them, however wide those are. */
enum { JUST_THE_ENDS = -1 };

static void spell(Buffer *into, const Session *session, const ChainLabel *label, int room)
{
    Phrase phrase = {.session = session, .label = label};
    choose_words(&phrase);
    assert(phrase.face);
    for (size_t i = 0; i < phrase.count; i++)
        spell_word(&phrase.words[i], &phrase, SHORTEST_NAME, false);
    if (room == JUST_THE_ENDS)
        join(into, &phrase, COUNT_BETWEEN);
    else if (room < SHORTEST_NAME || !spell_to_fit(into, &phrase, room))
        spell_face(into, &phrase, room);
    for (size_t i = 0; i < phrase.count; i++)
        ARRAY_FREE(&phrase.words[i].text);
}

/* The result is valid until the next call. */
static Text spell_once(Session *session, const ChainLabel *label, int room)
{
    const size_t details[] = {label->face, label->goes_to_callers, (size_t)room};
    Buffer key = {0};
    buffer_append(&key, (Text){(const char *)label->functions.at,
                               label->functions.count * sizeof(FunctionId)});
    buffer_append(&key, (Text){(const char *)details, sizeof details});
    Buffer *text = text_cache_slot(&session->chain_labels, buffer_text(&key));
    if (!text->count)
        spell(text, session, label, room);
    ARRAY_FREE(&key);
    return buffer_text(text);
}

void chain_write(Canvas *canvas, Style style, Session *session, const ChainLabel *label)
{
    if (canvas->width >= FEWEST_LETTERS)
        canvas_write(canvas, style, spell_once(session, label, canvas->width));
}

void chain_paint(Canvas canvas, Style style, char mark, Session *session, const ChainLabel *label,
                 const char *figure)
{
    paint_body(&canvas, style, mark);
    if (figure && canvas.width > ROOMY_LABEL) {
        const size_t ends = unicode_text_width(spell_once(session, label, JUST_THE_ENDS));
        paint_figure_if_room(&canvas, style, figure, MAX(ends, (size_t)ROOMY_LABEL));
    }
    chain_write(&canvas, style, session, label);
}
