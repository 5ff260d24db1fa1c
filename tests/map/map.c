#include "support/support.h"

/* A map, and what it should hold for each of a fixed set of keys. */
typedef struct modelled_map {
    vln_map *map;
    u32 count;
    u64 *keys; /* rising */
    u64 *values;
    bool *present;
} modelled_map;

typedef enum operation { INSERT, ADD, INCREMENT, DELETE, OPERATIONS } operation;

static vln_map *new_map(void)
{
    vln_map *map = NULL;
    EXPECT_OK(vln_map_create(ctx, &map));
    return map;
}

static int by_value(const void *a, const void *b)
{
    return COMPARE(*(const u64 *)a, *(const u64 *)b);
}

static modelled_map new_modelled_map(u64 *keys, u32 count)
{
    qsort(keys, count, sizeof *keys, by_value);
    return (modelled_map){new_map(), count, keys, ARRAY(u64, count), ARRAY(bool, count)};
}

static void expect_entries(vln_map *map, const u64 *keys, const u64 *values, u32 n)
{
    assert_int_equal(vln_map_size(map), n);
    u64 *listed_keys = PLACED(ARRAY(u64, n), n);
    u64 *listed_values = PLACED(ARRAY(u64, n), n);
    EXPECT_OK(vln_map_list(map, listed_keys, listed_values, n));
    EXPECT_SAME((u64 *)FETCHED(listed_keys, n), keys, n);
    EXPECT_SAME((u64 *)FETCHED(listed_values, n), values, n);
}

static void expect_as_modelled(modelled_map m)
{
    u64 *values = PLACED(random_values(m.count, 64), m.count);
    bool *found = PLACED(ARRAY(bool, m.count), m.count);
    EXPECT_OK(vln_map_find(m.map, PLACED(m.keys, m.count), m.count, values, found));
    found = FETCHED(found, m.count);
    values = FETCHED(values, m.count);
    EXPECT_SAME(found, m.present, m.count);
    EXPECT_SAME(values, m.values, m.count);
    u64 *keys = ARRAY(u64, m.count);
    u32 size = 0;
    for (u32 i = 0; i < m.count; i++) {
        keys[size] = m.keys[i];
        values[size] = m.values[i];
        size += m.present[i];
    }
    expect_entries(m.map, keys, values, size);
}

static vln_status send(vln_map *map, operation op, const u64 *keys, const u64 *values, u32 n)
{
    if (op == INSERT)
        return vln_map_insert(map, keys, values, n);
    if (op == DELETE)
        return vln_map_delete(map, keys, n);
    return vln_map_count(map, keys, op == ADD ? values : NULL, n);
}

static void update_model(modelled_map m, operation op, const u64 *keys, const u64 *values, u32 n)
{
    for (u32 i = 0; i < n; i++) {
        size_t k = (u64 *)bsearch(&keys[i], m.keys, m.count, sizeof *keys, by_value) - m.keys;
        const u64 outcomes[OPERATIONS] = {values[i], m.values[k] + values[i], m.values[k] + 1, 0};
        m.values[k] = outcomes[op];
        m.present[k] = op != DELETE;
    }
}

/* `pick` chooses among the model's keys. */
static void apply(modelled_map m, operation op, u32 n, u32 (*pick)(u32))
{
    u64 *keys = ARRAY(u64, n);
    const u64 *values = random_values(n, op == INSERT ? 62 : 36);
    for (u32 i = 0; i < n; i++)
        keys[i] = m.keys[pick(m.count)];
    EXPECT_OK(send(m.map, op, PLACED(keys, n), PLACED(values, n), n));
    update_model(m, op, keys, values, n);
}

RACE_TEST(every_operation_follows_the_model)
{
    EACH_SIZE (n, 300007, 1100) {
        modelled_map m = new_modelled_map(random_values(n + 1, 64), n + 1);
        for (operation op = 0; op < OPERATIONS; op++) {
            apply(m, op, n, op == INSERT ? random_below : random_zipf);
            apply(m, op, n / 8, random_below);
            if (scaled(true, op == DELETE)) /* listing is slow to simulate */
                expect_as_modelled(m);
        }
        vln_map_destroy(m.map);
    }
}

