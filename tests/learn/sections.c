#include "support/support.h"

#define LEFT(word) (2 * (word))
#define RIGHT(word) (2 * (word) + 1)

static vln_sections plain_sections(vln_sequences s, u32 words, vln_edges edges)
{
    tally both_ways = new_tally(2 * edges.count);
    for (u32 e = 0; e < edges.count; e++) {
        tally_add(&both_ways, edges.left[e], edges.right[e], 1);
        tally_add(&both_ways, edges.right[e], edges.left[e], 1);
    }
    vln_counts ends = tally_summed(both_ways, 0, 0);
    u32 *connectors = ARRAY(u32, ends.entries);
    u32 *start = ARRAY(u32, s.length + 1);
    u32 linked = 0;
    for (u32 i = 0; i < ends.entries; i++) {
        u32 word = s.ids[ends.column[i]];
        connectors[i] = ends.column[i] < ends.row[i] ? LEFT(word) : RIGHT(word);
        linked += i == 0 || ends.row[i] != ends.row[i - 1];
        start[linked] = i + 1;
    }
    u32 *number = ARRAY(u32, linked);
    vln_sequences disjuncts =
        plain_intern((vln_sequences){linked, ends.entries, start, NULL, connectors}, number);
    tally sections = new_tally(linked);
    for (u32 i = 0; i < linked; i++)
        tally_add(&sections, s.ids[ends.row[start[i]]], number[i], 1);
    return (vln_sections){tally_summed(sections, words, disjuncts.count), disjuncts,
                          s.length - linked};
}

/* In a random order, with either end first. */
static vln_edges shuffled(vln_edges edges)
{
    const u32 *place = random_permutation(edges.count);
    u32 *ends[2] = {ARRAY(u32, edges.count), ARRAY(u32, edges.count)};
    for (u32 e = 0; e < edges.count; e++) {
        u32 side = random_below(2);
        ends[side][place[e]] = edges.left[e];
        ends[!side][place[e]] = edges.right[e];
    }
    return (vln_edges){edges.count, ends[0], ends[1]};
}

static void expect_same_sections(vln_sections actual, vln_sections expected)
{
    expect_same_sequences(actual.disjuncts, expected.disjuncts);
    expect_same_counts(actual.counts, expected.counts);
    assert_int_equal(actual.unlinked, expected.unlinked);
}

static vln_sections check_sections(vln_sequences s, u32 words, vln_edges edges)
{
    vln_sections expected = plain_sections(s, words, edges);
    expect_same_sections(run_sections(s, words, edges), expected);
    expect_same_sections(run_sections(s, words, shuffled(edges)), expected);
    return expected;
}

/* Each token links to `least` to `most` earlier ones, at distances that `pick` chooses. */
static vln_edges random_edges(vln_sequences s, u32 least, u32 most, u32 (*pick)(u32))
{
    tally all = new_tally(most * s.length);
    for (u32 sentence = 0; sentence < s.count; sentence++)
        for (u32 first = s.start[sentence], t = first + 1; t < s.start[sentence + 1]; t++)
            for (u32 links = least + random_below(most - least + 1); links; links--)
                tally_add(&all, t, t - 1 - pick(t - first), 1);
    vln_counts distinct = tally_summed(all, 0, 0);
    return (vln_edges){distinct.entries, distinct.column, distinct.row};
}

RACE_TEST(sections_of_trees_match_the_reference_in_any_edge_order)
{
    EACH_SIZE (n, 300007, 1300) {
        vln_sequences s = random_sentences(n, n / 50 + 1, 30);
        check_sections(s, n / 50 + 1, random_edges(s, 1, 1, random_zipf));
    }
}

TEST(any_graph_gives_sections)
{
    EACH_SIZE (n, 50021, 0) {
        vln_sequences s = random_sentences(n, 70000, 200);
        check_sections(s, 70000, random_edges(s, 0, 5, random_below));
    }
}

TEST(one_unbroken_text_may_have_long_edges)
{
    const u32 n = 200000;
    vln_sequences s = {1, n, U32S(0, n), NULL, random_sentences(n, 1000, 1).ids};
    check_sections(s, 1000, random_edges(s, 1, 1, random_below));
}

/* Two sentences of `length` tokens, in which the first token links to all the others. */
static vln_sections two_stars(const u32 *ids, u32 length, u32 words)
{
    tally spokes = new_tally(2 * length);
    for (u32 t = 0; t < 2 * length; t++)
        if (t % length)
            tally_add(&spokes, t - t % length, t, 1);
    vln_counts edges = tally_as_given(spokes, 0, 0);
    return check_sections((vln_sequences){2, 2 * length, U32S(0, length, 2 * length), NULL, ids},
                          words, (vln_edges){edges.entries, edges.row, edges.column});
}

