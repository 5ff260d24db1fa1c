/* Single behaviours of a space, by example. */
#include "support/spaces.h"

static void expect_links_of(u32 atom, const u32 *expected, u32 count)
{
    vln_sequences sets = {0};
    EXPECT_OK(vln_incoming(space, &atom, 1, VLN_ANY_TYPE, &sets));
    assert_int_equal(sets.length, count);
    EXPECT_SAME(sets.ids, expected, count);
    vln_sequences_free(ctx, &sets);
}

static void expect_shared(u32 a, u32 b, const u32 *expected, u32 count)
{
    u32 *links = NULL;
    size_t found = 0;
    EXPECT_OK(vln_intersect(space, U32S(a, b), 2, VLN_ANY_TYPE, &links, &found));
    assert_int_equal(found, count);
    EXPECT_SAME(links, expected, count);
    vln_free(ctx, links);
}

TEST(an_incoming_set_is_never_stale)
{
    EACH_PATH () {
        u32 a = added_node("Concept", "a");
        u32 first = LINK_OF("List", a);
        expect_links_of(a, &first, 1);
        u32 second = LINK_OF("List", a, first);
        expect_links_of(a, U32S(first, second), 2);
        EXPECT_OK(vln_delete(space, &second, 1, false));
        expect_links_of(a, &first, 1);
    }
}

TEST(an_atom_that_is_newer_than_the_index_is_in_no_link)
{
    EACH_PATH () {
        u32 a = added_node("Concept", "a");
        EXPECT_OK(vln_space_index(space));
        expect_links_of(LINK_OF("List", a, a), NULL, 0);
    }
}

RACE_TEST(a_link_is_listed_once_however_often_it_has_the_atom)
{
    EACH_PATH () {
        const u32 *n = added_batch(numbered_nodes(0, 2));
        u32 links[] = {LINK_OF("List", n[0], n[0]), LINK_OF("List", n[0], n[1], n[0])};
        expect_links_of(n[0], links, 2);
        expect_shared(n[0], n[1], links + 1, 1);
        expect_shared(n[1], n[0], links + 1, 1);
    }
}

TEST(incoming_links_come_by_type_and_then_by_id)
{
    EACH_PATH () {
        u32 a = added_node("Concept", "a");
        EXPECT_OK(vln_space_index(space));
        load_text("(Early) (Late)");
        u32 late = LINK_OF("Late", a);
        u32 expected[] = {LINK_OF("Early", a), late, LINK_OF("Late", a, a)};
        expect_links_of(a, expected, 3);
        expect_shared(a, a, expected, 3);
    }
}

TEST(two_hubs_share_only_the_links_that_have_both)
{
    const u32 n = 60000;
    EACH_PATH () {
        added_batch(numbered_nodes(0, n + 2));
        u32 *members = ARRAY(u32, 2 * n);
        for (u32 i = 0; i < n; i++)
            memcpy(members + 2 * i, U32S(i % 2, i + 2), 2 * sizeof(u32));
        added_batch(links_of_two("List", members, n));
        expect_shared(0, 1, added_batch(links_of_two("List", U32S(0, 1, 1, 0), 2)), 2);
    }
}

TEST(members_must_exist_so_no_link_contains_itself)
{
    EACH_PATH () {
        u32 a = added_node("Concept", "a");
        vln_type list = type_named("List");
        EXPECT_ERROR(vln_add_link(space, list, U32S(a + 1), 1, NULL), VLN_ERR_NOT_FOUND, "exist");
        vln_batch batch = links_of_two("List", U32S(a, a, a, a + 1), 2);
        EXPECT_ERROR(vln_add(space, &batch, NULL), VLN_ERR_NOT_FOUND, "link 1");
        assert_int_equal(atom_total(), 1);
    }
}

TEST(a_fetch_fills_only_its_room_and_gives_the_whole_length)
{
    start_space();
    u32 node = added_node("Concept", "abcdefgh");
    char name[] = "......";
    u32 members[] = {7, 7};
    size_t length = 0;
    EXPECT_OK(vln_fetch_node(space, node, name, 4, &length));
    assert_string_equal(name, "abcd..");
    assert_int_equal(length, 8);
    EXPECT_OK(vln_fetch_link(space, LINK_OF("List", node, node, node), members, 1, &length));
    EXPECT_SAME(members, U32S(node, 7), 2);
    assert_int_equal(length, 3);
}

TEST(names_and_arities_may_need_more_than_16_bits)
{
    const u32 n = 65537;
    EACH_PATH () {
        const char *name = (const char *)random_values(n, 64);
        u32 node = *added_batch((vln_batch){{1, n, U32S(0, n), name}, .type = type_named("Node")});
        vln_batch wide = {{1, n, U32S(0, n), NULL, ARRAY(u32, n)}, .type = type_named("List")};
        char *stored = ARRAY(char, n);
        size_t length = 0;
        EXPECT_OK(vln_fetch_link(space, *added_batch(wide), NULL, 0, &length));
        assert_int_equal(length, n);
        EXPECT_OK(vln_fetch_node(space, node, stored, n, &length));
        assert_int_equal(length, n);
        EXPECT_SAME(stored, name, n);
    }
}

