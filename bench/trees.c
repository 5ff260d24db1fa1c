/* Spanning trees, against a plain Prim's algorithm on a sample of the sentences. */
#include "bench.h"

#include <math.h>

enum { SAMPLE_STEP = 101, ALWAYS_SAMPLED_TOKENS = 200 };

typedef struct edge {
    float score;
    u32 left, right;
} edge;

static float score_of(const vln_matrix *m, u32 a, u32 b)
{
    u32 smaller = a < b ? a : b, larger = a < b ? b : a;
    for (u32 low = 0, high = m->entries; low < high;) {
        u32 at = low + (high - low) / 2;
        if (m->row[at] == smaller && m->column[at] == larger)
            return m->value[at];
        if (m->row[at] < smaller || (m->row[at] == smaller && m->column[at] < larger))
            low = at + 1;
        else
            high = at;
    }
    return 0;
}

static bool beats(edge a, edge b)
{
    if (a.score != b.score)
        return a.score > b.score;
    u32 a_length = a.right - a.left, b_length = b.right - b.left;
    return a_length != b_length ? a_length < b_length : a.left < b.left;
}

static bool tree_matches(vln_sequences text, u32 sentence, const vln_matrix *scores, vln_edges got)
{
    u32 first = text.start[sentence], n = text.start[sentence + 1] - first;
    const u32 *ids = text.ids + first;
    edge best[VLN_MAX_TREE_TOKENS];
    bool inside[VLN_MAX_TREE_TOKENS] = {true};
    for (u32 t = 0; t < n; t++)
        best[t] = (edge){-INFINITY};
    for (u32 step = 1, joined = 0; step < n; step++) {
        u32 next = 0;
        for (u32 t = 1; t < n; t++) {
            if (inside[t])
                continue;
            edge offer = {score_of(scores, ids[joined], ids[t]), joined < t ? joined : t,
                          joined < t ? t : joined};
            best[t] = beats(offer, best[t]) ? offer : best[t];
            next = beats(best[t], best[next]) ? t : next;
        }
        inside[joined = next] = true;
        u32 at = first + next - sentence - 1;
        if (got.left[at] != first + best[next].left || got.right[at] != first + best[next].right)
            return false;
    }
    return true;
}

static bool sample_matches(vln_sequences text, const vln_matrix *scores, vln_edges got)
{
    bool right = true;
#pragma omp parallel for schedule(dynamic, SAMPLE_STEP) reduction(&& : right)
    for (u32 s = 0; s < text.count; s++)
        if (s % SAMPLE_STEP == 0 || text.start[s + 1] - text.start[s] >= ALWAYS_SAMPLED_TOKENS)
            right = right && tree_matches(text, s, scores, got);
    return right;
}

void trees_row(row *r)
{
    vln_sequences text = corpus_of(r->in)->sentences;
    vln_sequences on_device = move_sequences(r, to_device, text);
    vln_matrix scores = move_matrix(r, to_device, *scores_of(r->in));
    vln_edges edges = {0};
    MEASURE(r, vln_edges_free(r->ctx, &edges),
            vln_spanning_trees(r->ctx, &on_device, &scores, true, &edges));
    describe(r, text.length, "G tokens", "%u sentences, %u scores", text.count, scores.entries);
    r->right = r->checks && edges.count == text.length - text.count &&
               sample_matches(text, scores_of(r->in), move_edges(r, to_host, edges));
}
