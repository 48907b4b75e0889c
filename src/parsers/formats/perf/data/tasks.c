#include "parsers/formats/perf/data/tasks.h"

#include "parsers/formats/perf/perf_events.h"

#include <inttypes.h>
#include <stdio.h>

static TaskId slot_of(Tasks *tasks, uint32_t tid)
{
    TaskId *id = intmap_slot(&tasks->of_tid, tid);
    if (*id == NONE) {
        *id = (TaskId)tasks->all.count;
        ARRAY_PUSH(&tasks->all, (Task){.pid = tid, .tid = tid, .leader = *id, .living_threads = 1});
    }
    return *id;
}

static void join_process(Tasks *tasks, TaskId id, uint32_t pid)
{
    const TaskId leader = slot_of(tasks, pid);
    Task *task = &tasks->all.at[id];
    task->pid = pid;
    task->leader = leader;
    task->labels = NO_LABELS;
    tasks->all.at[leader].living_threads += leader != id;
}

TaskId tasks_find(Tasks *tasks, uint32_t pid, uint32_t tid)
{
    TaskId id = intmap_get(&tasks->of_tid, tid);
    if (id == NONE)
        id = slot_of(tasks, tid);
    if (pid != NONE && tasks->all.at[id].pid != pid)
        join_process(tasks, id, pid);
    return id;
}

TaskId tasks_fork(Tasks *tasks, TaskId parent, uint32_t pid, uint32_t tid, bool inherits_memory)
{
    const TaskId id = slot_of(tasks, tid);
    if (id == parent || id == tasks->all.at[parent].leader)
        return id;
    Task *task = &tasks->all.at[id];
    ARRAY_FREE(&task->mappings);
    hash_free(&task->record_index);
    *task = (Task){.tid = tid, .command = tasks->all.at[parent].command, .living_threads = 1};
    if (pid == tid && inherits_memory)
        ARRAY_COPY(&task->mappings, tasks_mappings(tasks, parent));
    join_process(tasks, id, pid);
    return id;
}

void tasks_rename(Tasks *tasks, TaskId id, Text command)
{
    Task *task = &tasks->all.at[id];
    task->command = import_string(tasks->import, command);
    task->labels = NO_LABELS;
    /* A thread that calls exec takes the id of its leader, which has exited. */
    tasks->all.at[task->leader].living_threads += task->has_exited;
    task->has_exited = false;
}

void tasks_exit(Tasks *tasks, TaskId id)
{
    Task *task = &tasks->all.at[id];
    if (task->has_exited)
        return;
    task->has_exited = true;
    hash_free(&task->record_index);
    if (--tasks->all.at[task->leader].living_threads)
        return;
    TaskId *oldest = &tasks->exited[tasks->exit_count % RECENT_EXITS];
    if (tasks->exit_count++ >= RECENT_EXITS && !tasks->all.at[*oldest].living_threads)
        ARRAY_FREE(&tasks->all.at[*oldest].mappings);
    *oldest = task->leader;
}

void tasks_free(Tasks *tasks)
{
    ARRAY_EACH (task, &tasks->all) {
        ARRAY_FREE(&task->mappings);
        hash_free(&task->record_index);
    }
    ARRAY_FREE(&tasks->all);
    intmap_free(&tasks->of_tid);
}

typedef char Digits[sizeof ":-2147483648"];

static Text decimal(Digits into, const char *prefix, uint32_t number)
{
    snprintf(into, sizeof(Digits), "%s%" PRId32, prefix, (int32_t)number);
    return text_of(into);
}

LabelSetId tasks_labels(Tasks *tasks, TaskId id, uint32_t cpu)
{
    Task *task = &tasks->all.at[id];
    if (task->labels != NO_LABELS && task->labelled_cpu == cpu)
        return task->labels;
    Digits stand_in, thread, process, processor;
    const PerfTask texts = {
        .command = task->command ? import_text(tasks->import, task->command)
                   : task->tid   ? decimal(stand_in, ":", task->tid)
                                 : text_of("swapper"),
        .thread = decimal(thread, "", task->tid),
        .process = task->pid == NONE ? (Text){0} : decimal(process, "", task->pid),
        .cpu = cpu == NONE ? (Text){0} : decimal(processor, "", cpu),
    };
    /* Starting from another task's labels would leave a new set behind at each step. */
    tasks->import->labels = NO_LABELS;
    task->labelled_cpu = cpu;
    return task->labels = perf_label(tasks->import, &texts);
}
