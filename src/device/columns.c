#include "device/columns.h"

enum { SLICE_VALUES = GLIMPSE_BYTES / sizeof(u64) };

void save_column(vln_context *ctx, store_writer *file, const char *topic, const char *name,
                 const void *values, u64 count, size_t value_bytes)
{
    for (u64 at = 0; at < count; at += SLICE_VALUES) {
        u64 n = LESSER(count - at, SLICE_VALUES);
        const void *slice =
            host_glimpse(ctx, (const char *)values + at * value_bytes, n * value_bytes);
        writer_append(file, slice, n, value_bytes);
    }
    writer_end_column(file, topic, name);
}
