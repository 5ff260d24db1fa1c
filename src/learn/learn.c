/* The whole job: text to pairs, to trees, to sections, to the two kinds of word vector. */
#include "learn/save.h"
#include "learn/stages.h"
#include "matrix/caller.h"
#include "matrix/weights.h"
#include "text/corpus.h"

enum { DEFAULT_WINDOW = 6, DEFAULT_MIN_COUNT = 5 };

static void describe_text(model_writer *w, const corpus *text)
{
    vocabulary v = text->vocabulary;
    const u64 *counts = TO_HOST(w->ctx, v.counts, v.words.count);
    w->facts.tokens = text->tokens;
    w->facts.sentences = text->sentences;
    w->facts.words = v.words.count;
    for (u32 word = 0; counts && word < v.words.count; word++)
        w->facts.frequent_words += counts[word] >= w->facts.min_count;
}

static vln_counts learn_pairs(model_writer *w, const corpus *text)
{
    stage_begin(w->ctx, "pairs", 0);
    vln_counts pairs = count_pairs(w->ctx, text->chunks, text->chunk_count, (u32)w->facts.words,
                                   (u32)w->facts.window);
    w->facts.pairs = pairs.entries;
    w->facts.pair_events = sum_of(w->ctx, pairs.count, pairs.entries);
    return pairs;
}

/* Saves the pairs, and frees them. */
static score_table learn_scores(model_writer *w, vln_counts pairs)
{
    vln_context *ctx = w->ctx;
    stage_begin(ctx, "mi", -1);
    vln_counts reversed = counts_transpose(ctx, pairs);
    stage_begin(ctx, "save", -1);
    save_counts(w, PAIRS, pairs);
    save_counts(w, REVERSED_PAIRS, reversed);
    stage_begin(ctx, "mi", -1);
    vln_matrix mi = unordered_mi(ctx, pairs, reversed);
    RELEASE(ctx, COUNT_ARRAYS(pairs), COUNT_ARRAYS(reversed));
    score_table scores = tabulate_scores(ctx, mi, true);
    RELEASE(ctx, MATRIX_ARRAYS(mi));
    return scores;
}

/* Frees the text and the scores. Adds each tree's edges, as (left word, right word), to `links`. */
static vln_sections learn_sections(model_writer *w, const corpus *text, score_table scores,
                                   counts_sum *links)
{
    vln_context *ctx = w->ctx;
    u32 words = (u32)w->facts.words;
    vln_sections *parts = HOST_NEW(ctx, vln_sections, text->chunk_count);
    size_t done = 0;
    for (; done < text->chunk_count && !failed(ctx); done++) {
        vln_sequences sentences = text->chunks[done];
        stage_begin(ctx, "trees", (double)done / (double)text->chunk_count);
        vln_edges edges = spanning_trees(ctx, sentences, scores);
        w->facts.split_sentences += count_longer(ctx, sentences, VLN_MAX_TREE_TOKENS);
        stage_begin(ctx, "sections", ((double)done + 0.5) / (double)text->chunk_count);
        parts[done] = count_sections(ctx, sentences, words, edges);
        sum_add(ctx, links, count_links(ctx, sentences, words, edges));
        RELEASE(ctx, edges.left, edges.right, SEQUENCE_ARRAYS(sentences));
    }
    RELEASE(ctx, SCORE_ARRAYS(scores));
    return merge_sections(ctx, parts, done);
}

/* Indexes and saves the rows of the frequent words, which come first. */
static void learn_vectors(model_writer *w, vln_contexts by, vln_counts counts,
                          vln_weighting weighting)
{
    vln_context *ctx = w->ctx;
    mark start = memory_mark(ctx);
    vln_matrix m = weigh(ctx, counts, weighting);
    u32 rows = (u32)w->facts.frequent_words;
    m.entries = read_u32(ctx, find_starts(ctx, m.row, m.entries, m.rows) + rows);
    m.rows = rows;
    cosine_index index = build_index(ctx, m);
    stage_begin(ctx, "save", -1);
    save_index(w, by, index);
    KEEP_NONE(ctx, start);
}

/* Saves the sections, and frees them. */
static void learn_from_sections(model_writer *w, vln_sections sections)
{
    w->facts.sections = sections.counts.entries;
    w->facts.disjuncts = sections.disjuncts.count;
    w->facts.unlinked_tokens = sections.unlinked;
    stage_begin(w->ctx, "save", -1);
    save_counts(w, SECTIONS, sections.counts);
    save_sequences(w, DISJUNCTS, sections.disjuncts);
    stage_begin(w->ctx, "vectors", -1);
    learn_vectors(w, VLN_BY_DISJUNCTS, sections.counts, VLN_WEIGHT_COUNT);
    RELEASE(w->ctx, SECTION_ARRAYS(sections));
}

static void learn_from_links(model_writer *w, vln_counts links)
{
    vln_context *ctx = w->ctx;
    stage_begin(ctx, "vectors", -1);
    vln_counts reversed = counts_transpose(ctx, links);
    /* A word is a left connector if it is the left end of some link, and likewise a right one. */
    w->facts.connectors = (u64)count_rows(ctx, links) + count_rows(ctx, reversed);
    vln_counts either_way = counts_add(ctx, links, reversed);
    RELEASE(ctx, COUNT_ARRAYS(links), COUNT_ARRAYS(reversed));
    learn_vectors(w, VLN_BY_LINKS, either_way, VLN_WEIGHT_DAMPED_PPMI);
}

static void learn(model_writer *w, const char *const *paths, size_t count,
                  const vln_text_options *options)
{
    vln_context *ctx = w->ctx;
    stage_begin(ctx, "tokenise", 0);
    corpus text = read_corpus(ctx, paths, count, options);
    if (!failed(ctx) && text.tokens == text.sentences)
        FAIL(ctx, VLN_ERR_INPUT, "%s%s: no sentence has two words, so there is nothing to learn",
             paths[0], count > 1 ? " and the rest" : "");
    describe_text(w, &text);
    stage_begin(ctx, "save", -1);
    save_words(w, text.vocabulary);
    score_table scores = learn_scores(w, learn_pairs(w, &text));
    counts_sum links = {0};
    learn_from_sections(w, learn_sections(w, &text, scores, &links));
    learn_from_links(w, sum_finish(ctx, &links));
    save_facts(w);
}

vln_status vln_learn(vln_context *ctx, const char *const *paths, size_t count,
                     const vln_learn_options *options, const char *model_path, vln_model_info *info)
{
    mark start = call_begin(ctx);
    vln_learn_options chosen = options ? *options : (vln_learn_options){0};
    model_writer w = {
        ctx, .facts = {.format = STORE_VERSION,
                       .window = chosen.window ? chosen.window : DEFAULT_WINDOW,
                       .min_count = chosen.min_count ? chosen.min_count : DEFAULT_MIN_COUNT,
                       .tokenized = chosen.text.tokenized,
                       .keep_case = chosen.text.keep_case}};
    /* Opened first, so that a path that cannot be written is found before the work, not after. */
    writer_open(&w.file, model_path, ctx->threads, &ctx->error);
    if (!failed(ctx))
        learn(&w, paths, count, &chosen.text);
    writer_close(&w.file);
    stage_begin(ctx, NULL, 0);
    if (info)
        *info = w.facts;
    return call_end(ctx, start);
}
