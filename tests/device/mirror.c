/* Random writes from both sides, against one plain array. */
#include "device/mirror.h"
#include "support/support.h"

enum { MOST = 40 * PAGE_ITEMS };

/* Up to `most`, and often at or beside the edge of a page. */
static u32 random_place(u32 most)
{
    u32 place = random_below(most + 1);
    u32 near_edge = place - place % PAGE_ITEMS + random_below(3) - 1;
    return random_below(2) && near_edge <= most ? near_edge : place;
}

TEST(each_side_sees_what_the_other_wrote)
{
    mirror m = {ctx, sizeof(u64)};
    assert_non_null(mirror_write(&m, 0, 0));
    u64 *expected = ARRAY(u64, MOST);
    const u64 *fresh = random_values(2 * MOST, 64);
    for (u32 turn = 0; turn < 600; turn++) {
        mark start = call_begin(ctx);
        u32 count = (u32)m.count;
        u32 first = random_below(4) ? random_place(count) : count;
        u32 n = random_place(random_below(2) ? LESSER(MOST - first, 3) : MOST - first);
        u32 action = random_below(9);
        if (action < 4)
            memcpy(expected + first, fresh + random_below(MOST), n * sizeof(u64));
        if (action < 2)
            memcpy(mirror_write(&m, first, n), expected + first, n * sizeof(u64));
        else if (action < 4)
            COPY(ctx, (u64 *)mirror_for_kernels(&m, first, GREATER(count, first + n)) + first,
                 expected + first, n);
        else if (action == 4)
            m.count = first;
        else if (action == 5)
            EXPECT_SAME(TO_HOST(ctx, (const u64 *)mirror_on_device(&m), count), expected, count);
        else if (n = LESSER(n, count - first), n)
            EXPECT_SAME((const u64 *)mirror_read(&m, first, n), expected + first, n);
        EXPECT_OK(call_end(ctx, start));
    }
    mirror_free(&m);
}
