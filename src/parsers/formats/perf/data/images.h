/* The code that a recording maps: binaries, the kernel and its modules, and what JIT compilers
 * made. An image is opened when a sample first falls in it, and each code is announced once. */
#ifndef PARSERS_FORMATS_PERF_DATA_IMAGES_H
#define PARSERS_FORMATS_PERF_DATA_IMAGES_H

#include "base/memo.h"
#include "parsers/formats/perf/data/mappings.h"
#include "parsers/formats/perf/data/messages.h"
#include "parsers/symbols/jit_map.h"
#include "parsers/symbols/kernel_symbols.h"
#include "parsers/symbols/unwind.h"

typedef enum {
    IMAGE_BINARY,
    IMAGE_JIT,
    IMAGE_KERNEL,
    IMAGE_MODULE,
    IMAGE_BPF,      /* One function, which the path names. */
    IMAGE_NAMELESS, /* Such as [vsyscall], or a guest machine. */
} ImageKind;

typedef struct {
    ImageId image;
    uint64_t offset;
} Position;

/* What is known of one position. */
typedef struct {
    CodeId id;
    RuleId rule;
} Code;

#define RULE_NOT_SOUGHT NONE

typedef struct {
    ImageKind kind;
    BinaryClues clues; /* Of any kind but a binary, only the path is known. */
    uint32_t binary;   /* Its index, once it has a code. */
    MemoTable codes;   /* The id and the rule, by offset. */
    FrameTable *frame_table;
    JitMap jit_map;
    IntMap code_of_symbol; /* By the pointer to its name, where there is no binary. */
    uint64_t broken;       /* Samples whose chain ends here at once, for lack of a frame pointer. */
} Image;

/* Starts zeroed, but for the first three. */
typedef struct {
    Buffer *messages;
    const Metadata *metadata;
    FileTimes recorded;

    ARRAY(Image) all;
    Dict keys, texts;
    IdArray latest_of_key;
    ImageId kernel_image, guest_image, unmapped;
    CodeId last_code;
    Dict binary_keys;
    ARRAY(Binary *) binaries;
    Unwinder unwinder;
    KernelClues kernel_clues;
    KernelSymbols kernel, modules;
    bool has_read_kernel, has_read_modules;
} Images;

void images_start(Images *images);
/* Finds or adds. */
ImageId images_add(Images *images, ImageKind kind, const BinaryClues *clues);
/* The mapping of code that a PERF_RECORD_MMAP or MMAP2 makes, with its image; or an empty one. */
Mapping images_map(Images *images, const DataRecord *record);
void images_free(Images *images);

/* Private to images_code(). */
Code images_add_code(Images *images, Position position);

static inline Code images_code(Images *images, Position position)
{
    const Memo *known = memo_find(&images->all.at[position.image].codes, position.offset);
    return known ? (Code){known->id, known->extra} : images_add_code(images, position);
}

/* Starts fetching what images_code() will look at. */
ALWAYS_INLINE void images_expect_code(const Images *images, Position position)
{
    memo_expect(&images->all.at[position.image].codes, position.offset);
}

/* For a code whose rule for unwinding is RULE_NOT_SOUGHT. */
RuleId images_find_rule(Images *images, Position position, const Machine *machine);

#endif
