/* Primitives allocate in their caller's scope, so each test opens one and ends it. */
#include "primitives/primitives.h"
#include "support/support.h"

enum { LARGE = 400003 };

/* Unlike downloaded(), which is a public call, this keeps an earlier failure. */
static void *on_host(const void *array, size_t bytes)
{
    void *copy = host_array(bytes);
    copy_bytes(ctx, copy, array, bytes);
    EXPECT_OK(ctx->error.status);
    return copy;
}
#define EXPECT_ON_DEVICE(array, expected, n)                                                 \
    expect_same(on_host(array, (n) * sizeof *(array)), expected, n, sizeof *(array), #array, \
                __FILE__, __LINE__)

static void *in_scope(const void *array, size_t bytes)
{
    if (!array)
        return NULL;
    void *copy = device_alloc(ctx, bytes);
    copy_bytes(ctx, copy, array, bytes);
    return copy;
}
#define IN_SCOPE(array, n) in_scope(array, (n) * sizeof *(array))

RACE_TEST(scan_gives_running_sums)
{
    mark scope = call_begin(ctx);
    EACH_SIZE (n, 2500003, 4500) {
        u32 *sizes = ARRAY(u32, n + 1);
        u32 *expected = ARRAY(u32, n + 1);
        for (u32 i = 0; i < n; i++) {
            sizes[i] = random_below(1000);
            expected[i + 1] = expected[i] + sizes[i];
        }
        u32 *offsets = IN_SCOPE(sizes, n + 1);
        assert_int_equal(scan(ctx, offsets, n, "things"), expected[n]);
        EXPECT_ON_DEVICE(offsets, expected, n + 1);
    }
    EXPECT_OK(call_end(ctx, scope));
}

TEST(scan_refuses_a_total_that_wraps)
{
    mark scope = call_begin(ctx);
    scan(ctx, IN_SCOPE(U32S(1U << 31, 1U << 31, 1, 0), 4), 3, "things");
    EXPECT_ERROR(call_end(ctx, scope), VLN_ERR_LIMIT, "things");
}

static void check_compact(u32 n, u32 percent)
{
    u8 *flags = ARRAY(u8, n);
    u32 *expected = ARRAY(u32, n + 1);
    u32 count = 0;
    for (u32 i = 0; i < n; i++) {
        flags[i] = random_below(100) < percent;
        if (flags[i])
            expected[count++] = i;
    }
    expected[count] = n;
    mark scope = call_begin(ctx);
    selection chosen = compact(ctx, IN_SCOPE(flags, n), n);
    assert_int_equal(chosen.count, count);
    EXPECT_ON_DEVICE(chosen.index, expected, count + 1);
    EXPECT_OK(call_end(ctx, scope));
}

RACE_TEST(compact_lists_the_flagged_positions)
{
    EACH_SIZE (n, LARGE, 8500)
        for (u32 percent = 0; percent <= 100; percent += scaled(25, 60))
            check_compact(n, percent);
}

static void check_sort(const u64 *keys, u32 n, u32 low, u32 high, bool with_values)
{
    /* The part of each key that counts, and then its position: a stable order. */
    tally order = new_tally(n);
    u64 *positions = ARRAY(u64, n);
    for (u32 i = 0; i < n; i++) {
        u64 part = keys[i] << (64 - high) >> (64 - high + low);
        tally_add(&order, (u32)(part >> 32), (u32)part, positions[i] = i);
    }
    tally_sort(order);
    u64 *expected_keys = ARRAY(u64, n);
    for (u32 i = 0; i < n; i++)
        expected_keys[i] = keys[order.cells[i].count];

    mark scope = call_begin(ctx);
    u64 *sorted = IN_SCOPE(keys, n);
    u64 *values = IN_SCOPE(positions, n);
    sort_by_key(ctx, &sorted, with_values ? &values : NULL, n, low, high);
    EXPECT_ON_DEVICE(sorted, expected_keys, n);
    if (with_values)
        EXPECT_ON_DEVICE(values, tally_as_given(order, 0, 0).count, n);
    EXPECT_OK(call_end(ctx, scope));
}

RACE_TEST(sort_is_stable_and_reads_only_the_chosen_bits)
{
    EACH_SIZE (n, LARGE, 17000) {
        check_sort(random_values(n, 64), n, 30, scaled(43, 33), true);
        check_sort(random_values(n, 64), scaled(n, 300), 63, 64, false);
    }
}

