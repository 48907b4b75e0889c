#include "report/json_heap.h"

#include "model/tree/heap_sites.h"

#include <math.h>

/* In nanoseconds, as the report's other times are, or in what the clock counts. */
static json_t *describe_time(const HeapSites *sites, double time)
{
    return json_from_value(
        round(sites->heap->clock == SERIES_SECONDS ? time : time / SERIES_TICKS));
}

static json_t *describe_site(const HeapSites *sites, const Symbols *symbols, const HeapSite *site)
{
    return json_pack(
        "{so so so so so so so so}", "name", json_from_text(function_name(symbols, site->function)),
        "module", json_from_text(function_module(symbols, site->function)), "file",
        json_from_text(function_file(symbols, site->function)), "line",
        json_integer(function_line(symbols, site->function)), "growth",
        json_from_value(site->growth.bytes), "from", describe_time(sites, site->growth.from), "to",
        describe_time(sites, site->growth.to), "peak", json_from_value(site->peak));
}

json_t *json_describe_heap(const CallTree *tree, MetricId metric)
{
    static const char *const clocks[] = {[SERIES_SECONDS] = "nanoseconds",
                                         [SERIES_INSTRUCTIONS] = "instructions",
                                         [SERIES_BYTES] = "bytes"};
    HeapSites *sites = heap_sites_new(tree, metric);
    if (!sites)
        return NULL;
    json_t *growing = json_array();
    for (size_t i = 0; i < sites->growing_count; i++)
        json_array_append_new(growing, describe_site(sites, tree->symbols, &sites->sites.at[i]));
    json_t *heap = json_pack("{ss so so}", "time_unit", clocks[sites->heap->clock], "duration",
                             describe_time(sites, sites->levels.end), "growing", growing);
    heap_sites_free(sites);
    return heap;
}
