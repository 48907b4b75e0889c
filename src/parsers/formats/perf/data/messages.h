/* What the replay of a recording tells the builder of its profile. The two may run on different
 * threads, so they share nothing else. A message starts with its kind, and any text in it lasts
 * and stays unchanged until both are done. Whatever has an id is announced before it is used. */
#ifndef PARSERS_FORMATS_PERF_DATA_MESSAGES_H
#define PARSERS_FORMATS_PERF_DATA_MESSAGES_H

#include "parsers/formats/perf/data/metadata.h"
#include "parsers/formats/perf/perf_waits.h"
#include "parsers/input/record.h"
#include "parsers/symbols/binary.h"

typedef uint32_t ImageId;
typedef uint32_t TaskId;
/* A code is a place that a frame can stand at: an instruction, or a function known only by name.
 * Codes and traces count from 1 in the order of their messages. The builder adds one trace to the
 * profile for each message, so both sides know a trace by the same id. */
typedef uint32_t CodeId;

enum { NO_CODE = 0 };

typedef enum {
    MESSAGE_START,
    MESSAGE_EVENT,
    MESSAGE_TASK,
    MESSAGE_EXIT,
    MESSAGE_BINARY,
    MESSAGE_ADDRESS,
    MESSAGE_SYMBOL,
    MESSAGE_TRACE,
    MESSAGE_COST,
    MESSAGE_WAIT,
} MessageKind;

typedef struct {
    MessageKind kind;
    Text perf_version, command, host;
    double date; /* Nanoseconds since 1970. */
} StartMessage;

typedef struct {
    MessageKind kind;
    uint32_t event;
    DataEvent description;
} EventMessage;

/* Holds for the task's costs and waits until its next such message. Numbers may be NONE. */
typedef struct {
    MessageKind kind;
    TaskId task;
    uint32_t pid, tid, cpu;
    Text command; /* Empty when unknown. */
} TaskMessage;

/* The task will have few more samples, if any. */
typedef struct {
    MessageKind kind;
    TaskId task;
} ExitMessage;

/* Binaries count from 0. The replay lends each, and does not touch it until the builder is done. */
typedef struct {
    MessageKind kind;
    Binary *binary;
    const char *path; /* As it was recorded. */
} BinaryMessage;

/* A code that is an instruction of a binary. */
typedef struct {
    MessageKind kind;
    ImageId image;
    uint32_t binary;
    uint64_t offset;
} AddressMessage;

/* A code that is a whole function of the kernel or of a JIT compiler. Without a binary there is no
 * use for the address. */
typedef struct {
    MessageKind kind;
    ImageId image;
    bool in_kernel;
    Text symbol; /* Empty for all of the image that has no name. */
    const char *path;
} SymbolMessage;

/* `count` codes follow it, leaf first. */
typedef struct {
    MessageKind kind;
    uint32_t count;
    /* A precise event names the instruction that caused it, while the stack is of a moment later.
     * This is that instruction if it is not the leaf, or else NO_CODE. */
    CodeId precise;
} TraceMessage;

typedef struct {
    MessageKind kind;
    uint32_t event;
    TaskId task;
    TraceId trace;
    uint64_t period;
    uint64_t time; /* 0 when unknown. */
} CostMessage;

/* An amount of waiting, spread from `start` to `end`. */
typedef struct {
    MessageKind kind;
    PerfWaitReason reason;
    TaskId task;
    TraceId trace;
    uint64_t start, end, amount;
} WaitMessage;

static inline MessageKind message_kind(Text messages)
{
    return *(const MessageKind *)(const void *)messages.at;
}

static inline bool message_is(Text messages, MessageKind kind)
{
    return messages.length && message_kind(messages) == kind;
}

#define MESSAGE_SEND(messages, type, ...) (*RECORD_ADD(messages, type) = (type){__VA_ARGS__})

#endif
