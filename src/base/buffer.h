/* Growable host memory. */
#ifndef BASE_BUFFER_H
#define BASE_BUFFER_H

#include "base/error.h"

typedef struct buffer {
    char *data;
    size_t size, capacity;
} buffer;

/* Makes room for `extra` bytes past the end and returns the end, or null after any failure. */
char *buffer_reserve(buffer *b, size_t extra, failure *error);
bool buffer_append(buffer *b, const void *data, size_t bytes, failure *error);
void buffer_drop_front(buffer *b, size_t bytes);
void buffer_free(buffer *b);

/* A buffer as an array of `type`. */
#define ITEMS(b, type) ((type *)(void *)(b).data)
#define ITEM_COUNT(b, type) ((b).size / sizeof(type))

#endif
