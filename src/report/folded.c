#include "report/report.h"

#include "base/unicode.h"
#include "model/units.h"

/* The frames of every function as they are written, each followed by a semicolon. */
typedef struct {
    Buffer text;
    size_t *start;
} Frames;

/* The format has no escapes, so a semicolon in a name becomes a colon, as in stackcollapse. */
static Frames spell_frames(const Symbols *symbols)
{
    Frames frames = {.start = NEW(size_t, symbols_count(symbols) + 1)};
    for (FunctionId function = 0; function < symbols_count(symbols); function++) {
        unicode_append_printable(&frames.text, function_name(symbols, function));
        for (size_t i = frames.start[function]; i < frames.text.count; i++) {
            if (frames.text.at[i] == ';')
                frames.text.at[i] = ':';
        }
        ARRAY_PUSH(&frames.text, ';');
        frames.start[function + 1] = frames.text.count;
    }
    return frames;
}

static Text frame_text(const Frames *frames, FunctionId function)
{
    return text_between(frames->text.at + frames->start[function],
                        frames->text.at + frames->start[function + 1]);
}

void write_folded(FILE *out, const CallTree *tree, MetricId metric)
{
    const Profile *profile = tree->profile;
    const Preorder *nodes = &tree->nodes;
    Frames frames = spell_frames(profile->symbols);
    Buffer stack = {0};
    NodeId spelled = ROOT; /* Top down, the node whose stack is in `stack`. */
    for (NodeId node = 1; node < nodes->count && !ferror(out); node++) {
        if (!tree->inverted) {
            for (; spelled != nodes->parent[node]; spelled = nodes->parent[spelled])
                stack.count -= frame_text(&frames, nodes->function[spelled]).length;
            buffer_append(&stack, frame_text(&frames, nodes->function[node]));
            spelled = node;
        }
        const double self = calltree_self(tree, node, metric);
        const double base =
            profile->compared ? calltree_self(tree, node, profile_base_column(profile, metric)) : 0;
        if (self == 0 && base == 0)
            continue;
        if (tree->inverted) {
            stack.count = 0;
            for (NodeId frame = node; frame != ROOT; frame = nodes->parent[frame])
                buffer_append(&stack, frame_text(&frames, nodes->function[frame]));
        }
        fwrite(stack.at, 1, stack.count - 1, out);
        if (profile->compared)
            fprintf(out, " %s", exact_value(base).text);
        fprintf(out, " %s\n", exact_value(self).text);
    }
    ARRAY_FREE(&stack);
    ARRAY_FREE(&frames.text);
    free(frames.start);
}
