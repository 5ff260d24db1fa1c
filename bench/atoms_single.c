/* Nodes one call at a time, through the slot table and through a space. */
#include "atoms.h"

#include <err.h>
#include <stdlib.h>
#include <string.h>
#include <valence/GpuAtomTable.h>

enum { CALLS = 1000000 };

typedef struct calls {
    GpuAtomTable table;
    vln_space *space;
    vln_batch nodes;
    u32 count, wrong;
    char *fetched; /* in the order of the fetches */
} calls;

static calls prepare_calls(row *r)
{
    calls c = {.count = scaled(r, CALLS)};
    renew_space(r, &c.space);
    c.nodes = named_nodes(r, c.space, c.count);
    c.fetched = host_zeros(r, c.count * NODE_NAME_BYTES + UINT16_MAX); /* any name fits */
    describe(r, c.count, "M calls", "%u nodes", c.count);
    return c;
}

static const char *name_of(const calls *c, u32 node)
{
    return c->nodes.contents.bytes + node * NODE_NAME_BYTES;
}

static u32 random_node(const calls *c, u32 turn)
{
    return (u32)((mix(turn) >> 32) * c->count >> 32);
}

static void finish_calls(row *r, calls *c)
{
    for (u32 i = 0; i < c->count; i++)
        c->wrong += memcmp(c->fetched + i * NODE_NAME_BYTES, name_of(c, random_node(c, i)),
                           NODE_NAME_BYTES) != 0;
    r->right = !c->wrong;
    if (c->table.slots)
        gpu_table_free(&c->table);
    vln_space_close(c->space);
}

static void renew_table(calls *c)
{
    if (c->table.slots)
        gpu_table_free(&c->table);
    if (gpu_table_alloc(&c->table))
        errx(EXIT_FAILURE, "cannot make a slot table");
    memset(c->fetched, 0, c->count * NODE_NAME_BYTES);
}

static vln_status store_each(calls *c)
{
    for (u32 i = 0; i < c->count; i++)
        c->wrong +=
            gpu_store_node(&c->table, i, c->nodes.type, name_of(c, i), NODE_NAME_BYTES) != 0;
    gpu_table_barrier(&c->table);
    return VLN_OK;
}

static vln_status fetch_each_slot(calls *c)
{
    for (u32 i = 0; i < c->count; i++) {
        uint16_t type = 0, bytes = 0;
        c->wrong += gpu_fetch_node(&c->table, random_node(c, i), &type,
                                   c->fetched + i * NODE_NAME_BYTES, &bytes) ||
                    type != c->nodes.type || bytes != NODE_NAME_BYTES;
    }
    return VLN_OK;
}

void atoms_store_row(row *r)
{
    calls c = prepare_calls(r);
    MEASURE(r, renew_table(&c), store_each(&c));
    c.wrong += c.table.atom_count != c.count;
    fetch_each_slot(&c);
    finish_calls(r, &c);
}

void atoms_fetch_row(row *r)
{
    calls c = prepare_calls(r);
    MEASURE(r, (renew_table(&c), store_each(&c)), fetch_each_slot(&c));
    finish_calls(r, &c);
}

static vln_status add_each(calls *c)
{
    vln_status status = VLN_OK;
    for (u32 i = 0; i < c->count && !status; i++) {
        vln_atom atom = VLN_NO_ATOM;
        status = vln_add_node(c->space, c->nodes.type, name_of(c, i), NODE_NAME_BYTES, &atom);
        c->wrong += atom != i;
    }
    return status;
}

static vln_status fetch_each_atom(calls *c)
{
    vln_status status = VLN_OK;
    for (u32 i = 0; i < c->count && !status; i++) {
        size_t bytes = 0;
        status = vln_fetch_node(c->space, random_node(c, i), c->fetched + i * NODE_NAME_BYTES,
                                NODE_NAME_BYTES, &bytes);
        c->wrong += bytes != NODE_NAME_BYTES;
    }
    return status;
}

void atoms_add_one_row(row *r)
{
    calls c = prepare_calls(r);
    MEASURE(r, renew_space(r, &c.space), add_each(&c));
    must(r->ctx, fetch_each_atom(&c));
    finish_calls(r, &c);
}

/* A batch leaves the atoms on the device, so the fetches pay for bringing them back. */
static void add_as_batch(row *r, calls *c)
{
    renew_space(r, &c->space);
    must(r->ctx, vln_add(c->space, &c->nodes, NULL));
    memset(c->fetched, 0, c->count * NODE_NAME_BYTES);
}

void atoms_fetch_one_row(row *r)
{
    calls c = prepare_calls(r);
    MEASURE(r, add_as_batch(r, &c), fetch_each_atom(&c));
    finish_calls(r, &c);
}
