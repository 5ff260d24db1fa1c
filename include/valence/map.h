/* A hash map on the device, and interning of sequences. */
#ifndef VALENCE_MAP_H
#define VALENCE_MAP_H

#include "context.h"

/* Maps 64-bit keys to 64-bit values. Every key and value is legal, and it grows by itself. */
typedef struct vln_map vln_map;

VLN_API vln_status vln_map_create(vln_context *ctx, vln_map **map);
VLN_API void vln_map_destroy(vln_map *map);
VLN_API uint64_t vln_map_size(const vln_map *map);

/* Of equal keys in a batch, the last wins. */
VLN_API vln_status vln_map_insert(vln_map *map, const uint64_t *keys, const uint64_t *values,
                                  size_t n);
/* Adds amounts[i], or 1 if `amounts` is null, to the value of keys[i]; an absent key starts at 0.
 * A sum past 2^64 - 1 fails the whole batch with VLN_ERR_LIMIT. */
VLN_API vln_status vln_map_count(vln_map *map, const uint64_t *keys, const uint64_t *amounts,
                                 size_t n);
/* An absent key gets the value 0. `found` may be null. */
VLN_API vln_status vln_map_find(vln_map *map, const uint64_t *keys, size_t n, uint64_t *values,
                                bool *found);
/* Absent keys are ignored. */
VLN_API vln_status vln_map_delete(vln_map *map, const uint64_t *keys, size_t n);
/* Writes every entry, by rising key. Fails if `room` is less than vln_map_size(). */
VLN_API vln_status vln_map_list(vln_map *map, uint64_t *keys, uint64_t *values, size_t room);

/* Sequences of bytes or of ids, laid end to end: set one of the two arrays.
 * Sequence i is items start[i] to start[i + 1] - 1; start[0] is 0 and start[count] is `length`. */
typedef struct vln_sequences {
    uint32_t count, length;
    const uint32_t *start;
    const char *bytes;
    const uint32_t *ids;
} vln_sequences;

VLN_API void vln_sequences_free(vln_context *ctx, vln_sequences *sequences);

/* Gives equal sequences equal numbers, counted from 0 in order of first appearance.
 * `numbers` has room for one a sequence; `distinct` gets the sequence of each number. */
VLN_API vln_status vln_intern(vln_context *ctx, const vln_sequences *sequences, uint32_t *numbers,
                              vln_sequences *distinct);

#endif
