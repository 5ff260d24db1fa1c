/* A dump loads as the space that it came from. */
#include "support/steps.h"

/* The id in the space under test, or NONE while that of a member is not known. */
static u32 counterpart(vln_space *original, plain_atom atom, const u32 *ids)
{
    vln_type_info info = {0};
    EXPECT_OK(vln_type_describe(original, atom.type, &info));
    u32 *members = ARRAY(u32, atom.length);
    for (u32 j = 0; !atom.is_node && j < atom.length; j++)
        members[j] = ids[((const u32 *)atom.items)[j]];
    u32 id = NONE;
    vln_type type = type_named(info.name);
    EXPECT_OK(atom.is_node ? vln_find_node(space, type, atom.items, atom.length, &id)
                           : vln_find_link(space, type, members, atom.length, &id));
    return id;
}

static void expect_plain_space_renumbered(vln_space *original)
{
    u32 *ids = memset(ARRAY(u32, plain.id_limit), 0xFF, plain.id_limit * sizeof(u32));
    for (u32 left = plain.count, before = NONE; left;) {
        assert_true(left < before);
        before = left;
        for (u32 id = 0; id < plain.id_limit; id++)
            if (plain.atoms[id].items && ids[id] == NONE)
                left -= (ids[id] = counterpart(original, plain.atoms[id], ids)) != NONE;
    }
    assert_int_equal(atom_total(), plain.count);
    expect_plain_values(ids);
}

TEST(random_spaces_come_back_from_their_dumps)
{
    for (u32 turn = 0; turn < 12; turn++) {
        start_both_spaces();
        step_add_nodes(200);
        step_add_links(200);
        step_delete(200);
        step_add_links(60);
        step_set_floats(50);
        step_set_values(150);
        contents text = dumped_space(turn % 2);
        vln_space *original = space;
        space = NULL;
        start_space();
        ctx->traits.least_batch = turn / 2 % 2 ? 1 : NONE;
        ctx->traits.batch_bytes = 100 << turn;
        EXPECT_OK(turn % 3 ? vln_load(space, PATHS(DUMP_PATH), NULL)
                           : vln_load_text(space, text.bytes, text.size));
        expect_plain_space_renumbered(original);
        vln_space_close(original);
    }
}

static void expect_round_trip(const char *text)
{
    start_space();
    load_text(text);
    contents first = dumped_space(true);
    for (u32 all = 0; all < 2; all++) {
        contents dump = dumped_space(all);
        start_space();
        load_text(dump.bytes);
        assert_string_equal(dumped_space(true).bytes, first.bytes);
    }
}

TEST(scopes_states_and_types_come_back_from_their_dumps)
{
    expect_round_trip("(Lambda (Variable \"x\") (List (Variable \"x\")))");
    expect_round_trip("(State (Concept \"a\") (Number 0.1 -0 1e300))");
    expect_round_trip("(Odd \"a\") (declare-type 'OddLink 'Set) (OddLink)");
    expect_round_trip("(Odd) (OddNode \"a\") (Type 'Odd)");
    expect_round_trip("(declare-type 'AnOwnNode 'Type) (AnOwn 'Concept)");
}

TEST(atoms_nest_to_the_stated_depth_and_no_further)
{
    char *text = ARRAY(char, 6 * VLN_MAX_DEPTH + 7);
    char *end = text;
    for (u32 i = 0; i <= VLN_MAX_DEPTH; i++)
        end = stpcpy(end, "(List");
    memset(end, ')', VLN_MAX_DEPTH + 1);
    EACH_PATH () {
        EXPECT_ERROR(vln_load_text(space, text, strlen(text)), VLN_ERR_LIMIT, "text:1:50001:");
        EXPECT_OK(vln_load_text(space, text + 5, strlen(text) - 6));
        dumped_space(false);
        start_space();
        EXPECT_OK(vln_load(space, PATHS(DUMP_PATH), NULL));
        assert_int_equal(atom_total(), VLN_MAX_DEPTH);
        char *spelling = NULL;
        EXPECT_ERROR(vln_atom_text(space, LINK_OF("List", VLN_MAX_DEPTH - 1), &spelling),
                     VLN_ERR_LIMIT, "deep");
    }
}
