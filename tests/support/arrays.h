/* Arrays that last until the test ends. */
#ifndef SUPPORT_ARRAYS_H
#define SUPPORT_ARRAYS_H

#include "support/suite.h"

/* Filled with zeros. */
void *host_array(size_t bytes);
#define ARRAY(type, n) ((type *)host_array((size_t)(n) * sizeof(type)))
#define U32S(...) ((u32[]){__VA_ARGS__})
#define U64S(...) ((u64[]){__VA_ARGS__})
#define FLOATS(...) ((float[]){__VA_ARGS__})

/* Copies. Null stays null. */
void *uploaded(const void *array, size_t bytes);
void *downloaded(const void *array, size_t bytes);
#define UPLOADED(array, n) uploaded(array, (size_t)(n) * sizeof *(array))
#define DOWNLOADED(array, n) downloaded(array, (size_t)(n) * sizeof *(array))

/* The array itself, or a copy on the device if `arrays_on_device`. */
void *placed(const void *array, size_t bytes);
/* A copy of a result, which must be where placed() puts arrays. */
void *fetched(const void *array, size_t bytes);
#define PLACED(array, n) placed(array, (size_t)(n) * sizeof *(array))
#define FETCHED(array, n) fetched(array, (size_t)(n) * sizeof *(array))

void free_host_arrays(void);
void free_device_arrays(void);

#endif
