/* The tables of a pprof file. They refer to each other in any order, and the names usually come
 * last, so the whole file is held and indexed before any of it can be understood. */
#ifndef PARSERS_FORMATS_PPROF_PPROF_FILE_H
#define PARSERS_FORMATS_PPROF_PPROF_FILE_H

#include "base/intmap.h"
#include "codec/pprof_schema.h"
#include "codec/protobuf.h"
#include "parsers/core/format.h"

typedef ARRAY(Text) PprofList;

/* The integer fields of a message, by number. Those that are absent are 0. */
typedef struct {
    uint64_t at[PPROF_LAST_FIELD + 1];
} PprofIntegers;

typedef struct {
    const char *kind; /* For messages. */
    PprofList messages;
    IntMap row_of_id;
    bool is_sparse; /* Its ids are not simply 1, 2, 3... */
} PprofTable;

typedef struct {
    Input *input;
    bool cut_short; /* What is missing is then no fault. */
    PprofList sample_types, samples, strings;
    PprofTable mappings, locations, functions;
    Text period_type;
    PprofIntegers integers;
} PprofFile;

bool pprof_probe(const Head *head);

/* Consumes the input, whose window then holds all that the tables point to. */
void pprof_file_read(PprofFile *file, Input *input);
void pprof_file_free(PprofFile *file);

/* Fails the input, naming the byte where `place` starts. Returns false. */
bool pprof_fail(const PprofFile *file, Text place, const char *format, ...) PRINTF_LIKE(3, 4);

/* The rest fail the input when the file is damaged, and yield something harmless. `user` is the
 * message that holds the reference. */
bool pprof_take_field(const PprofFile *file, Text *message, ProtobufField *field);
PprofIntegers pprof_integers(const PprofFile *file, Text message);
Text pprof_string(const PprofFile *file, uint64_t index, Text user);
Text pprof_string_field(const PprofFile *file, Text message, uint32_t field);
uint32_t pprof_find_sparse(const PprofFile *file, const PprofTable *table, uint64_t id, Text user);

/* The message with this id. It is empty, and the input does not fail, when there is none. */
static inline Text pprof_message(const PprofTable *table, uint64_t id)
{
    const uint32_t row = intmap_get(&table->row_of_id, id);
    return row != NONE ? table->messages.at[row] : (Text){0};
}

/* The row with this id, or NONE. */
static inline uint32_t pprof_find(const PprofFile *file, const PprofTable *table, uint64_t id,
                                  Text user)
{
    if (!table->is_sparse && id && id <= table->messages.count)
        return (uint32_t)id - 1;
    return pprof_find_sparse(file, table, id, user);
}

#endif
