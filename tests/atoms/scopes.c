/* Links that are not told apart by their content alone: scopes and states. */
#include "support/spaces.h"

#include <stdio.h>

#define X "(Variable \"x\")"
#define Y "(Variable \"y\")"
#define Z "(Variable \"z\")"
#define TYPED(variable, type) "(TypedVariable " variable " (Type '" type "))"

static u32 loaded(const char *text)
{
    load_text(text);
    return atom_spelled(text);
}

static const struct {
    bool same;
    const char *first, *second;
} pairs[] = {
    {true, "(Lambda " X "(List " X "))", "(Lambda " Y "(List " Y "))"},
    {false, "(Lambda " X "(List " X "))", "(Scope " Y "(List " Y "))"},
    {false, "(Lambda " X "(List " X Y "))", "(Lambda " X "(List " X Z "))"},
    {false, "(Lambda " X "(List " X Y "))", "(Lambda " Y "(List " Y Y "))"},
    {true, "(Lambda (VariableList " X Y ")(List " X Y "))",
     "(Lambda (VariableList " Y X ")(List " Y X "))"},
    {false, "(Lambda (VariableList " X Y ")(List " X Y "))",
     "(Lambda (VariableList " X Y ")(List " Y X "))"},
    {true, "(Lambda (VariableSet " X Y ")(List " X Y "))",
     "(Lambda (VariableSet " X Y ")(List " Y X "))"},
    {true, "(Lambda " TYPED(X, "Concept") X ")", "(Lambda " TYPED(Y, "Concept") Y ")"},
    {false, "(Lambda " TYPED(X, "Concept") X ")", "(Lambda " TYPED(Y, "Gene") Y ")"},
    {false, "(Lambda (VariableSet " TYPED(X, "Gene") Y ")(List " X Y "))",
     "(Lambda (VariableSet " TYPED(X, "Gene") Y ")(List " Y X "))"},
    {true, "(Lambda (And (List " X Y ")(Edge " Y ")))",
     "(Lambda (And (Edge " Z ")(List " Y Z ")))"},
    {false, "(Lambda (And (List " X Y ")(Edge " Y ")))",
     "(Lambda (And (List " X Y ")(Edge " X ")))"},
    {false, "(Lambda (List " X "))", "(Lambda (List (Glob \"x\")))"},
    {true, "(Lambda " X "(Lambda " Y "(List " X Y ")))",
     "(Lambda " Y "(Lambda " X "(List " Y X ")))"},
    {false, "(Lambda " X "(Lambda " Y "(List " X Y ")))",
     "(Lambda " X "(Lambda " Y "(List " Y X ")))"},
    {true, "(Lambda " X "(List " X "(Lambda " X X ")))",
     "(Lambda " Y "(List " Y "(Lambda " Z Z ")))"},
    {false, "(Lambda " X "(Lambda " X X "))", "(Lambda " X "(Lambda " Y X "))"},
    {false, "(Lambda " X "(List " X "(Quote " X ")))", "(Lambda " Y "(List " Y "(Quote " Y ")))"},
    {true, "(Lambda " X "(List " X "(Quote " X ")))", "(Lambda " Y "(List " Y "(Quote " X ")))"},
    {true, "(Lambda " X "(Quote (Unquote " X ")))", "(Lambda " Y "(Quote (Unquote " Y ")))"},
    {true, "(Set (Lambda " X X ")(Concept \"a\"))", "(Set (Concept \"a\")(Lambda " Y Y "))"},
};

TEST(scopes_are_equal_up_to_the_names_of_bound_variables)
{
    for (size_t i = 0; i < 2 * COUNT_OF(pairs); i++) {
        start_space();
        u32 first = loaded(pairs[i / 2].first);
        u64 before = atom_total();
        if (i % 2) {
            saved_space();
            open_space();
        }
        assert_int_equal(atom_spelled(pairs[i / 2].second), pairs[i / 2].same ? first : NONE);
        assert_int_equal(loaded(pairs[i / 2].second) == first, pairs[i / 2].same);
        assert_int_equal(atom_total() == before, pairs[i / 2].same);
    }
}

TEST(a_scope_keeps_its_first_spelling_until_it_is_deleted)
{
    EACH_PATH () {
        u32 x = added_node("Variable", "x");
        u32 y = added_node("Variable", "y");
        vln_batch batch = links_of_two("Lambda", U32S(x, x, y, y, x, y), 3);
        EXPECT_SAME(added_batch(batch), U32S(2, 2, 3), 3);
        expect_spelling(2, "(LambdaLink (VariableNode \"x\") (VariableNode \"x\"))");
        EXPECT_OK(vln_delete(space, U32S(2), 1, false));
        expect_spelling(LINK_OF("Lambda", y, y),
                        "(LambdaLink (VariableNode \"y\") (VariableNode \"y\"))");
    }
}

enum { VERTICES = 6, ORDERS = 720, GRAPHS = 250 };

/* A graph is a bit for each edge. */
static u64 renamed(u64 graph, const u32 *names)
{
    u64 result = 0;
    for (u32 edge = 0; edge < VERTICES * VERTICES; edge++)
        result |= (graph >> edge & 1)
                  << (names[edge / VERTICES] * VERTICES + names[edge % VERTICES]);
    return result;
}

static u64 least_renaming(u64 graph)
{
    u64 least = graph;
    for (u32 order = 0; order < ORDERS; order++) {
        u32 names[VERTICES] = {0};
        for (u32 i = 0, rest = order; i < VERTICES; rest /= ++i) {
            names[i] = names[rest % (i + 1)];
            names[rest % (i + 1)] = i;
        }
        least = LESSER(least, renamed(graph, names));
    }
    return least;
}

