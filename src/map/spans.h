/* Sequences as kernels see them. They need not be adjacent, so tokens can stay in their text. */
#ifndef MAP_SPANS_H
#define MAP_SPANS_H

#include "device/kernel.h"

/* Span i is items begin[i] to end[i] - 1, of `length` items that are `width` bytes each. */
#define spans_FIELDS IN(u8, bytes), IN(u32, begin), IN(u32, end), VAL(u32, length), VAL(u32, width)
VIEW(spans);

INLINE u64 span_bytes(spans s, u32 i)
{
    return (u64)(s.end[i] - s.begin[i]) * s.width;
}

/* Up to eight bytes of a span from `offset`, which must be inside it. */
INLINE u64 span_word(spans s, u32 i, u64 offset)
{
    u64 at = (u64)s.begin[i] * s.width + offset;
    return load_bytes(s.bytes + at, span_bytes(s, i) - offset, (u64)s.length * s.width - at);
}

#endif
