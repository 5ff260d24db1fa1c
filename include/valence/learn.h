/* Learning from text: the whole job, and each of its stages on the caller's own arrays.
 * Sentences are sequences of word ids, each less than `words`. */
#ifndef VALENCE_LEARN_H
#define VALENCE_LEARN_H

#include "matrix.h"
#include "text.h"

#define VLN_MAX_WINDOW 255
/* A longer sentence gets a tree for each piece of this many tokens. */
#define VLN_MAX_TREE_TOKENS 2048

typedef struct vln_learn_options {
    vln_text_options text;
    uint32_t window;    /* how far apart the words of a pair may be; 6 by default */
    uint64_t min_count; /* rarer words get no neighbours; 5 by default */
} vln_learn_options;

typedef struct vln_model_info {
    uint64_t format;                                  /* version of the file's format */
    uint64_t window, min_count, tokenized, keep_case; /* as it was learned */
    uint64_t tokens, sentences, words;
    uint64_t frequent_words; /* those seen `min_count` times, which have the lowest ids */
    uint64_t pairs, pair_events;
    uint64_t sections, disjuncts, connectors; /* distinct ones */
    uint64_t split_sentences;                 /* those longer than VLN_MAX_TREE_TOKENS */
    uint64_t unlinked_tokens;
} vln_model_info;

/* Learns from files and folders, and replaces `model_path` atomically. `options` and `info` may
 * be null. */
VLN_API vln_status vln_learn(vln_context *ctx, const char *const *paths, size_t count,
                             const vln_learn_options *options, const char *model_path,
                             vln_model_info *info);

/* Counts (left word, right word) for every two tokens at most `window` apart in a sentence. */
VLN_API vln_status vln_count_pairs(vln_context *ctx, const vln_sequences *sentences, uint32_t words,
                                   uint32_t window, vln_counts *pairs);

/* Edge i joins two tokens of one sentence, named by their positions in `sentences.ids`. */
typedef struct vln_edges {
    uint32_t count;
    const uint32_t *left, *right;
} vln_edges;

VLN_API void vln_edges_free(vln_context *ctx, vln_edges *edges);

/* Finds the maximum spanning tree of each sentence. An edge scores the entry (left word, right
 * word) of a square matrix or, if `unordered`, the entry (smaller id, larger id); 0 where there is
 * none. Of equal scores the shorter edge wins, and then the earlier. Each token but the first of
 * its tree gives one edge, in token order: the one that leads towards that first token. */
VLN_API vln_status vln_spanning_trees(vln_context *ctx, const vln_sequences *sentences,
                                      const vln_matrix *scores, bool unordered, vln_edges *edges);

/* A connector names a linked word and the side that it is on. */
#define VLN_CONNECTOR_WORD(connector) ((connector) >> 1)
#define VLN_CONNECTOR_IS_RIGHT(connector) ((connector)&1U)

/* A section is a word with a disjunct: the connectors of one of its tokens, in sentence order. */
typedef struct vln_sections {
    vln_counts counts;       /* word by disjunct */
    vln_sequences disjuncts; /* ids that are connectors; in order of first appearance */
    uint64_t unlinked;       /* tokens that had no edge, and so gave no section */
} vln_sections;

VLN_API void vln_sections_free(vln_context *ctx, vln_sections *sections);

/* Edges may come in any order, with either end first, and need not form trees. An edge that is
 * repeated, joins a token to itself or leaves its sentence is refused. */
VLN_API vln_status vln_count_sections(vln_context *ctx, const vln_sequences *sentences,
                                      uint32_t words, const vln_edges *edges,
                                      vln_sections *sections);

#endif
