/* Allocations that fail, and files that are damaged. */
#include "support/steps.h"

static void fill_both_spaces(u32 n)
{
    seed_random("the same each time");
    start_both_spaces();
    step_add_nodes(n);
    step_add_links(n);
    step_set_values(n / 2);
    for (u32 turn = 0; turn < 4; turn++)
        step_delete(n);
    step_incoming(n);
}

static vln_status add_nodes(void)
{
    vln_batch batch = {{3, 9, U32S(0, 3, 6, 9), "onetwoone"}, .type = type_named("Gene")};
    return vln_add(space, &batch, NULL);
}

static vln_status add_floats(void)
{
    const u32 *atoms = random_atoms(300);
    return vln_set_floats(space, atoms, 300, atoms[0], random_doubles(600), 2);
}

static vln_status delete_atoms(void)
{
    return vln_delete(space, random_atoms(4), 4, true);
}

static vln_status load_all_sorts(void)
{
    const char *text = "(List (Fresh \"a\" (stv 1 0)) (Gene \"b\")) (define g (Gene \"b\"))"
                       "(Lambda (Variable \"x\") (Variable \"x\")) (State g g) (State g (List))"
                       "(cog-set-value! g g (LinkValue g)) (cog-extract-recursive! g)";
    return vln_load_text(space, text, strlen(text));
}

static vln_status save(void)
{
    return vln_space_save(space, "other.vln");
}

static vln_status read_all_sorts(void)
{
    const u32 *atoms = random_atoms(5);
    vln_batch batch = {0};
    vln_sequences sets = {0};
    u32 *links = NULL;
    vln_status status = vln_incoming(space, atoms, 5, VLN_ANY_TYPE, &sets);
    status = status ? status : vln_intersect(space, atoms, 2, VLN_ANY_TYPE, &links, &(size_t){0});
    status = status ? status : vln_get_floats(space, atoms, 5, *atoms, 0, (double[5]){0}, NULL);
    status = status ? status
                    : (plain.atoms[*atoms].is_node ? vln_fetch_nodes
                                                   : vln_fetch_links)(space, atoms, 1, &batch);
    vln_sequences_free(ctx, &sets);
    vln_batch_free(ctx, &batch);
    vln_free(ctx, links);
    return status;
}

/* A space may keep room that it gained before the failure, so leaks show only once it is closed. */
static void starve(vln_status (*call)(void), bool from_file)
{
    contents expected = {0};
    u64 in_use = ctx->memory.in_use;
    for (u64 fault = 0, reached = true; reached; fault++) {
        fill_both_spaces(24);
        if (from_file) {
            saved_space();
            open_space();
        }
        u64 types = vln_space_describe(space).types;
        seed_random("the call");
        ctx->memory.fail_at = fault ? ctx->memory.serial + fault : 0;
        vln_status status = call();
        reached = ctx->memory.serial >= ctx->memory.fail_at;
        ctx->memory.fail_at = 0;
        EXPECT_ERROR(status, fault && reached ? VLN_ERR_MEMORY : VLN_OK, "");
        if (status) {
            assert_int_equal(vln_space_describe(space).types, types);
            expect_plain_space();
            seed_random("the call");
            EXPECT_OK(call());
        }
        expected = fault ? expected : dumped_space(true);
        expect_same_contents(dumped_space(true), expected);
        close_space();
        assert_int_equal(ctx->memory.in_use, in_use);
    }
}

static void starve_everywhere(vln_status (*call)(void))
{
    /* A driver makes the attempts slow, so it gets only those that use kernels. */
    for (u32 turn = 0; turn < (ctx->traits.is_host ? 4 : 2); turn++) {
        ctx->traits.least_batch = turn < 2 ? 1 : NONE;
        starve(call, turn % 2);
    }
}

TEST(a_write_that_runs_out_of_memory_leaves_the_space_as_it_was)
{
    starve_everywhere(add_nodes);
    starve_everywhere(add_floats);
    starve_everywhere(delete_atoms);
}

TEST(a_load_that_runs_out_of_memory_keeps_nothing)
{
    starve_everywhere(load_all_sorts);
}

TEST(reading_and_saving_survive_any_failed_allocation)
{
    starve_everywhere(read_all_sorts);
    starve_everywhere(save);
}

TEST(an_open_that_runs_out_of_memory_releases_everything)
{
    fill_both_spaces(24);
    saved_space();
    close_space();
    for (attempts a = {0}; next_attempt(&a);)
        if (attempt_failed(&a, vln_space_open(ctx, SPACE_PATH, &space)))
            assert_null(space);
    expect_plain_space();
}

/* Returns whether the file could be read. */
static bool dumps_rightly_or_not_at_all(contents expected)
{
    vln_output *out = NULL;
    EXPECT_OK(vln_output_open(ctx, DUMP_PATH, &out));
    close_space();
    vln_status status = vln_space_open(ctx, SPACE_PATH, &space);
    status = status ? status : vln_dump(space, out, NULL, NULL);
    EXPECT_OK(vln_output_close(out, !status));
    if (status)
        assert_true(status == VLN_ERR_FORMAT || status == VLN_ERR_VERSION);
    else
        expect_file(DUMP_PATH, expected);
    return !status;
}

TEST(a_damaged_space_answers_rightly_or_not_at_all)
{
    fill_both_spaces(24);
    contents expected = dumped_space(false);
    contents file = saved_space();
    u32 answered = 0;
    for (size_t at = 0; at < file.size; at += 1 + random_below(ctx->traits.is_host ? 40 : 200)) {
        u8 bit = (u8)(1 << random_below(8));
        ((u8 *)file.bytes)[at] ^= bit;
        write_file(SPACE_PATH, file.bytes, file.size);
        ((u8 *)file.bytes)[at] ^= bit;
        answered += dumps_rightly_or_not_at_all(expected);
        if (!space)
            continue;
        ctx->traits.least_batch = at % 2 ? 1 : NONE;
        vln_status status = load_all_sorts();
        assert_true(status == VLN_OK || status == VLN_ERR_FORMAT);
        EXPECT_ERROR(vln_space_check(space), VLN_ERR_FORMAT, SPACE_PATH);
    }
    assert_true(answered > 0); /* a question reads only what it needs */
    for (size_t size = 0; size < file.size; size += 1 + random_below(200)) {
        close_space();
        write_file(SPACE_PATH, file.bytes, size);
        assert_false(dumps_rightly_or_not_at_all(expected));
    }
}

TEST(a_space_that_fills_the_memory_can_still_be_emptied)
{
    static char name[4000];
    start_space();
    vln_type concept = type_named("Concept");
    for (u32 i = 0; i < 1000; i++)
        EXPECT_OK(vln_add_node(space, concept, memcpy(name, &i, sizeof i), sizeof name, NULL));
    EXPECT_OK(vln_space_index(space));
    u64 limit = ctx->memory.limit;
    ctx->memory.limit = ctx->memory.in_use + (256 << 10);
    vln_status status = VLN_OK;
    for (u32 atom = 0; atom < 1000 && !status; atom++)
        status = vln_delete(space, &atom, 1, false);
    ctx->memory.limit = limit;
    EXPECT_OK(status);
    assert_int_equal(atom_total(), 0);
}
