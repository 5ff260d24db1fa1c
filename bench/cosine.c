/* The nearest neighbours of the commonest words, against float64 on a sample of the rows. */
#include "bench.h"

#include <err.h>
#include <math.h>
#include <stdlib.h>

enum { ROWS = 40000, MORE_ROWS = 60000, TOP = 20, SAMPLES = 64 };
static const double TOLERANCE = 1e-5;

/* A matrix in host memory, with each row's first entry and length. */
typedef struct vectors {
    vln_matrix m;
    u32 *start;
    double *norm;
} vectors;

static vectors commonest_rows(row *r, const vln_counts *counts, u32 rows)
{
    vln_matrix all;
    must(r->in->ctx, vln_weigh(r->in->ctx, counts, VLN_WEIGHT_COUNT, &all));
    vectors v = {all, host_zeros(r, (rows + 1) * sizeof(u32)),
                 host_zeros(r, rows * sizeof(double))};
    v.m.rows = all.rows < rows ? all.rows : rows;
    u32 at = 0;
    for (u32 w = 0; w < v.m.rows; w++) {
        for (; at < all.entries && all.row[at] == w; at++)
            v.norm[w] += (double)all.value[at] * all.value[at];
        v.norm[w] = sqrt(v.norm[w]);
        v.start[w + 1] = at;
    }
    v.m.entries = at;
    return v;
}

static double unit_value(const vectors *v, u32 at)
{
    return v->m.value[at] / v->norm[v->m.row[at]];
}

/* One for every two entries of a column, since a cosine is the same both ways. */
static double count_products(row *r, vln_matrix m)
{
    u32 *earlier = host_zeros(r, m.columns * sizeof(u32));
    u64 products = 0;
    for (u32 at = 0; at < m.entries; at++)
        products += earlier[m.column[at]]++;
    return (double)products;
}

/* With every row but the query's own, which gets 0. */
static double *true_cosines(const vectors *v, u32 query)
{
    float *dense = calloc(v->m.columns, sizeof *dense);
    double *cosines = calloc(v->m.rows, sizeof *cosines);
    if (!dense || !cosines)
        errx(EXIT_FAILURE, "out of host memory");
    for (u32 at = v->start[query]; at < v->start[query + 1]; at++)
        dense[v->m.column[at]] = v->m.value[at];
    for (u32 w = 0; w < v->m.rows; w++) {
        double dot = 0;
        for (u32 at = v->start[w]; at < v->start[w + 1]; at++)
            dot += (double)dense[v->m.column[at]] * v->m.value[at];
        cosines[w] = dot > 0 && w != query ? dot / (v->norm[w] * v->norm[query]) : 0;
    }
    free(dense);
    return cosines;
}

/* Near ties may fall either way, so a neighbour need only be as good as any that is left. */
static bool neighbours_match(const vectors *v, u32 query, vln_matrix got)
{
    double *left = true_cosines(v, query);
    u32 at = 0;
    while (at < got.entries && got.row[at] < query)
        at++;
    bool right = true;
    for (u32 rank = 0; rank < TOP && right; rank++) {
        double best = 0, score = 0;
        for (u32 w = 0; w < v->m.rows; w++)
            best = left[w] > best ? left[w] : best;
        if (at < got.entries && got.row[at] == query) {
            u32 w = got.column[at];
            score = got.value[at++];
            right = w < v->m.rows && fabs(score - left[w]) <= TOLERANCE;
            left[right ? w : query] = -1;
        }
        right = right && score >= best - TOLERANCE;
    }
    free(left);
    return right && (at == got.entries || got.row[at] > query);
}

/* The sample is denser among the common words, where the rows differ most in length. */
static bool sample_matches(const vectors *v, vln_matrix got)
{
    bool right = true;
#pragma omp parallel for reduction(&& : right)
    for (u32 i = 0; i < SAMPLES; i++) {
        u32 query = (u32)((v->m.rows - 1) * pow(i / (SAMPLES - 1.0), 2.5));
        right = right && neighbours_match(v, query, got);
    }
    return right;
}

static peer multiply_by_transpose(row *r, const vectors *v, vln_matrix on_device)
{
    vln_matrix m = v->m;
    float *value = host_zeros(r, m.entries * sizeof(float));
    double *column_sum = host_zeros(r, m.columns * sizeof(double));
    for (u32 at = 0; at < m.entries; at++)
        column_sum[m.column[at]] += value[at] = (float)unit_value(v, at);
    unit_rows unit = {m.rows,
                      m.columns,
                      m.entries,
                      .start = to_device(r, v->start, (m.rows + 1) * sizeof(u32)),
                      .column = on_device.column,
                      .value = to_device(r, value, m.entries * sizeof(float))};
    for (u32 column = 0; column < m.columns; column++)
        unit.cosine_sum += column_sum[column] * column_sum[column];
    return cusparse_cosines(r->repeats, &unit);
}

static void measure_cosine(row *r, const vln_counts *counts, u32 rows)
{
    vectors v = commonest_rows(r, counts, rows);
    vln_matrix on_device = move_matrix(r, to_device, v.m), similar = {0};
    MEASURE(r, vln_matrix_free(r->ctx, &similar),
            vln_cosine(r->ctx, &on_device, &(vln_cosine_options){.top = TOP}, &similar));
    double products = count_products(r, v.m);
    describe(r, products, "G products", "%u rows, %u entries, %.0f products, peak %.0f MB",
             v.m.rows, v.m.entries, products, (double)vln_peak_memory(r->ctx) / 1e6);
    r->right = r->checks && sample_matches(&v, move_matrix(r, to_host, similar));
    if (r->peers)
        r->peer = multiply_by_transpose(r, &v, on_device);
    vln_matrix_free(r->in->ctx, &v.m);
}

void cosine_disjuncts_row(row *r)
{
    measure_cosine(r, &sections_of(r->in)->counts, ROWS);
}

/* Each end of each edge is an entry of 1, and the library adds those that repeat. */
static void measure_linked_words(row *r, bool sided, u32 rows)
{
    const vln_corpus *c = corpus_of(r->in);
    const vln_edges *edges = edges_of(r->in);
    u32 n = 2 * edges->count;
    u32 *word = host_zeros(r, n * sizeof(u32)), *connector = host_zeros(r, n * sizeof(u32));
    u64 *ones = host_zeros(r, n * sizeof(u64));
#pragma omp parallel for
    for (u32 i = 0; i < n; i++) {
        u32 ends[2] = {edges->left[i / 2], edges->right[i / 2]}, side = i % 2;
        word[i] = c->sentences.ids[ends[!side]];
        connector[i] = 2 * c->sentences.ids[ends[side]] + (sided && side);
        ones[i] = 1;
    }
    measure_cosine(r, &(vln_counts){c->words.count, 2 * c->words.count, n, word, connector, ones},
                   rows);
}

void cosine_connectors_row(row *r)
{
    measure_linked_words(r, true, ROWS);
}

void cosine_links_row(row *r)
{
    measure_linked_words(r, false, MORE_ROWS);
}
