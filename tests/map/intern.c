#include "support/support.h"

static void check_intern(vln_sequences all)
{
    u32 *numbers = ARRAY(u32, all.count);
    u32 *expected = ARRAY(u32, all.count);
    expect_same_sequences(run_intern(all, numbers), plain_intern(all, expected));
    EXPECT_SAME(numbers, expected, all.count);
}

/* Few distinct bytes, NUL among them, so that many sequences are prefixes of others. */
static vln_sequences as_bytes(vln_sequences s)
{
    char *bytes = ARRAY(char, s.length);
    for (u32 i = 0; i < s.length; i++)
        bytes[i] = (char)-s.ids[i];
    return (vln_sequences){s.count, s.length, s.start, bytes, NULL};
}

RACE_TEST(equal_sequences_share_the_number_of_the_first)
{
    EACH_SIZE (n, 600011, 5000) {
        check_intern(random_sentences(n, 50, 4));
        check_intern(as_bytes(random_sentences(n, 2, scaled(20, 9))));
    }
}

/* Among so many, some share any 32-bit hash. */
TEST(contents_decide_where_hashes_agree)
{
    const u32 count = 400000;
    u32 *start = ARRAY(u32, count + 1);
    for (u32 i = 0; i <= count; i++)
        start[i] = 2 * i;
    check_intern((vln_sequences){count, 2 * count, start, NULL, (u32 *)random_values(count, 64)});
}

TEST(long_sequences_differ_by_their_last_byte)
{
    const u32 n = 70001;
    char *bytes = ARRAY(char, 3 * n);
    bytes[2 * n - 1] = 1;
    u32 numbers[3] = {0};
    run_intern((vln_sequences){3, 3 * n, U32S(0, n, 2 * n, 3 * n), bytes, NULL}, numbers);
    EXPECT_SAME(numbers, U32S(0, 1, 0), 3);
}

TEST(bad_sequences_are_refused)
{
    const vln_sequences bad[] = {
        {2, 3, U32S(1, 2, 3), "abc"}, {2, 3, U32S(0, 4, 3), "abc"},
        {2, 3, U32S(0, 1, 2), "abc"}, {2, 3, NULL, "abc"},
        {2, 3, U32S(0, 1, 3)},        {1, 1, U32S(0, 1), "a", U32S(1)},
    };
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        vln_sequences distinct;
        EXPECT_ERROR(vln_intern(ctx, &bad[i], U32S(0, 0), &distinct), VLN_ERR_INPUT, "");
        assert_null(distinct.start);
    }
}
