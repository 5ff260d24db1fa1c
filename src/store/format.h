/* The .vln container: named columns of unsigned integers. docs/format.md describes it. */
#ifndef STORE_FORMAT_H
#define STORE_FORMAT_H

#include "base/types.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "files are read and written as they lie");

#define STORE_MAGIC "\x89VLN\r\n\x1A\n"

enum { STORE_VERSION = 1, BLOCK_VALUES = 8192, COLUMN_NAME_BYTES = 48 };

typedef struct store_header {
    char magic[8];
    u64 version;
} store_header;

/* Followed by each value minus `base`, in `width` bits, filling 64-bit words from the low end. */
typedef struct block_header {
    u64 checksum; /* of the rest of the block, seeded by block_seed() */
    u64 base;
    u64 width;
} block_header;

typedef struct column_entry {
    char name[COLUMN_NAME_BYTES];
    u64 count;
    u64 directory; /* the offset of the offsets of its blocks, which follow the last block */
} column_entry;

/* The table of columns comes just before it. */
typedef struct store_trailer {
    u64 columns;
    u64 checksum; /* of the table and `columns`, seeded with the version */
    char magic[8];
} store_trailer;

/* Ties a block to its place, so that a damaged directory cannot pass off one block as another. */
static inline u64 block_seed(u64 column, u64 block)
{
    return column << 48 | block;
}

static inline u64 block_bytes(u64 values, u64 width)
{
    return sizeof(block_header) + DIVIDE_UP(values * width, 64) * sizeof(u64);
}

#endif
