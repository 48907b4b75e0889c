#include "parsers/formats/perf/data/advice.h"

#include "base/heap.h"
#include "base/number.h"

typedef enum {
    CAUSE_MISSING,
    CAUSE_DIFFERS,
    CAUSE_UNPROVEN,
    CAUSE_STRIPPED,
    CAUSE_NO_JIT_MAP,
    CAUSE_OTHER_KERNEL,
    CAUSE_HIDDEN_KERNEL,
    CAUSE_NO_FRAME_POINTERS,
    CAUSE_COUNT,
} Cause;

/* The images are listed between the two. */
static const struct {
    const char *before, *after;
} wording[] = {
    [CAUSE_MISSING] = {"no names for",
                       ": not found here; run `perf archive` where it was recorded, "
                       "and unpack that into ~/.debug"},
    [CAUSE_DIFFERS] = {"no names for", ": another build is there now; record again, or put back "
                                       "the one that ran"},
    [CAUSE_UNPROVEN] = {"no names for", ": not the very file that ran, and the recording has no "
                                        "build id for it; record with --buildid-mmap"},
    [CAUSE_STRIPPED] = {"no symbols in", "; install the debug package, or do not strip"},
    [CAUSE_NO_JIT_MAP] = {"no names for generated code in",
                          "; have the runtime write that file, as node --perf-basic-prof does"},
    [CAUSE_OTHER_KERNEL] = {"no names for", ": recorded on another kernel or before a reboot; run "
                                            "`perf script > perf.txt` right after recording"},
    [CAUSE_HIDDEN_KERNEL] = {"no names for", ": its addresses are hidden; record and read as root, "
                                             "or with the sysctl kernel.kptr_restrict=0"},
    [CAUSE_NO_FRAME_POINTERS] = {"stacks have no callers in",
                                 "; build with -fno-omit-frame-pointer, or record with "
                                 "--call-graph dwarf"},
};

/* Nearly every recording has a little of each, so less than this goes unmentioned. */
enum { UNNAMED_PERCENT = 5, BROKEN_PERCENT = 10, TRUNCATED_PERCENT = 2 };

/* CAUSE_COUNT when there is nothing to advise. */
static Cause why_unnamed(const Images *images, const Image *image)
{
    if (image->kind == IMAGE_JIT)
        return CAUSE_NO_JIT_MAP;
    if (image->kind == IMAGE_KERNEL || image->kind == IMAGE_MODULE) {
        const KernelState state =
            (image->kind == IMAGE_KERNEL ? images->kernel : images->modules).state;
        return state == KERNEL_DIFFERS  ? CAUSE_OTHER_KERNEL
               : state == KERNEL_HIDDEN ? CAUSE_HIDDEN_KERNEL
                                        : CAUSE_COUNT;
    }
    if (image->kind != IMAGE_BINARY || strcmp(image->clues.path, BINARY_VDSO) == 0)
        return CAUSE_COUNT;
    const Binary *binary = images->binaries.at[image->binary];
    if (binary->state == BINARY_DIFFERS)
        return image->clues.build_id.length ? CAUSE_DIFFERS : CAUSE_UNPROVEN;
    return binary->state == BINARY_MISSING ? CAUSE_MISSING
           : binary->is_stripped           ? CAUSE_STRIPPED
                                           : CAUSE_COUNT;
}

static double percent_of_samples(const Walker *walker, uint64_t count)
{
    return 100 * share_of((double)count, (double)walker->sample_count);
}

/* For each image, the samples with a frame in it that has no name. The caller frees them. */
static uint64_t *count_unnamed(const Images *images, const TraceTable *traces, const Names *names)
{
    uint64_t *counts = NEW(uint64_t, images->all.count);
    for (ImageId image = 0; image < names->unnamed_traces.count; image++) {
        ARRAY_EACH (trace, &names->unnamed_traces.at[image])
            counts[image] += traces->samples.at[*trace];
    }
    return counts;
}

static void warn_of(Import *import, const Walker *walker, const uint64_t *unnamed, Cause cause)
{
    enum { MOST_NAMED = 3 };
    const Images *images = walker->images;
    const bool is_about_callers = cause == CAUSE_NO_FRAME_POINTERS;
    Heap affected = {0};
    for (ImageId id = 0; id < images->all.count; id++) {
        const Image *image = &images->all.at[id];
        const double percent =
            percent_of_samples(walker, is_about_callers ? image->broken : unnamed[id]);
        if (is_about_callers ? percent >= BROKEN_PERCENT
                             : percent >= UNNAMED_PERCENT && why_unnamed(images, image) == cause)
            heap_push(&affected, percent, id);
    }
    Buffer list = {0};
    for (int named = 0; named < MOST_NAMED && affected.count; named++) {
        const Weighted worst = heap_pop(&affected);
        const Image *image = &images->all.at[worst.id];
        const Text path = text_of(image->clues.path);
        const Text name = image->kind == IMAGE_JIT ? path : text_base_name(path);
        buffer_format(&list, "%s%.*s (%.0f%%%s)", named ? ", " : "", TEXT_ARGS(name), worst.weight,
                      named ? "" : " of samples");
    }
    if (affected.count)
        buffer_format(&list, " and %zu more", affected.count);
    if (list.count)
        import_warn(import, "%s %s%s", wording[cause].before, buffer_string(&list),
                    wording[cause].after);
    ARRAY_FREE(&list);
    ARRAY_FREE(&affected);
}

void advise(const Walker *walker, const TraceTable *traces, const Names *names)
{
    enum { LARGEST_STACK_COPY = 65528 };
    Import *import = names->import;
    uint64_t *unnamed = count_unnamed(walker->images, traces, names);
    for (int cause = 0; cause < CAUSE_COUNT; cause++)
        warn_of(import, walker, unnamed, (Cause)cause);
    free(unnamed);
    const double truncated = percent_of_samples(walker, walker->truncated);
    if (truncated >= TRUNCATED_PERCENT)
        import_warn(
            import,
            "%.0f%% of stacks lack their outer callers, as only %u bytes of each were recorded%s",
            truncated, walker->stack_size,
            walker->stack_size < LARGEST_STACK_COPY ? "; record with --call-graph dwarf,65528"
                                                    : "");
    const double too_long = percent_of_samples(walker, walker->too_long);
    if (too_long >= TRUNCATED_PERCENT)
        import_warn(import,
                    "%.0f%% of stacks lack their outer callers, as the kernel stopped at its "
                    "limit; raise the sysctl kernel.perf_event_max_stack",
                    too_long);
}
