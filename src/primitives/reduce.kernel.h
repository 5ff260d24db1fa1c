#include "device/kernel.h"

enum { RUN_TILE = 1024, HISTOGRAM_STEP = 2048 };

/* A run is keys that are equal but for their last `repeat_bits`. */
#define key_runs_FIELDS IN(u64, keys), VAL(u32, n), VAL(u32, repeat_bits)
VIEW(key_runs);

INLINE bool starts_run(key_runs runs, u32 i)
{
    return i == 0 || (runs.keys[i] ^ runs.keys[i - 1]) >> runs.repeat_bits;
}

INLINE u32 count_starts(key_runs runs, range mine)
{
    u32 count = 0;
    for (u32 i = mine.begin; i < mine.end; i++)
        count += starts_run(runs, i);
    return count;
}

KERNEL(count_runs, PART(key_runs, runs), OUT(u32, tile_counts))
{
    u64 total = 0;
    group_scan(g, count_starts(a.runs, lane_range(g, RUN_TILE, a.runs.n)), &total);
    if (LANE == 0)
        a.tile_counts[g.index] = (u32)total;
}

/* Lists the runs that start in this tile, in group memory with a spare word for each lane. */
INLINE u32 list_runs(group g, key_runs runs)
{
    range mine = lane_range(g, RUN_TILE, runs.n);
    u64 total = 0;
    u32 at = (u32)group_scan(g, count_starts(runs, mine), &total);
    for (u32 i = mine.begin; i < mine.end; i++) {
        bool starts = starts_run(runs, i);
        g.memory[choose(starts, at, RUN_TILE + LANE)] = i;
        at += starts;
    }
    SYNC();
    return (u32)total;
}

KERNEL(sum_runs, PART(key_runs, runs), IN(u64, values), IN(u32, tile_offsets), VAL(u32, low_bits),
       OUT(u32, high), OUT(u32, low), OUT(u64, sums))
{
    u32 count = list_runs(g, a.runs);
    u64 repeats = (1UL << a.runs.repeat_bits) - 1;
    EACH_LANE (run, 0, count) {
        u32 at = g.memory[run];
        u64 key = a.runs.keys[at] >> a.runs.repeat_bits;
        u64 sum = 0;
        do
            sum += a.values ? a.values[at] : (a.runs.keys[at] & repeats) + 1;
        while (++at < a.runs.n && a.runs.keys[at] >> a.runs.repeat_bits == key);
        u32 to = a.tile_offsets[g.index] + run;
        a.high[to] = (u32)(key >> a.low_bits);
        a.low[to] = (u32)(key & ((1UL << a.low_bits) - 1));
        a.sums[to] = sum;
    }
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
