/* Steps that add, find and delete atoms. */
#include "support/steps.h"

static vln_type node_types[4], link_types[6];

void start_both_spaces(void)
{
    const char *nodes[] = {"Concept", "Predicate", "OwnNode", "Guess"};
    const char *links[] = {"Edge", "List", "Set", "And", "OwnLink", "Hunch"};
    start_space();
    load_text("(Hunch (Guess \"\")) (declare-type 'OwnNode 'Concept) (declare-type 'OwnLink 'Set)");
    vln_space_clear(space);
    plain_clear();
    for (size_t i = 0; i < COUNT_OF(nodes); i++)
        node_types[i] = type_named(nodes[i]);
    for (size_t i = 0; i < COUNT_OF(links); i++)
        link_types[i] = type_named(links[i]);
}

vln_type random_type(bool of_node)
{
    return of_node ? node_types[random_below(COUNT_OF(node_types))]
                   : link_types[random_below(COUNT_OF(link_types))];
}

u32 random_atom(void)
{
    u32 id = (random_below(2) ? random_below : random_zipf)(plain.id_limit);
    while (!plain.atoms[id].items)
        id = (id + 1) % plain.id_limit;
    return id;
}

u32 *random_atoms(u32 n)
{
    u32 *atoms = ARRAY(u32, n);
    for (u32 i = 0; i < n; i++)
        atoms[i] = random_atom();
    return atoms;
}

static int rising(const void *a, const void *b)
{
    return COMPARE(*(const u32 *)a, *(const u32 *)b);
}

static bool is_unordered(vln_type type)
{
    return type == link_types[2] || type == link_types[3] || type == link_types[4];
}

static plain_atom in_order(plain_atom atom)
{
    if (is_unordered(atom.type)) {
        void *sorted = memcpy(ARRAY(u32, atom.length), atom.items, plain_bytes(atom));
        qsort(sorted, atom.length, sizeof(u32), rising);
        atom.items = sorted;
    }
    return atom;
}

/* New or stored. A wide unordered link sends its batch to the host, so few batches have one. */
static plain_atom random_content(bool is_node, vln_type type, u32 batch_size)
{
    plain_atom stored = plain.count ? plain.atoms[random_atom()] : (plain_atom){0};
    if (stored.items && stored.type == type)
        return stored;
    if (is_node) {
        vln_string name = random_name();
        return (plain_atom){name.text, (u32)name.bytes, type, true};
    }
    bool wide = !random_below(is_unordered(type) ? 8 * batch_size + 50 : batch_size + 50);
    u32 arity = !plain.count ? 0 : wide ? 1021 + random_below(5) : random_below(4);
    return (plain_atom){random_atoms(arity), arity, type};
}

static vln_batch placed_batch(const plain_atom *atoms, u32 n, bool nodes, bool one_type)
{
    size_t width = nodes ? 1 : sizeof(u32);
    u32 *start = ARRAY(u32, n + 1);
    vln_type *types = ARRAY(vln_type, n);
    for (u32 i = 0; i < n; i++)
        start[i + 1] = start[i] + atoms[i].length;
    char *items = ARRAY(char, start[n] * width);
    for (u32 i = 0; i < n; i++) {
        memcpy(items + start[i] * width, atoms[i].items, plain_bytes(atoms[i]));
        types[i] = atoms[i].type;
    }
    const void *all = PLACED(items, start[n] * width);
    return (vln_batch){{n, start[n], PLACED(start, n + 1), nodes ? all : NULL, nodes ? NULL : all},
                       one_type ? NULL : PLACED(types, n),
                       types[0]};
}

static void resolve_both(u32 n, bool nodes, bool adding)
{
    bool one_type = !random_below(4);
    plain_atom *atoms = ARRAY(plain_atom, n);
    for (u32 i = 0; i < n; i++) {
        vln_type type = i && one_type ? atoms[0].type : random_type(nodes);
        atoms[i] = i && !random_below(8) ? atoms[random_below(i)] : random_content(nodes, type, n);
        if (!adding && !nodes && !random_below(8))
            atoms[i] = (plain_atom){memset(ARRAY(u32, 1), 0xFF, sizeof(u32)), 1, type};
    }
    vln_batch batch = placed_batch(atoms, n, nodes, one_type);
    u32 *ids = PLACED(ARRAY(u32, n), n);
    EXPECT_OK((adding ? vln_add : vln_find)(space, &batch, ids));
    ids = FETCHED(ids, n);
    for (u32 i = 0; i < n; i++)
        assert_int_equal(ids[i], (adding ? plain_add : plain_find)(in_order(atoms[i])));
}

void step_add_nodes(u32 n)
{
    resolve_both(n, true, true);
}

void step_add_links(u32 n)
{
    resolve_both(n, false, true);
}

void step_find(u32 n)
{
    resolve_both(n, true, false);
    resolve_both(n, false, false);
}

void step_add_singly(u32 n)
{
    for (u32 i = 0; i < LESSER(n, 200); i++) {
        bool is_node = !random_below(3);
        plain_atom a = random_content(is_node, random_type(is_node), 1);
        u32 id = 0;
        EXPECT_OK(is_node ? vln_find_node(space, a.type, a.items, a.length, &id)
                          : vln_find_link(space, a.type, a.items, a.length, &id));
        assert_int_equal(id, plain_find(in_order(a)));
        EXPECT_OK(is_node ? vln_add_node(space, a.type, a.items, a.length, &id)
                          : vln_add_link(space, a.type, a.items, a.length, &id));
        assert_int_equal(id, plain_add(in_order(a)));
    }
}

/* Few atoms, since each takes others with it, and some ids that are not in use. */
void step_delete(u32 n)
{
    bool recursive = random_below(2);
    n = 1 + random_below(recursive ? n / 50 + 2 : 3);
    u32 *atoms = ARRAY(u32, n);
    for (u32 i = 0; i < n; i++)
        atoms[i] = random_below(plain.id_limit + 2);
    vln_status status = vln_delete(space, PLACED(atoms, n), n, recursive);
    EXPECT_ERROR(status, plain_delete(atoms, n, recursive) ? VLN_OK : VLN_ERR_IN_USE, "");
    assert_int_equal(atom_total(), plain.count);
}
