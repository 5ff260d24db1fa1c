/* Two large incoming sets, half of each shared, scattered among many other links. */
#include "atoms.h"

enum { SHARED_LINKS = 30000, BLOCK = 48, HUBS = 2 };

/* One link in each block has the first hub, the second, or both: bit h stands for hub h. */
static u32 hubs_in(u32 link)
{
    u32 block = link / BLOCK;
    return link % BLOCK == mix(block) % BLOCK ? 1 + block % 3 : 0;
}

/* The hubs are the first nodes. A third member of its own keeps each link distinct. */
static void add_hub_links(row *r, vln_space *space, u32 n)
{
    vln_atom *members = host_zeros(r, 3 * sizeof *members * n);
#pragma omp parallel for
    for (u32 i = 0; i < n; i++) {
        for (u32 hub = 0; hub < HUBS; hub++)
            members[3 * i + hub] = hubs_in(i) >> hub & 1 ? hub : HUBS + (u32)(extend(i, hub) % n);
        members[3 * i + HUBS] = HUBS + i;
    }
    vln_batch nodes = named_nodes(r, space, HUBS + n);
    vln_batch links = {{n, 3 * n, even_starts(r, n, 3), .ids = members},
                       .type = type_named(r, space, "ListLink")};
    must(r->ctx, vln_add(space, &nodes, NULL));
    must(r->ctx, vln_add(space, &links, NULL));
}

void atoms_intersect_row(row *r)
{
    const vln_atom hubs[HUBS] = {0, 1};
    u32 shared = scaled(r, SHARED_LINKS), n = 3 * shared * BLOCK;
    vln_space *space = NULL;
    renew_space(r, &space);
    add_hub_links(r, space, n);
    must(r->ctx, vln_space_index(space));

    vln_atom *links = NULL;
    size_t count = 0;
    MEASURE(r, vln_free(r->ctx, links),
            vln_intersect(space, hubs, HUBS, VLN_ANY_TYPE, &links, &count));
    describe(r, 4 * shared, "G links", "2 x %u of %u links, %zu shared", 2 * shared, n, count);
    u64 expected = 0;
    for (u32 i = 0; i < n; i++)
        if (hubs_in(i) == 3)
            expected = fold_link(expected, HUBS + n + i);
    r->right = fingerprint(links, count) == expected;
    vln_space_close(space);
}
