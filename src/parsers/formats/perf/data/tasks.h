/* The threads and processes of a recording, as they are at the record being replayed. */
#ifndef PARSERS_FORMATS_PERF_DATA_TASKS_H
#define PARSERS_FORMATS_PERF_DATA_TASKS_H

#include "base/intmap.h"
#include "parsers/formats/perf/data/mappings.h"
#include "parsers/formats/perf/data/messages.h"

typedef struct {
    uint32_t pid, tid;
    TaskId leader; /* The process's first thread, which holds its mappings. */
    Text command;  /* Empty when unknown. */
    bool has_exited;
    bool is_announced; /* As it is now, on `announced_cpu`. */
    uint32_t announced_cpu;

    /* Only for a leader. */
    Mappings mappings;
    uint32_t living_threads;
} Task;

/* A process still runs for a moment after its exit is recorded, so this many keep their mappings.
 */
enum { RECENT_EXITS = 256 };

enum { RECENT_TASKS = 256 };

/* Starts zeroed, but for `messages`. */
typedef struct {
    Buffer *messages;
    Dict commands;
    ARRAY(Task) all;
    IntMap of_tid;
    TaskId recent[RECENT_TASKS]; /* A cache of that, by the low bits of the id. */
    TaskId exited[RECENT_EXITS];
    size_t exit_count;
} Tasks;

/* Finds or adds. Either id may be NONE. */
TaskId tasks_find(Tasks *tasks, uint32_t pid, uint32_t tid);
/* The child takes its parent's name and, if it is a new process and `inherits_memory`, a copy of
 * its mappings. It replaces an earlier task with its id. */
TaskId tasks_fork(Tasks *tasks, TaskId parent, uint32_t pid, uint32_t tid, bool inherits_memory);
void tasks_rename(Tasks *tasks, TaskId id, Text command);
void tasks_exit(Tasks *tasks, TaskId id);
void tasks_free(Tasks *tasks);

/* Call it before each cost or wait of the task. The CPU may be NONE. */
void tasks_announce(Tasks *tasks, TaskId id, uint32_t cpu);

static inline Mappings *tasks_mappings(const Tasks *tasks, TaskId id)
{
    return &tasks->all.at[tasks->all.at[id].leader].mappings;
}

#endif
