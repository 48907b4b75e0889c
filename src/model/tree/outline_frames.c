#include "model/tree/outline_frames.h"

FrameId outline_add_frame(Outline *outline, FrameId parent, FunctionId function)
{
    const FrameId frame = (FrameId)outline->frames.count;
    const uint32_t depth = parent == NONE ? 0 : outline_frame(outline, parent)->depth + 1;
    ARRAY_PUSH(
        &outline->frames,
        (Frame){.function = function, .parent = parent, .depth = depth, .first_child = NONE});
    ARRAY_PUSH(&outline->sorted, frame);
    ARRAY_EXTEND(&outline->costs, outline->frames.count * outline->tree->column_count, 0);
    return frame;
}
