/* A model's pairs and sections, a word at a time. */
#include "learn/model.h"
#include "matrix/weights.h"

#include <math.h>

/* A pair's count, its two marginals, and the count of all pairs. */
typedef struct contingency {
    u64 count, word, partner, total;
} contingency;

typedef struct stored_row {
    u32 length;
    const u32 *index;
    const u64 *count;
} stored_row;

static stored_row read_row(vln_model *model, const stored_counts *m, u32 word, u64 columns)
{
    range part = list_range(&m->lists, word);
    stored_row row = {part.end - part.begin,
                      read_range(model->ctx, m->lists.item, part, sizeof(u32)),
                      read_range(model->ctx, m->lists.value, part, sizeof(u64))};
    return check_rising(model, row.index, row.length, columns) ? row : (stored_row){0};
}

/* One cell's share of the likelihood ratio, written so that no large terms cancel. */
static double deviance(double observed, double expected)
{
    return observed > 0 ? 2 * observed * log1p((observed - expected) / expected) : 0;
}

/* Dunning's G², negative for a pair that is rarer than chance. */
static double log_likelihood(contingency c)
{
    double n = (double)c.count;
    double word = (double)c.word;
    double partner = (double)c.partner;
    double total = (double)c.total;
    double sum = deviance(n, word * partner / total) +
                 deviance(word - n, word * (total - partner) / total) +
                 deviance(partner - n, (total - word) * partner / total) +
                 deviance(total - word - partner + n, (total - word) * (total - partner) / total);
    return n * total < word * partner ? -sum : sum;
}

static double association(vln_measure measure, contingency c)
{
    if (!c.count || !c.word || !c.partner || !c.total) /* only in a damaged file */
        return 0;
    if (measure == VLN_MI)
        return mutual_information(c.count, c.total, c.word, c.partner);
    if (measure == VLN_LOG_DICE)
        return 14 + log2(2 * (double)c.count / (double)(c.word + c.partner));
    return log_likelihood(c);
}

/* How many pairs have `word` first, or second, or either. */
static u64 marginal(const vln_model *model, u32 word, bool first, bool second)
{
    return (first ? column_value(model->pairs.sum, word) : 0) +
           (second ? column_value(model->reversed_pairs.sum, word) : 0);
}

static size_t merge_rows(stored_row a, stored_row b, vln_partner *partners)
{
    size_t count = 0;
    for (u32 i = 0, j = 0; i < a.length || j < b.length; count++) {
        bool in_a = j >= b.length || (i < a.length && a.index[i] <= b.index[j]);
        bool in_b = i >= a.length || (j < b.length && b.index[j] <= a.index[i]);
        partners[count] = (vln_partner){in_a ? a.index[i] : b.index[j], 0, 0};
        partners[count].count += in_a ? a.count[i++] : 0;
        partners[count].count += in_b ? b.count[j++] : 0;
    }
    return count;
}

vln_status vln_model_partners(vln_model *model, uint32_t word, vln_side side, vln_measure measure,
                              vln_partner **partners, size_t *count)
{
    vln_context *ctx = model->ctx;
    mark start = call_begin(ctx);
    u64 words = model->info.words;
    check_word(model, word, words);
    bool right = side != VLN_LEFT;
    bool left = side != VLN_RIGHT;
    stored_row after = right ? read_row(model, &model->pairs, word, words) : (stored_row){0};
    stored_row before =
        left ? read_row(model, &model->reversed_pairs, word, words) : (stored_row){0};
    vln_partner *found = HOST_NEW(ctx, vln_partner, (u64)after.length + before.length);
    size_t n = found ? merge_rows(after, before, found) : 0;
    contingency c = {.word = marginal(model, word, right, left),
                     .total = model->info.pair_events * (left && right ? 2 : 1)};
    for (size_t i = 0; i < n; i++) {
        c.count = found[i].count;
        c.partner = marginal(model, found[i].word, left, right);
        found[i].score = association(measure, c);
    }
    retain(ctx, found);
    *partners = call_end(ctx, start) ? NULL : found;
    *count = *partners ? n : 0;
    return ctx->error.status;
}

static vln_sequences read_disjuncts(vln_model *model, stored_row row)
{
    vln_context *ctx = model->ctx;
    u32 *start = HOST_NEW(ctx, u32, row.length + 1);
    u64 length = 0;
    for (u32 i = 0; start && i <= row.length; i++) {
        range part = i < row.length ? list_range(&model->disjuncts, row.index[i]) : (range){0, 0};
        start[i] = (u32)length;
        length += part.end - part.begin;
    }
    u32 *ids = HOST_NEW(ctx, u32, checked_count(ctx, length, "connectors"));
    for (u32 i = 0; ids && i < row.length; i++)
        column_read(model->disjuncts.item, list_range(&model->disjuncts, row.index[i]).begin,
                    start[i + 1] - start[i], ids + start[i], sizeof *ids);
    retain(ctx, start);
    retain(ctx, ids);
    return (vln_sequences){row.length, (u32)length, start, NULL, ids};
}

vln_status vln_model_sections(vln_model *model, uint32_t word, vln_sections *sections)
{
    vln_context *ctx = model->ctx;
    mark start = call_begin(ctx);
    check_word(model, word, model->info.words);
    stored_row row = read_row(model, &model->sections, word, model->info.disjuncts);
    u32 *rows = HOST_NEW(ctx, u32, row.length);
    u32 *columns = HOST_NEW(ctx, u32, row.length);
    for (u32 i = 0; columns && i < row.length; i++) {
        rows[i] = word;
        columns[i] = i;
    }
    vln_sections made = {{(u32)model->info.words, row.length, row.length, rows, columns, row.count},
                         read_disjuncts(model, row),
                         column_value(model->word_counts, word) -
                             column_value(model->sections.sum, word)};
    retain(ctx, rows);
    retain(ctx, columns);
    retain(ctx, row.count);
    *sections = call_end(ctx, start) ? (vln_sections){0} : made;
    return ctx->error.status;
}
