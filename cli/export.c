#include "session.h"

#include <math.h>
#include <stdlib.h>

#define TABLES "words|pairs|sections|similar"
enum { WORDS, PAIRS, SECTIONS, SIMILAR };

static bool export_word(session *s, uint32_t word)
{
    vln_word known;
    if (!succeeded(s, vln_model_word(s->model, word, &known)) || !cell_word(s, word))
        return false;
    cell_count(&s->table, known.count);
    return true;
}

static bool export_pairs(session *s, uint32_t word)
{
    vln_partner *partners = NULL;
    size_t count = 0;
    bool going =
        succeeded(s, vln_model_partners(s->model, word, VLN_RIGHT, VLN_MI, &partners, &count));
    for (size_t i = 0; going && i < count; i++) {
        going = cell_word(s, word) && cell_word(s, partners[i].word);
        cell_count(&s->table, partners[i].count);
        cell_score(&s->table, partners[i].score);
    }
    vln_free(s->ctx, partners);
    return going;
}

static bool cell_disjunct(session *s, const vln_sequences *disjuncts, uint32_t disjunct)
{
    bool going = true;
    for (uint32_t at = disjuncts->start[disjunct]; going && at < disjuncts->start[disjunct + 1];
         at++) {
        vln_word known;
        going =
            succeeded(s, vln_model_word(s->model, VLN_CONNECTOR_WORD(disjuncts->ids[at]), &known));
        cell_append(&s->table, " ", at > disjuncts->start[disjunct]);
        cell_append(&s->table, known.spelling, known.bytes);
        cell_append(&s->table, VLN_CONNECTOR_IS_RIGHT(disjuncts->ids[at]) ? "+" : "-", 1);
    }
    cell_end(&s->table);
    return going;
}

static int commonest_first(const void *left, const void *right, void *counts)
{
    uint32_t a = *(const uint32_t *)left;
    uint32_t b = *(const uint32_t *)right;
    const uint64_t *count = counts;
    return count[a] > count[b] || (count[a] == count[b] && a < b) ? -1 : 1;
}

static bool export_sections(session *s, uint32_t word)
{
    vln_sections sections;
    bool going = succeeded(s, vln_model_sections(s->model, word, &sections));
    const vln_counts *counts = &sections.counts;
    uint32_t *order = (uint32_t *)counts->column; /* entry i is in column i */
    if (going)
        qsort_r(order, counts->entries, sizeof *order, commonest_first, (void *)counts->count);
    for (uint32_t i = 0; going && i < counts->entries; i++) {
        going = cell_word(s, word) && cell_disjunct(s, &sections.disjuncts, order[i]);
        cell_count(&s->table, counts->count[order[i]]);
    }
    vln_sections_free(s->ctx, &sections);
    return going;
}

static bool export_each(session *s, bool (*export_rows)(session *, uint32_t))
{
    uint32_t word = 0;
    if (s->asked.word)
        return find_word(s, s->asked.word, &word) && export_rows(s, word);
    uint64_t words = vln_model_describe(s->model)->words;
    double start = seconds_now();
    for (; word < words; word++) {
        if (!export_rows(s, word))
            return false;
        if (word < 256 || word % 256 == 0) /* the first words have the most rows */
            note_progress(&s->progress, &(vln_progress){"export", -1, 0, false});
    }
    note_progress(&s->progress, &(vln_progress){"export", 1, seconds_now() - start, true});
    return true;
}

static bool export_similar(session *s)
{
    uint32_t word = 0;
    if (s->asked.word)
        return find_frequent_word(s, s->asked.word, &word) && list_similar(s, &word, 1);
    size_t count = vln_model_describe(s->model)->frequent_words;
    uint32_t *words = calloc(count + 1, sizeof *words);
    if (!words)
        return complain(s, "out of host memory");
    for (; word < count; word++)
        words[word] = word;
    bool listed = list_similar(s, words, count);
    free(words);
    return listed;
}

bool check_export(const request *r)
{
    int chosen = find_choice(TABLES, r->operands[1]);
    if (chosen != SIMILAR && chosen >= 0 && (r->top || r->contexts || !isnan(r->threshold)))
        return misuse(r->command, "--top, --by and --threshold go only with the table \"similar\"");
    return chosen >= 0 || misuse(r->command, "there is no table \"%s\"", r->operands[1]);
}

bool run_export(session *s)
{
    switch (find_choice(TABLES, s->asked.operands[1])) {
    case WORDS:
        return START_TABLE(s, "word", "count") && export_each(s, export_word);
    case PAIRS:
        return START_TABLE(s, "left", "right", "count", "mi") && export_each(s, export_pairs);
    case SECTIONS:
        return START_TABLE(s, "word", "disjunct", "count") && export_each(s, export_sections);
    default:
        return START_TABLE(s, "word", "neighbour", "cosine") && export_similar(s);
    }
}
