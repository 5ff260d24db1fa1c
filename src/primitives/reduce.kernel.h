#include "device/kernel.h"

enum { RUN_TILE = 1024, HISTOGRAM_STEP = 2048 };

/* A run is keys that are equal but for their last `repeat_bits`. `values` may be null. */
#define key_runs_FIELDS IN(u64, keys), IN(u64, values), VAL(u32, n), VAL(u32, repeat_bits)
VIEW(key_runs);

INLINE bool starts_run(key_runs runs, u32 i)
{
    return i == 0 || (runs.keys[i] ^ runs.keys[i - 1]) >> runs.repeat_bits;
}

INLINE u64 run_value(key_runs runs, u32 i)
{
    return runs.values ? runs.values[i] : (runs.keys[i] & ((1UL << runs.repeat_bits) - 1)) + 1;
}

KERNEL(count_runs, PART(key_runs, runs), OUT(u32, tile_counts))
{
    u32 count = 0;
    EACH_IN_TILE (i, RUN_TILE, a.runs.n)
        count += starts_run(a.runs, i);
    u64 total = 0;
    group_scan(g, count, &total);
    if (LANE == 0)
        a.tile_counts[g.index] = (u32)total;
}

/* For each run that starts in a tile: its key, and the sum of the tile's values before it. Each
 * array has a place for the tile's end, and then a spare one for each lane. */
typedef struct run_list {
    SHARED u64 *key, *before;
    u32 count;
} run_list;

INLINE run_list list_runs(group g, key_runs runs)
{
    range mine = lane_range(g, RUN_TILE, runs.n);
    u32 count = 0;
    u64 sum = 0;
    for (u32 i = mine.begin; i < mine.end; i++) {
        count += starts_run(runs, i);
        sum += run_value(runs, i);
    }
    u64 all = 0;
    u32 at = (u32)group_scan(g, count, &all);
    run_list list = {(SHARED u64 *)g.memory, (SHARED u64 *)g.memory + RUN_TILE + 1 + LANES,
                     (u32)all};
    SYNC();
    sum = group_scan(g, sum, &all);
    for (u32 i = mine.begin; i < mine.end; i++) {
        bool starts = starts_run(runs, i);
        u32 to = choose(starts, at, RUN_TILE + 1 + LANE);
        list.key[to] = runs.keys[i] >> runs.repeat_bits;
        list.before[to] = sum;
        at += starts;
        sum += run_value(runs, i);
    }
    if (LANE == 0)
        list.before[list.count] = all;
    SYNC();
    return list;
}

/* What a tile holds of a run that began earlier is its carry, so a long run is no slower. */
KERNEL(sum_runs, PART(key_runs, runs), IN(u32, tile_offsets), VAL(u32, low_bits), OUT(u32, high),
       OUT(u32, low), OUT(u64, sums), OUT(u64, carries))
{
    run_list list = list_runs(g, a.runs);
    u32 first = a.tile_offsets[g.index];
    if (LANE == 0)
        a.carries[g.index] = list.before[0];
    EACH_LANE (run, 0, list.count) {
        a.high[first + run] = (u32)(list.key[run] >> a.low_bits);
        a.low[first + run] = (u32)(list.key[run] & ((1UL << a.low_bits) - 1));
        a.sums[first + run] = list.before[run + 1] - list.before[run];
    }
}

ITEM_KERNEL(add_carries, IN(u64, carries), IN(u32, tile_offsets), OUT(u64, sums))
{
    if (a.carries[i])
        global_add64(&a.sums[a.tile_offsets[i] - 1], a.carries[i]);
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
