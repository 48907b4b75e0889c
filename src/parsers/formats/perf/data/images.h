/* The code that a recording maps: binaries, the kernel and its modules, and what JIT compilers
 * made. An image is opened when a sample first falls in it, and each address is looked up once. */
#ifndef PARSERS_FORMATS_PERF_DATA_IMAGES_H
#define PARSERS_FORMATS_PERF_DATA_IMAGES_H

#include "base/memo.h"
#include "parsers/formats/perf/data/mappings.h"
#include "parsers/formats/perf/data/metadata.h"
#include "parsers/symbols/jit_map.h"
#include "parsers/symbols/kernel_symbols.h"
#include "parsers/symbols/symboliser.h"
#include "parsers/symbols/unwind.h"

typedef uint32_t ImageId;

typedef enum {
    IMAGE_BINARY,
    IMAGE_JIT,
    IMAGE_KERNEL,
    IMAGE_MODULE,
    IMAGE_BPF,      /* One function, which the path names. */
    IMAGE_NAMELESS, /* Such as [vsyscall], or a guest machine. */
} ImageKind;

/* What is known of one address. */
typedef struct {
    LocationId location;
    RuleId rule;
    bool is_named;
} Code;

enum { RULE_NOT_SOUGHT = INT32_MAX };

typedef struct {
    ImageKind kind;
    BinaryClues clues; /* Of any kind but a binary, only the path is known. */
    Symboliser *symboliser;
    JitMap jit_map;
    MemoTable codes; /* By offset: the location, and the rule times 2 plus whether it is named. */

    /* Counts of samples, which the walker of stacks keeps for advice. */
    uint64_t unnamed, broken;
    uint64_t last_unnamed; /* The number of the latest such sample, which counts only once. */
} Image;

/* Starts zeroed, but for the first three. */
typedef struct {
    Import *import;
    const Metadata *metadata;
    FileTimes recorded;

    ARRAY(Image) all;
    Dict keys, texts;
    IdArray latest_of_key;
    Dict symboliser_keys;
    ARRAY(Symboliser *) symbolisers;
    Unwinder unwinder;
    KernelClues kernel_clues;
    KernelSymbols kernel, modules;
    bool has_read_kernel, has_read_modules;
} Images;

/* Finds or adds. */
ImageId images_add(Images *images, ImageKind kind, const BinaryClues *clues);
/* The mapping of code that a PERF_RECORD_MMAP or MMAP2 makes, with its image; or an empty one. */
Mapping images_map(Images *images, const DataRecord *record);
void images_free(Images *images);

/* Private to images_code(). */
Code images_add_code(Images *images, ImageId id, uint64_t offset);

static inline Code images_code(Images *images, ImageId id, uint64_t offset)
{
    const Memo *known = memo_find(&images->all.at[id].codes, offset);
    return known ? (Code){known->id, known->extra >> 1, known->extra & 1}
                 : images_add_code(images, id, offset);
}

/* For a code whose rule for unwinding is RULE_NOT_SOUGHT. */
RuleId images_find_rule(Images *images, ImageId id, uint64_t offset, const Machine *machine);

#endif