TEST(a_wrong_kind_and_an_absent_atom_are_different_errors)
{
    EACH_PATH () {
        u32 node = added_node("Concept", "a");
        u32 list = LINK_OF("List", node);
        vln_batch batch = {0};
        EXPECT_ERROR(vln_fetch_nodes(space, U32S(node, list), 2, &batch), VLN_ERR_KIND, "ListLink");
        EXPECT_ERROR(vln_fetch_links(space, U32S(list, 9), 2, &batch), VLN_ERR_NOT_FOUND, "9");
        EXPECT_ERROR(vln_fetch_link(space, node, NULL, 0, &(size_t){0}), VLN_ERR_KIND, "link");
        EXPECT_ERROR(vln_fetch_type(space, 9, &(vln_type){0}), VLN_ERR_NOT_FOUND, "9");
        EXPECT_ERROR(vln_incoming(space, U32S(9), 1, VLN_ANY_TYPE, &batch.contents),
                     VLN_ERR_NOT_FOUND, "9");
        EXPECT_ERROR(vln_set_floats(space, U32S(9), 1, node, NULL, 0), VLN_ERR_NOT_FOUND, "9");
        EXPECT_ERROR(vln_delete(space, &node, 1, false), VLN_ERR_IN_USE, "link 1");
        batch = links_of_two("Concept", U32S(node, node), 1);
        EXPECT_ERROR(vln_add(space, &batch, NULL), VLN_ERR_KIND, "ConceptNode");
        batch.type = 60000;
        EXPECT_ERROR(vln_add(space, &batch, NULL), VLN_ERR_INPUT, "60000");
    }
}

TEST(equal_content_gets_the_same_id_and_no_more_room)
{
    EACH_PATH () {
        const u32 *ids = added_batch(numbered_nodes(0, 3000));
        u64 bytes = vln_space_describe(space).bytes;
        for (u32 turn = 0; turn < 5; turn++)
            EXPECT_SAME(added_batch(numbered_nodes(0, 3000)), ids, 3000);
        assert_int_equal(vln_space_describe(space).bytes, bytes);
    }
}

TEST(a_space_grows_past_a_million_atoms)
{
    const u32 n = (1 << 20) + 1;
    start_space();
    assert_int_equal(added_batch(numbered_nodes(0, n))[n - 1], n - 1);
    expect_links_of(n - 1, U32S(LINK_OF("List", n - 1)), 1);
    EXPECT_OK(vln_delete(space, U32S(n - 1), 1, true));
    assert_int_equal(atom_total(), n - 1);
}

TEST(empty_batches_and_empty_spaces_are_legal)
{
    EACH_PATH () {
        saved_space();
        open_space();
        vln_batch batch = numbered_nodes(0, 1);
        u32 found = 0;
        EXPECT_OK(vln_find(space, &batch, &found));
        assert_int_equal(found, VLN_NO_ATOM);
        added_batch(numbered_nodes(0, 0));
        EXPECT_OK(vln_delete(space, NULL, 0, false));
        EXPECT_OK(vln_fetch_nodes(space, NULL, 0, &batch));
        vln_batch_free(ctx, &batch);
        EXPECT_OK(vln_incoming(space, NULL, 0, VLN_ANY_TYPE, &batch.contents));
        vln_batch_free(ctx, &batch);
        assert_int_equal(dumped_space(true).size, 0);
    }
}

RACE_TEST(kernels_can_read_a_space_from_a_file)
{
    start_space();
    u32 node = added_node("Concept", "a");
    saved_space();
    open_space();
    ctx->traits.least_batch = 1;
    vln_batch batch = {0};
    EXPECT_OK(vln_fetch_nodes(space, &node, 1, &batch));
    assert_true(batch.contents.length == 1 && batch.contents.bytes[0] == 'a');
    vln_batch_free(ctx, &batch);
}

TEST(null_arrays_and_bad_starts_are_refused)
{
    EACH_PATH () {
        u32 a = added_node("Concept", "a");
        vln_batch batch = {0};
        vln_value text = {VLN_STRINGS, 1, .strings = &(vln_string){NULL, 1}};
        EXPECT_ERROR(vln_delete(space, NULL, 1, true), VLN_ERR_INPUT, "null");
        EXPECT_ERROR(vln_fetch_nodes(space, NULL, 1, &batch), VLN_ERR_INPUT, "null");
        EXPECT_ERROR(vln_incoming(space, NULL, 1, 0, &batch.contents), VLN_ERR_INPUT, "null");
        EXPECT_ERROR(vln_set_floats(space, &a, 1, a, NULL, 1), VLN_ERR_INPUT, "null");
        EXPECT_ERROR(vln_get_floats(space, &a, 1, a, 0, NULL, NULL), VLN_ERR_INPUT, "null");
        EXPECT_ERROR(vln_load_text(space, NULL, 1), VLN_ERR_INPUT, "null");
        batch = (vln_batch){{2, 2, U32S(0, 3, 2), "ab"}, .type = type_named("Concept")};
        EXPECT_ERROR(vln_add(space, &batch, NULL), VLN_ERR_INPUT, "");
        batch = links_of_two("List", NULL, 1);
        EXPECT_ERROR(vln_add(space, &batch, NULL), VLN_ERR_INPUT, "");
        EXPECT_ERROR(vln_set_value(space, a, a, &text), VLN_ERR_INPUT, "null");
        assert_int_equal(atom_total(), 1);
    }
}

static contents saved_after_reuse(bool saving_between)
{
    start_space();
    added_batch(numbered_nodes(0, 5));
    EXPECT_OK(vln_delete(space, U32S(1), 1, false));
    if (saving_between)
        saved_space();
    added_node("Concept", "later");
    return saved_space();
}

TEST(an_earlier_save_does_not_change_the_bytes_of_a_later_one)
{
    expect_same_contents(saved_after_reuse(true), saved_after_reuse(false));
}
