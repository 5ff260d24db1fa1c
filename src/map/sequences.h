/* Sequences on the device. */
#ifndef MAP_SEQUENCES_H
#define MAP_SEQUENCES_H

#include "map/spans.h"
#include "primitives/primitives.h"

#include <valence/map.h>

#define SEQUENCE_ARRAYS(s) (s).start, (s).bytes, (s).ids

spans spans_of(const vln_sequences *sequences);

/* Checks a caller's sequences and brings them to the device. */
vln_sequences sequences_from_caller(vln_context *ctx, const vln_sequences *given);
/* The same for the host. */
vln_sequences sequences_on_host(vln_context *ctx, const vln_sequences *given);
vln_sequences sequences_result(vln_context *ctx, vln_sequences made, bool stay);

/* Copies spans index[0], index[1], ... end to end. */
vln_sequences take_spans(vln_context *ctx, spans from, const u32 *index, u32 count);
/* Joins sequences of ids end to end. */
vln_sequences concatenate(vln_context *ctx, const vln_sequences *parts, size_t count);

/* Numbers the first `count` spans as vln_intern() does, and returns the first with each number. It
 * is faster if told that at most `likely` will be distinct, as its table may then fit in a cache.
 */
selection number_spans(vln_context *ctx, spans all, u32 count, u32 likely, u32 *numbers);
/* The same, but returns copies of those spans. */
vln_sequences intern(vln_context *ctx, spans all, u32 count, u32 likely, u32 *numbers);

#endif
