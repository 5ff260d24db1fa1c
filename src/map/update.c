#include "map/update.h"

#include "map/update.kernel.h"
#include "primitives/primitives.h"

#include <math.h>

enum {
    BYTES_PER_POSITION = 12, /* of group memory */
    MOST_KEYS = 1 << 30,
    FULLEST_PERCENT = 70,
};

/* One key in 2^rarity is sampled, so that the sample fills at most a quarter of its cells. */
static u32 sample_rarity(u32 n)
{
    return index_bits(n >> (SAMPLE_BITS - 2));
}

/* Regions are large where many lanes share one, which saves passes of the sort, and small where
 * one lane must sweep a region for a single key. */
static u32 largest_region_bits(const vln_context *ctx)
{
    u32 wanted = GREATER(512, 16 * granted_lanes(ctx, USUAL_LANES));
    return bit_length(LESSER(wanted, ctx->traits.shared_bytes / BYTES_PER_POSITION - 1)) - 1;
}

/* `sample` may be null. */
static region_work hash_parts(vln_context *ctx, hash_table table, const map_batch *parts,
                              size_t part_count, u32 n, u8 *sample)
{
    region_work work = {NEW(ctx, u64, n), NEW(ctx, u64, n), NULL, parts[part_count - 1].adds,
                        ZEROS(ctx, u32, REPORT_WORDS)};
    for (u32 at = 0, p = 0; p < part_count; at += parts[p++].count)
        RUN_ITEMS(ctx, hash_batch, parts[p].count, .table = table, .keys = parts[p].keys,
                  .values = parts[p].values, .hashes = work.hashes + at,
                  .values_out = work.values + at, .sample = sample, .rarity = sample_rarity(n));
    return work;
}

/* Lanes beyond a region's items would only take the place of other groups. */
static shape region_shape(hash_table table, region_work work, u32 regions, u32 items)
{
    u32 lanes = 1U << index_bits(GREATER(LESSER(items, 512), 64));
    return (shape){regions, lanes, (work.adds ? BYTES_PER_POSITION : 4U) << table.slot_bits};
}

/* Adds the new keys to the map's size. Returns whether the table has room for them. */
static bool take_report(vln_context *ctx, region_work work, map_state *map)
{
    u32 report[REPORT_WORDS] = {0};
    COPY(ctx, report, work.report, REPORT_WORDS);
    if (report[REPORT_OVERFLOW])
        FAIL(ctx, VLN_ERR_LIMIT, "a count would pass 2^64 - 1");
    map->size += report[REPORT_NEW];
    map->used += report[REPORT_NEW];
    return !report[REPORT_CROWDED] &&
           100ULL * map->used <= FULLEST_PERCENT * (u64)table_capacity(map->table);
}

/* Plans first, so that a batch that does not fit leaves no trace. */
static bool update_in_place(vln_context *ctx, map_state *map, map_batch batch)
{
    mark start = memory_mark(ctx);
    u32 n = batch.count;
    region_work work = hash_parts(ctx, map->table, &batch, 1, n, NULL);
    sort_by_key(ctx, &work.hashes, &work.values, n, 64 - map->table.region_bits, 64);
    selection regions = find_runs(ctx, work.hashes, n, 64 - map->table.region_bits);
    work.start = regions.index;
    u32 *targets = NEW(ctx, u32, n);
    RUN(ctx, plan_updates,
        region_shape(map->table, work, regions.count, n / GREATER(regions.count, 1)),
        .table = map->table, .work = work, .targets = targets);
    map_state next = *map;
    bool fits = take_report(ctx, work, &next);
    if (fits) {
        RUN_ITEMS(ctx, apply_updates, n, .slots = map->table.slots, .hashes = work.hashes,
                  .values = work.values, .targets = targets);
        *map = next;
    }
    KEEP_NONE(ctx, start);
    return fits;
}

