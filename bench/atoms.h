/* What the rows about atoms share. Their sizes are those at the default for a GPU, and scale. */
#ifndef BENCH_ATOMS_H
#define BENCH_ATOMS_H

#include "checksum.h"

enum { NODE_NAME_BYTES = 10, ATOMS_PER_NODE = 6, MOST_LINK_TYPES = 4 };

static inline u32 scaled(const row *r, u32 size)
{
    return (u32)((u64)size * r->atoms / GPU_ATOMS);
}

/* A permutation of the numbers below n, since the factor is a larger prime. */
static inline u32 scattered(u64 i, u32 n)
{
    return (u32)(i * 2654435761U % n);
}

/* Folds a set, link by link, so that a missing, extra or misplaced link shows. */
static inline u64 fold_link(u64 print, vln_atom link)
{
    return print * 0x9E3779B97F4A7C15 + link + 1;
}

u64 fingerprint(const vln_atom *links, size_t count);
/* Below n. The frequent ones are scattered, as they are in real data. */
u32 zipf_draw(u64 draw, u32 n);
/* No key may be zero. */
u32 distinct_keys(row *r, const u64 *keys, size_t n);

void write_node_name(char *name, u32 node);
vln_type type_named(row *r, vln_space *space, const char *name);
void renew_space(row *r, vln_space **space);
/* The starts of n sequences of one length. */
const u32 *even_starts(row *r, u32 n, u32 length);
vln_batch named_nodes(row *r, vln_space *space, u32 n);

/* Nodes, and two-member links between Zipf-distributed nodes, all in host memory. */
typedef struct zipf_graph {
    vln_space *space;
    vln_batch nodes, links;
    vln_atom *ids; /* as vln_add() gave them: the nodes', and then the links' */
    u32 node_count, link_count, type_count;
    vln_type types[MOST_LINK_TYPES]; /* rising; link i has number i % type_count */
    u64 node_bytes;                  /* of the space before it had links */
} zipf_graph;

/* Its space is empty. */
zipf_graph make_zipf_graph(row *r, u32 type_count);
vln_status add_zipf_graph(zipf_graph *g);
/* Whether the ids were given in order, and are equal just where the atoms are. */
bool graph_ids_match(row *r, const zipf_graph *g);
/* What fingerprint() should give for the incoming set of each node. */
const u64 *expected_fingerprints(row *r, const zipf_graph *g);
/* Whether the set of each of `atoms`, which are on the host, has its expected fingerprint. */
bool sets_match(vln_sequences sets, const vln_atom *atoms, u32 n, const u64 *expected);

#endif
