#include "parsers/formats/perf/data/tasks.h"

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
    task->is_announced = false;
    tasks->all.at[leader].living_threads += leader != id;
}

TaskId tasks_find(Tasks *tasks, uint32_t pid, uint32_t tid)
{
    TaskId *recent = &tasks->recent[tid % RECENT_TASKS];
    if (*recent >= tasks->all.count || tasks->all.at[*recent].tid != tid)
        *recent = slot_of(tasks, tid);
    const TaskId id = *recent;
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
    *task = (Task){.tid = tid, .command = tasks->all.at[parent].command, .living_threads = 1};
    if (pid == tid && inherits_memory)
        ARRAY_COPY(&task->mappings, tasks_mappings(tasks, parent));
    join_process(tasks, id, pid);
    return id;
}

void tasks_rename(Tasks *tasks, TaskId id, Text command)
{
    Task *task = &tasks->all.at[id];
    task->command = dict_keep(&tasks->commands, command);
    task->is_announced = false;
    /* A thread that calls exec takes the id of its leader, which has exited. */
    tasks->all.at[task->leader].living_threads += task->has_exited;
    task->has_exited = false;
}

static void announce_exit(const Tasks *tasks, TaskId id)
{
    if (tasks->all.at[id].is_announced)
        MESSAGE_SEND(tasks->messages, ExitMessage, MESSAGE_EXIT, id);
}

void tasks_exit(Tasks *tasks, TaskId id)
{
    Task *task = &tasks->all.at[id];
    if (task->has_exited)
        return;
    task->has_exited = true;
    announce_exit(tasks, id);
    if (--tasks->all.at[task->leader].living_threads)
        return;
    TaskId *oldest = &tasks->exited[tasks->exit_count % RECENT_EXITS];
    if (tasks->exit_count++ >= RECENT_EXITS && !tasks->all.at[*oldest].living_threads) {
        ARRAY_FREE(&tasks->all.at[*oldest].mappings);
        announce_exit(tasks, *oldest); /* Again, as samples may have followed its exit. */
    }
    *oldest = task->leader;
}

void tasks_free(Tasks *tasks)
{
    ARRAY_EACH (task, &tasks->all)
        ARRAY_FREE(&task->mappings);
    dict_free(&tasks->commands);
    ARRAY_FREE(&tasks->all);
    intmap_free(&tasks->of_tid);
}

void tasks_announce(Tasks *tasks, TaskId id, uint32_t cpu)
{
    Task *task = &tasks->all.at[id];
    if (task->is_announced && task->announced_cpu == cpu)
        return;
    task->is_announced = true;
    task->announced_cpu = cpu;
    MESSAGE_SEND(tasks->messages, TaskMessage, MESSAGE_TASK, id, task->pid, task->tid, cpu,
                 task->command);
}
