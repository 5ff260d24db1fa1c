/* From the spellings found in text to words, numbered by falling count and then by bytes. */
#ifndef TEXT_VOCABULARY_H
#define TEXT_VOCABULARY_H

#include "map/sequences.h"

#include <valence/text.h>

/* Normalised spellings on the host. One word may have many: "The", "the", and both again for each
 * batch. Only these are normalised, never the text. */
typedef struct spellings {
    buffer bytes, starts, counts;
} spellings;

typedef struct vocabulary {
    vln_sequences words;
    u64 *counts;
    u32 *alphabetical; /* the words in byte order */
    u32 *word_of;      /* for each spelling */
} vocabulary;

/* Takes distinct spellings and their counts from the device. Returns the index of the first. */
u32 add_spellings(vln_context *ctx, spellings *all, vln_sequences found, const u64 *counts,
                  const vln_text_options *options);
void spellings_free(spellings *all);

/* `tokens` is the sum of the counts. */
vocabulary make_vocabulary(vln_context *ctx, spellings *all, u64 tokens);

/* Byte order, for qsort() and searches. */
int compare_bytes(const char *a, size_t a_size, const char *b, size_t b_size);

#endif
