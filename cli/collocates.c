#include "session.h"

#include <inttypes.h>
#include <stdlib.h>

enum { DEFAULT_MIN_COUNT = 5 };

typedef struct collocation {
    uint32_t word;
    vln_partner partner;
} collocation;

/* The best `top` so far, among others that are dropped whenever the array fills. */
typedef struct ranking {
    collocation *items;
    size_t count, capacity, top;
} ranking;

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

/* Ties go to the commoner pair, and then to the commoner words. */
static int best_first(const void *left, const void *right)
{
    const collocation *a = left;
    const collocation *b = right;
    int order = COMPARE(b->partner.score, a->partner.score);
    order = order ? order : COMPARE(b->partner.count, a->partner.count);
    order = order ? order : COMPARE(a->word, b->word);
    return order ? order : COMPARE(a->partner.word, b->partner.word);
}

static void keep_best(ranking *best)
{
    if (best->count)
        qsort(best->items, best->count, sizeof *best->items, best_first);
    best->count = best->count < best->top ? best->count : best->top;
}

static bool offer(session *s, ranking *best, collocation item)
{
    if (best->count == best->capacity && best->count > 2 * best->top)
        keep_best(best);
    if (best->count == best->capacity) {
        collocation *grown = reallocarray(best->items, 2 * best->capacity + 64, sizeof *grown);
        if (!grown)
            return complain(s, "out of host memory");
        best->items = grown;
        best->capacity = 2 * best->capacity + 64;
    }
    best->items[best->count++] = item;
    return true;
}

/* Sets *wanted to whether a word is more than punctuation. */
static bool read_word(session *s, uint32_t word, bool *wanted)
{
    vln_word known;
    bool found = succeeded(s, vln_model_word(s->model, word, &known));
    *wanted = !vln_is_punctuation(known.spelling, known.bytes);
    return found;
}

/* Offers the collocates of `word` from the id `first` on. */
static bool rank_partners(session *s, uint32_t word, uint32_t first, ranking *best)
{
    const request *r = &s->asked;
    uint64_t min_count = r->min_count ? r->min_count : DEFAULT_MIN_COUNT;
    vln_partner *partners = NULL;
    size_t count = 0;
    bool going = succeeded(s, vln_model_partners(s->model, word, (vln_side)r->side,
                                                 (vln_measure)r->measure, &partners, &count));
    for (const vln_partner *p = partners; going && p < partners + count; p++) {
        bool wanted = false;
        if (p->count >= min_count && p->word >= first)
            going = read_word(s, p->word, &wanted) &&
                    (!wanted || offer(s, best, (collocation){word, *p}));
    }
    vln_free(s->ctx, partners);
    return going;
}

/* Counted on both sides, a pair is the same from either word, so it is taken only once. */
static bool rank_all_pairs(session *s, ranking *best)
{
    bool going = true;
    for (uint32_t word = 0; going && word < vln_model_describe(s->model)->words; word++) {
        bool wanted = false;
        going =
            read_word(s, word, &wanted) &&
            (!wanted || rank_partners(s, word, s->asked.side == VLN_BOTH_SIDES ? word : 0, best));
    }
    return going;
}

/* Leaves the ranking empty. */
static bool print_best(session *s, ranking *best)
{
    keep_best(best);
    bool going = true;
    for (size_t i = 0; going && i < best->count; i++) {
        collocation c = best->items[i];
        going = cell_word(s, c.word) && cell_word(s, c.partner.word);
        cell_count(&s->table, c.partner.count);
        cell_score(&s->table, c.partner.score);
    }
    best->count = 0;
    return going;
}

static bool list_best_pairs(session *s, ranking *best)
{
    if (!rank_all_pairs(s, best))
        return false;
    if (!best->count)
        remark(s, "No pair is seen often enough; a lower --min-count may find some");
    return print_best(s, best);
}

static bool list_collocates(session *s, uint32_t word, ranking *best)
{
    vln_word known;
    if (!rank_partners(s, word, 0, best) || !succeeded(s, vln_model_word(s->model, word, &known)))
        return false;
    if (!best->count)
        remark(s,
               "\"%.200s\" occurs %" PRIu64
               " time%s, and with no word often enough; a lower --min-count may find some",
               known.spelling, known.count, known.count == 1 ? "" : "s");
    return print_best(s, best);
}

bool run_collocates(session *s)
{
    const request *r = &s->asked;
    ranking best = {.top = r->top ? r->top : DEFAULT_TOP};
    bool going = START_TABLE(s, "word", "collocate", "count", "score");
    bool all_found = true;
    if (going && r->operand_count == 1)
        going = list_best_pairs(s, &best);
    for (size_t i = 1; going && i < r->operand_count; i++) {
        uint32_t word = 0;
        if (find_word(s, r->operands[i], &word))
            going = list_collocates(s, word, &best);
        else
            all_found = false;
    }
    free(best.items);
    return going && all_found;
}
