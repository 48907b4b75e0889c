#include "tui/summary.h"

#include "model/combine/compare.h"
#include "model/name.h"
#include "model/tree/heap_sites.h"
#include "tui/widgets/change.h"

void summary_title(Buffer *into, const Session *session)
{
    const uint32_t files = comparison_side(session->profile, session->metric, SIDE_NEWER).files;
    const uint32_t base_files = comparison_side(session->profile, session->metric, SIDE_BASE).files;
    buffer_append(into, text_of(session->settings->title));
    if (session->base_title)
        buffer_format(into, " vs %s", session->base_title);
    const Margin *runs = noise_margin(&session->findings->noise, session->metric);
    if (margin_has_runs(runs) && session->profile->has_base)
        buffer_format(into, ", %u vs %u runs", runs->runs, runs->base_runs);
    else if (margin_has_runs(runs))
        buffer_format(into, ", %u runs", runs->runs);
    else if (base_files && base_files != files)
        buffer_format(into, ", %u vs %u files", files, base_files);
}

void summary_formats(Buffer *into, const Profile *profile)
{
    Dict formats = {0};
    dict_intern(&formats, text_of(profile->format));
    ARRAY_EACH (recording, &profile->recordings) {
        if (!recording->is_base)
            dict_intern(&formats, text_of(recording->format));
    }
    for (uint32_t i = 0; i < dict_count(&formats); i++)
        buffer_format(into, "%s%s", i ? " + " : "", dict_text(&formats, i).at);
    dict_free(&formats);
}

void summary_metric(Buffer *into, const Session *session, MetricId metric)
{
    const Profile *profile = session->profile;
    const Change busy = busy_change(session->tree, metric);
    buffer_format(into, "%s %s%s", metric_name(profile, metric).at,
                  human_value(busy.after, session_unit(session, metric)).text,
                  has_idle_time(session->tree, metric) ? " busy" : "");
    const Margin *margin = noise_margin(&session->findings->noise, metric);
    const Human spread = human_spread(share_of(margin->spread.after, busy.after));
    if (!profile->has_base) {
        buffer_format(into, "%s%s", *spread.text ? " " : "", spread.text);
        return;
    }
    if (profile_base_lacks(profile, metric)) {
        buffer_append(into, text_of(" (no base)"));
        return;
    }
    char *mismatch = comparison_mismatch(profile, metric);
    if (mismatch)
        buffer_format(into, " vs %s", human_value(busy.before, session_unit(session, metric)).text);
    else
        buffer_format(into, " %s",
                      busy.before > 0 && busy.after == 0 ? "only in base"
                                                         : change_ratio(busy).text);
    if (!mismatch && busy.before != busy.after && margin_covers_change(margin))
        buffer_append(into, text_of(" (noise)"));
    free(mismatch);
}

static void append_item(Buffer *into, size_t start, const char *what, Text which)
{
    buffer_format(into, "%s%s%s", into->count > start ? ", " : "", what, which.length ? " " : "");
    buffer_append(into, which);
}

/* A function's name can do without its parameters and qualifiers, but a pattern or a label's value
 * would then mean something else. */
static Text caption_of(Buffer *scratch, const Filter *filter)
{
    enum { LONGEST_NAME = 60 };
    const Text caption = text_of(filter->caption);
    const bool is_name = !filter->pattern && filter->kind != FILTER_LABEL;
    return is_name ? name_shorten(scratch, caption, LONGEST_NAME) : caption;
}

/* --range takes its figures for seconds, but massif's clock may count something else. */
static bool is_counted_range(const Session *session, const Filter *filter)
{
    const Series *heap = profile_heap(session->profile, session->metric);
    return filter->kind == FILTER_RANGE && heap && heap->clock != SERIES_SECONDS &&
           !session->profile->samples.count && text_ends(text_of(filter->caption), " s");
}

static Text caption_of_counted_range(Buffer *scratch, const Session *session, const Filter *range)
{
    const Series *heap = profile_heap(session->profile, session->metric);
    scratch->count = 0;
    buffer_format(scratch, "%.0f to %.0f %s", range->from / SERIES_TICKS,
                  fmin(range->to, heap->end) / SERIES_TICKS,
                  heap->clock == SERIES_BYTES ? "bytes" : "instructions");
    return buffer_text(scratch);
}

void summary_query(Buffer *into, const Session *session)
{
    const Query *query = session->query;
    const size_t start = into->count;
    Buffer scratch = {0};
    ARRAY_EACH (filter, &session->tree->query.filters) {
        if (query_applies(&session->tree->query, filter))
            append_item(into, start, filter_name(filter),
                        is_counted_range(session, filter)
                            ? caption_of_counted_range(&scratch, session, filter)
                            : caption_of(&scratch, filter));
    }
    ARRAY_FREE(&scratch);
    if (query->own_code && session->tree->shape.own_code)
        buffer_format(into, "%sown code (%s)", into->count > start ? ", " : "",
                      session->tree->shape.own_code);
    if (query->grouping != GROUP_BY_FUNCTION)
        append_item(into, start, "by", text_of(grouping_name(query->grouping)));
    if (query->merges_inlined)
        append_item(into, start, "inlined frames merged", text_of(""));
    if (query->flatten_recursion)
        append_item(into, start, "recursion flattened", text_of(""));
    if (query->inverted)
        append_item(into, start, "inverted", text_of(""));
}

void summary_removed(Buffer *into, const Session *session)
{
    bool selects = false;
    ARRAY_EACH (filter, &session->tree->query.filters)
        selects |= filter_selects(filter);
    /* A level at another time is no part of the whole: it may well be higher. */
    if (session->profile->metrics[session->metric].kind == METRIC_LEVEL &&
        query_find(session->query, FILTER_RANGE) != NONE)
        return;
    const double whole = session->unfiltered[session->metric];
    if (selects)
        buffer_format(
            into, "%s removed",
            human_share(share_of(whole - session_total(session, session->metric), whole)).text);
}

void summary_growth(Buffer *into, const Session *session)
{
    enum { MOST_NAMED = 3, LONGEST_NAME = 60 };
    HeapSites *heap = heap_sites_new(session->tree, session->metric);
    Buffer scratch = {0};
    for (size_t i = 0; heap && i < MIN(heap->growing_count, (size_t)MOST_NAMED); i++) {
        const HeapSite *site = &heap->sites.at[i];
        const Text name =
            name_shorten(&scratch, function_name(session->symbols, site->function), LONGEST_NAME);
        buffer_format(into, "%s%.*s %s", i ? ", " : "growing: ", TEXT_ARGS(name),
                      human_change(site->growth.bytes, UNIT_BYTES).text);
    }
    if (heap && heap->growing_count > MOST_NAMED)
        buffer_format(into, " and %zu more", heap->growing_count - MOST_NAMED);
    ARRAY_FREE(&scratch);
    heap_sites_free(heap);
}

void summary_search(Buffer *into, Session *session)
{
    const Search *search = session_search_sums(session);
    if (!search->function_count)
        buffer_format(into, "no match");
    else
        buffer_format(
            into, "%zu match%s, %s of %s", search->function_count,
            search->function_count == 1 ? "" : "es",
            human_share(share_of(search->cost, session_total(session, session->metric))).text,
            metric_name(session->profile, session->metric).at);
}
