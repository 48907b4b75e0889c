#include "parsers/symbols/objdump.h"

#include "base/child.h"
#include "base/number.h"

#include <errno.h>
#include <inttypes.h>

enum { LONGEST_OUTPUT = 256 << 20 };

/* An instruction's line is its address, a colon and a tab, then its text. */
static void take_instructions(Text output, Instructions *into, Dict *texts)
{
    for (Text line; text_take_line(&output, &line);) {
        uint64_t address;
        if (number_take_hex(&line, &address) && text_skip(&line, ":\t"))
            ARRAY_PUSH(into, (Instruction){address, dict_keep(texts, line)});
    }
}

static void read_child(const Child *child, Instructions *into, Dict *texts, Error *error)
{
    Buffer output = {0};
    const bool is_whole = child_read_all(child, &output, LONGEST_OUTPUT);
    if (child_wait(child) == 0 && is_whole) {
        take_instructions(buffer_text(&output), into, texts);
    } else {
        const Text message = child_last_message(child, "", &output);
        error_set(error, "objdump failed%s%.*s", message.length ? ": " : "", TEXT_ARGS(message));
    }
    ARRAY_FREE(&output);
}

bool objdump_disassemble(const char *path, uint64_t start, uint64_t end, Instructions *into,
                         Dict *texts, Error *error)
{
    /* A profile chose the path. objdump would take a leading @ for a file of further options. */
    char *file = string_format("%s%s", *path == '/' ? "" : "./", path);
    char *from = string_format("--start-address=0x%" PRIx64, start);
    char *to = string_format("--stop-address=0x%" PRIx64, end);
    const char *const arguments[] = {"objdump",
                                     "--disassemble",
                                     "--disassemble-zeroes",
                                     "--no-show-raw-insn",
                                     "--demangle",
                                     from,
                                     to,
                                     file,
                                     NULL};
    Child child;
    const int fault = child_start(&child, arguments);
    if (fault == ENOENT)
        error_set(error, "Disassembly needs objdump, from the package binutils.");
    else if (fault)
        error_set(error, "Cannot run objdump: %s", strerror(fault));
    else
        read_child(&child, into, texts, error);
    child_close(&child);
    free(file);
    free(from);
    free(to);
    return !error->message;
}
