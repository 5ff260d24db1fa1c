#include "support/support.h"

#include <math.h>

#define TOP(k) ((vln_cosine_options){.top = (k)})
#define AT_LEAST(least, k) ((vln_cosine_options){(k), true, (least)})
#define ALL TOP(0)

/* The true cosines of one row at a time. */
typedef struct reference {
    vln_counts by_row, by_column;
    u32 *column_start;
    double *squares;
    double *cosine; /* for each row; 0 unless it is among the `touched` */
    u32 *touched, touched_count;
    u32 next_entry;
} reference;

static double weight(vln_counts m, u32 i)
{
    return (double)(i64)m.count[i];
}

static reference new_reference(vln_counts m)
{
    reference r = {summed(m),
                   summed((vln_counts){m.columns, m.rows, m.entries, m.column, m.row, m.count}),
                   ARRAY(u32, m.columns + 1),
                   ARRAY(double, m.rows),
                   ARRAY(double, m.rows),
                   ARRAY(u32, m.entries)};
    for (u32 i = 0; i < r.by_row.entries; i++) {
        r.squares[r.by_row.row[i]] += weight(r.by_row, i) * weight(r.by_row, i);
        r.column_start[r.by_row.column[i] + 1]++;
    }
    for (u32 c = 0; c < m.columns; c++)
        r.column_start[c + 1] += r.column_start[c];
    return r;
}

/* Rows must come in order. */
static void find_cosines(reference *r, u32 row)
{
    while (r->touched_count)
        r->cosine[r->touched[--r->touched_count]] = 0;
    for (u32 i = r->next_entry; i < r->by_row.entries && r->by_row.row[i] == row;
         i = ++r->next_entry) {
        const u32 *sharers = r->column_start + r->by_row.column[i];
        for (u32 j = sharers[0]; j < sharers[1]; j++) {
            u32 other = r->by_column.column[j];
            if (r->cosine[other] == 0)
                r->touched[r->touched_count++] = other;
            r->cosine[other] += weight(r->by_row, i) * weight(r->by_column, j) /
                                sqrt(r->squares[row] * r->squares[other]);
        }
    }
}

/* Checks one row's n answers, and clears their true cosines so that a repeat is caught. */
static void check_listed(reference *r, const u32 *neighbour, const float *score, u32 n,
                         double least)
{
    for (u32 i = 0; i < n; i++) {
        assert_in_range(neighbour[i], 0, r->by_row.rows - 1);
        EXPECT_NEAR(score[i], r->cosine[neighbour[i]]);
        r->cosine[neighbour[i]] = 0;
        assert_true(score[i] != 0 && score[i] <= 1 && score[i] >= (float)least);
        assert_true(fabs(score[i] * 1e6 - round(score[i] * 1e6)) < 0.125);
        assert_true(i == 0 || score[i] < score[i - 1] ||
                    (score[i] == score[i - 1] && neighbour[i] > neighbour[i - 1]));
    }
}

static void check_row(reference *r, u32 row, const u32 *neighbour, const float *score, u32 n,
                      vln_cosine_options options)
{
    find_cosines(r, row);
    for (u32 i = 0; i < r->touched_count; i++)
        if (options.top ? r->touched[i] == row : r->touched[i] <= row)
            r->cosine[r->touched[i]] = 0;
    double least = options.use_threshold ? options.threshold : -1;
    check_listed(r, neighbour, score, n, least);
    if (options.top && n >= options.top) {
        assert_int_equal(n, options.top);
        least = score[n - 1];
    }
    for (u32 i = 0; i < r->touched_count; i++) {
        double left_out = r->cosine[r->touched[i]];
        if (fabs(left_out) > TOLERANCE && left_out > least + TOLERANCE)
            fail_msg("Row %u lacks row %u, which scores %f", row, r->touched[i], left_out);
    }
}

static vln_matrix check_cosine(vln_counts quarters, vln_cosine_options options)
{
    vln_matrix similar = run_cosine(as_quarters(quarters), options);
    assert_true(similar.rows == quarters.rows && similar.columns == quarters.rows);
    reference r = new_reference(quarters);
    u32 end = 0;
    for (u32 row = 0, first = 0; row < quarters.rows; row++, first = end) {
        while (end < similar.entries && similar.row[end] == row)
            end++;
        check_row(&r, row, similar.column + first, similar.value + first, end - first, options);
    }
    assert_int_equal(end, similar.entries);
    return similar;
}

static vln_counts with_signs(vln_counts m)
{
    for (u32 i = 0; i < m.entries; i++)
        ((u64 *)m.count)[i] *= random_below(2) ? 1 : UINT64_MAX;
    return m;
}

/* Spreads the columns evenly, but for one entry in `one_in`. */
static vln_counts thinned(vln_counts m, u32 one_in)
{
    for (u32 i = 0; i < m.entries; i++)
        if (i % one_in)
            ((u32 *)m.column)[i] = random_below(m.columns);
    return m;
}

