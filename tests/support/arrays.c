#include "support/support.h"

typedef struct owned {
    struct owned *next;
    void *array;
} owned;

static owned *host_arrays, *device_arrays;

static void *own(owned **list, void *array)
{
    owned *made = malloc(sizeof *made);
    if (!made || !array)
        abort();
    *made = (owned){*list, array};
    *list = made;
    return array;
}

static void *disown(owned **list)
{
    owned first = **list;
    free(*list);
    *list = first.next;
    return first.array;
}

void free_host_arrays(void)
{
    while (host_arrays)
        free(disown(&host_arrays));
}

void free_device_arrays(void)
{
    while (device_arrays)
        vln_free(ctx, disown(&device_arrays));
}

void *host_array(size_t bytes)
{
    return own(&host_arrays, calloc(GREATER(bytes, 1), 1));
}

void *uploaded(const void *array, size_t bytes)
{
    if (!array)
        return NULL;
    void *copy = NULL;
    EXPECT_OK(vln_device_alloc(ctx, bytes, &copy));
    EXPECT_OK(vln_copy(ctx, own(&device_arrays, copy), array, bytes));
    return copy;
}

void *downloaded(const void *array, size_t bytes)
{
    if (!array)
        return NULL;
    void *copy = host_array(bytes);
    EXPECT_OK(vln_copy(ctx, copy, array, bytes));
    return copy;
}

void *placed(const void *array, size_t bytes)
{
    return arrays_on_device ? uploaded(array, bytes) : (void *)array;
}

void *fetched(const void *array, size_t bytes)
{
    if (!array)
        return NULL;
    if (!arrays_on_device)
        return memcpy(host_array(bytes), array, bytes);
    assert_true(on_device(ctx, array));
    return downloaded(array, bytes);
}
