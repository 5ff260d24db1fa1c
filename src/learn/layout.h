/* The names of a model's columns. docs/format.md says what each holds. */
#ifndef LEARN_LAYOUT_H
#define LEARN_LAYOUT_H

#include <valence/model.h>

/* Each is a column of one value, "model.NAME", and a field of vln_model_info. */
// clang-format off
#define MODEL_FACTS(X) \
    X(window) X(min_count) X(tokenized) X(keep_case) X(tokens) X(sentences) X(words) \
    X(frequent_words) X(pairs) X(pair_events) X(sections) X(disjuncts) X(connectors) \
    X(split_sentences) X(unlinked_tokens)
// clang-format on

/* Topics that are lists. Each has the columns "start" and "item", and most have "value". */
#define WORDS "words"
#define PAIRS "pairs"
#define REVERSED_PAIRS "reversed_pairs"
#define SECTIONS "sections"
#define DISJUNCTS "disjuncts"

static inline const char *rows_topic(vln_contexts by)
{
    return by == VLN_BY_LINKS ? "link_rows" : "disjunct_rows";
}

static inline const char *postings_topic(vln_contexts by)
{
    return by == VLN_BY_LINKS ? "link_postings" : "disjunct_postings";
}

#endif
