/* Random sequences of calls against a plain model, ids included. */
#include "support/steps.h"

typedef enum route { ON_THE_HOST, IN_KERNELS, BY_TURNS, ROUTES } route;

static void step_reopen(u32 n)
{
    saved_space();
    if (n % 4)
        open_space();
}

static void step_index(u32 n)
{
    EXPECT_OK(vln_space_index(space));
    step_add_singly(n);
}

static void (*const steps[])(u32 n) = {
    step_add_nodes,  step_add_links,  step_add_links, step_add_singly, step_find,
    step_delete,     step_delete,     step_delete,    step_set_values, step_set_floats,
    step_add_floats, step_get_floats, step_fetch,     step_incoming,   step_incoming,
    step_intersect,  step_index,      step_reopen};

/* Makes the same calls by any route, and returns the saved space. */
static contents run_steps(const char *seed, route way, u32 count, u32 largest)
{
    seed_random(seed);
    start_both_spaces();
    u64 usual_scratch = ctx->traits.scratch_bytes;
    for (u32 turn = 0; turn < count; turn++, free_device_arrays()) {
        u32 least = random_below(2) ? 1 : random_below(largest) + 1;
        ctx->traits.least_batch = way == ON_THE_HOST ? NONE : way == IN_KERNELS ? 1 : least;
        ctx->traits.scratch_bytes =
            random_below(4) || way != BY_TURNS ? usual_scratch : 16 * largest;
        arrays_on_device = random_below(2);
        u32 n = 1 + random_below(random_below(2) ? largest : 9);
        if (!random_below(200)) {
            vln_space_clear(space);
            plain_clear();
        }
        if (plain.count)
            steps[random_below(COUNT_OF(steps))](n);
        else
            step_add_nodes(largest);
    }
    ctx->traits.scratch_bytes = usual_scratch;
    expect_plain_space();
    return saved_space();
}

static void run_everywhere(const char *seed, u32 count, u32 largest)
{
    contents first = run_steps(seed, ON_THE_HOST, count, largest);
    for (route way = IN_KERNELS; way < ROUTES; way++)
        expect_same_contents(run_steps(seed, way, count, largest), first);
    if (ctx->traits.is_host)
        return;
    use_context((vln_options){.device = "cpu"});
    expect_same_contents(run_steps(seed, BY_TURNS, count, largest), first);
}

TEST(small_batches_give_the_same_space_by_any_route)
{
    run_everywhere("small", 600, 30);
}

TEST(batches_of_many_pages_give_the_same_space_by_any_route)
{
    run_everywhere("large", 70, 16000);
}

RACE_TEST(kernels_fill_the_ids_of_deleted_atoms)
{
    u32 n = scaled(20000, 40);
    start_both_spaces();
    ctx->traits.least_batch = 1;
    step_add_nodes(n);
    step_add_links(n);
    for (u32 turn = 0; turn < 5; turn++)
        step_delete(n);
    step_add_links(n);
    step_find(n);
    step_set_floats(n);
    step_get_floats(n);
    step_fetch(n);
}

TEST(the_room_of_deleted_atoms_and_values_is_used_again)
{
    const u32 n = 5000;
    EACH_PATH () {
        u32 key = added_node("Predicate", "key");
        u64 early = 0;
        for (u32 turn = 0; turn < 80; turn++) {
            const u32 *nodes = added_batch(numbered_nodes(turn * n, n));
            added_batch(links_of_two("List", nodes, n / 2));
            EXPECT_OK(vln_set_floats(space, nodes, n, key, ARRAY(double, n), 1));
            EXPECT_OK(vln_delete(space, nodes, n, true));
            early = turn < 20 ? GREATER(early, vln_space_describe(space).bytes) : early;
        }
        assert_int_equal(vln_space_describe(space).id_limit, 1 + n + n / 2);
        assert_in_range(vln_space_describe(space).bytes, 1, early + early / 4);
    }
}
