/* The public hash map. */
#include "map/map.kernel.h"
#include "map/update.h"
#include "primitives/primitives.h"

#include <valence/map.h>

struct vln_map {
    vln_context *ctx;
    map_state state;
};

vln_status vln_map_create(vln_context *ctx, vln_map **map)
{
    mark start = call_begin(ctx);
    *map = HOST_NEW(ctx, vln_map, 1);
    if (*map)
        **map = (vln_map){.ctx = ctx};
    retain(ctx, *map);
    return call_end(ctx, start);
}

void vln_map_destroy(vln_map *map)
{
    if (!map)
        return;
    release(map->ctx, map->state.table.slots);
    release(map->ctx, map);
}

uint64_t vln_map_size(const vln_map *map)
{
    return map->state.size;
}

static vln_status update(vln_map *map, const u64 *keys, const u64 *values, size_t n, bool adds)
{
    vln_context *ctx = map->ctx;
    mark start = call_begin(ctx);
    u32 count = checked_count(ctx, n, "keys");
    if (!count)
        return call_end(ctx, start);
    keys = TO_DEVICE(ctx, keys, count);
    map_batch batch = adds && !values
                          ? count_repeats(ctx, keys, count)
                          : (map_batch){keys, TO_DEVICE(ctx, values, count), count, adds};
    map_state next = map_update(ctx, map->state, batch);
    retain(ctx, next.table.slots);
    if (call_end(ctx, start) == VLN_OK) {
        if (next.table.slots != map->state.table.slots)
            release(ctx, map->state.table.slots);
        map->state = next;
    }
    return ctx->error.status;
}

vln_status vln_map_insert(vln_map *map, const uint64_t *keys, const uint64_t *values, size_t n)
{
    return update(map, keys, values, n, false);
}

vln_status vln_map_count(vln_map *map, const uint64_t *keys, const uint64_t *amounts, size_t n)
{
    return update(map, keys, amounts, n, true);
}

vln_status vln_map_find(vln_map *map, const uint64_t *keys, size_t n, uint64_t *values, bool *found)
{
    vln_context *ctx = map->ctx;
    mark start = call_begin(ctx);
    u32 count = checked_count(ctx, n, "keys");
    u64 *device_values = ROOM_FOR(ctx, values, count);
    u8 *device_found = found ? ROOM_FOR(ctx, found, count) : NULL;
    RUN_ITEMS(ctx, find_keys, count, .table = map->state.table, .keys = TO_DEVICE(ctx, keys, count),
              .values = device_values, .found = device_found);
    COPY(ctx, values, device_values, count);
    COPY(ctx, found, device_found, found ? count : 0);
    return call_end(ctx, start);
}

vln_status vln_map_delete(vln_map *map, const uint64_t *keys, size_t n)
{
    vln_context *ctx = map->ctx;
    mark start = call_begin(ctx);
    u32 count = checked_count(ctx, n, "keys");
    u32 *where = NEW(ctx, u32, count);
    u32 *deleted = ZEROS(ctx, u32, 1);
    RUN_ITEMS(ctx, find_keys, count, .table = map->state.table, .keys = TO_DEVICE(ctx, keys, count),
              .where = where);
    RUN(ctx, delete_slots, tiles(ctx, count, TILE, 0), .slot_words = (u32 *)map->state.table.slots,
        .where = where, .n = count, .deleted = deleted);
    map->state.size -= read_u32(ctx, deleted);
    return call_end(ctx, start);
}

vln_status vln_map_list(vln_map *map, uint64_t *keys, uint64_t *values, size_t room)
{
    vln_context *ctx = map->ctx;
    mark start = call_begin(ctx);
    if (room < map->state.size)
        FAIL(ctx, VLN_ERR_INPUT, "the map has %u entries, but there is room for %zu",
             map->state.size, room);
    map_batch entries = map_entries(ctx, map->state);
    u64 *listed_keys = (u64 *)entries.keys;
    u64 *listed_values = (u64 *)entries.values;
    sort_by_key(ctx, &listed_keys, &listed_values, entries.count, 0, 64);
    COPY(ctx, keys, listed_keys, entries.count);
    COPY(ctx, values, listed_values, entries.count);
    return call_end(ctx, start);
}
