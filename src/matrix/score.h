/* The arithmetic of a cosine, for kernels and the host. Rows have unit length, in Q30.
 *
 * Weights and products are rounded up or down by a hash of their feature rather than to nearest.
 * Their errors then cancel, growing as the root of a row's length even when all weights are equal,
 * and a 32-bit sum is enough for rows of millions of entries. */
#ifndef MATRIX_SCORE_H
#define MATRIX_SCORE_H

#include "device/arithmetic.h"
#include "device/kernel.h"

/* A score is a cosine in millionths. */
enum { SCORE_ONE = 1000000 };

/* List i is items start[i] to start[i + 1] - 1, by rising index. */
#define weighted_lists_FIELDS \
    VAL(u32, count), VAL(u32, length), IN(u32, start), IN(u32, index), IN(i32, weight)
VIEW(weighted_lists);

/* A fraction in Q30. */
INLINE u32 dither(u32 feature)
{
    return (u32)(mix(feature + 1UL) >> 34);
}

INLINE i32 rounded_product(i32 a, i32 b, u32 dither_q30)
{
    return (i32)(((i64)a * b + dither_q30) >> 30);
}

INLINE i32 score_of(i64 sum_q30)
{
    i64 score = (sum_q30 * SCORE_ONE + Q30_ONE / 2) >> 30;
    return (i32)GREATER(LESSER(score, SCORE_ONE), -SCORE_ONE);
}

/* Whether rounding might show in a sum of at most `terms` products: by more than 1e-5, or by
 * moving a score off 1, -1 or the threshold. Each test leaves ten standard deviations or more. */
INLINE bool needs_exact_sum(u32 terms, i32 score, i32 threshold)
{
    bool critical = GREATER(score, -score) >= SCORE_ONE - 10 ||
                    GREATER(score - threshold, threshold - score) <= 10;
    return terms > 1 << 22 || (terms > 8192 && critical);
}

#endif
