/* What dotnet-trace and PerfView write in both speedscope's format and the Trace Event format. */
#ifndef PARSERS_FORMATS_DOTNET_H
#define PARSERS_FORMATS_DOTNET_H

#include "base/text.h"

/* Each stack ends in a frame that is the thread's state and no function. This is the state's name,
 * or NULL for any other frame. */
static inline const char *dotnet_thread_state(Text frame)
{
    return text_is(frame, "CPU_TIME")              ? "managed"
           : text_is(frame, "UNMANAGED_CODE_TIME") ? "unmanaged"
           : text_is(frame, "BLOCKED_TIME")        ? "blocked"
                                                   : NULL;
}

#endif
