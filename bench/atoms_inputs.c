/* Generated atoms, and plain references for what a space should make of them. */
#include "atoms.h"

#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>

u64 fingerprint(const vln_atom *links, size_t count)
{
    u64 print = 0;
    for (size_t i = 0; i < count; i++)
        print = fold_link(print, links[i]);
    return print;
}

u32 zipf_draw(u64 draw, u32 n)
{
    double uniform = (double)(mix(draw) >> 11) * 0x1p-53;
    return scattered((u64)((pow(2.0 * n + 1, uniform) - 1) / 2), n);
}

u32 distinct_keys(row *r, const u64 *keys, size_t n)
{
    size_t room = n + n / 2 + 1;
    _Atomic u64 *cells = host_zeros(r, room * sizeof *cells);
    u32 distinct = 0;
#pragma omp parallel for reduction(+ : distinct)
    for (size_t i = 0; i < n; i++)
        for (size_t at = mix(keys[i]) % room;; at = (at + 1) % room) {
            u64 seen = cells[at];
            bool is_new = !seen && atomic_compare_exchange_strong(&cells[at], &seen, keys[i]);
            distinct += is_new;
            if (is_new || seen == keys[i])
                break;
        }
    return distinct;
}

void write_node_name(char *name, u32 node)
{
    u64 digits = node * 2654435761U;
    for (int i = 0; i < NODE_NAME_BYTES; i++, digits /= 10)
        name[i] = (char)('0' + digits % 10);
}

vln_type type_named(row *r, vln_space *space, const char *name)
{
    vln_type type = 0;
    must(r->ctx, vln_type_find(space, name, &type));
    return type;
}

void renew_space(row *r, vln_space **space)
{
    vln_space_close(*space);
    must(r->ctx, vln_space_create(r->ctx, space));
}

const u32 *even_starts(row *r, u32 n, u32 length)
{
    u32 *start = host_zeros(r, (n + 1) * sizeof *start);
#pragma omp parallel for
    for (u32 i = 0; i <= n; i++)
        start[i] = i * length;
    return start;
}

vln_batch named_nodes(row *r, vln_space *space, u32 n)
{
    char *names = host_zeros(r, n * NODE_NAME_BYTES);
#pragma omp parallel for
    for (u32 i = 0; i < n; i++)
        write_node_name(names + i * NODE_NAME_BYTES, i);
    return (vln_batch){{n, n * NODE_NAME_BYTES, even_starts(r, n, NODE_NAME_BYTES), names},
                       .type = type_named(r, space, "ConceptNode")};
}

static int by_number(const void *a, const void *b)
{
    return *(const vln_type *)a - *(const vln_type *)b;
}

zipf_graph make_zipf_graph(row *r, u32 type_count)
{
    static const char *const names[] = {"ListLink", "MemberLink", "InheritanceLink", "SubsetLink"};
    u32 nodes = r->atoms / ATOMS_PER_NODE, links = r->atoms - nodes;
    zipf_graph g = {.node_count = nodes, .link_count = links, .type_count = type_count};
    renew_space(r, &g.space);
    for (u32 t = 0; t < type_count; t++)
        g.types[t] = type_named(r, g.space, names[t]);
    qsort(g.types, type_count, sizeof *g.types, by_number);

    vln_atom *members = host_zeros(r, 2 * sizeof *members * links);
    vln_type *types = host_zeros(r, links * sizeof *types);
#pragma omp parallel for
    for (u32 i = 0; i < links; i++) {
        members[2 * i] =
            (u32)(mix(~(u64)i) % nodes); /* two Zipf members would often repeat a link */
        members[2 * i + 1] = zipf_draw(i, nodes);
        types[i] = g.types[i % type_count];
    }
    g.nodes = named_nodes(r, g.space, nodes);
    g.links = (vln_batch){{links, 2 * links, even_starts(r, links, 2), .ids = members},
                          type_count > 1 ? types : NULL,
                          g.types[0]};
    g.ids = host_zeros(r, r->atoms * sizeof *g.ids);
    return g;
}

vln_status add_zipf_graph(zipf_graph *g)
{
    vln_status status = vln_add(g->space, &g->nodes, g->ids);
    g->node_bytes = vln_space_describe(g->space).bytes;
    return status ? status : vln_add(g->space, &g->links, g->ids + g->node_count);
}

bool graph_ids_match(row *r, const zipf_graph *g)
{
    u32 nodes = g->node_count, links = g->link_count, distinct = 0, wrong = 0;
    const vln_atom *members = g->links.contents.ids, *link_ids = g->ids + nodes;
    u64 *keys = host_zeros(r, links * sizeof *keys);
    u32 *first_use = host_zeros(r, links * sizeof *first_use);
#pragma omp parallel for
    for (u32 i = 0; i < links; i++)
        keys[i] =
            ((u64)(1 + i % g->type_count) * nodes + members[2 * i]) * nodes + members[2 * i + 1];
    for (u32 i = 0; i < nodes; i++)
        wrong += g->ids[i] != i;
    for (u32 i = 0; i < links; i++) {
        u32 number = link_ids[i] - nodes;
        if (number > distinct)
            return false;
        first_use[distinct] = i;
        distinct += number == distinct;
    }
#pragma omp parallel for reduction(+ : wrong)
    for (u32 i = 0; i < links; i++)
        wrong += keys[i] != keys[first_use[link_ids[i] - nodes]];
    return !wrong && distinct == distinct_keys(r, keys, links) &&
           vln_space_describe(g->space).atoms == nodes + distinct;
}

const u64 *expected_fingerprints(row *r, const zipf_graph *g)
{
    u64 *prints = host_zeros(r, g->node_count * sizeof *prints);
    for (u32 type = 0; type < g->type_count; type++) {
        vln_atom latest = 0;
        for (u32 i = type; i < g->link_count; i += g->type_count) {
            vln_atom link = g->ids[g->node_count + i];
            const vln_atom *pair = g->links.contents.ids + 2 * i;
            if (link <= latest)
                continue; /* it repeats an earlier link */
            latest = link;
            prints[pair[0]] = fold_link(prints[pair[0]], link);
            if (pair[1] != pair[0])
                prints[pair[1]] = fold_link(prints[pair[1]], link);
        }
    }
    return prints;
}

bool sets_match(vln_sequences sets, const vln_atom *atoms, u32 n, const u64 *expected)
{
    u32 wrong = 0;
    if (sets.count != n)
        return false;
#pragma omp parallel for reduction(+ : wrong)
    for (u32 i = 0; i < n; i++)
        wrong += fingerprint(sets.ids + sets.start[i], sets.start[i + 1] - sets.start[i]) !=
                 expected[atoms[i]];
    return !wrong;
}
