#include "model/lookalikes.h"

#include "model/name.h"

/* A name among those of its family, which are in order. */
typedef struct {
    Text name;
    size_t shared; /* How many leading bytes it has in common with the one before it. */
} Member;

/* The functions whose names are the same outside their brackets. */
typedef struct {
    FunctionId last;       /* The list of its functions. */
    ARRAY(Member) members; /* Empty until they are needed. */
} Family;

struct Lookalikes {
    const Symbols *symbols;
    Dict skeletons;
    ARRAY(Family) families; /* By skeleton. */
    FunctionId *previous;   /* In its family's list. */
};

/* Return types say nothing that the arguments do not. */
static Text telling_name(const Symbols *symbols, FunctionId function)
{
    Text name = function_name(symbols, function);
    name_take_kind(&name);
    return name_without_return_type(name);
}

/* The last word leaves out a kind and a return type, which are slow to find in a long name. */
static Family *family_of(Lookalikes *lookalikes, Buffer *scratch, FunctionId function)
{
    Text skeleton = name_skeleton(scratch, function_name(lookalikes->symbols, function));
    const uint32_t id = dict_intern(&lookalikes->skeletons, text_take_last_word(&skeleton));
    if (id == lookalikes->families.count)
        ARRAY_PUSH(&lookalikes->families, (Family){.last = NONE});
    return &lookalikes->families.at[id];
}

Lookalikes *lookalikes_new(const Symbols *symbols)
{
    Lookalikes *lookalikes = NEW(Lookalikes, 1);
    lookalikes->symbols = symbols;
    lookalikes->previous = ids_new(symbols_count(symbols));
    Buffer scratch = {0};
    for (FunctionId id = 0; id < symbols_count(symbols); id++) {
        if (!name_has_brackets(function_name(symbols, id)))
            continue;
        Family *family = family_of(lookalikes, &scratch, id);
        lookalikes->previous[id] = family->last;
        family->last = id;
    }
    ARRAY_FREE(&scratch);
    return lookalikes;
}

void lookalikes_free(Lookalikes *lookalikes)
{
    if (!lookalikes)
        return;
    ARRAY_EACH (family, &lookalikes->families)
        ARRAY_FREE(&family->members);
    ARRAY_FREE(&lookalikes->families);
    dict_free(&lookalikes->skeletons);
    free(lookalikes->previous);
    free(lookalikes);
}

static int compare_members(const void *left, const void *right, void *context)
{
    (void)context;
    return text_compare(((const Member *)left)->name, ((const Member *)right)->name);
}

static void list_members(const Lookalikes *lookalikes, Family *family)
{
    for (FunctionId id = family->last; id != NONE; id = lookalikes->previous[id])
        ARRAY_PUSH(&family->members, (Member){.name = telling_name(lookalikes->symbols, id)});
    ARRAY_SORT(&family->members, compare_members, NULL);
    Member *members = family->members.at;
    for (size_t i = 1; i < family->members.count; i++)
        members[i].shared = text_common_prefix(members[i - 1].name, members[i].name);
}

/* Flags each offset at which the name parts from another of its family, for the caller to free. In
 * a sorted list, two names share the least that any neighbours between them share. */
static bool *find_partings(const Family *family, Text name)
{
    bool *parts_at = NEW(bool, name.length + 1);
    const Member *members = family->members.at;
    size_t own = 0;
    while (own < family->members.count && members[own].name.at != name.at)
        own++;
    size_t shared = name.length;
    for (size_t i = own + 1; i < family->members.count; i++)
        parts_at[shared = MIN(shared, members[i].shared)] = true;
    shared = name.length;
    for (size_t i = own; i > 0 && own < family->members.count; i--)
        parts_at[shared = MIN(shared, members[i].shared)] = true;
    return parts_at;
}

/* The type or value around an offset in a list, without its qualifiers. Where the lists part at a
 * sign, as `int*` and `int&` do, it is the word before it. */
static Text word_around(Text list, size_t offset)
{
    static const char separators[] = "<>(),";
    size_t start = offset;
    if (strchr(separators, list.at[start]))
        start--;
    while (start && (strchr(separators, list.at[start]) || list.at[start] == ' '))
        start--;
    size_t end = start;
    while (start && !strchr(separators, list.at[start - 1]))
        start--;
    while (end < list.length && !strchr(separators, list.at[end]))
        end++;
    const Text word = text_trim(text_between(list.at + start, list.at + end));
    const char *colon = text_find_last_char(word, ':');
    return colon ? text_between(colon + 1, text_end(word)) : word;
}

/* Appends the telling words of a list in its brackets, or nothing if it has none. */
static void append_list(Buffer *into, Text list, const bool *parts_at, size_t most_bytes,
                        size_t *used)
{
    Buffer words = {0};
    Text latest = {0};
    for (size_t offset = 1; offset < list.length; offset++) {
        if (!parts_at[offset] || list.at + offset < text_end(latest))
            continue;
        const Text word = word_around(list, offset);
        if (!text_equals(word, latest))
            buffer_format(&words, "%s%.*s", words.count ? "," : "", TEXT_ARGS(word));
        latest = word;
    }
    const size_t room = most_bytes - MIN(*used, most_bytes);
    if (words.count && room) {
        const bool is_cut = words.count > room;
        size_t kept = MIN(words.count, room - is_cut);
        while (is_cut && kept && (signed char)words.at[kept] < 0)
            kept--;
        buffer_format(into, "%c%.*s%s%c", *list.at, (int)kept, words.at,
                      is_cut ? NAME_ELLIPSIS : "", list.at[list.length - 1]);
    }
    *used += words.count;
    ARRAY_FREE(&words);
}

size_t lookalikes_brief(Lookalikes *lookalikes, Buffer *into, FunctionId function,
                        size_t most_bytes)
{
    const Text name = telling_name(lookalikes->symbols, function);
    Family *family = family_of(lookalikes, into, function);
    if (!family->members.count)
        list_members(lookalikes, family);
    bool *parts_at = find_partings(family, name);
    const Text head = name_without_parameters(name);
    size_t used = 0;
    into->count = 0;
    for (Text rest = head; rest.length;) {
        Text list;
        buffer_append(into, name_take_to_arguments(&rest, &list));
        if (list.length)
            append_list(into, list, parts_at + (list.at - name.at), most_bytes, &used);
    }
    const Text tail = text_after(name, head.length);
    if (tail.length)
        append_list(into, text_between(tail.at, text_find_last_char(tail, ')') + 1),
                    parts_at + head.length, most_bytes, &used);
    free(parts_at);
    return used;
}
