#include "parsers/formats/folded/folded_stack.h"

#include "parsers/formats/folded/folded_line.h"
#include "parsers/symbols/frame_name.h"
#include "parsers/symbols/native.h"

static CallFrame frame_of(FoldedStack *stack, Import *import, Text text)
{
    const StringId string = import_string(import, text);
    ARRAY_EXTEND(&stack->frame_of_string, (size_t)string + 1, ARRAY_FILL_NONE);
    CallFrame *frame = &stack->frame_of_string.at[string];
    if (frame->function == NONE) {
        const FrameName name = frame_name_of_folded(text);
        const Text module = text_of(name.is_in_kernel ? NATIVE_KERNEL : "");
        *frame = (CallFrame){
            .function = import_function(import, frame_name_function(import, &name, module)),
            .line = name.executing_line,
            .is_inlined = name.is_inlined,
        };
    }
    return *frame;
}

void folded_stack_read(FoldedStack *stack, Import *import, Text text)
{
    CallPath *path = &stack->path;
    const size_t shared = text_common_prefix(buffer_text(&stack->text), text);
    while (path->levels.count && ARRAY_LAST(&path->levels).position + FOLDED_LOOKAHEAD >= shared)
        path->levels.count--;
    stack->text.count = shared;
    buffer_append(&stack->text, text_after(text, shared));

    Text rest = text_after(text, path->levels.count ? ARRAY_LAST(&path->levels).position + 1 : 0);
    while (rest.length && !input_failed(import->input)) {
        const Text name = folded_take_frame(&rest);
        if (name.length)
            call_path_push(path, import, frame_of(stack, import, name),
                           (size_t)(text_end(name) - text.at));
    }
}

void folded_stack_free(FoldedStack *stack)
{
    call_path_free(&stack->path);
    ARRAY_FREE(&stack->text);
    ARRAY_FREE(&stack->frame_of_string);
}
