/* Finds a frame's caller in a copy of an x86 stack, by the binary's call frame information. The
 * rule for an address is worked out once; to apply it is then a few loads. */
#ifndef PARSERS_SYMBOLS_UNWIND_H
#define PARSERS_SYMBOLS_UNWIND_H

#include "parsers/symbols/frame_table.h"

enum { REGISTER_COUNT = 17 };

/* Registers are numbered as in DWARF. */
typedef struct {
    uint8_t word_size, frame_pointer, stack_pointer, instruction_pointer;
} Machine;

extern const Machine machine_x86_64, machine_i386;

typedef struct {
    const Machine *machine;
    uint64_t registers[REGISTER_COUNT];
    Text stack;
    uint64_t stack_address;
    bool is_interrupted; /* It stands at an instruction, not at the return address of a call. */
} UnwindFrame;

typedef uint32_t RuleId;

/* For code that has no rules, such as a JIT compiler's: follow the frame pointer. */
enum { FRAME_POINTER_RULE = 0 };

/* Starts zeroed. Each distinct rule is stored once, and most addresses share a few. */
typedef struct {
    Dict rules;
    Buffer scratch;
} Unwinder;

/* For code at an offset in the binary's file. */
RuleId unwinder_rule(Unwinder *unwinder, FrameTable *table, uint64_t offset,
                     const Machine *machine);
void unwinder_free(Unwinder *unwinder);

typedef enum {
    UNWIND_STEPPED,
    UNWIND_AT_ROOT,
    UNWIND_OUT_OF_STACK, /* The caller lies beyond the copy. */
    UNWIND_LOST,
} UnwindResult;

/* Replaces the frame with its caller. */
UnwindResult unwinder_step(const Unwinder *unwinder, RuleId rule, UnwindFrame *frame);

#endif