TEST(many_small_batches_follow_the_model_as_the_map_grows)
{
    ctx->traits.shared_bytes = LEAST_SHARED_BYTES;
    modelled_map m = new_modelled_map(random_values(20000, 64), 20000);
    for (u32 step = 1; step <= 600; step++) {
        arrays_on_device = random_below(2);
        apply(m, random_below(OPERATIONS), random_zipf(1000),
              step % 3 ? random_below : random_zipf);
        if (step % 50 == 0)
            expect_as_modelled(m);
        free_device_arrays();
    }
    vln_map_destroy(m.map);
}

static u32 in_turn(u32 count)
{
    static u32 next;
    return next = (next + 1) % count;
}

/* The key that MurmurHash3's finaliser takes to `hash`. */
static u64 key_with_hash(u64 hash)
{
    hash = (hash ^ hash >> 33) * 0x9CB4B2F8129337DB;
    hash = (hash ^ hash >> 33) * 0x4F74430C22A54005;
    return hash ^ hash >> 33;
}

static void expect_all_kept(u32 count, u32 shift, bool of_hash)
{
    u64 *keys = ARRAY(u64, count);
    for (u64 i = 0; i < count; i++)
        keys[i] = of_hash ? key_with_hash(i << shift) : i << shift;
    modelled_map m = new_modelled_map(keys, count);
    apply(m, INSERT, count - count / 8, in_turn);
    apply(m, INCREMENT, count / 8, in_turn);
    assert_int_equal(vln_map_size(m.map), count);
    expect_as_modelled(m);
    vln_map_destroy(m.map);
}

TEST(any_number_of_keys_fits)
{
    const u32 counts[] = {3, 5, 500, 1000, 129761};
    for (size_t i = 0; i < COUNT_OF(counts); i++)
        expect_all_kept(counts[i], 0, false);
}

TEST(keys_that_collide_are_all_kept)
{
    expect_all_kept(20000, 48, false);
    expect_all_kept(20000, 32, true);
    expect_all_kept(200, 32, true);
}

TEST(deleted_room_is_used_again)
{
    vln_map *map = new_map();
    u64 settled = 0;
    for (u32 round = 0; round < 200; round++) {
        const u64 *keys = random_values(40, 64);
        EXPECT_OK(vln_map_insert(map, keys, keys, 40));
        assert_int_equal(vln_map_size(map), 40);
        EXPECT_OK(vln_map_delete(map, keys, 40));
        assert_int_equal(vln_map_size(map), 0);
        settled = round == 10 ? ctx->memory.in_use : settled;
    }
    assert_true(ctx->memory.in_use <= 4 * settled);
    vln_map_destroy(map);
}

static const u64 EXTREMES[] = {0,         1, UINT32_MAX, 1ULL << 62, 1ULL << 63, UINT64_MAX - 1,
                               UINT64_MAX};

TEST(every_key_is_legal)
{
    const u32 n = COUNT_OF(EXTREMES);
    modelled_map m = new_modelled_map(DOWNLOADED(EXTREMES, n), n);
    expect_as_modelled(m);
    for (operation op = 0; op < OPERATIONS; op++) {
        apply(m, op, n, in_turn);
        expect_as_modelled(m);
    }
    vln_map_destroy(m.map);
}

TEST(every_value_is_legal)
{
    const u64 keys[COUNT_OF(EXTREMES)] = {1, 2, 3, 4, 5, 6, 7};
    vln_map *map = new_map();
    EXPECT_OK(vln_map_insert(map, keys, EXTREMES, COUNT_OF(keys)));
    expect_entries(map, keys, EXTREMES, COUNT_OF(keys));
    u64 values[COUNT_OF(keys)];
    EXPECT_OK(vln_map_find(map, keys, COUNT_OF(keys), values, NULL));
    EXPECT_SAME(values, EXTREMES, COUNT_OF(keys));
    vln_map_destroy(map);
}

