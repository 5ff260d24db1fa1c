#include "support/support.h"

#include <math.h>

static vln_counts folded(vln_counts m)
{
    tally pairs = new_tally(m.entries);
    for (u32 i = 0; i < m.entries; i++)
        if (m.row[i] != m.column[i])
            tally_add(&pairs, LESSER(m.row[i], m.column[i]), GREATER(m.row[i], m.column[i]),
                      m.count[i]);
    return tally_summed(pairs, m.rows, m.columns);
}

static double *plain_weights(vln_counts m, vln_weighting weighting)
{
    margins sums = margins_of(m);
    for (u32 word = 0; weighting == VLN_WEIGHT_UNORDERED_MI && word < m.rows; word++)
        sums.column[word] = sums.row[word] += sums.column[word];
    double *weights = ARRAY(double, m.entries);
    for (u32 i = 0; i < m.entries; i++) {
        double n = (double)m.count[i];
        double mi = log2(n * sums.total / (sums.row[m.row[i]] * sums.column[m.column[i]]));
        weights[i] = weighting == VLN_WEIGHT_COUNT         ? (float)m.count[i]
                     : weighting == VLN_WEIGHT_DAMPED_PPMI ? (mi - 1) * n / (n + 1)
                                                           : mi;
    }
    return weights;
}

static void check_weights(vln_counts given, vln_weighting weighting)
{
    vln_counts m = weighting == VLN_WEIGHT_UNORDERED_MI ? folded(given) : summed(given);
    const double *expected = plain_weights(m, weighting);
    vln_matrix actual = run_weigh(given, weighting);
    assert_true(actual.rows == m.rows && actual.columns == m.columns);
    u32 at = 0;
    for (u32 i = 0; i < m.entries; i++) {
        if (at < actual.entries && actual.row[at] == m.row[i] && actual.column[at] == m.column[i]) {
            assert_true(weighting != VLN_WEIGHT_DAMPED_PPMI || actual.value[at] > 0);
            EXPECT_NEAR(actual.value[at++], expected[i]);
        } else {
            assert_true(weighting == VLN_WEIGHT_DAMPED_PPMI && expected[i] < TOLERANCE);
        }
    }
    assert_int_equal(at, actual.entries);
}

static void check_every_weighting(vln_counts m)
{
    for (vln_weighting w = VLN_WEIGHT_COUNT; w <= VLN_WEIGHT_DAMPED_PPMI; w++)
        if (w != VLN_WEIGHT_UNORDERED_MI || m.rows == m.columns)
            check_weights(m, w);
}

RACE_TEST(every_weighting_is_near_its_formula)
{
    EACH_SIZE (n, 200003, 1300)
        check_every_weighting(random_counts(n / 30 + 2, n / 30 + 2, n, 1000));
}

TEST(a_matrix_may_be_wide_or_tall)
{
    check_weights(random_counts(3, 100000, 30000, 5), VLN_WEIGHT_MI);
    check_weights(summed(random_counts(100000, 3, 30000, 5)), VLN_WEIGHT_MI);
}

TEST(counts_may_be_huge)
{
    vln_counts m = random_counts(40, 40, 500, 1);
    for (u32 i = 0; i < m.entries; i++)
        ((u64 *)m.count)[i] = random_bits() >> (11 + random_below(53));
    check_every_weighting(m);
    check_every_weighting((vln_counts){3, 3, 2, U32S(0, 2), U32S(1, 2), U64S((1ULL << 62) - 2, 1)});
}

TEST(weights_have_the_same_bits_as_on_the_cpu)
{
    vln_counts m = random_counts(500, 500, 50000, 100000);
    vln_matrix here[VLN_WEIGHT_DAMPED_PPMI + 1];
    for (vln_weighting w = 0; w < COUNT_OF(here); w++)
        here[w] = run_weigh(m, w);
    use_context((vln_options){.device = "cpu", .threads = 1});
    for (vln_weighting w = 0; w < COUNT_OF(here); w++)
        expect_same_matrix(here[w], run_weigh(m, w));
}

TEST(bad_counts_are_refused)
{
    vln_matrix out;
    vln_counts m = {2, 3, 2, U32S(0, 1), U32S(2, 3), U64S(1, 1)};
    EXPECT_ERROR(vln_weigh(ctx, &m, VLN_WEIGHT_MI, &out), VLN_ERR_INPUT, "(1, 3)");
    m.columns = 4;
    EXPECT_ERROR(vln_weigh(ctx, &m, VLN_WEIGHT_UNORDERED_MI, &out), VLN_ERR_INPUT, "square");
    EXPECT_ERROR(vln_weigh(ctx, &m, (vln_weighting)99, &out), VLN_ERR_INPUT, "weighting");
    m.count = U64S(1ULL << 63, 1ULL << 63);
    EXPECT_ERROR(vln_weigh(ctx, &m, VLN_WEIGHT_MI, &out), VLN_ERR_LIMIT, "2^62");
    assert_null(out.row);
}
