#include "device/arithmetic.h"
#include "support/support.h"

#include <math.h>

TEST(logarithms_are_within_their_stated_error)
{
    for (u64 i = 1; i < 200000; i++) {
        u64 count = i < 5000 ? i : random_bits() >> i % 64 | 1;
        assert_true(fabs(ldexp((double)log2_q30(count), -30) - log2((double)count)) <= 2e-7);
    }
    for (int power = 0; power < 64; power++)
        assert_int_equal(log2_q30(1ULL << power), (i64)power << 30);
}

TEST(roots_round_down)
{
    for (u32 i = 0; i < 100000; i++) {
        u64 root = random_bits() >> (32 + i % 32) | 1;
        assert_int_equal(integer_root(root * root - 1), root - 1);
        assert_int_equal(integer_root(root * root), root);
    }
    assert_int_equal(integer_root(UINT64_MAX), UINT32_MAX);
}
