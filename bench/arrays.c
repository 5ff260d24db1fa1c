/* A row's arrays, and moving them between the host and the device. */
#include "bench.h"

#include <err.h>
#include <stdlib.h>

void *host_zeros(row *r, size_t bytes)
{
    void *array = r->host_array_count < MOST_HOST_ARRAYS ? calloc(bytes + 1, 1) : NULL;
    if (!array)
        errx(EXIT_FAILURE, "out of host memory");
    return r->host_arrays[r->host_array_count++] = array;
}

void *device_array(row *r, size_t bytes)
{
    void *array = NULL;
    must(r->ctx, vln_device_alloc(r->ctx, bytes, &array));
    return array;
}

void *to_device(row *r, const void *array, size_t bytes)
{
    void *copy = device_array(r, bytes);
    must(r->ctx, vln_copy(r->ctx, copy, array, bytes));
    return copy;
}

void *to_host(row *r, const void *array, size_t bytes)
{
    void *copy = host_zeros(r, bytes);
    must(r->ctx, vln_copy(r->ctx, copy, array, bytes));
    return copy;
}

void free_arrays(row *r)
{
    while (r->host_array_count)
        free(r->host_arrays[--r->host_array_count]);
    vln_close(r->ctx);
}

#define MOVE(array, n) ((array) = (array) ? move(r, array, (n) * sizeof *(array)) : NULL)

vln_sequences move_sequences(row *r, mover *move, vln_sequences s)
{
    MOVE(s.start, s.count + 1);
    MOVE(s.bytes, s.length);
    MOVE(s.ids, s.length);
    return s;
}

vln_counts move_counts(row *r, mover *move, vln_counts c)
{
    MOVE(c.row, c.entries);
    MOVE(c.column, c.entries);
    MOVE(c.count, c.entries);
    return c;
}

vln_matrix move_matrix(row *r, mover *move, vln_matrix m)
{
    MOVE(m.row, m.entries);
    MOVE(m.column, m.entries);
    MOVE(m.value, m.entries);
    return m;
}

vln_edges move_edges(row *r, mover *move, vln_edges e)
{
    MOVE(e.left, e.count);
    MOVE(e.right, e.count);
    return e;
}
