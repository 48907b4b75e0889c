/* The paths, modules and names by which other people's code is known. */
#ifndef MODEL_QUERY_OWN_CODE_RULES_H
#define MODEL_QUERY_OWN_CODE_RULES_H

#include <stddef.h>

/* In order of distance from the user. */
typedef enum __attribute__((packed)) { OWNER_USER, OWNER_PACKAGE, OWNER_RUNTIME } Owner;

typedef enum {
    CLUE_PATH,          /* Of the source file or of the binary. */
    CLUE_BASE_NAME,     /* Of either, since some profilers give no more. */
    CLUE_NAME,          /* Without its return type. It counts only where no path says better. */
    CLUE_INTERPRETER,   /* The same, and it shows that the native frames run the user's scripts. */
    CLUE_GO_ROOT,       /* The first element of a Go package's path. */
    CLUE_PYTHON_MODULE, /* The outermost module of a path that the profiler made relative. */
} Clue;

enum { CLUE_COUNT = CLUE_PYTHON_MODULE + 1 };

typedef struct {
    Clue clue;
    Owner owner;
    const char *patterns; /* Separated by blanks. A `*` at either end stands for any text. */
} OwnerRule;

/* For each clue, the first rule that matches decides. */
extern const OwnerRule owner_rules[];
extern const size_t owner_rule_count;

#endif
