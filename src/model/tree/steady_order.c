#include "model/tree/steady_order.h"

#include <assert.h>

enum { MOST_REMEMBERED = 1 << 16 };

typedef struct {
    Ranked sibling;
    uint32_t earlier_place; /* NONE for a newcomer. */
} Placed;

static bool comes_before(const Placed *a, const Placed *b, double whole)
{
    const double factor = 1.5, least_lead = 0.02;
    const bool was_before = a->earlier_place < b->earlier_place;
    const double ahead = was_before ? a->sibling.key : b->sibling.key;
    const double behind = was_before ? b->sibling.key : a->sibling.key;
    const bool has_overtaken = behind > ahead * factor + whole * least_lead;
    return a->earlier_place != b->earlier_place && was_before != has_overtaken;
}

static uint32_t *place_of(SteadyOrder *order, uint32_t family, const Ranked *sibling,
                          const Symbols *symbols)
{
    return intmap_slot(&order->places,
                       pair_key(family, steady_name_hash(symbols, sibling->function)));
}

void steady_order_apply(SteadyOrder *order, uint32_t family, Ranked *siblings, size_t count,
                        double whole, const Symbols *symbols)
{
    assert(count <= MOST_STEADY);
    if (order->places.entries.count > MOST_REMEMBERED)
        steady_order_free(order);
    /* The comparison is not transitive, which an insertion sort does not mind. */
    Placed placed[MOST_STEADY];
    for (size_t next = 0; next < count; next++) {
        const Placed entry = {siblings[next], *place_of(order, family, &siblings[next], symbols)};
        size_t at = next;
        for (; at && comes_before(&entry, &placed[at - 1], whole); at--)
            placed[at] = placed[at - 1];
        placed[at] = entry;
    }
    for (uint32_t place = 0; place < count; place++) {
        siblings[place] = placed[place].sibling;
        *place_of(order, family, &siblings[place], symbols) = place;
    }
}

void steady_order_free(SteadyOrder *order)
{
    intmap_free(&order->places);
    *order = (SteadyOrder){0};
}
