/* A growing array that both the host and kernels use. Each page is current on the host, on the
 * device, on both, or only in a file, and moves when the other side asks for it. So single writes
 * reach the device in batches, and single reads cost no round trip once their page has come. */
#ifndef DEVICE_MIRROR_H
#define DEVICE_MIRROR_H

#include "device/columns.h"
#include "store/reader.h"

enum { PAGE_ITEMS = BLOCK_VALUES, ON_HOST = 1, ON_DEVICE = 2 };

/* Set `ctx` and `width`, and it is empty. `count` may be lowered freely. */
typedef struct mirror {
    vln_context *ctx;
    u32 width; /* 4 or 8 bytes */
    u64 count;
    char *host, *device;
    u64 host_room, device_room;
    u8 *pages;          /* where each is current */
    bool device_behind; /* some page may not be on the device */
    column file;
} mirror;

/* Where a page is current once the host has written to it. */
static inline u8 host_side(const mirror *m)
{
    return m->ctx->traits.is_host ? ON_HOST | ON_DEVICE : ON_HOST;
}

/* Leaves it empty. */
void mirror_free(mirror *m);
/* Makes an empty mirror stand for a column. */
void mirror_attach(mirror *m, column file);
void mirror_save(mirror *m, store_writer *file, const char *topic, const char *name);

/* Items on the host, good until the mirror grows; null after a failure. Only a damaged file can
 * lead to items that are not there. */
const void *mirror_fetch(mirror *m, u64 first, u64 n);

static inline const void *mirror_read(mirror *m, u64 first, u64 n)
{
    u64 page = first / PAGE_ITEMS;
    bool ready =
        n && first + n <= LESSER(m->count, (page + 1) * PAGE_ITEMS) && m->pages[page] & ON_HOST;
    return ready ? m->host + first * m->width : mirror_fetch(m, first, n);
}

/* The same for writing. The mirror grows to hold them, and `first` may be at most its count. */
void *mirror_claim(mirror *m, u64 first, u64 n);

static inline void *mirror_write(mirror *m, u64 first, u64 n)
{
    u64 page = first / PAGE_ITEMS;
    bool ready = n && first + n <= LESSER(m->host_room, (page + 1) * PAGE_ITEMS) &&
                 m->pages[page] == host_side(m) && !failed(m->ctx);
    if (!ready)
        return mirror_claim(m, first, n);
    m->count = GREATER(m->count, first + n);
    m->device_behind = true;
    return m->host + first * m->width;
}

/* The whole array, for kernels. */
const void *mirror_on_device(mirror *m);
/* The same, grown to `count` items, for kernels that write from item `first` on. */
void *mirror_for_kernels(mirror *m, u64 first, u64 count);

#endif