TEST(a_new_or_deleted_key_counts_from_zero)
{
    vln_map *map = new_map();
    EXPECT_OK(vln_map_insert(map, U64S(1), U64S(50), 1));
    EXPECT_OK(vln_map_count(map, U64S(1, 2), NULL, 2));
    expect_entries(map, U64S(1, 2), U64S(51, 1), 2);
    EXPECT_OK(vln_map_delete(map, U64S(1, 1, 9), 3));
    EXPECT_OK(vln_map_count(map, U64S(1), NULL, 1));
    expect_entries(map, U64S(1, 2), U64S(1, 1), 2);
    vln_map_destroy(map);
}

TEST(counts_have_64_bits_and_overflow_fails_the_whole_batch)
{
    vln_map *map = new_map();
    EXPECT_OK(vln_map_insert(map, U64S(1, 2), U64S(UINT32_MAX - 1, UINT64_MAX - 2), 2));
    EXPECT_OK(vln_map_count(map, U64S(1, 2, 1, 2), NULL, 4));
    EXPECT_ERROR(vln_map_count(map, U64S(1, 3, 2), NULL, 3), VLN_ERR_LIMIT, "2^64");
    EXPECT_ERROR(vln_map_count(map, U64S(3, 3), U64S(1ULL << 63, 1ULL << 63), 2), VLN_ERR_LIMIT,
                 "2^64");
    u64 *many = random_values(50000, 64); /* so many that the map must grow */
    many[777] = 2;
    EXPECT_ERROR(vln_map_count(map, many, NULL, 50000), VLN_ERR_LIMIT, "2^64");
    expect_entries(map, U64S(1, 2), U64S(1ULL << 32, UINT64_MAX), 2);
    vln_map_destroy(map);
}

TEST(the_last_of_equal_keys_wins)
{
    modelled_map m = new_modelled_map(random_values(1024, 64), 1024);
    apply(m, INSERT, 1024 * 128, in_turn);
    expect_as_modelled(m);
    vln_map_destroy(m.map);
}

TEST(listing_is_by_rising_key_and_says_the_room_it_needs)
{
    vln_map *map = new_map();
    EXPECT_OK(vln_map_insert(map, U64S(UINT64_MAX, 3, 9), U64S(1, 2, 3), 3));
    u64 untouched[] = {7, 7};
    EXPECT_ERROR(vln_map_list(map, untouched, untouched, 2), VLN_ERR_INPUT, "3 entries");
    EXPECT_SAME(untouched, U64S(7, 7), 2);
    expect_entries(map, U64S(3, 9, UINT64_MAX), U64S(2, 3, 1), 3);
    vln_map_destroy(map);
}

TEST(a_bad_batch_is_refused)
{
    vln_map *map = new_map();
    EXPECT_ERROR(vln_map_insert(map, U64S(1), NULL, 1), VLN_ERR_INPUT, "null");
    EXPECT_ERROR(vln_map_count(map, U64S(1), NULL, VLN_MAX_ITEMS + 1ULL), VLN_ERR_LIMIT, "limit");
    assert_int_equal(vln_map_size(map), 0);
    vln_map_destroy(map);
}

static void starve(modelled_map m, operation op, u32 n)
{
    const u64 *keys = m.keys + random_below(m.count - n);
    const u64 *values = random_values(n, 36);
    for (attempts a = {0}; next_attempt(&a);)
        if (attempt_failed(&a, send(m.map, op, keys, values, n)))
            expect_as_modelled(m);
    update_model(m, op, keys, values, n);
    expect_as_modelled(m);
}

TEST(a_batch_that_runs_out_of_memory_leaves_the_map_as_it_was)
{
    for (operation op = 0; op < OPERATIONS; op++) {
        modelled_map m = new_modelled_map(random_values(600, 64), 600);
        apply(m, INSERT, 100, random_below);
        starve(m, op, 20);  /* fits in the table */
        starve(m, op, 500); /* needs a new one */
        vln_map_destroy(m.map);
    }
}
