/* Growable host memory. */
#ifndef BASE_BUFFER_H
#define BASE_BUFFER_H

#include "base/error.h"

#include <string.h>

typedef struct buffer {
    char *data;
    size_t size, capacity;
} buffer;

char *buffer_grow(buffer *b, size_t extra, failure *error);

/* Makes room for `extra` bytes past the end and returns the end, or null after any failure. */
static inline char *buffer_reserve(buffer *b, size_t extra, failure *error)
{
    if (error->status)
        return NULL;
    return b->data && extra <= b->capacity - b->size ? b->data + b->size
                                                     : buffer_grow(b, extra, error);
}

static inline bool buffer_append(buffer *b, const void *data, size_t bytes, failure *error)
{
    char *end = buffer_reserve(b, bytes, error);
    if (!end)
        return false;
    memcpy(end, data, bytes);
    b->size += bytes;
    return true;
}
void buffer_drop_front(buffer *b, size_t bytes);
void buffer_free(buffer *b);

/* A buffer as an array of `type`. */
#define ITEMS(b, type) ((type *)(void *)(b).data)
#define ITEM_COUNT(b, type) ((b).size / sizeof(type))

#endif
