#include "support/mapped_tape.h"

Tape *mapped_tape(void)
{
    Tape *tape = tape_new();
    tape_command(tape, "app");
    tape_map(tape, "/nowhere/a", A, PAGE, 0, 0);
    tape_map(tape, "/nowhere/b", B, PAGE, 0, 0);
    return tape;
}

const char *modules_of(const Profile *profile, const char *metric)
{
    Buffer out = {0};
    for (Text rest = text_of(stacks_of(profile, metric)); rest.length;) {
        if (text_skip(&rest, "[unknown in "))
            buffer_append(&out, text_take_until(&rest, ']'));
        else
            ARRAY_PUSH(&out, *rest.at), rest = text_after(rest, 1);
    }
    buffer_string(&out);
    return keep_string(out.at);
}

Tape *busy_tape(int rounds)
{
    Tape *tape = mapped_tape();
    for (int round = 0; round < rounds; round++) {
        tape_sample(tape, (TapeSample){.period = 5, .chain = USER_CHAIN(A + 1, B + 1)});
        tape_sample(tape, (TapeSample){.period = 2, .chain = USER_CHAIN(B + 1)});
        tape_round(tape);
    }
    return tape;
}
