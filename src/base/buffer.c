#include "base/buffer.h"

#include <stdlib.h>
#include <string.h>

char *buffer_reserve(buffer *b, size_t extra, failure *error)
{
    if (error->status)
        return NULL;
    if (!b->data || extra > b->capacity - b->size) {
        size_t capacity = GREATER(2 * b->capacity, b->size + extra + 64);
        char *data = realloc(b->data, capacity);
        if (!data) {
            fail_host_memory(error);
            return NULL;
        }
        b->data = data;
        b->capacity = capacity;
    }
    return b->data + b->size;
}

bool buffer_append(buffer *b, const void *data, size_t bytes, failure *error)
{
    char *end = buffer_reserve(b, bytes, error);
    if (!end)
        return false;
    memcpy(end, data, bytes);
    b->size += bytes;
    return true;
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
