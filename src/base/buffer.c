#include "base/buffer.h"

#include <stdlib.h>

char *buffer_grow(buffer *b, size_t extra, failure *error)
{
    size_t capacity = GREATER(2 * b->capacity, b->size + extra + 64);
    char *data = realloc(b->data, capacity);
    if (!data) {
        fail_host_memory(error);
        return NULL;
    }
    b->data = data;
    b->capacity = capacity;
    return data + b->size;
}

void buffer_drop_front(buffer *b, size_t bytes)
{
    b->size -= bytes;
    if (bytes)
        memmove(b->data, b->data + bytes, b->size);
}

void buffer_free(buffer *b)
{
    free(b->data);
    *b = (buffer){0};
}
