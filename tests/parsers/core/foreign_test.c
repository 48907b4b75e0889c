#include "support/fixture.h"

#define BYTES(literal)               \
    {                                \
        literal, sizeof(literal) - 1 \
    }

static const struct {
    Text start;
    const char *command;
} unread[] = {
    {BYTES("memray\0\x0c\0\0\0\xf0\x0c\x0d\x03\0\0"), "memray transform csv"},
    {BYTES("\x04\x22\x4d\x18@@\xc0\xb7\x7f\0\0\xf8\x06memray\0\x0c\0\0"), "memray transform csv"},
    {BYTES("go 1.22 trace\0\0\0\x01\x01"), "go tool trace -pprof"},
    {BYTES("{\"snapshot\":{\"meta\":{\"node_fields\":[]}},\n\"nodes\":[9,1]}"), "node --heap-prof"},
    {BYTES("\xdc\xdfJSLB\x01\0\x01\0\0\0"), "samply record"},
};

TEST_EACH(what_is_known_but_not_read_is_refused_with_a_command, COUNT_OF(unread))
{
    assert_contains(refusal_of_bytes(unread[_i].start), unread[_i].command);
}
