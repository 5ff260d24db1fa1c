/* One pass of a radix sort. Each lane takes consecutive keys and has counters of its own, which
 * keeps the sort stable with no atomics. `table` is ordered by digit, then group, then lane. */
#include "device/kernel.h"

#define digit_pass_FIELDS                                                          \
    IN(u64, keys), VAL(u32, n), VAL(u32, tile), VAL(u32, shift), VAL(u32, digits), \
        VAL(u32, workers), OUT(u32, table)
VIEW(digit_pass);

INLINE SHARED u32 *digit_counter(digit_pass pass, group g, u64 key)
{
    return &g.memory[((u32)(key >> pass.shift) & (pass.digits - 1)) * LANES + LANE];
}

INLINE GLOBAL u32 *table_cell(digit_pass pass, group g, u32 digit)
{
    return &pass.table[digit * pass.workers + g.index * LANES + LANE];
}

KERNEL(count_digits, PART(digit_pass, pass))
{
    range mine = lane_range(g, a.pass.tile, a.pass.n);
    for (u32 digit = 0; digit < a.pass.digits; digit++)
        g.memory[digit * LANES + LANE] = 0;
    for (u32 i = mine.begin; i < mine.end; i++)
        ++*digit_counter(a.pass, g, a.pass.keys[i]);
    for (u32 digit = 0; digit < a.pass.digits; digit++)
        *table_cell(a.pass, g, digit) = g.memory[digit * LANES + LANE];
}

KERNEL(scatter_digits, PART(digit_pass, pass), IN(u64, values), OUT(u64, keys_out),
       OUT(u64, values_out))
{
    range mine = lane_range(g, a.pass.tile, a.pass.n);
    for (u32 digit = 0; digit < a.pass.digits; digit++)
        g.memory[digit * LANES + LANE] = *table_cell(a.pass, g, digit);
    for (u32 i = mine.begin; i < mine.end; i++) {
        u64 key = a.pass.keys[i];
        u32 to = (*digit_counter(a.pass, g, key))++;
        a.keys_out[to] = key;
        PREFETCH(a.keys_out + to + 8);
        if (a.values) {
            a.values_out[to] = a.values[i];
            PREFETCH(a.values_out + to + 8);
        }
    }
}
