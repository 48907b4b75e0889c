#include "parsers/formats/perf/data/walker.h"

void walker_free(Walker *walker)
{
    ARRAY_FREE(&walker->kernel);
    ARRAY_FREE(&walker->frames);
    ARRAY_FREE(&walker->walks);
}

ALWAYS_INLINE Position position_in(Mappings *mappings, uint64_t address, Position otherwise)
{
    const Mapping *mapping = mappings_find(mappings, address);
    return mapping ? (Position){mapping->image, address - mapping->start + mapping->offset}
                   : otherwise;
}

ALWAYS_INLINE Position position_of(Walker *walker, unsigned cpu_mode, uint64_t address)
{
    const Images *images = walker->images;
    if (cpu_mode == PERF_RECORD_MISC_KERNEL)
        return position_in(&walker->kernel, address, (Position){images->kernel_image, address});
    if (cpu_mode == PERF_RECORD_MISC_GUEST_KERNEL || cpu_mode == PERF_RECORD_MISC_GUEST_USER)
        return (Position){images->guest_image, 0};
    return position_in(walker->user, address, (Position){images->unmapped, 0});
}

/* The leaf of a binary is put off; see Walk. */
ALWAYS_INLINE CodeId leaf_code(Walker *walker, Position position)
{
    if (walker->images->all.at[position.image].kind != IMAGE_BINARY)
        return images_code(walker->images, position).id;
    walker->walk->leaf = position;
    return NO_CODE;
}

static size_t depth_so_far(const Walker *walker)
{
    return walker->frames.count - walker->walk->start;
}

static void push(Walker *walker, Position position)
{
    ARRAY_PUSH(&walker->frames, images_code(walker->images, position).id);
}

static unsigned mode_of_context(uint64_t context)
{
    switch (context) {
    case (uint64_t)PERF_CONTEXT_KERNEL:
        return PERF_RECORD_MISC_KERNEL;
    case (uint64_t)PERF_CONTEXT_USER:
        return PERF_RECORD_MISC_USER;
    case (uint64_t)PERF_CONTEXT_HV:
        return PERF_RECORD_MISC_HYPERVISOR;
    default:
        return PERF_RECORD_MISC_GUEST_KERNEL;
    }
}

/* What a call chain had of the user's code. */
typedef struct {
    size_t mapped_frames;
    ImageId first_image;
    bool has_unmapped;
} UserPart;

/* Marks in the chain say whose addresses follow. The first after a mark is where the code stood,
 * and the others are return addresses. */
ALWAYS_INLINE UserPart walk_chain(Walker *walker, const DataSample *sample,
                                  size_t user_frames_wanted)
{
    UserPart user = {0};
    unsigned mode = sample->cpu_mode;
    bool is_return = false;
    const Text chain = sample->chain;
    const size_t length = chain.length / sizeof(uint64_t);
    const ImageId unmapped = walker->images->unmapped;
    ARRAY_RESERVE(&walker->frames, walker->frames.count + length);
    CodeId *const leaf = &walker->frames.at[walker->frames.count];
    CodeId *frame = leaf;
    for (size_t i = 0; i < length; i++) {
        const uint64_t word = word_at(chain, i);
        if (word >= (uint64_t)PERF_CONTEXT_MAX) {
            mode = mode_of_context(word);
            is_return = false;
            continue;
        }
        if (mode == PERF_RECORD_MISC_USER && !user_frames_wanted--)
            break;
        const Position position = position_of(walker, mode, word - is_return);
        *frame =
            frame == leaf ? leaf_code(walker, position) : images_code(walker->images, position).id;
        frame++;
        if (position.image == unmapped)
            user.has_unmapped = true;
        else if (mode == PERF_RECORD_MISC_USER && !user.mapped_frames++)
            user.first_image = position.image;
        is_return = true;
    }
    walker->frames.count += (size_t)(frame - leaf);
    return user;
}

static void walk_frame_pointers(Walker *walker, const DataSample *sample)
{
    const UserPart user = walk_chain(walker, sample, SIZE_MAX);
    if (user.mapped_frames == 1)
        walker->images->all.at[user.first_image].broken++;
    const size_t limit = sample->attributes->sample_max_stack;
    /* A chain that is long because a stray pointer led in a circle has addresses of no code. */
    walker->too_long +=
        depth_so_far(walker) == (limit ? limit : PERF_MAX_STACK_DEPTH) && !user.has_unmapped;
}

/* Each entry is a call that has not returned, from its instruction to its target. */
static void walk_branches(Walker *walker, const DataSample *sample)
{
    if (!walk_chain(walker, sample, 1).mapped_frames) {
        const bool is_user = sample->cpu_mode == PERF_RECORD_MISC_USER;
        if (!is_user || !depth_so_far(walker))
            push(walker, position_of(walker, PERF_RECORD_MISC_USER,
                                     is_user ? sample->address : word_at(sample->branches, 1)));
    }
    for (size_t i = 0; i < sample->branches.length / sizeof(uint64_t); i += WORDS_PER_BRANCH)
        push(walker, position_of(walker, PERF_RECORD_MISC_USER, word_at(sample->branches, i)));
}