static void expect_two_sections_of_word_zero(vln_sections made)
{
    EXPECT_SAME(made.counts.row, U32S(0, 0), 2);
    EXPECT_SAME(made.counts.count, U64S(1, 1), 2);
}

TEST(connectors_are_stored_in_sentence_order)
{
    vln_sections made = two_stars(U32S(0, 1, 2, 0, 2, 1), 3, 3);
    expect_two_sections_of_word_zero(made);
    expect_same_sequences(made.disjuncts,
                          (vln_sequences){3, 5, U32S(0, 2, 3, 5), NULL,
                                          U32S(RIGHT(1), RIGHT(2), LEFT(0), RIGHT(2), RIGHT(1))});
    assert_true(VLN_CONNECTOR_WORD(RIGHT(2)) == 2 && VLN_CONNECTOR_IS_RIGHT(RIGHT(2)));
}

TEST(disjuncts_are_compared_by_contents)
{
    /* The two have one FNV hash, taken a word at a time. */
    expect_two_sections_of_word_zero(
        two_stars(U32S(0, 14, 416, 131072, 0, 15, 454, 61241), 4, 131073));
}

TEST(no_connector_of_a_long_disjunct_is_dropped)
{
    const u32 lengths[] = {34, 258, 70000};
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        u32 *ids = ARRAY(u32, 2 * lengths[i]);
        for (u32 t = 0; t < 2 * lengths[i]; t++)
            ids[t] = t % lengths[i] != 0;
        ids[2 * lengths[i] - 1] = 2;
        expect_two_sections_of_word_zero(two_stars(ids, lengths[i], 3));
    }
}

static vln_sections two_word_sentences(const u32 *ids, u32 count, u32 words)
{
    u32 *start = ARRAY(u32, count + 1);
    for (u32 i = 0; i <= count; i++)
        start[i] = 2 * i;
    vln_sequences s = {count, 2 * count, start, NULL, ids};
    return check_sections(s, words, random_edges(s, 1, 1, random_below));
}

TEST(equal_sections_that_arrive_together_are_one)
{
    vln_sections made = two_word_sentences(ARRAY(u32, 200000), 100000, 1);
    expect_same_counts(made.counts,
                       (vln_counts){1, 2, 2, U32S(0, 0), U32S(0, 1), U64S(100000, 100000)});
}

TEST(every_word_and_disjunct_together_are_a_section_of_their_own)
{
    const u32 side = 256;
    u32 *ids = ARRAY(u32, 2 * side * side);
    for (u32 i = 0; i < 2 * side * side; i++)
        ids[i] = VLN_MAX_ITEMS - 1 - ((i % 2 ? i / 2 % side : i / 2 / side) << 23);
    assert_int_equal(two_word_sentences(ids, side * side, VLN_MAX_ITEMS).counts.entries,
                     2 * side * side);
}

static void expect_refusal(const u32 *start, const u32 *left, const u32 *right, const char *words)
{
    vln_sequences s = {2, 4, start, NULL, U32S(0, 0, 0, 0)};
    vln_sections made;
    EXPECT_ERROR(vln_count_sections(ctx, &s, 1, &(vln_edges){2, left, right}, &made), VLN_ERR_INPUT,
                 words);
    assert_null(made.counts.row);
}

TEST(an_edge_that_leaves_its_sentence_is_named)
{
    expect_refusal(U32S(0, 2, 4), U32S(0, 0), U32S(1, 2), "(0, 2)");
    expect_refusal(U32S(0, 2, 4), U32S(0, 3), U32S(1, 4), "(3, 4)");
    expect_refusal(U32S(0, 2, 4), U32S(0, UINT32_MAX), U32S(1, 0), "(4294967295, 0)");
}

TEST(self_edges_and_repeated_edges_are_refused)
{
    expect_refusal(U32S(0, 2, 4), U32S(0, 2), U32S(1, 2), "itself");
    expect_refusal(U32S(0, 2, 4), U32S(2, 2), U32S(3, 3), "more than once");
    expect_refusal(U32S(0, 2, 4), U32S(2, 3), U32S(3, 2), "more than once");
}

TEST(unlinked_tokens_are_counted_and_starts_are_checked)
{
    vln_sequences s = {2, 4, U32S(0, 1, 4), NULL, U32S(0, 0, 0, 0)};
    assert_int_equal(run_sections(s, 1, (vln_edges){1, U32S(1), U32S(3)}).unlinked, 2);
    assert_int_equal(run_sections(s, 1, (vln_edges){0}).unlinked, 4);
    expect_refusal(U32S(0, 5, 4), U32S(0, 2), U32S(1, 3), "out of order");
}
