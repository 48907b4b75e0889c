#include "parsers/symbols/unwind.h"

#include <dwarf.h>

const Machine machine_x86_64 = {8, .frame_pointer = 6, .stack_pointer = 7,
                                .instruction_pointer = 16};
const Machine machine_i386 = {4, .frame_pointer = 5, .stack_pointer = 4, .instruction_pointer = 8};

/* A rule is a list of steps. Nearly all are of the first two kinds; signal frames, PLT stubs and
 * realigned stacks need the others, which make up DWARF expressions. */
typedef enum {
    STEP_CFA,      /* The canonical frame address is a register plus `number`. */
    STEP_SAVED,    /* The caller's register is saved at that address plus `number`. */
    STEP_EVALUATE, /* One operation of an expression, with its operands. */
    STEP_SET_CFA,  /* These two take the expression's result. */
    STEP_SET_REGISTER,
    STEP_SIGNAL, /* The caller was interrupted. */
    STEP_ROOT,   /* There is no caller. */
} StepKind;

/* It has no padding, as rules are compared bytewise, and the dictionary does not align them. */
typedef struct __attribute__((packed)) {
    uint8_t kind, operation, reg;
    int64_t number;
} Step;

static void add_step(Buffer *rule, StepKind kind, unsigned operation, uint64_t reg, uint64_t number)
{
    const Step step = {(uint8_t)kind, (uint8_t)operation, (uint8_t)MIN(reg, UINT8_MAX),
                       (int64_t)number};
    BUFFER_APPEND_VALUE(rule, step);
}

/* The many ways to name a register or a constant become DW_OP_bregx and DW_OP_consts. */
static void add_operation(Buffer *rule, const Dwarf_Op *op)
{
    const unsigned atom = op->atom;
    if (atom >= DW_OP_breg0 && atom <= DW_OP_breg31)
        add_step(rule, STEP_EVALUATE, DW_OP_bregx, atom - DW_OP_breg0, op->number);
    else if (atom == DW_OP_bregx || atom == DW_OP_regx)
        add_step(rule, STEP_EVALUATE, DW_OP_bregx, op->number,
                 atom == DW_OP_bregx ? op->number2 : 0);
    else if (atom >= DW_OP_lit0 && atom <= DW_OP_lit31)
        add_step(rule, STEP_EVALUATE, DW_OP_consts, 0, atom - DW_OP_lit0);
    else if (atom >= DW_OP_const1u && atom <= DW_OP_consts)
        add_step(rule, STEP_EVALUATE, DW_OP_consts, 0, op->number);
    else if (atom != DW_OP_stack_value)
        add_step(rule, STEP_EVALUATE, atom, 0, op->number);
}

static bool add_cfa(Buffer *rule, Dwarf_Frame *frame)
{
    Dwarf_Op *ops;
    size_t count;
    if (dwarf_frame_cfa(frame, &ops, &count) != 0 || !count)
        return false;
    if (count == 1 && ops->atom == DW_OP_bregx && ops->number < REGISTER_COUNT) {
        add_step(rule, STEP_CFA, 0, ops->number, ops->number2);
        return true;
    }
    for (size_t i = 0; i < count; i++)
        add_operation(rule, &ops[i]);
    add_step(rule, STEP_SET_CFA, 0, 0, 0);
    return true;
}

/* False when the rules say nothing of the register, which then keeps its value. */
static bool add_register(Buffer *rule, Dwarf_Frame *frame, int column, uint8_t reg)
{
    Dwarf_Op room[3], *ops;
    size_t count;
    if (dwarf_frame_register(frame, column, room, &ops, &count) != 0 || !count)
        return false;
    if (ops->atom == DW_OP_call_frame_cfa &&
        (count == 1 || (count == 2 && ops[1].atom == DW_OP_plus_uconst))) {
        add_step(rule, STEP_SAVED, 0, reg, count == 2 ? ops[1].number : 0);
        return true;
    }
    for (size_t i = 0; i < count; i++)
        add_operation(rule, &ops[i]);
    if (ops[count - 1].atom != DW_OP_stack_value && ops[count - 1].atom != DW_OP_regx)
        add_step(rule, STEP_EVALUATE, DW_OP_deref, 0, 0);
    add_step(rule, STEP_SET_REGISTER, 0, reg, 0);
    return true;
}

