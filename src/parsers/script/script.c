#include "parsers/script/script.h"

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

static Text module_of(Text path)
{
    static const char packages[] = "node_modules/";
    if (text_starts(path, "node:"))
        return text_of("node");
    Text rest = path;
    for (const char *found; (found = text_find(rest, packages)) != NULL;)
        rest = text_between(found + strlen(packages), text_end(rest));
    if (rest.length == path.length)
        return text_base_name(text_take_until(&path, '?'));
    const char *start = rest.at;
    if (text_starts(rest, "@") && text_find_char(rest, '/'))
        text_take_until(&rest, '/');
    return text_between(start, text_end(text_take_until(&rest, '/')));
}

void script_place(Import *import, Scripts *scripts, Text url, Function *function)
{
    if (!url.length)
        return;
    if (!text_equals(url, buffer_text(&scripts->url))) {
        buffer_set(&scripts->url, url);
        const Text path = text_skip(&url, "file://") ? decode_path(&scripts->path, url) : url;
        scripts->file = import_string(import, path);
        scripts->module = import_string(import, module_of(path));
    }
    function->file = scripts->file;
    function->module = scripts->module;
}

uint32_t script_take_line(Text *position)
{
    uint64_t line = 0;
    for (int numbers = 0; numbers < 2; numbers++) {
        const char *colon = text_find_last_char(*position, ':');
        Text digits = colon ? text_between(colon + 1, text_end(*position)) : (Text){0};
        uint64_t number;
        if (!number_take_unsigned(&digits, &number) || digits.length)
            break;
        line = number;
        *position = text_between(position->at, colon);
    }
    return (uint32_t)MIN(line, UINT32_MAX);
}

FunctionId script_function(Import *import, Scripts *scripts, Text name, Text position)
{
    Function function = {.name = import_string(import, name), .line = script_take_line(&position)};
    script_place(import, scripts, position, &function);
    return import_function(import, function);
}

void scripts_free(Scripts *scripts)
{
    ARRAY_FREE(&scripts->url);
    ARRAY_FREE(&scripts->path);
}
