#include "support/support.h"

tally new_tally(u32 room)
{
    return (tally){ARRAY(cell, room), 0, room};
}

void tally_add(tally *t, u32 row, u32 column, u64 count)
{
    assert_true(t->size < t->room);
    t->cells[t->size++] = (cell){row, column, count};
}

vln_counts tally_as_given(tally t, u32 rows, u32 columns)
{
    u32 *row = ARRAY(u32, t.size);
    u32 *column = ARRAY(u32, t.size);
    u64 *count = ARRAY(u64, t.size);
    for (u32 i = 0; i < t.size; i++) {
        row[i] = t.cells[i].row;
        column[i] = t.cells[i].column;
        count[i] = t.cells[i].count;
    }
    return (vln_counts){rows, columns, t.size, row, column, count};
}

static int by_place(const cell *a, const cell *b)
{
    return a->row != b->row ? COMPARE(a->row, b->row) : COMPARE(a->column, b->column);
}

static int by_place_then_count(const void *a, const void *b)
{
    int order = by_place(a, b);
    return order ? order : COMPARE(((const cell *)a)->count, ((const cell *)b)->count);
}

void tally_sort(tally t)
{
    qsort(t.cells, t.size, sizeof(cell), by_place_then_count);
}

vln_counts tally_summed(tally t, u32 rows, u32 columns)
{
    tally_sort(t);
    tally sums = new_tally(t.size);
    u64 sum = 0;
    for (const cell *c = t.cells; c < t.cells + t.size; c++) {
        sum += c->count;
        if (sum && (c + 1 == t.cells + t.size || by_place(c, c + 1))) {
            tally_add(&sums, c->row, c->column, sum);
            sum = 0;
        }
    }
    return tally_as_given(sums, rows, columns);
}

vln_counts summed(vln_counts m)
{
    tally all = new_tally(m.entries);
    for (u32 i = 0; i < m.entries; i++)
        tally_add(&all, m.row[i], m.column[i], m.count[i]);
    return tally_summed(all, m.rows, m.columns);
}

u64 count_at(vln_counts m, u32 row, u32 column)
{
    for (u32 begin = 0, end = m.entries; begin < end;) {
        u32 i = (begin + end) / 2;
        int order = by_place(&(cell){m.row[i], m.column[i]}, &(cell){row, column});
        if (order == 0)
            return m.count[i];
        if (order < 0)
            begin = i + 1;
        else
            end = i;
    }
    return 0;
}

vln_matrix as_quarters(vln_counts m)
{
    float *value = ARRAY(float, m.entries);
    for (u32 i = 0; i < m.entries; i++)
        value[i] = (float)(i64)m.count[i] / 4;
    return (vln_matrix){m.rows, m.columns, m.entries, m.row, m.column, value};
}

margins margins_of(vln_counts m)
{
    margins sums = {ARRAY(double, m.rows), ARRAY(double, m.columns), 0};
    for (u32 i = 0; i < m.entries; i++) {
        sums.row[m.row[i]] += (double)m.count[i];
        sums.column[m.column[i]] += (double)m.count[i];
        sums.total += (double)m.count[i];
    }
    return sums;
}

typedef struct sequence {
    const char *bytes;
    size_t size;
    u32 index;
} sequence;

static int by_contents(const sequence *a, const sequence *b)
{
    return a->size != b->size ? COMPARE(a->size, b->size) : memcmp(a->bytes, b->bytes, a->size);
}

static int by_contents_then_index(const void *first, const void *second)
{
    const sequence *a = first;
    const sequence *b = second;
    int order = by_contents(a, b);
    return order ? order : COMPARE(a->index, b->index);
}

static sequence sequence_at(vln_sequences all, u32 i)
{
    size_t length = all.start[i + 1] - all.start[i];
    return all.bytes ? (sequence){all.bytes + all.start[i], length, i}
                     : (sequence){(const char *)(all.ids + all.start[i]), length * sizeof(u32), i};
}

static u32 *first_appearances(vln_sequences all)
{
    sequence *sorted = ARRAY(sequence, all.count);
    for (u32 i = 0; i < all.count; i++)
        sorted[i] = sequence_at(all, i);
    qsort(sorted, all.count, sizeof *sorted, by_contents_then_index);
    u32 *first = ARRAY(u32, all.count);
    for (const sequence *s = sorted; s < sorted + all.count; s++)
        first[s->index] = s > sorted && !by_contents(s - 1, s) ? first[s[-1].index] : s->index;
    return first;
}

vln_sequences plain_intern(vln_sequences all, u32 *numbers)
{
    const u32 *first = first_appearances(all);
    u32 *start = ARRAY(u32, all.count + 1);
    void *items = ARRAY(u32, all.length);
    void *end = items;
    u32 count = 0;
    for (u32 i = 0; i < all.count; i++) {
        numbers[i] = first[i] == i ? count++ : numbers[first[i]];
        if (first[i] == i) {
            end = mempcpy(end, sequence_at(all, i).bytes, sequence_at(all, i).size);
            start[count] = start[count - 1] + all.start[i + 1] - all.start[i];
        }
    }
    return (vln_sequences){count, start[count], start, all.bytes ? items : NULL,
                           all.bytes ? NULL : items};
}