RACE_TEST(the_best_neighbours_match_float64)
{
    EACH_SIZE (n, 60013, 120)
        check_cosine(random_counts(n / scaled(40, 10) + 2, n / 4 + 1, n, 50), TOP(5));
}

RACE_TEST(all_pairs_match_float64_with_weights_of_both_signs)
{
    EACH_SIZE (n, 20011, 100)
        check_cosine(with_signs(random_counts(n / scaled(40, 10) + 2, n / 4 + 1, n, 50)), ALL);
}

TEST(thresholds_of_both_signs_apply_with_or_without_a_top)
{
    vln_counts m = with_signs(random_counts(400, 200, 5000, 9));
    for (u32 top = 0; top <= 600; top += 300) {
        check_cosine(m, AT_LEAST(0.25, top));
        check_cosine(m, AT_LEAST(-0.125, top));
    }
}

RACE_TEST(dense_rows_match_float64)
{
    vln_counts m =
        thinned(random_counts(scaled(700, 8), scaled(64, 400), scaled(60000, 4000), 1000), 1000);
    check_cosine(summed(m), TOP(scaled(33, 3)));
}

TEST(very_sparse_rows_match_float64)
{
    vln_counts m = thinned(random_counts(70000, 100000, 150000, 3), 50);
    check_cosine(m, TOP(3));
    check_cosine(m, AT_LEAST(0.5, 0));
}

TEST(rows_may_outnumber_group_memory)
{
    ctx->traits.shared_bytes = LEAST_SHARED_BYTES;
    /* A few long rows meet nearly all the others, which meet few. */
    vln_counts m = thinned(random_counts(20000, 30000, 150000, 50), 100);
    for (u32 i = 0; i < m.entries; i += 2)
        ((u32 *)m.row)[i] = 4999 * random_zipf(5);
    check_cosine(m, TOP(10));
    check_cosine(m, AT_LEAST(0.004, 0));
}

TEST(a_top_may_be_thousands)
{
    /* Only the first rows have thousands of neighbours, with many ties among them. */
    tally stars = new_tally(4 * 6000);
    for (u32 c = 0; c < 6000; c++)
        for (u32 row = 0; row < 4; row++)
            tally_add(&stars, row < 3 ? row : 3 + c, c, 1 + random_below(20));
    vln_counts m = tally_as_given(stars, 6003, 6000);
    vln_matrix more = check_cosine(m, TOP(5000));
    ctx->traits.shared_bytes = LEAST_SHARED_BYTES;
    EXPECT_SAME(check_cosine(m, TOP(2049)).column, more.column, 2049);
}

TEST(long_rows_keep_their_accuracy_and_equal_ones_score_one)
{
    const u32 n = 100000;
    tally rows = new_tally(4 * n);
    const u64 *weights = random_values(n, 20);
    for (u32 row = 0; row < 4; row++)
        for (u32 c = 0; c < n; c++)
            tally_add(&rows, row, c, row < 2 ? weights[c] : 1);
    vln_matrix best = check_cosine(tally_as_given(rows, 4, n), TOP(1));
    EXPECT_SAME(best.value, FLOATS(1, 1, 1, 1), 4);
    check_cosine(tally_as_given(rows, 4, n), ALL);
}

static vln_counts equal_rows(u32 rows, u32 columns)
{
    tally all = new_tally(rows * columns);
    for (u32 i = 0; i < rows * columns; i++)
        tally_add(&all, i / columns, i % columns, 4);
    return tally_as_given(all, rows, columns);
}

TEST(every_pair_of_rows_that_share_columns_is_found)
{
    assert_int_equal(check_cosine(equal_rows(3, 2), ALL).entries, 3);
    assert_int_equal(check_cosine(equal_rows(1025, 2), ALL).entries, 1025 * 1024 / 2);
    assert_int_equal(check_cosine(equal_rows(2049, 1), ALL).entries, 2049 * 2048 / 2);
}

TEST(memory_follows_the_output_and_ties_go_to_earlier_rows)
{
    use_context((vln_options){.memory_limit = 8 << 20}); /* all the pairs would take 54 MB */
    vln_matrix best = run_cosine(as_quarters(equal_rows(3000, 1)), TOP(2));
    assert_int_equal(best.entries, 6000);
    for (u32 i = 0; i < best.entries; i++)
        assert_int_equal(best.column[i], i % 2 + (i % 2 >= i / 2));
}

/* The cosine of the two rows of a matrix. */
static float only_score(const u32 *row, const u32 *column, const float *value, u32 entries)
{
    vln_matrix similar =
        run_cosine((vln_matrix){2, VLN_MAX_ITEMS, entries, row, column, value}, ALL);
    assert_int_equal(similar.entries, 1);
    return similar.value[0];
}

