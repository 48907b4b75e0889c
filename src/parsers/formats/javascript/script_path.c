#include "parsers/formats/javascript/script_path.h"

#include "base/number.h"

static Text decode_path(Buffer *into, Text rest)
{
    into->count = 0;
    while (rest.length) {
        Text digits = text_first(text_after(rest, 1), 2);
        uint64_t byte;
        const bool is_escape = *rest.at == '%' && digits.length == 2 &&
                               number_take_hex(&digits, &byte) && !digits.length;
        ARRAY_PUSH(into, (char)(is_escape ? (char)byte : *rest.at));
        rest = text_after(rest, is_escape ? 3 : 1);
    }
    return buffer_text(into);
}

Text script_path(Buffer *scratch, Text url)
{
    return text_skip(&url, "file://") ? decode_path(scratch, url) : url;
}

/* Appends a relative path to a directory that is empty or ends in a slash, resolving its dots. */
static void append_relative(Buffer *path, Text rest)
{
    while (rest.length) {
        const Text part = text_take_until(&rest, '/');
        const Text parent = text_base_name(text_first(buffer_text(path), MAX(path->count, 1) - 1));
        if (text_is(part, "..") && parent.length && !text_is(parent, "..")) {
            path->count -= parent.length + 1;
        } else if (part.length && !text_is(part, ".")) {
            buffer_append(path, part);
            ARRAY_PUSH(path, '/');
        }
    }
}

/* Goes from the directory in `path` to where a URL or another path leads. */
static void follow(Buffer *path, Text reference)
{
    if (text_skip(&reference, "file://") || text_starts(reference, "/")) {
        buffer_set(path, text_of("/"));
    } else if (text_skip(&reference, "webpack://")) {
        /* The project's name comes first, and the rest is relative to its directory. */
        text_take_until(&reference, '/');
        path->count = 0;
    } else if (text_find(reference, "://")) {
        buffer_set(path, text_take_until(&reference, '/'));
        buffer_append(path, text_of("//"));
    }
    append_relative(path, reference);
}

Text script_source_path(Buffer *scratch, Text script, Text root, Text source)
{
    script = text_take_until(&script, '?');
    buffer_set(scratch, text_first(script, script.length - text_base_name(script).length));
    follow(scratch, root);
    follow(scratch, source);
    Text path = buffer_text(scratch);
    text_skip_suffix(&path, "/");
    return path;
}