/* A little more than the number of distinct keys, as a rule. */
static u32 estimate_distinct(vln_context *ctx, const u8 *sample, u32 n)
{
    double cells = 1 << SAMPLE_BITS;
    double sampled =
        -cells * log1p(-(double)compact(ctx, sample, 1 << SAMPLE_BITS).count / (cells + 1));
    return (u32)LESSER(ldexp(sampled + 64, (int)sample_rarity(n)), n);
}

/* Makes a table for the parts that is about half full or less. Returns whether they fitted. */
static bool fill_table(vln_context *ctx, map_state *map, const map_batch parts[2], u32 n,
                       bool estimate)
{
    mark start = memory_mark(ctx);
    hash_table *table = &map->table;
    u8 *sample = estimate ? ZEROS(ctx, u8, 1 << SAMPLE_BITS) : NULL;
    region_work work = hash_parts(ctx, *table, parts, 2, n, sample);
    u32 bits = index_bits(2ULL * GREATER(estimate ? estimate_distinct(ctx, sample, n) : n, 128));
    table->slot_bits = LESSER(largest_region_bits(ctx), bits - 2);
    table->region_bits = bits - table->slot_bits;
    sort_by_key(ctx, &work.hashes, &work.values, n, 64 - table->region_bits, 64);
    u32 regions = 1U << table->region_bits;
    u32 *region_start = NEW(ctx, u32, regions + 1);
    RUN_ITEMS(ctx, find_regions, regions + 1, .table = *table, .hashes = work.hashes, .n = n,
              .start = region_start);
    work.start = region_start;
    table->slots = NEW(ctx, slot, 1ULL << bits);
    RUN(ctx, fill_regions, region_shape(*table, work, regions, 1U << table->slot_bits),
        .table = *table, .work = work);
    bool fits = take_report(ctx, work, map);
    KEEP(ctx, start, fits ? table->slots : NULL);
    return fits;
}

static map_state rebuild(vln_context *ctx, map_state old, map_batch batch)
{
    mark start = memory_mark(ctx);
    u64 n = (u64)old.size + batch.count;
    if (n > MOST_KEYS) {
        FAIL(ctx, VLN_ERR_LIMIT, "a map and a batch together may hold at most 2^30 keys");
        return old;
    }
    map_batch parts[2] = {map_entries(ctx, old), batch};
    map_state built = {.table.seed = old.table.seed};
    /* Keys that crowd one region, or mislead the estimate, are spread by the next seed. */
    for (bool estimate = n >> SAMPLE_BITS; !fill_table(ctx, &built, parts, (u32)n, estimate);
         estimate = false)
        built = (map_state){.table.seed = mix(built.table.seed + 1)};
    KEEP(ctx, start, built.table.slots);
    return built;
}

map_state map_update(vln_context *ctx, map_state map, map_batch batch)
{
    /* A larger batch costs no more to rebuild with than to try. */
    bool small = batch.count <= table_capacity(map.table) / 4;
    return map.table.slots && small && update_in_place(ctx, &map, batch) ? map
                                                                         : rebuild(ctx, map, batch);
}

map_batch map_entries(vln_context *ctx, map_state map)
{
    if (!map.size)
        return (map_batch){NEW(ctx, u64, 0), NEW(ctx, u64, 0), 0, false};
    mark start = memory_mark(ctx);
    u32 capacity = table_capacity(map.table);
    u8 *flags = NEW(ctx, u8, capacity);
    RUN_ITEMS(ctx, flag_live, capacity, .slots = map.table.slots, .flags = flags);
    selection live = compact(ctx, flags, capacity);
    u64 *keys = NEW(ctx, u64, map.size);
    u64 *values = NEW(ctx, u64, map.size);
    RUN_ITEMS(ctx, read_slots, map.size, .table = map.table, .index = live.index, .keys = keys,
              .values = values);
    KEEP(ctx, start, keys, values);
    return (map_batch){keys, values, map.size, false};
}