bool walker_can_unwind(const Metadata *metadata)
{
    const Text name = metadata->architecture;
#if defined(__x86_64__) || defined(__i386__)
    if (!name.length)
        return true;
#endif
    return text_is(name, "x86_64") || (text_starts(name, "i") && text_ends(name, "86"));
}

/* For each register in DWARF's order, its bit in sample_regs_user (asm/perf_regs.h on x86). */
static const uint8_t x86_64_bits[] = {0, 3, 2, 1, 4, 5, 6, 7, 16, 17, 18, 19, 20, 21, 22, 23, 8};
static const uint8_t i386_bits[] = {0, 2, 3, 1, 7, 6, 4, 5, 8};

static UnwindFrame first_frame(const DataSample *sample)
{
    const bool is_narrow = sample->registers_abi == PERF_SAMPLE_REGS_ABI_32;
    UnwindFrame frame = {.machine = is_narrow ? &machine_i386 : &machine_x86_64,
                         .stack = sample->stack,
                         .is_interrupted = true};
    const uint64_t mask = sample->attributes->sample_regs_user;
    for (size_t reg = 0; reg <= frame.machine->instruction_pointer; reg++) {
        const uint64_t bit = 1ULL << (is_narrow ? i386_bits : x86_64_bits)[reg];
        if (mask & bit)
            frame.registers[reg] =
                word_at(sample->registers, (size_t)__builtin_popcountll(mask & (bit - 1)));
    }
    frame.stack_address = frame.registers[frame.machine->stack_pointer];
    return frame;
}

static void unwind(Walker *walker, const DataSample *sample)
{
    UnwindFrame frame = first_frame(sample);
    const Machine *machine = frame.machine;
    UnwindResult result = UNWIND_STEPPED;
    /* Signal frames could lead round in a circle, but a real frame takes at least a word. */
    for (size_t left = sample->stack.length / machine->word_size + 2;
         left-- && result == UNWIND_STEPPED;) {
        const uint64_t address =
            frame.registers[machine->instruction_pointer] - !frame.is_interrupted;
        const Position position = position_of(walker, PERF_RECORD_MISC_USER, address);
        if (position.image == walker->images->unmapped)
            break;
        const Code code = images_code(walker->images, position);
        ARRAY_PUSH(&walker->frames, code.id);
        const RuleId rule = code.rule != RULE_NOT_SOUGHT
                                ? code.rule
                                : images_find_rule(walker->images, position, machine);
        result = unwinder_step(&walker->images->unwinder, rule, &frame);
    }
    if (result == UNWIND_OUT_OF_STACK &&
        sample->stack.length == sample->attributes->sample_stack_user) {
        walker->truncated++;
        walker->stack_size = sample->attributes->sample_stack_user;
    }
}

/* NO_CODE when the precise instruction is the leaf. */
static CodeId precise_code(Walker *walker, const DataSample *sample)
{
    const Walk *walk = walker->walk;
    const Position precise = position_of(walker, sample->cpu_mode, sample->address);
    const CodeId leaf = walker->frames.at[walk->start];
    if (leaf == NO_CODE && precise.image == walk->leaf.image && precise.offset == walk->leaf.offset)
        return NO_CODE;
    const CodeId code = images_code(walker->images, precise).id;
    return code != leaf ? code : NO_CODE;
}

void walker_walk(Walker *walker, const DataSample *sample, Mappings *user)
{
    const struct perf_event_attr *attributes = sample->attributes;
    walker->user = user;
    ARRAY_PUSH(&walker->walks, (Walk){.start = walker->frames.count});
    walker->walk = &ARRAY_LAST(&walker->walks);
    walker->sample_count++;
    if (sample->branches.length && attributes->branch_sample_type & PERF_SAMPLE_BRANCH_CALL_STACK) {
        walk_branches(walker, sample);
    } else if (sample->registers.length && attributes->sample_type & PERF_SAMPLE_STACK_USER &&
               walker_can_unwind(walker->images->metadata)) {
        walk_chain(walker, sample, 0);
        unwind(walker, sample);
    } else {
        walk_frame_pointers(walker, sample);
    }
    if (!depth_so_far(walker))
        ARRAY_PUSH(&walker->frames,
                   leaf_code(walker, position_of(walker, sample->cpu_mode, sample->address)));
    else if (attributes->precise_ip)
        walker->walk->precise = precise_code(walker, sample);
    walker->walk->count = (uint32_t)depth_so_far(walker);
}
