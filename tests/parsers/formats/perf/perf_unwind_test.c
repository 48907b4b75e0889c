/* Unwinds copies of the stack that a program of the test's own takes of itself. */
#include "support/recording.h"
#include "support/shell.h"

#include "base/number.h"

#ifdef __x86_64__

/* It single-steps through a call into the C library. At each instruction it saves the registers, in
 * perf's order, and the stack. Last it does the same inside a signal handler. */
static const char source[] =
    "#define _GNU_SOURCE\n"
    "#include <signal.h>\n"
    "#include <stdlib.h>\n"
    "#include <ucontext.h>\n"
    "#include <unistd.h>\n"
    "#define FRAME __attribute__((noinline, noclone))\n"
    "char *top; volatile int sink;\n"
    "FRAME void save(ucontext_t *c) {\n"
    "    greg_t *r = c->uc_mcontext.gregs, size = (top - (char *)r[REG_RSP]) & ~7;\n"
    "    greg_t head[] = {r[REG_RBX], r[REG_RBP], r[REG_RSP], r[REG_RIP], r[REG_R10], size};\n"
    "    sink = write(1, head, sizeof head); sink = write(1, (char *)r[REG_RSP], size); }\n"
    "FRAME void handler(int s) { ucontext_t c; getcontext(&c); save(&c); sink++; }\n"
    "FRAME void stepped(void) {\n"
    "    __asm__ volatile(\"int3\"); sink = getpid(); }\n"
    "void on_trap(int s, siginfo_t *i, void *p) { ucontext_t *c = p; static int n;\n"
    "    c->uc_mcontext.gregs[REG_EFL] &= ~256;\n"
    "    if (n++ < 30) { c->uc_mcontext.gregs[REG_EFL] |= 256; save(c); } }\n"
    "FRAME void descend(int n) { if (n) descend(n - 1); else { stepped(); raise(SIGUSR1); } "
    "sink++; }\n"
    "int main(int count, char **arguments) { top = (char *)arguments;\n"
    "    sigaction(SIGTRAP, &(struct sigaction){.sa_sigaction = on_trap, .sa_flags = SA_SIGINFO}, "
    "0);\n"
    "    signal(SIGUSR1, handler); descend(200);\n"
    "    return system(\"grep r-xp /proc/$PPID/maps >maps\"); }\n";

enum { SAMPLES = 31, REGISTERS = 5 };

static Tape *record(size_t most_stack)
{
    scratch_file("app.c", source);
    output_of("cd $T && cc -O1 -fomit-frame-pointer -Wl,-z,lazy app.c -o app && ./app >saved");
    Tape *tape = tape_new();
    tape->events[0].sample_type |= PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER;
    tape->events[0].sample_regs_user = 1 << 1 | 1 << 6 | 1 << 7 | 1 << 8 | 1 << 18;
    tape->events[0].sample_stack_user = (uint32_t)most_stack;
    Text maps = file_bytes(scratch_file("maps", NULL));
    for (Text line; text_take_line(&maps, &line);) {
        uint64_t start, end, offset;
        ck_assert(number_take_hex(&line, &start) && text_skip(&line, "-") &&
                  number_take_hex(&line, &end) && text_skip(&line, " r-xp") &&
                  number_take_hex(&line, &offset));
        tape_map(tape, keep_string(text_copy(text_take_last_word(&line))), start, end - start,
                 offset, 0);
    }
    for (Fields saved = {.rest = file_bytes(scratch_file("saved", NULL))}; saved.rest.length;) {
        const Text registers = take_array(&saved, REGISTERS, sizeof(uint64_t));
        const Text stack = text_first(take_bytes(&saved, take_u64(&saved)), most_stack);
        tape_sample(
            tape,
            (TapeSample){.address = word_at(registers, 3), .registers = registers, .stack = stack});
    }
    return tape;
}

TEST(every_instruction_unwinds_through_stubs_and_signals_to_the_start)
{
    const Profile *profile = tape_load(record(UINT16_MAX));
    ck_assert_double_eq(grand_total(profile, "samples"), SAMPLES);
    ck_assert_double_eq(total_of(profile, "_start", "samples"), SAMPLES);
    ck_assert_double_eq(total_of(profile, "main", "samples"), SAMPLES);
    ck_assert_double_eq(total_of(profile, "stepped", "samples"), SAMPLES - 1);
    ck_assert_double_eq(total_of(profile, "handler", "samples"), 1);
    ck_assert_double_gt(self_of(profile, "getpid@plt", "samples"), 0);
    ck_assert_uint_gt(stack_depth(&profile->stacks, profile->records.at[0].stack), 200);
    assert_lacks(warnings_of(profile), "outer callers");
}

TEST(a_copy_that_is_too_short_is_told)
{
    const Profile *profile = tape_load(record(512));
    assert_lacks(stacks_of(profile, "samples"), "main");
    assert_contains(warnings_of(profile),
                    "100% of stacks lack their outer callers, as only 512 bytes");
}

#endif
