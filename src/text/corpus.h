/* A whole text on the device, as chunks of whole sentences over one vocabulary. */
#ifndef TEXT_CORPUS_H
#define TEXT_CORPUS_H

#include "text/vocabulary.h"

#include <valence/text.h>

typedef struct corpus {
    vocabulary vocabulary;
    vln_sequences *chunks; /* on the host */
    size_t chunk_count;
    u64 tokens, sentences;
} corpus;

/* After a failure there are no chunks. */
corpus read_corpus(vln_context *ctx, const char *const *paths, size_t count,
                   const vln_text_options *options);

#endif
