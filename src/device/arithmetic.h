/* Logarithms and roots that give the same bits on every device. OpenCL's own are
 * inexact, so these use only integers, and float sums and products, which are not. */
#ifndef DEVICE_ARITHMETIC_H
#define DEVICE_ARITHMETIC_H

#include "device/dialect.h"

#define Q30_ONE (1L << 30)

INLINE float from_q30(i64 x)
{
    return (float)x * (1.0F / Q30_ONE);
}

/* The base-2 logarithm of a positive count, in Q30 and within 2e-7. */
INLINE i64 log2_q30(u64 count)
{
    i64 exponent = bit_length(count) - 1;
    u32 top = (u32)(count << leading_zeros64(count) >> 33); /* 1 to 2, in Q30 */
    bool above_root_two = top > 1518500250;
    float x = from_q30((i64)(top >> above_root_two) - Q30_ONE);
    /* A least-squares fit of log2(1 + x) / x, for 1 + x within a factor of root two from 1. */
    float sum = -0.110201596F;
    sum = sum * x + 0.186312096F;
    sum = sum * x - 0.191024981F;
    sum = sum * x + 0.204575292F;
    sum = sum * x - 0.239619044F;
    sum = sum * x + 0.288568896F;
    sum = sum * x - 0.360696629F;
    sum = sum * x + 0.480898213F;
    sum = sum * x - 0.721347352F;
    sum = sum * x + 1.44269504F;
    return (exponent + above_root_two) * Q30_ONE + (i32)(sum * x * Q30_ONE);
}

/* The square root, rounded down. */
INLINE u32 integer_root(u64 x)
{
    u64 root = 0;
    for (u64 bit = 1UL << 31; bit; bit >>= 1)
        if ((root | bit) * (root | bit) <= x)
            root |= bit;
    return (u32)root;
}

#endif
