/* An open model, and reading its lists. */
#ifndef LEARN_MODEL_H
#define LEARN_MODEL_H

#include "device/device.h"
#include "device/dialect.h"
#include "learn/layout.h"
#include "store/reader.h"

/* List i is items start[i] to start[i + 1] - 1. */
typedef struct stored_lists {
    column start, item, value;
} stored_lists;

typedef struct stored_counts {
    stored_lists lists;
    column sum;
} stored_counts;

struct vln_model {
    vln_context *ctx;
    store file;
    vln_model_info info;
    stored_lists words, disjuncts; /* without values */
    column word_counts, alphabetical;
    stored_counts pairs, reversed_pairs, sections;
    stored_lists rows[2], postings[2];  /* by vln_contexts */
    struct known_word **known, *latest; /* the words that have been read, by id and as a chain */
};

void forget_words(vln_model *model);

/* Empty after a failure. */
range list_range(const stored_lists *lists, u64 list);
/* Part of a column, in scoped host memory; null after a failure. */
void *read_range(vln_context *ctx, column c, range part, size_t value_bytes);
/* Fails unless the indexes rise and are below `bound`. */
bool check_rising(vln_model *model, const u32 *index, u32 count, u64 bound);
/* Fails unless `word` is one of the first `words`. */
bool check_word(vln_model *model, u32 word, u64 words);

#endif
