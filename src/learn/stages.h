/* The stages of learning, on checked device arrays. <valence/learn.h> says what each gives. */
#ifndef LEARN_STAGES_H
#define LEARN_STAGES_H

#include "learn/scores.h"
#include "map/sequences.h"
#include "matrix/counts.h"

#include <valence/learn.h>

/* Checks a caller's sentences and brings them to the device. */
vln_sequences sentences_from_caller(vln_context *ctx, const vln_sequences *given, u32 words);
/* 1 for each token that starts a sentence, or a piece of `piece` tokens of one; otherwise 0. */
u8 *flag_openings(vln_context *ctx, vln_sequences sentences, u32 piece);
/* How many sentences have more than `length` tokens. */
u32 count_longer(vln_context *ctx, vln_sequences sentences, u32 length);

/* Counts the pairs of all the chunks together. */
vln_counts count_pairs(vln_context *ctx, const vln_sequences *chunks, size_t count, u32 words,
                       u32 window);

#define SCORE_ARRAYS(scores) (scores).corner, (scores).rest.slots
score_table tabulate_scores(vln_context *ctx, vln_matrix m, bool unordered);
vln_edges spanning_trees(vln_context *ctx, vln_sequences sentences, score_table scores);

#define SECTION_ARRAYS(s) COUNT_ARRAYS((s).counts), SEQUENCE_ARRAYS((s).disjuncts)
vln_sections count_sections(vln_context *ctx, vln_sequences sentences, u32 words, vln_edges edges);
/* The sections of the chunks' sentences taken together. Frees the parts. */
vln_sections merge_sections(vln_context *ctx, vln_sections *parts, size_t count);
/* Counts (left word, right word) of each edge. */
vln_counts count_links(vln_context *ctx, vln_sequences sentences, u32 words, vln_edges edges);

#endif
