/* Short names that host code and kernels share. */
#ifndef BASE_TYPES_H
#define BASE_TYPES_H

#ifndef OPENCL_SOURCE
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef uint8_t u8;
typedef uint16_t u16;
typedef uint32_t u32;
typedef uint64_t u64;
typedef int32_t i32;
typedef int64_t i64;
#endif

#define LESSER(a, b) ((a) < (b) ? (a) : (b))
#define GREATER(a, b) ((a) > (b) ? (a) : (b))
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define DIVIDE_UP(n, step) (((n) + (step)-1) / (step))
/* -1, 0 or 1, as qsort() wants. */
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

/* Not an index: no array has more than VLN_MAX_ITEMS items. */
#define NONE 0xFFFFFFFFU

#endif