/* Cycles, whose vertices all look alike, and sometimes one more edge. */
static u64 random_graph(void)
{
    const u32 *next = random_permutation(VERTICES);
    u64 graph = (u64)random_below(2) << random_below(VERTICES * VERTICES);
    for (u32 i = 0; i < VERTICES; i++)
        graph |= 1ULL << (i * VERTICES + next[i]);
    return graph;
}

static u32 graph_scope(u64 graph, const char *declaration)
{
    const u32 *names = random_permutation(VERTICES + 3);
    u32 variables[VERTICES];
    u32 edges[VERTICES + 1];
    u32 count = 0;
    for (u32 i = 0; i < VERTICES; i++)
        variables[i] = added_node("Variable", (char[]){(char)('a' + names[i]), 0});
    for (u32 edge = 0; edge < VERTICES * VERTICES; edge++)
        if (graph >> edge & 1)
            edges[count++] =
                LINK_OF("List", variables[edge / VERTICES], variables[edge % VERTICES]);
    u32 body = added_link("And", edges, count);
    return declaration ? LINK_OF("Lambda", added_link(declaration, variables, VERTICES), body)
                       : LINK_OF("Lambda", body);
}

TEST(random_scopes_are_equal_only_if_some_renaming_makes_them_so)
{
    const char *declarations[] = {"VariableList", "VariableSet", NULL};
    for (size_t form = 0; form < COUNT_OF(declarations); form++) {
        u64 classes[GRAPHS];
        u32 atoms[GRAPHS];
        start_space();
        for (u32 i = 0; i < GRAPHS; i++) {
            u64 graph = random_graph();
            classes[i] = form ? least_renaming(graph) : graph;
            atoms[i] = graph_scope(graph, declarations[form]);
            assert_int_equal(graph_scope(graph, declarations[form]), atoms[i]);
            for (u32 j = 0; j < i; j++)
                assert_int_equal(atoms[i] == atoms[j], classes[i] == classes[j]);
        }
    }
}

TEST(a_state_replaces_the_one_with_the_same_first_member)
{
    EACH_PATH () {
        const u32 *n = added_batch(numbered_nodes(0, 3));
        u32 pattern = LINK_OF("State", n[0], added_node("Variable", "x"));
        u32 other = LINK_OF("State", n[1], n[0]);
        added_batch(links_of_two("State", U32S(n[0], n[1], n[0], n[2]), 2));
        u32 found[2];
        vln_batch both = links_of_two("State", U32S(n[0], n[1], n[0], n[2]), 2);
        EXPECT_OK(vln_find(space, &both, found));
        assert_true(found[0] == VLN_NO_ATOM && found[1] != VLN_NO_ATOM);
        assert_int_equal(vln_space_describe(space).links, 3);
        assert_int_equal(LINK_OF("State", n[1], n[0]), other);
        assert_int_equal(LINK_OF("State", n[0], added_node("Variable", "x")), pattern);
    }
}

TEST(a_state_that_is_in_use_is_not_replaced)
{
    const char *uses[] = {"(List (State (Concept \"a\") (Number 1)))",
                          "(cog-set-value! (List) (List) (State (Concept \"a\") (Number 1)))"};
    const char *next = "(State (Concept \"a\") (Number 2))";
    for (size_t i = 0; i < COUNT_OF(uses); i++) {
        char together[200];
        start_space();
        snprintf(together, sizeof together, "(List %s %s)", "(State (Concept \"a\") (List))", next);
        EXPECT_ERROR(vln_load_text(space, together, strlen(together)), VLN_ERR_IN_USE, "replace");
        load_text(uses[i]);
        contents before = dumped_space(true);
        EXPECT_ERROR(vln_load_text(space, next, strlen(next)), VLN_ERR_IN_USE, "replace");
        expect_same_contents(dumped_space(true), before);
    }
}

TEST(a_batch_cannot_both_replace_a_state_and_use_it)
{
    EACH_PATH () {
        const u32 *n = added_batch(numbered_nodes(0, 2));
        u32 state = LINK_OF("State", n[0], n[0]);
        vln_batch batch = links_of_two("List", U32S(n[0], n[1], state, state), 2);
        batch.types = (vln_type[]){type_named("State"), batch.type};
        EXPECT_ERROR(vln_add(space, &batch, NULL), VLN_ERR_IN_USE, "replace");
        assert_int_equal(atom_total(), 3);
    }
}

TEST(a_state_that_its_own_batch_replaces_gets_no_id)
{
    start_space();
    u32 *nodes = added_batch(numbered_nodes(0, 3));
    u32 *ids = added_batch(links_of_two("State", U32S(nodes[0], nodes[1], nodes[0], nodes[2]), 2));
    EXPECT_SAME(ids, U32S(VLN_NO_ATOM, 3), 2);
}

/* Any two of the thirty could swap, so a search that tried each pairing would never end. */
static u32 pattern_ending_in(const char *last_clauses)
{
    char *text = ARRAY(char, 4096);
    char *end = text + sprintf(text, "(Get (And");
    for (int i = 0; i < 30; i++)
        end += sprintf(end, "(Member (Variable \"%d\") (Concept \"c\"))", i);
    sprintf(end, "%s))", last_clauses);
    return loaded(text);
}

TEST(many_interchangeable_variables_do_not_hide_a_difference)
{
    start_space();
    u32 first = pattern_ending_in("(Subset " X Y ")(Inheritance " X Y ")");
    assert_int_not_equal(pattern_ending_in("(Subset " X Y ")(Inheritance " Y X ")"), first);
    assert_int_equal(pattern_ending_in("(Subset " Z X ")(Inheritance " Z X ")"), first);
}
