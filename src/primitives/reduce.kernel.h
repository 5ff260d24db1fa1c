#include "device/kernel.h"

enum { HISTOGRAM_STEP = 2048 };

ITEM_KERNEL(sum_runs, IN(u64, keys), IN(u64, values), IN(u32, runs), VAL(u32, low_bits),
            VAL(u32, repeat_bits), OUT(u32, high), OUT(u32, low), OUT(u64, sums))
{
    u32 begin = a.runs[i];
    u32 end = a.runs[i + 1];
    u64 key = a.keys[begin] >> a.repeat_bits;
    u64 sum = a.values ? 0 : end - begin;
    for (u32 at = begin; (a.values || a.repeat_bits) && at < end; at++)
        sum += a.values ? a.values[at] : a.keys[at] & ((1UL << a.repeat_bits) - 1);
    a.high[i] = (u32)(key >> a.low_bits);
    a.low[i] = (u32)(key & ((1UL << a.low_bits) - 1));
    a.sums[i] = sum;
}

/* The first `head` bins, which hold the frequent ids, are summed in group memory, and a run of
 * one bin is summed by its lane. Either would otherwise queue on one global address. */
KERNEL(fill_bins, IN(u32, bin), IN(u64, amounts), VAL(u32, n), VAL(u32, steps), VAL(u32, head),
       OUT(u64, sums))
{
    EACH_LANE (word, 0, 2 * a.head)
        g.memory[word] = 0;
    SYNC();
    group step = g;
    for (step.index = g.index * a.steps; step.index < (g.index + 1) * a.steps; step.index++) {
        range mine = lane_range(step, HISTOGRAM_STEP, a.n);
        u64 sum = 0;
        for (u32 i = mine.begin; i < mine.end; i++) {
            u32 bin = a.bin[i];
            sum += a.amounts ? a.amounts[i] : 1;
            if (i + 1 < mine.end && a.bin[i + 1] == bin)
                continue;
            if (bin < a.head)
                shared_add64(g.memory + 2 * bin, sum);
            else
                global_add64(&a.sums[bin], sum);
            sum = 0;
        }
    }
    SYNC();
    EACH_LANE (bin, 0, a.head) {
        u64 sum = join32(g.memory[2 * bin + 1], g.memory[2 * bin]);
        if (sum)
            global_add64(&a.sums[bin], sum);
    }
}
