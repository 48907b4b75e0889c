#include "parsers/formats/javascript/script.h"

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
    if (!scripts->places.count || !text_equals(url, dict_text(&scripts->urls, scripts->latest)))
        scripts->latest = dict_intern(&scripts->urls, url);
    const uint32_t known = scripts->latest;
    if (known == scripts->places.count) {
        const Text path = text_skip(&url, "file://") ? decode_path(&scripts->path, url) : url;
        const StringId file = import_string(import, path);
        ARRAY_PUSH(&scripts->places, (ScriptPlace){file, import_string(import, module_of(path))});
    }
    function->file = scripts->places.at[known].file;
    function->module = scripts->places.at[known].module;
}

uint32_t script_take_line(Text *position)
{
    uint32_t line = 0;
    if (number_take_last(position, ':', &line))
        number_take_last(position, ':', &line);
    return line;
}

FunctionId script_function(Import *import, Scripts *scripts, Text name, Text position)
{
    Function function = {.name = import_string(import, name), .line = script_take_line(&position)};
    script_place(import, scripts, position, &function);
    return import_function(import, function);
}

void scripts_free(Scripts *scripts)
{
    dict_free(&scripts->urls);
    ARRAY_FREE(&scripts->places);
    ARRAY_FREE(&scripts->path);
}
