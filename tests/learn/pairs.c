#include "support/support.h"

static vln_counts plain_pairs(vln_sequences s, u32 words, u32 window)
{
    tally pairs = new_tally(s.length * window);
    for (u32 sentence = 0; sentence < s.count; sentence++)
        for (u32 i = s.start[sentence]; i < s.start[sentence + 1]; i++)
            for (u32 j = i + 1; j <= i + window && j < s.start[sentence + 1]; j++)
                tally_add(&pairs, s.ids[i], s.ids[j], 1);
    return tally_summed(pairs, words, words);
}

static void check_pairs(vln_sequences s, u32 words, u32 window)
{
    expect_same_counts(run_pairs(s, words, window), plain_pairs(s, words, window));
}

RACE_TEST(pairs_match_a_double_loop)
{
    EACH_SIZE (n, 300007, 1500)
        check_pairs(random_sentences(n, n / 8 + 1, 40), n / 8 + 1, scaled(6, 3));
}

TEST(pairs_are_ordered_and_a_word_pairs_with_itself)
{
    vln_sequences s = {2, 5, U32S(0, 3, 5), NULL, U32S(1, 0, 1, 1, 0)};
    expect_same_counts(run_pairs(s, 2, 2),
                       (vln_counts){2, 2, 3, U32S(0, 1, 1), U32S(1, 0, 1), U64S(1, 2, 1)});
}

TEST(every_window_works)
{
    const u32 windows[] = {1, 2, 7, 32, 33, VLN_MAX_WINDOW};
    for (size_t i = 0; i < COUNT_OF(windows); i++)
        check_pairs(random_sentences(3000, 300, 600), 300, windows[i]);
}

TEST(word_ids_may_be_huge)
{
    const u32 vocabularies[] = {65536, 65537, 1 << 24, VLN_MAX_ITEMS};
    for (size_t v = 0; v < COUNT_OF(vocabularies); v++) {
        vln_sequences s = random_sentences(20000, vocabularies[v], 30);
        for (u32 i = 0; i < s.length; i += 3)
            ((u32 *)s.ids)[i] = vocabularies[v] - 1 - s.ids[i];
        check_pairs(s, vocabularies[v], 3);
    }
}

TEST(one_word_may_fill_a_text_with_no_sentence_ends)
{
    const u32 n = 300000;
    u32 *ids = ARRAY(u32, n);
    for (u32 i = 0; i < n; i++)
        ids[i] = random_below(5) ? 7 : random_below(50000);
    check_pairs((vln_sequences){1, n, U32S(0, n), NULL, ids}, 50000, 3);
}

TEST(sentences_of_no_word_or_one_give_no_pairs)
{
    check_pairs((vln_sequences){3, 0, U32S(0, 0, 0, 0)}, 0, 6);
    check_pairs(random_sentences(3000, 10, 1), 10, 6);
}

TEST(slices_do_not_show_in_the_counts)
{
    ctx->traits.scratch_bytes = 40000;
    check_pairs(random_sentences(30000, 500, 1000), 500, 4);
}

TEST(a_bad_window_or_word_is_refused)
{
    vln_sequences s = {1, 3, U32S(0, 3), NULL, U32S(0, 1, 2)};
    vln_counts pairs;
    EXPECT_ERROR(vln_count_pairs(ctx, &s, 3, 0, &pairs), VLN_ERR_LIMIT, "window");
    EXPECT_ERROR(vln_count_pairs(ctx, &s, 3, VLN_MAX_WINDOW + 1, &pairs), VLN_ERR_LIMIT, "window");
    EXPECT_ERROR(vln_count_pairs(ctx, &s, 2, 6, &pairs), VLN_ERR_INPUT, "token 2");
    assert_null(pairs.row);
}