TEST(weights_of_any_size_count)
{
    assert_true(only_score(U32S(0, 1), U32S(0, 0), FLOATS(0.4F, 0.4F), 2) == 1);
    assert_true(only_score(U32S(0, 1), U32S(0, 0), FLOATS(1e-37F, -3e38F), 2) == -1);
    EXPECT_NEAR(only_score(U32S(0, 0, 1), U32S(0, 1, 0), FLOATS(0.5F, 0.49F, 0.5F), 3), 0.714213);
}

TEST(repeated_entries_add_first)
{
    assert_true(only_score(U32S(0, 0, 1), U32S(0, 0, 0), FLOATS(1, 1, 1), 3) == 1);
    EXPECT_NEAR(only_score(U32S(0, 1, 0, 0), U32S(0, 0, 1, 0), FLOATS(1, 1, 4, 2), 4), 0.6);
}

TEST(the_first_and_last_columns_are_like_any_other)
{
    const u32 last = VLN_MAX_ITEMS - 1;
    assert_true(only_score(U32S(0, 1), U32S(last, last), FLOATS(1, 1), 2) == 1);
    EXPECT_NEAR(only_score(U32S(0, 0, 1), U32S(0, last, last), FLOATS(3, 4, 1), 3), 0.8);
}

TEST(equal_rows_score_exactly_one_and_pass_a_threshold_of_one)
{
    tally twins = new_tally(300 * 301);
    for (u32 pair = 0, column = 0; pair < 300; pair++)
        for (u32 i = 0; i <= pair; i++, column++) {
            u64 value = pair % 2 ? 1 + random_below(1000) : 1;
            tally_add(&twins, 2 * pair, column, value);
            tally_add(&twins, 2 * pair + 1, column, value);
        }
    assert_int_equal(check_cosine(tally_as_given(twins, 600, twins.size), AT_LEAST(1, 0)).entries,
                     300);
}

TEST(a_score_equal_to_the_threshold_passes)
{
    vln_matrix m = {2, 2, 3, U32S(0, 0, 1), U32S(0, 1, 0), FLOATS(3, 4, 1)};
    assert_int_equal(run_cosine(m, AT_LEAST(0.6, 0)).entries, 1);
    assert_int_equal(run_cosine(m, AT_LEAST(0.600001, 0)).entries, 0);
}

TEST(scores_have_the_same_bits_on_every_run_and_on_the_cpu)
{
    vln_matrix m = as_quarters(random_counts(300, 20000, 100000, 1000));
    for (u32 i = 0; i < m.entries; i++)
        ((float *)m.value)[i] /= 7;
    vln_matrix first = run_cosine(m, TOP(20));
    expect_same_matrix(run_cosine(m, TOP(20)), first);
    ctx->traits.shared_bytes = LEAST_SHARED_BYTES;
    expect_same_matrix(run_cosine(m, TOP(20)), first);
    use_context((vln_options){.device = "cpu", .threads = 3});
    expect_same_matrix(run_cosine(m, TOP(20)), first);
}

TEST(bad_entries_and_thresholds_are_refused)
{
    vln_matrix out;
    vln_matrix m = {2, 2, 2, U32S(0, 2), U32S(0, 0), FLOATS(1, 1)};
    EXPECT_ERROR(vln_cosine(ctx, &m, &ALL, &out), VLN_ERR_INPUT, "outside");
    m.row = U32S(1, 1);
    EXPECT_ERROR(vln_cosine(ctx, &m, &AT_LEAST(1.5, 0), &out), VLN_ERR_INPUT, "threshold");
    EXPECT_ERROR(vln_cosine(ctx, &m, &AT_LEAST(NAN, 0), &out), VLN_ERR_INPUT, "threshold");
    m.value = FLOATS(1, NAN);
    EXPECT_ERROR(vln_cosine(ctx, &m, &ALL, &out), VLN_ERR_INPUT, "finite");
    m.value = FLOATS(3e38F, 3e38F);
    EXPECT_ERROR(vln_cosine(ctx, &m, &ALL, &out), VLN_ERR_INPUT, "finite");
    assert_null(out.row);
}

TEST(a_large_top_takes_room_only_for_what_passes_the_threshold)
{
    const u32 rows = 3000;
    u32 *row = ARRAY(u32, 2 * rows);
    u32 *column = ARRAY(u32, 2 * rows);
    float *value = ARRAY(float, 2 * rows);
    for (u32 i = 0; i < 2 * rows;
         i++) { /* all rows share a column, and twins share a heavier one */
        row[i] = i / 2;
        column[i] = i % 2 ? 1 + i / 4 : 0;
        value[i] = i % 2 ? 9 : 1;
    }
    use_context((vln_options){.memory_limit = 8 << 20});
    vln_matrix twins = run_cosine((vln_matrix){rows, rows, 2 * rows, row, column, value},
                                  (vln_cosine_options){rows - 1, true, 0.5});
    assert_int_equal(twins.entries, rows);
    for (u32 i = 0; i < rows; i++)
        assert_int_equal(twins.column[i], i ^ 1);
}
