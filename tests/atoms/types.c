/* The hierarchy, declared types, and the nodes whose names are normalised. */
#include "support/spaces.h"

static vln_type_info described(const char *name)
{
    vln_type_info info = {0};
    EXPECT_OK(vln_type_describe(space, type_named(name), &info));
    return info;
}

static bool descends(const char *type, const char *ancestor)
{
    return vln_type_is(space, type_named(type), type_named(ancestor));
}

static vln_status declare(const char *name, const char *parent, const char *other)
{
    vln_type parents[] = {type_named(parent), type_named(other ? other : parent)};
    return vln_type_declare(space, name, parents, other ? 2 : 1, &(vln_type){0});
}

TEST(built_in_types_have_their_ancestors_and_traits)
{
    start_space();
    assert_true(descends("Uniprot", "Concept") && descends("Word", "Predicate"));
    assert_true(descends("Evaluation", "Edge") && descends("List", "List"));
    assert_false(descends("Concept", "Gene") || descends("List", "Node"));
    assert_true(described("And").is_unordered && described("TypeChoice").is_unordered);
    assert_true(described("Bind").is_scope && described("ConnectorDir").is_node);
    assert_false(described("List").is_unordered || described("List").is_scope);
    assert_string_equal(described("Concept").name, "ConceptNode");
    EXPECT_ERROR(vln_type_find(space, "ConceptLink", &(vln_type){0}), VLN_ERR_NOT_FOUND, "Concept");
    EXPECT_ERROR(vln_type_describe(space, 60000, &(vln_type_info){0}), VLN_ERR_INPUT, "60000");
}

TEST(a_declared_type_takes_after_its_parents_also_in_a_file)
{
    start_space();
    EXPECT_OK(declare("BagLink", "List", "Set"));
    EXPECT_OK(declare("OwnLink", "Lambda", NULL));
    load_text("(Hunch (Guess \"a\"))");
    saved_space();
    open_space();
    assert_true(described("Bag").is_unordered && descends("Bag", "List"));
    assert_true(described("Own").is_scope && !described("Own").is_guessed);
    assert_true(described("Guess").is_guessed && described("Guess").is_node);
    assert_true(described("Hunch").is_link && !described("Hunch").is_unordered);
    u64 types = vln_space_describe(space).types;
    EXPECT_OK(declare("BagLink", "List", "Set"));
    EXPECT_ERROR(declare("BagLink", "List", NULL), VLN_ERR_INPUT, "other parents");
    EXPECT_ERROR(declare("Concept", "Node", NULL), VLN_ERR_INPUT, "already");
    EXPECT_ERROR(declare("Mixed", "List", "Concept"), VLN_ERR_INPUT, "all nodes or all links");
    EXPECT_ERROR(declare("two words", "List", NULL), VLN_ERR_INPUT, "cannot name");
    assert_int_equal(vln_space_describe(space).types, types);
}

RACE_TEST(atoms_are_listed_with_or_without_their_subtypes)
{
    start_space();
    load_text("(Uniprot \"a\") (Predicate \"a\") (Concept \"a\") (Gene \"a\")");
    for (u32 subtypes = 0; subtypes < 2; subtypes++) {
        u32 *atoms = NULL;
        size_t count = 0;
        EXPECT_OK(vln_atoms_of_type(space, type_named("Concept"), subtypes, &atoms, &count));
        assert_int_equal(count, subtypes ? 3 : 1);
        EXPECT_SAME(atoms, subtypes ? U32S(0, 2, 3) : U32S(2), count);
        vln_free(ctx, atoms);
    }
}

TEST(numbers_and_type_names_have_one_spelling)
{
    EACH_PATH () {
        vln_batch ones = {{3, 7, U32S(0, 1, 4, 7), "11.01e0"}, .type = type_named("Number")};
        EXPECT_SAME(added_batch(ones), U32S(0, 0, 0), 3);
        expect_spelling(added_node("Number", "0.5,-0\t 0.1"),
                        "(NumberNode \"0.5 -0 0.100000000000000006\")");
        expect_spelling(added_node("Type", "Concept"), "(TypeNode \"ConceptNode\")");
        expect_spelling(added_node("DefinedType", "Concept"), "(DefinedTypeNode \"Concept\")");
        EXPECT_ERROR(vln_add_node(space, ones.type, "1 x", 3, NULL), VLN_ERR_INPUT, "\"x\"");
    }
}

TEST(a_new_type_cannot_change_what_a_type_node_means)
{
    start_space();
    load_text("(Type 'Odd)");
    EXPECT_ERROR(declare("OddNode", "Concept", NULL), VLN_ERR_INPUT, "(TypeNode \"Odd\")");
    EXPECT_OK(declare("Odd", "Concept", NULL));
    expect_spelling(atom_spelled("(Type 'Odd)"), "(TypeNode \"Odd\")");
}
