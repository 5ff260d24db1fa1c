#include "map/update.h"

#include "map/update.kernel.h"
#include "primitives/primitives.h"

enum {
    BYTES_PER_POSITION = 12, /* of group memory */
    MOST_KEYS = 1 << 30,
    FULLEST_PERCENT = 70,
};

typedef struct outcome {
    u32 added;
    bool crowded; /* a region had no room */
} outcome;

/* Regions are large where many lanes share one, which saves passes of the sort, and small where
 * one lane must sweep a region for a single key. */
static u32 largest_region_bits(const vln_context *ctx)
{
    u32 wanted = GREATER(512, 16 * granted_lanes(ctx, USUAL_LANES));
    return bit_length(LESSER(wanted, ctx->traits.shared_bytes / BYTES_PER_POSITION - 1)) - 1;
}

static region_work sort_by_region(vln_context *ctx, hash_table table, const map_batch *parts,
                                  size_t part_count, u32 n)
{
    u64 *hashes = NEW(ctx, u64, n);
    u64 *values = NEW(ctx, u64, n);
    for (u32 at = 0, p = 0; p < part_count; at += parts[p++].count)
        RUN_ITEMS(ctx, hash_batch, parts[p].count, .table = table, .keys = parts[p].keys,
                  .values = parts[p].values, .hashes = hashes + at, .values_out = values + at);
    sort_by_key(ctx, &hashes, &values, n, 64 - table.region_bits, 64);
    return (region_work){.hashes = hashes, .values = values, .adds = parts[part_count - 1].adds};
}

static outcome run_regions(vln_context *ctx, hash_table table, region_work work, u32 groups)
{
    u32 report[REPORT_WORDS] = {0};
    u32 bytes = (work.adds ? BYTES_PER_POSITION : 4U) << table.slot_bits;
    RUN(ctx, update_regions, ((shape){groups, 512, bytes}), .table = table, .work = work);
    COPY(ctx, report, work.report, REPORT_WORDS);
    if (report[REPORT_OVERFLOW])
        FAIL(ctx, VLN_ERR_LIMIT, "a count would pass 2^64 - 1");
    return (outcome){report[REPORT_NEW], report[REPORT_CROWDED]};
}

/* A trial run comes first, so that a batch that does not fit leaves no trace. */
static bool update_in_place(vln_context *ctx, map_state *map, map_batch batch)
{
    mark start = memory_mark(ctx);
    region_work work = sort_by_region(ctx, map->table, &batch, 1, batch.count);
    selection regions = find_runs(ctx, work.hashes, batch.count, 64 - map->table.region_bits);
    work.start = regions.index;
    work.report = ZEROS(ctx, u32, REPORT_WORDS);
    outcome trial = run_regions(ctx, map->table, work, regions.count);
    u64 used = (u64)map->used + trial.added;
    bool fits = !trial.crowded && 100 * used <= FULLEST_PERCENT * (u64)table_capacity(map->table);
    if (fits) {
        work.commit = true;
        run_regions(ctx, map->table, work, regions.count);
        map->size += trial.added;
        map->used += trial.added;
    }
    KEEP_NONE(ctx, start);
    return fits;
}

static outcome fill_table(vln_context *ctx, hash_table *table, const map_batch parts[2], u32 n)
{
    mark start = memory_mark(ctx);
    u32 regions = 1U << table->region_bits;
    region_work work = sort_by_region(ctx, *table, parts, 2, n);
    u32 *region_start = NEW(ctx, u32, regions + 1);
    RUN_ITEMS(ctx, find_regions, regions + 1, .table = *table, .hashes = work.hashes, .n = n,
              .start = region_start);
    work.start = region_start;
    work.report = ZEROS(ctx, u32, REPORT_WORDS);
    work.fresh = work.commit = true;
    table->slots = NEW(ctx, slot, (u64)regions << table->slot_bits);
    outcome result = run_regions(ctx, *table, work, regions);
    KEEP(ctx, start, result.crowded ? NULL : table->slots);
    return result;
}

/* A new table, at most half full. Keys that crowd one region are spread by the next seed. */
static map_state rebuild(vln_context *ctx, map_state old, map_batch batch)
{
    mark start = memory_mark(ctx);
    u64 n = (u64)old.size + batch.count;
    if (n > MOST_KEYS) {
        FAIL(ctx, VLN_ERR_LIMIT, "a map and a batch together may hold at most 2^30 keys");
        return old;
    }
    map_batch parts[2] = {map_entries(ctx, old), batch};
    u32 bits = index_bits(GREATER(2 * n, 256));
    hash_table table = {.seed = old.table.seed};
    table.slot_bits = LESSER(largest_region_bits(ctx), bits - 2);
    table.region_bits = bits - table.slot_bits;
    outcome result;
    while ((result = fill_table(ctx, &table, parts, (u32)n)).crowded)
        table.seed = mix(table.seed + 1);
    KEEP(ctx, start, table.slots);
    return (map_state){table, result.added, result.added};
}

map_state map_update(vln_context *ctx, map_state map, map_batch batch)
{
    /* A larger batch costs no more to rebuild with than to try. */
    if (map.table.slots && batch.count <= table_capacity(map.table) / 4 &&
        update_in_place(ctx, &map, batch))
        return map;
    map_state built = rebuild(ctx, map, batch);
    if (failed(ctx) || built.size >= batch.count / 4)
        return built;
    /* Most of the batch was repeats, so the table is far too large. */
    map_state shrunk = rebuild(ctx, built, (map_batch){0});
    release(ctx, built.table.slots);
    return shrunk;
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

map_batch count_repeats(vln_context *ctx, const u64 *keys, u32 n)
{
    u32 bits = LESSER(GREATER(largest_region_bits(ctx), 11), bit_length(n) + 1);
    u64 *keys_out = NEW(ctx, u64, n);
    u64 *amounts = NEW(ctx, u64, n);
    u32 *written = ZEROS(ctx, u32, 1);
    shape size = tiles(ctx, n, REPEAT_TILE, (BYTES_PER_POSITION << bits) + 4);
    size.lanes = 512;
    RUN(ctx, absorb_repeats, size, .keys = keys, .n = n, .bits = bits, .keys_out = keys_out,
        .amounts = amounts, .written = written);
    return (map_batch){keys_out, amounts, read_u32(ctx, written), true};
}
