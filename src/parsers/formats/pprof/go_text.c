#include "parsers/formats/pprof/go_text.h"

#include "model/package.h"
#include "parsers/symbols/native.h"

Text go_package(Text name, Text file)
{
    if (!path_is_go(file))
        return (Text){0};
    const Text qualified = text_take_until(&name, '[');
    const char *dot = text_find_char(text_base_name(qualified), '.');
    return dot ? text_between(qualified.at, dot) : (Text){0};
}

Location go_parse_frame(Import *import, Text text)
{
    /* The name of a generic function may hold blanks, but pasting may have replaced the tabs. */
    const Text call =
        text_find_char(text, '\t') ? text_take_until(&text, '\t') : text_take_word(&text);
    const Text name = call.length ? native_without_offset(call) : text_of("[unknown]");
    Text file = text_trim(text);
    Location location = {0};
    number_take_last(&file, ':', &location.line);
    location.function = import_symbol(import, name, go_package(name, file), file, 0);
    return location;
}

/* Takes a key or a value, and the character that ends it. */
static Text take_string(Text *text, const char *ends, Buffer *into)
{
    bool is_quoted = false;
    into->count = 0;
    for (*text = text_trim_start(*text); text->length;) {
        char c = *text->at;
        *text = text_after(*text, 1);
        if (!is_quoted && text_find_char(text_of(ends), c))
            break;
        if (c == '"') {
            is_quoted = !is_quoted;
            continue;
        }
        if (c == '\\' && (text_starts(*text, "\"") || text_starts(*text, "\\"))) {
            c = *text->at;
            *text = text_after(*text, 1);
        }
        ARRAY_PUSH(into, c);
    }
    return buffer_text(into);
}

void go_import_labels(Import *import, Text text)
{
    enum { MOST_LABELS = 256 }; /* Each one copies the set. */
    Buffer key = {0}, value = {0};
    text_take_until(&text, '{');
    for (int i = 0; i < MOST_LABELS && take_string(&text, ":}", &key).length; i++)
        import_label(import, buffer_text(&key), take_string(&text, ",}", &value));
    ARRAY_FREE(&key);
    ARRAY_FREE(&value);
}