static bool compile_rule(Buffer *rule, Dwarf_Frame *frame, const Machine *machine)
{
    bool is_signal;
    const int return_column = dwarf_frame_info(frame, NULL, NULL, &is_signal);
    if (return_column < 0 || !add_cfa(rule, frame))
        return false;
    if (!add_register(rule, frame, return_column, machine->instruction_pointer))
        add_step(rule, STEP_ROOT, 0, 0, 0);
    /* The caller's stack pointer is the canonical frame address, by definition. */
    for (uint8_t reg = 0; reg < machine->instruction_pointer; reg++) {
        if (reg != machine->stack_pointer)
            add_register(rule, frame, reg, reg);
    }
    if (is_signal)
        add_step(rule, STEP_SIGNAL, 0, 0, 0);
    return true;
}

RuleId unwinder_rule(Unwinder *unwinder, FrameTable *table, uint64_t offset, const Machine *machine)
{
    Dwarf_Frame *frame = frame_table_find(table, offset);
    unwinder->scratch.count = 0;
    const bool has_rule = frame && compile_rule(&unwinder->scratch, frame, machine);
    free(frame);
    return has_rule ? dict_intern(&unwinder->rules, buffer_text(&unwinder->scratch)) + 1
                    : FRAME_POINTER_RULE;
}

void unwinder_free(Unwinder *unwinder)
{
    dict_free(&unwinder->rules);
    ARRAY_FREE(&unwinder->scratch);
}

static bool load(const UnwindFrame *frame, uint64_t address, uint64_t *value)
{
    const uint64_t offset = address - frame->stack_address;
    if (offset >= frame->stack.length || frame->stack.length - offset < frame->machine->word_size)
        return false;
    if (frame->machine->word_size == sizeof *value) {
        memcpy(value, frame->stack.at + offset, sizeof *value);
    } else {
        uint32_t word;
        memcpy(&word, frame->stack.at + offset, sizeof word);
        *value = word;
    }
    return true;
}

enum { OPERAND_LIMIT = 8 };

typedef struct {
    uint64_t operands[OPERAND_LIMIT];
    size_t count;
    bool has_failed;
} Expression;

static uint64_t pop(Expression *expression)
{
    expression->has_failed |= !expression->count;
    return expression->count ? expression->operands[--expression->count] : 0;
}

static uint64_t combine(Expression *expression, unsigned operation)
{
    const uint64_t right = pop(expression), left = pop(expression);
    switch (operation) {
    case DW_OP_plus:
        return left + right;
    case DW_OP_minus:
        return left - right;
    case DW_OP_mul:
        return left * right;
    case DW_OP_and:
        return left & right;
    case DW_OP_shl:
        return right < 64 ? left << right : 0;
    case DW_OP_ge:
        return (int64_t)left >= (int64_t)right;
    default:
        expression->has_failed = true;
        return 0;
    }
}

static void evaluate(Expression *expression, const Step *step, const UnwindFrame *frame,
                     uint64_t cfa)
{
    uint64_t value = (uint64_t)step->number;
    if (step->operation == DW_OP_drop) {
        pop(expression);
        return;
    }
    if (step->operation == DW_OP_bregx && step->reg < REGISTER_COUNT)
        value += frame->registers[step->reg];
    else if (step->operation == DW_OP_call_frame_cfa)
        value = cfa;
    else if (step->operation == DW_OP_plus_uconst)
        value += pop(expression);
    else if (step->operation == DW_OP_deref)
        expression->has_failed |= !load(frame, pop(expression), &value);
    else if (step->operation != DW_OP_consts)
        value = combine(expression, step->operation);
    if (expression->count < OPERAND_LIMIT)
        expression->operands[expression->count++] = value;
    else
        expression->has_failed = true;
}