TEST(sort_orders_whole_keys_however_skewed)
{
    EACH_SIZE (n, LARGE, 0) {
        u64 *keys = random_values(n, 64);
        check_sort(keys, n, 0, 64, false);
        for (u32 i = 0; i < n; i++)
            keys[i] = random_below(2) ? UINT64_MAX : (u64)random_zipf(1000) << 27;
        check_sort(keys, n, 0, 64, true);
    }
}

static u32 *sorted_zipf(u32 n, u32 bins)
{
    u32 *count = ARRAY(u32, bins);
    for (u32 i = 0; i < n; i++)
        count[random_zipf(bins)]++;
    u32 *sorted = ARRAY(u32, n);
    for (u32 i = 0, bin = 0; i < n; count[bin]--) {
        while (!count[bin])
            bin++;
        sorted[i++] = bin;
    }
    return sorted;
}

static void check_reduce(u32 n, const u64 *values, u32 low_bits, u32 repeat_bits)
{
    const u32 *rank = sorted_zipf(n, n);
    u64 *keys = ARRAY(u64, n);
    tally all = new_tally(n);
    for (u32 i = 0; i < n; i++) {
        u32 repeats = random_below(1U << repeat_bits);
        keys[i] = ((u64)(rank[i] / 7) << low_bits | rank[i] % 7) << repeat_bits | repeats;
        tally_add(&all, rank[i] / 7, rank[i] % 7, values ? values[i] : repeats + 1);
    }
    vln_counts expected = tally_summed(all, 0, 0);
    mark scope = call_begin(ctx);
    sorted_keys sorted = {IN_SCOPE(keys, n), IN_SCOPE(values, n), n, low_bits, repeat_bits};
    reduction actual = reduce_by_key(ctx, sorted);
    assert_int_equal(actual.count, expected.entries);
    EXPECT_ON_DEVICE(actual.high, expected.row, expected.entries);
    EXPECT_ON_DEVICE(actual.low, expected.column, expected.entries);
    EXPECT_ON_DEVICE(actual.sum, expected.count, expected.entries);
    EXPECT_OK(call_end(ctx, scope));
}

RACE_TEST(reduce_sums_each_run_of_keys)
{
    EACH_SIZE (n, LARGE, 4500) {
        check_reduce(n, NULL, 3, 0);
        check_reduce(n, NULL, 3, 24);
        check_reduce(n, random_values(n, 40), 32, 0);
    }
}

static void check_histogram(u32 n, const u64 *amounts, u32 bins)
{
    mark scope = call_begin(ctx);
    /* Sums that are about to carry out of their low halves. */
    u64 *expected = ARRAY(u64, bins);
    for (u32 b = 0; b < bins; b++)
        expected[b] = UINT32_MAX - random_below(3);
    u64 *sums = IN_SCOPE(expected, bins);
    u32 *bin = ARRAY(u32, n);
    for (u32 i = 0; i < n; i++) {
        bin[i] = random_zipf(bins);
        expected[bin[i]] += amounts ? amounts[i] : 1;
    }
    histogram(ctx, sums, bins, IN_SCOPE(bin, n), IN_SCOPE(amounts, n), n);
    EXPECT_ON_DEVICE(sums, expected, bins);
    EXPECT_OK(call_end(ctx, scope));
}

RACE_TEST(histogram_adds_to_its_bins)
{
    EACH_SIZE (n, LARGE, 5000) {
        check_histogram(n, NULL, 1);
        check_histogram(n, random_values(n, 40), 300);
        check_histogram(n, NULL, scaled(100000, 1000));
    }
}

static void check_starts(u32 n, u32 bins)
{
    const u32 *sorted = sorted_zipf(n, bins);
    u32 *expected = ARRAY(u32, bins + 1);
    for (u32 bin = 0, i = 0; bin <= bins; expected[bin++] = i)
        while (i < n && sorted[i] < bin)
            i++;
    mark scope = call_begin(ctx);
    const u32 *starts = find_starts(ctx, IN_SCOPE(sorted, n), n, bins);
    EXPECT_ON_DEVICE(starts, expected, bins + 1);
    EXPECT_OK(call_end(ctx, scope));
}

RACE_TEST(find_starts_crosses_gaps_of_any_length)
{
    EACH_SIZE (n, LARGE, 1100) {
        check_starts(n, 5);
        check_starts(n, scaled(100000, 5000));
    }
}
