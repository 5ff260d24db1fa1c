/* A scope's shape is a hash that ignores the names of bound variables. Scopes of one shape are then
 * compared exactly, after a search for the way that their loose variables pair up. */
#include "atoms/term.h"

#include <stdlib.h>

enum { COLOURINGS = 3 };

static u64 binder_label(const term *t, u32 b)
{
    binder tied = ITEMS(t->binders, binder)[b];
    return join32(tied.depth << 1 | tied.loose, tied.place);
}

static u64 hash_upwards(term *t)
{
    term_node *nodes = ITEMS(t->nodes, term_node);
    for (size_t i = ITEM_COUNT(t->nodes, term_node); i-- > 0;) {
        term_node *n = &nodes[i];
        u64 hash = n->binder != NONE ? mix(binder_label(t, n->binder)) ^
                                           ITEMS(t->binders, binder)[n->binder].colour
                   : n->c.kind == NODE ? content_hash(n->c)
                                       : 0;
        for (u32 j = 0; j < arity_of(n->c); j++)
            hash = (n->c.kind == LINK ? mix(hash + 1) : hash) + nodes[n->first_member + j].hash;
        n->hash = mix(hash ^ mix(n->c.type + 1UL));
    }
    return nodes[0].hash;
}

static void colour_downwards(term *t)
{
    term_node *nodes = ITEMS(t->nodes, term_node);
    nodes[0].context = 0;
    for (term_node *n = nodes; n < nodes + ITEM_COUNT(t->nodes, term_node); n++) {
        u64 here = mix(n->context + n->hash);
        for (u32 j = 0; j < arity_of(n->c); j++)
            nodes[n->first_member + j].context = mix(here + (n->c.kind == LINK ? j : 0));
        if (n->binder != NONE && ITEMS(t->binders, binder)[n->binder].loose)
            ITEMS(t->binders, binder)[n->binder].colour += here;
    }
}

/* Loose variables are told apart by where they are used, and then by where their neighbours are. */
u64 hash_term(term *t)
{
    bool any_loose = false;
    for (size_t b = 0; b < ITEM_COUNT(t->binders, binder); b++) {
        ITEMS(t->binders, binder)[b].colour = 0;
        any_loose |= ITEMS(t->binders, binder)[b].loose;
    }
    for (int round = 0; any_loose && round < COLOURINGS; round++) {
        hash_upwards(t);
        colour_downwards(t);
    }
    return hash_upwards(t);
}

static int by_hash(const void *left, const void *right)
{
    return COMPARE(((const term_node *)left)->hash, ((const term_node *)right)->hash);
}

static bool same_node(const term *a, const term_node *x, const term *b, const term_node *y)
{
    if (x->c.type != y->c.type || x->c.kind != y->c.kind ||
        (x->binder == NONE) != (y->binder == NONE))
        return false;
    if (x->binder != NONE)
        return binder_label(a, x->binder) == binder_label(b, y->binder);
    return x->c.kind == NODE ? same_content(x->c, y->c) : x->c.length == y->c.length;
}

/* Walks both in step. Their hashes must be current, since they pair up unordered members. */
static bool same_term(vln_space *s, term *a, term *b)
{
    buffer pairs = {0};
    bool same = buffer_append(&pairs, (u32[]){0, 0}, 2 * sizeof(u32), &s->ctx->error);
    for (size_t next = 0; same && next < ITEM_COUNT(pairs, u32); next += 2) {
        term_node *x = &ITEMS(a->nodes, term_node)[ITEMS(pairs, u32)[next]];
        term_node *y = &ITEMS(b->nodes, term_node)[ITEMS(pairs, u32)[next + 1]];
        same = same_node(a, x, b, y);
        if (same && x->c.kind == UNORDERED_LINK) {
            qsort(ITEMS(a->nodes, term_node) + x->first_member, x->c.length, sizeof *x, by_hash);
            qsort(ITEMS(b->nodes, term_node) + y->first_member, y->c.length, sizeof *y, by_hash);
        }
        for (u32 j = 0; same && j < arity_of(x->c); j++)
            same = buffer_append(&pairs, (u32[]){x->first_member + j, y->first_member + j},
                                 2 * sizeof(u32), &s->ctx->error);
    }
    buffer_free(&pairs);
    return same;
}

/* Gives `place` to one of a's binders, and to the first like it in b, from `first`, that leaves the
 * hashes equal. */
static u32 find_partner(vln_space *s, term *a, binder *own, term *b, u32 first, u32 place,
                        u64 *work)
{
    binder *binders = ITEMS(b->binders, binder);
    u64 steps = 2ULL * COLOURINGS * ITEM_COUNT(b->nodes, term_node);
    own->place = 0;
    if (!count_work(s, work, 3 * steps) || hash_term(a) != hash_term(b))
        return NONE;
    for (u32 at = 0; at < ITEM_COUNT(b->binders, binder); at++)
        binders[at].kind = binders[at].colour;
    own->kind = own->colour;
    own->place = place;
    u64 wanted = hash_term(a);
    for (u32 at = first; at < ITEM_COUNT(b->binders, binder); at++) {
        if (!binders[at].loose || binders[at].place || binders[at].kind != own->kind ||
            !count_work(s, work, steps))
            continue;
        binders[at].place = place;
        if (hash_term(b) == wanted)
            return at;
        binders[at].place = 0;
    }
    return NONE;
}

/* Gives the loose binders places 1, 2, ..., the same in both, and backs up at a dead end. `loose`
 * lists those of a. */
static bool pair_up(vln_space *s, term *a, term *b, const u32 *loose, u32 *partner, u32 count,
                    u64 *work)
{
    for (u32 paired = 0, first = 0; paired < count;) {
        binder *own = &ITEMS(a->binders, binder)[loose[paired]];
        if ((partner[paired] = find_partner(s, a, own, b, first, paired + 1, work)) != NONE) {
            paired++;
            first = 0;
            continue;
        }
        own->place = 0;
        if (!paired-- || failed(s->ctx))
            return false;
        ITEMS(b->binders, binder)[partner[paired]].place = 0;
        first = partner[paired] + 1;
    }
    return hash_term(a) == hash_term(b) && same_term(s, a, b);
}

bool equal_up_to_names(vln_space *s, term *a, term *b, u64 *work)
{
    size_t binders = ITEM_COUNT(a->binders, binder);
    u32 *loose = HOST_NEW(s->ctx, u32, 2 * binders);
    u32 count = 0;
    for (u32 i = 0; loose && i < binders; i++) {
        binder *tied = &ITEMS(a->binders, binder)[i];
        tied->place = tied->loose ? 0 : tied->place;
        loose[count] = i;
        count += tied->loose;
    }
    bool equal = loose && binders == ITEM_COUNT(b->binders, binder) &&
                 pair_up(s, a, b, loose, loose + binders, count, work);
    release(s->ctx, loose);
    return equal;
}
