/* Writes arrays of either kind of memory to a .vln file. */
#ifndef DEVICE_COLUMNS_H
#define DEVICE_COLUMNS_H

#include "device/device.h"
#include "store/writer.h"

void save_column(vln_context *ctx, store_writer *file, const char *topic, const char *name,
                 const void *values, u64 count, size_t value_bytes);

#endif
