/* Counting the sections of the trees. */
#include "checksum.h"

static u64 sentence_checksum(vln_sequences text, u32 sentence, const vln_edges *trees)
{
    u32 first = text.start[sentence], n = text.start[sentence + 1] - first;
    const u32 *ids = text.ids + first;
    u32 parent[VLN_MAX_TREE_TOKENS];
    parent[0] = UINT32_MAX;
    for (u32 t = 1, at = first - sentence; t < n; t++, at++)
        parent[t] = (trees->left[at] - first) + (trees->right[at] - first) - t;
    u64 sum = 0;
    for (u32 t = 0; t < n && n > 1; t++) {
        u64 disjunct = 0;
        for (u32 other = 0; other < n; other++)
            if (parent[t] == other || parent[other] == t)
                disjunct = extend(disjunct, 2 * ids[other] + (other > t));
        sum += extend(disjunct, ids[t]);
    }
    return sum;
}

static bool sections_match(row *r, vln_sequences text, vln_sections got)
{
    const vln_edges *trees = edges_of(r->in);
    u64 sum = 0, unlinked = 0;
#pragma omp parallel for reduction(+ : sum, unlinked)
    for (u32 s = 0; s < text.count; s++) {
        sum += sentence_checksum(text, s, trees);
        unlinked += text.start[s + 1] - text.start[s] == 1;
    }
    const u64 *disjuncts = distinct_hashes(r, move_sequences(r, to_host, got.disjuncts));
    return disjuncts && got.unlinked == unlinked && got.counts.columns == got.disjuncts.count &&
           counts_match(move_counts(r, to_host, got.counts), disjuncts, sum);
}

void sections_row(row *r)
{
    const vln_corpus *c = corpus_of(r->in);
    vln_sequences on_device = move_sequences(r, to_device, c->sentences);
    vln_edges edges = move_edges(r, to_device, *edges_of(r->in));
    vln_sections sections = {0};
    MEASURE(r, vln_sections_free(r->ctx, &sections),
            vln_count_sections(r->ctx, &on_device, c->words.count, &edges, &sections));
    describe(r, on_device.length, "G tokens", "%u sections, %u disjuncts", sections.counts.entries,
             sections.disjuncts.count);
    r->right = r->checks && sections_match(r, c->sentences, sections);
}
