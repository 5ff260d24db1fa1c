/* Steps that write and read values. */
#include "support/steps.h"

/* One of a few, so that values meet. */
static u32 random_key(void)
{
    u32 id = random_below(3);
    return plain.atoms[id].items ? id : random_atom();
}

static void expect_stored(u32 atom, u32 key, const vln_value *expected, u32 inner)
{
    vln_value *value = NULL;
    EXPECT_OK(vln_get_value(space, atom, key, &value));
    expect_same_value(value, expected, inner);
    vln_free(ctx, value);
}

void step_set_values(u32 n)
{
    for (u32 i = 0; i < LESSER(n, 200); i++) {
        u32 atom = random_atom();
        plain_entry *e = plain_entry_for(atom, random_below(4) ? random_key() : random_atom());
        expect_stored(atom, e->key, e->value, e->inner);
        e->inner = random_atom();
        e->value = random_below(5) ? random_value(e->inner) : NULL;
        EXPECT_OK(vln_set_value(space, atom, e->key, e->value));
    }
}

static const vln_value *float_value(const double *floats, u32 count)
{
    vln_value *value = ARRAY(vln_value, 1);
    *value = (vln_value){VLN_FLOATS, count, .floats = floats};
    return value;
}

void step_set_floats(u32 n)
{
    u32 key = random_key();
    u32 width = random_below(4);
    const u32 *atoms = random_atoms(n);
    const double *floats = random_doubles(n * width);
    EXPECT_OK(vln_set_floats(space, PLACED(atoms, n), n, key, PLACED(floats, n * width), width));
    for (u32 i = 0; i < n; i++)
        plain_entry_for(atoms[i], key)->value = float_value(floats + i * width, width);
}

static const vln_value *sum_of(const vln_value *old, const double *floats, u32 width)
{
    u32 had = old ? old->count : 0;
    double *sum = ARRAY(double, GREATER(had, width));
    for (u32 i = 0; i < GREATER(had, width); i++)
        sum[i] = i >= had ? floats[i] : i >= width ? old->floats[i] : old->floats[i] + floats[i];
    return float_value(sum, GREATER(had, width));
}

/* Most batches avoid values of other kinds, one of which must undo the whole call. */
void step_add_floats(u32 n)
{
    u32 key = random_key();
    u32 width = random_below(4);
    bool careful = random_below(4);
    bool refused = false;
    u32 *atoms = ARRAY(u32, n);
    u32 count = 0;
    for (u32 i = 0; i < n; i++) {
        const vln_value *old = plain_entry_for(atoms[count] = random_atom(), key)->value;
        bool other_kind = old && old->kind != VLN_FLOATS;
        count += !(other_kind && careful);
        refused |= other_kind && !careful;
    }
    double *floats = ARRAY(double, n *width);
    for (u32 i = 0; i < n * width; i++)
        floats[i] = random_below(1000) / 7.0;
    vln_status status =
        vln_add_floats(space, PLACED(atoms, n), count, key, PLACED(floats, n * width), width);
    EXPECT_ERROR(status, refused ? VLN_ERR_KIND : VLN_OK, "");
    for (u32 i = 0; i < count && !refused; i++) {
        plain_entry *e = plain_entry_for(atoms[i], key);
        e->value = sum_of(e->value, floats + i * width, width);
    }
}

void step_get_floats(u32 n)
{
    u32 key = random_key();
    u32 index = random_below(3);
    const u32 *atoms = random_atoms(n);
    double *floats = PLACED(random_doubles(n), n);
    bool *found = PLACED(ARRAY(bool, n), n);
    EXPECT_OK(vln_get_floats(space, PLACED(atoms, n), n, key, index, floats, found));
    floats = FETCHED(floats, n);
    found = FETCHED(found, n);
    for (u32 i = 0; i < n; i++) {
        const vln_value *value = plain_entry_for(atoms[i], key)->value;
        bool has = value && value->kind == VLN_FLOATS && index < value->count;
        assert_int_equal(found[i], has);
        EXPECT_SAME(floats + i, has ? value->floats + index : &(double){0}, 1);
    }
}

void expect_plain_values(const u32 *ids)
{
    u64 total = 0;
    for (u32 id = 0; id < plain.id_limit; id++) {
        u32 *keys = NULL;
        size_t count = 0;
        size_t seen = 0;
        if (plain.atoms[id].items)
            EXPECT_OK(vln_keys(space, ids[id], &keys, &count));
        for (const plain_entry *e = plain.atoms[id].entries; e; seen += !!e->value, e = e->next)
            if (e->value)
                expect_stored(ids[id], ids[e->key], e->value, ids[e->inner]);
        assert_int_equal(count, seen);
        for (size_t i = 1; i < count; i++)
            assert_true(keys[i - 1] < keys[i]);
        vln_free(ctx, keys);
        total += count;
    }
    assert_int_equal(vln_space_describe(space).values, total);
}
