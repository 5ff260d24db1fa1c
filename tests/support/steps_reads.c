/* Steps that read atoms and incoming sets. */
#include "support/steps.h"

static void expect_fetched(const u32 *candidates, u32 count, bool nodes)
{
    u32 *atoms = ARRAY(u32, count);
    u32 n = 0;
    for (u32 i = 0; i < count; i++)
        n += plain.atoms[atoms[n] = candidates[i]].is_node == nodes;
    vln_batch batch = {0};
    EXPECT_OK((nodes ? vln_fetch_nodes : vln_fetch_links)(space, PLACED(atoms, n), n, &batch));
    assert_int_equal(batch.contents.count, n);
    size_t width = nodes ? 1 : sizeof(u32);
    const u32 *start = FETCHED(batch.contents.start, n + 1);
    const vln_type *types = FETCHED(batch.types, n);
    const char *items = fetched(nodes ? (const void *)batch.contents.bytes : batch.contents.ids,
                                batch.contents.length * width);
    for (u32 i = 0; i < n; i++) {
        plain_atom expected = plain.atoms[atoms[i]];
        assert_int_equal(types[i], expected.type);
        assert_int_equal(start[i + 1] - start[i], expected.length);
        EXPECT_SAME(items + start[i] * width, expected.items, plain_bytes(expected));
    }
    vln_batch_free(ctx, &batch);
}

/* Returns them. */
static const u32 *expect_atoms_of_type(vln_type type)
{
    u32 *expected = ARRAY(u32, plain.id_limit);
    u32 n = 0;
    for (u32 id = 0; id < plain.id_limit; id++)
        if (plain.atoms[id].items && (type == VLN_ANY_TYPE || type == plain.atoms[id].type))
            expected[n++] = id;
    u32 *atoms = NULL;
    size_t count = 0;
    EXPECT_OK(vln_atoms_of_type(space, type, false, &atoms, &count));
    assert_int_equal(count, n);
    EXPECT_SAME(atoms, expected, n);
    vln_free(ctx, atoms);
    return expected;
}

void step_fetch(u32 n)
{
    expect_fetched(random_atoms(n), n, true);
    expect_fetched(random_atoms(n), n, false);
    if (!random_below(3))
        expect_atoms_of_type(random_type(random_below(2)));
}

static void expect_incoming(const u32 *atoms, u32 n, vln_type type)
{
    vln_sequences all = plain_incoming(type);
    vln_sequences sets = {0};
    EXPECT_OK(vln_incoming(space, PLACED(atoms, n), n, type, &sets));
    assert_int_equal(sets.count, n);
    const u32 *start = FETCHED(sets.start, n + 1);
    const u32 *links = FETCHED(sets.ids, sets.length);
    for (u32 i = 0; i < n; i++) {
        u32 size = all.start[atoms[i] + 1] - all.start[atoms[i]];
        assert_int_equal(start[i + 1] - start[i], size);
        EXPECT_SAME(links + start[i], all.ids + all.start[atoms[i]], size);
    }
    vln_sequences_free(ctx, &sets);
}

static vln_type random_filter(void)
{
    return random_below(2) ? VLN_ANY_TYPE : random_type(false);
}

void step_incoming(u32 n)
{
    vln_type type = random_filter();
    expect_incoming(random_atoms(n), n, type);
}

/* Of the members of a link, where it can, so that there is something to find. */
void step_intersect(u32 n)
{
    vln_type type = random_filter();
    vln_sequences all = plain_incoming(type);
    for (u32 turn = 0; turn < LESSER(n, scaled(12, 2)); turn++) {
        u32 link = random_atom();
        u32 given = plain_arity(link) ? LESSER(plain_arity(link), 3) : 2;
        const u32 *atoms = plain_arity(link) ? plain.atoms[link].items : random_atoms(given);
        u32 *links = NULL;
        size_t count = 0;
        size_t seen = 0;
        EXPECT_OK(vln_intersect(space, PLACED(atoms, given), given, type, &links, &count));
        const u32 *found = FETCHED(links, count);
        for (u32 at = all.start[atoms[0]]; at < all.start[atoms[0] + 1]; at++)
            if (plain_contains(all.ids[at], atoms[given / 2]) &&
                plain_contains(all.ids[at], atoms[given - 1]))
                assert_true(seen < count && found[seen++] == all.ids[at]);
        assert_int_equal(count, seen);
        vln_free(ctx, links);
    }
}

void expect_plain_space(void)
{
    const u32 *atoms = expect_atoms_of_type(VLN_ANY_TYPE);
    expect_fetched(atoms, plain.count, true);
    expect_fetched(atoms, plain.count, false);
    expect_incoming(atoms, plain.count, VLN_ANY_TYPE);
    u32 *ids = ARRAY(u32, plain.id_limit);
    u32 nodes = 0;
    for (u32 id = 0; id < plain.id_limit; id++)
        nodes += plain.atoms[ids[id] = id].is_node;
    expect_plain_values(ids);
    vln_space_info info = vln_space_describe(space);
    assert_int_equal(info.nodes, nodes);
    assert_int_equal(info.links, plain.count - nodes);
    assert_true(info.id_limit >= plain.id_limit);
}
