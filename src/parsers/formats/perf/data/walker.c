#include "parsers/formats/perf/data/walker.h"

#include "parsers/symbols/native.h"

void walker_start(Walker *walker)
{
    Images *images = walker->images;
    walker->kernel_image = images_add(images, IMAGE_KERNEL, &(BinaryClues){.path = NATIVE_KERNEL});
    walker->guest_image = images_add(images, IMAGE_NAMELESS, &(BinaryClues){.path = "[guest]"});
    walker->no_image = images_add(images, IMAGE_NAMELESS, &(BinaryClues){.path = "[unknown]"});
    ARRAY_PUSH(&walker->samples_of_trace, 0); /* For NO_TRACE. */
}

void walker_free(Walker *walker)
{
    ARRAY_FREE(&walker->kernel);
    ARRAY_FREE(&walker->frames);
    memo_table_free(&walker->traces);
    ARRAY_FREE(&walker->samples_of_trace);
}

ALWAYS_INLINE Position position_of(Walker *walker, unsigned cpu_mode, uint64_t address)
{
    const bool in_kernel = cpu_mode == PERF_RECORD_MISC_KERNEL;
    if (cpu_mode == PERF_RECORD_MISC_GUEST_KERNEL || cpu_mode == PERF_RECORD_MISC_GUEST_USER)
        return (Position){walker->guest_image, 0};
    const Mapping *mapping = mappings_find(in_kernel ? &walker->kernel : walker->user, address);
    if (mapping)
        return (Position){mapping->image, address - mapping->start + mapping->offset};
    return in_kernel ? (Position){walker->kernel_image, address} : (Position){walker->no_image, 0};
}

static size_t depth_so_far(const Walker *walker)
{
    return walker->frames.count - walker->leaf;
}

ALWAYS_INLINE Code push(Walker *walker, Position position)
{
    const Code code = images_code(walker->images, position.image, position.offset);
    ARRAY_PUSH(&walker->frames, code.id);
    return code;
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
static UserPart walk_chain(Walker *walker, const DataSample *sample, size_t user_frames_wanted)
{
    UserPart user = {0};
    unsigned mode = sample->cpu_mode;
    bool is_return = false;
    for (size_t i = 0; i < sample->chain.length / sizeof(uint64_t); i++) {
        const uint64_t word = word_at(sample->chain, i);
        if (word >= (uint64_t)PERF_CONTEXT_MAX) {
            mode = mode_of_context(word);
            is_return = false;
            continue;
        }
        if (mode == PERF_RECORD_MISC_USER && !user_frames_wanted--)
            break;
        const Position position = position_of(walker, mode, word - is_return);
        push(walker, position);
        if (position.image == walker->no_image)
            user.has_unmapped = true;
        else if (mode == PERF_RECORD_MISC_USER && !user.mapped_frames++)
            user.first_image = position.image;
        is_return = true;
    }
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
        if (position.image == walker->no_image)
            break;
        RuleId rule = push(walker, position).rule;
        if (rule == RULE_NOT_SOUGHT)
            rule = images_find_rule(walker->images, position.image, position.offset, machine);
        result = unwinder_step(&walker->images->unwinder, rule, &frame);
    }
    if (result == UNWIND_OUT_OF_STACK &&
        sample->stack.length == sample->attributes->sample_stack_user) {
        walker->truncated++;
        walker->stack_size = sample->attributes->sample_stack_user;
    }
}

static CodeId precise_code(Walker *walker, const DataSample *sample)
{
    const Position position = position_of(walker, sample->cpu_mode, sample->address);
    const CodeId code = images_code(walker->images, position.image, position.offset).id;
    return code != walker->frames.at[walker->leaf] ? code : NO_CODE;
}

/* Callers recur, so it is mostly the sampled address that is not in the cache. */
void walker_expect(Walker *walker, const DataSample *sample, Mappings *user)
{
    walker->user = user;
    walker->frames.count = 0;
    const Position position = position_of(walker, sample->cpu_mode, sample->address);
    memo_expect(&walker->images->all.at[position.image].codes, position.offset);
}

Walk walker_walk(Walker *walker, const DataSample *sample, Mappings *user)
{
    const struct perf_event_attr *attributes = sample->attributes;
    walker->user = user;
    walker->leaf = walker->frames.count;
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
        push(walker, position_of(walker, sample->cpu_mode, sample->address));
    return (Walk){.start = walker->leaf,
                  .count = depth_so_far(walker),
                  .precise = attributes->precise_ip ? precise_code(walker, sample) : NO_CODE};
}

static IdSlice frames_of(const Walker *walker, const Walk *walk)
{
    return (IdSlice){walker->frames.at + walk->start, walk->count};
}

void walker_expect_trace(const Walker *walker, Walk *walk)
{
    const Text bytes = ids_bytes(frames_of(walker, walk));
    walk->fingerprint = fingerprint_bytes(bytes.at, bytes.length) + walk->precise;
    memo_expect(&walker->traces, walk->fingerprint);
}

static TraceId announce_trace(Walker *walker, const Walk *walk)
{
    Buffer *messages = walker->images->messages;
    MESSAGE_SEND(messages, TraceMessage, MESSAGE_TRACE, (uint32_t)walk->count, walk->precise);
    record_add_text(messages, ids_bytes(frames_of(walker, walk)));
    const TraceId trace = (TraceId)walker->samples_of_trace.count;
    ARRAY_PUSH(&walker->samples_of_trace, 0);
    memo_add(&walker->traces, (Memo){.key = walk->fingerprint, .id = trace});
    return trace;
}

TraceId walker_trace(Walker *walker, const Walk *walk)
{
    const Memo *known = memo_find(&walker->traces, walk->fingerprint);
    const TraceId trace = known ? known->id : announce_trace(walker, walk);
    walker->samples_of_trace.at[trace]++;
    return trace;
}