static bool take_result(Expression *expression, uint64_t *result)
{
    const uint64_t value = pop(expression);
    const bool is_known = !expression->has_failed;
    if (is_known)
        *result = value;
    expression->count = 0;
    expression->has_failed = false;
    return is_known;
}

static UnwindResult follow_frame_pointer(UnwindFrame *frame)
{
    const Machine *machine = frame->machine;
    uint64_t *registers = frame->registers;
    const uint64_t link = registers[machine->frame_pointer];
    if (link < registers[machine->stack_pointer] ||
        !load(frame, link + machine->word_size, &registers[machine->instruction_pointer]) ||
        !load(frame, link, &registers[machine->frame_pointer]))
        return UNWIND_LOST;
    registers[machine->stack_pointer] = link + 2 * (uint64_t)machine->word_size;
    frame->is_interrupted = false;
    return UNWIND_STEPPED;
}

/* A register that cannot be recovered keeps its value. That is right in an epilogue, where the rule
 * still points to a slot that has been popped, and so lies outside the copy. */
static UnwindResult apply_rule(Text rule, UnwindFrame *frame)
{
    const Machine *machine = frame->machine;
    uint64_t caller[REGISTER_COUNT];
    memcpy(caller, frame->registers, sizeof caller);
    Expression expression;
    expression.count = 0;
    expression.has_failed = false;
    uint64_t cfa = 0;
    bool is_signal = false;
    for (const Step *step = (const Step *)rule.at; (const char *)step < text_end(rule); step++) {
        bool is_known = true;
        if (step->kind == STEP_SAVED)
            is_known = load(frame, cfa + (uint64_t)step->number, &caller[step->reg]);
        else if (step->kind == STEP_CFA)
            cfa = frame->registers[step->reg] + (uint64_t)step->number;
        else if (step->kind == STEP_EVALUATE)
            evaluate(&expression, step, frame, cfa);
        else if (step->kind == STEP_SET_REGISTER)
            is_known = take_result(&expression, &caller[step->reg]);
        else if (step->kind == STEP_SET_CFA && !take_result(&expression, &cfa))
            return UNWIND_LOST;
        else if (step->kind == STEP_ROOT)
            return UNWIND_AT_ROOT;
        is_signal |= step->kind == STEP_SIGNAL;
        if (!is_known && step->reg == machine->instruction_pointer)
            return UNWIND_OUT_OF_STACK;
    }
    caller[machine->stack_pointer] = cfa;
    memcpy(frame->registers, caller, sizeof caller);
    frame->is_interrupted = is_signal;
    return UNWIND_STEPPED;
}

UnwindResult unwinder_step(const Unwinder *unwinder, RuleId rule, UnwindFrame *frame)
{
    const Machine *machine = frame->machine;
    const uint64_t stack_pointer = frame->registers[machine->stack_pointer];
    const bool was_interrupted = frame->is_interrupted;
    const UnwindResult result = rule == FRAME_POINTER_RULE
                                    ? follow_frame_pointer(frame)
                                    : apply_rule(dict_text(&unwinder->rules, rule - 1), frame);
    if (result != UNWIND_STEPPED)
        return result;
    if (!frame->registers[machine->instruction_pointer])
        return UNWIND_AT_ROOT;
    /* Each frame takes room, so a walk ends. But a leaf may hold its return address in a register,
     * as vfork does, and a signal may be handled on another stack. */
    const uint64_t now = frame->registers[machine->stack_pointer];
    const bool has_advanced =
        now > stack_pointer || (was_interrupted && now == stack_pointer) || frame->is_interrupted;
    return has_advanced ? UNWIND_STEPPED : UNWIND_LOST;
}
