/* How an atom is stored, for kernels and the host: a 64-bit record in its slot, which points to
 * its name or its members in a pool of 32-bit words. A name is padded with zeros. */
#ifndef ATOMS_RECORD_H
#define ATOMS_RECORD_H

#include "device/kernel.h"

/* The members of an unordered link are kept by rising id. */
enum { NO_ATOM, NODE, LINK, UNORDERED_LINK };

/* From the low end, a record has a kind, a type, a length and an offset in the pool. A length that
 * does not fit is given as LONG_LENGTH, and is in the word before the offset. */
enum {
    TYPE_SHIFT = 2,
    LENGTH_SHIFT = 18,
    OFFSET_SHIFT = 28,
    LONG_LENGTH = 1023,
    ANY_TYPE = 0xFFFF
};

typedef struct content {
    GLOBAL const u32 *words;
    u32 length; /* in bytes or members */
    u32 type, kind;
} content;

#define slot_view_FIELDS IN(u64, records), IN(u32, pool), VAL(u32, count)
VIEW(slot_view);

INLINE u32 record_kind(u64 record)
{
    return record & 3;
}

INLINE u32 record_type(u64 record)
{
    return record >> TYPE_SHIFT & 0xFFFF;
}

INLINE u32 record_length(u64 record)
{
    return record >> LENGTH_SHIFT & LONG_LENGTH;
}

INLINE u64 make_record(content c, u64 offset)
{
    return offset << OFFSET_SHIFT | LESSER(c.length, (u32)LONG_LENGTH) << LENGTH_SHIFT |
           c.type << TYPE_SHIFT | c.kind;
}

INLINE content content_of(u64 record, GLOBAL const u32 *pool)
{
    content c = {pool + (record >> OFFSET_SHIFT), record_length(record), record_type(record),
                 record_kind(record)};
    if (c.length == LONG_LENGTH)
        c.length = c.words[-1];
    return c;
}

/* An id past the last has no atom. */
INLINE content content_at(slot_view slots, u32 id)
{
    return content_of(id < slots.count ? slots.records[id] : 0, slots.pool);
}

INLINE u32 word_count(content c)
{
    return c.kind == NODE ? DIVIDE_UP(c.length, 4) : c.length;
}

INLINE u32 arity_of(content c)
{
    return c.kind >= LINK ? c.length : 0;
}

/* The words that it takes in a pool. */
INLINE u32 stored_words(content c)
{
    return word_count(c) + (c.length >= LONG_LENGTH);
}

/* Starts an atom at pool[at], where `to` points, and returns its record. Its words come next. */
INLINE u64 start_record(content c, u64 at, GLOBAL u32 *to)
{
    if (c.length >= LONG_LENGTH)
        *to = c.length;
    return make_record(c, at + (c.length >= LONG_LENGTH));
}

/* Files depend on this function; docs/format.md gives it. */
INLINE u64 content_hash(content c)
{
    u64 hash = join32(c.length, c.type);
    for (u32 i = 0; i < word_count(c); i++) {
        hash *= 0x9E3779B97F4A7C15UL;
        hash ^= hash >> 32 ^ c.words[i];
    }
    return mix(hash);
}

INLINE bool same_content(content a, content b)
{
    if (a.kind != b.kind || a.type != b.type || a.length != b.length)
        return false;
    for (u32 i = 0; i < word_count(a); i++)
        if (a.words[i] != b.words[i])
            return false;
    return true;
}

INLINE bool has_member(content link, u32 atom)
{
    for (u32 i = 0; i < arity_of(link); i++)
        if (link.words[i] == atom)
            return true;
    return false;
}

/* Puts a value into a heap of n, largest on top, that has a hole at `at`. */
INLINE void sink(GLOBAL u32 *heap, u32 n, u32 at, u32 value)
{
    for (u32 child = 2 * at + 1; child < n; at = child, child = 2 * at + 1) {
        child += child + 1 < n && heap[child + 1] > heap[child];
        if (heap[child] <= value)
            break;
        heap[at] = heap[child];
    }
    heap[at] = value;
}

/* A heapsort, which needs no memory and no recursion. */
INLINE void sort_ids(GLOBAL u32 *ids, u32 n)
{
    for (u32 at = n / 2; at-- > 0;)
        sink(ids, n, at, ids[at]);
    while (n > 1) {
        u32 last = ids[--n];
        ids[n] = ids[0];
        sink(ids, n, 0, last);
    }
}

#endif
