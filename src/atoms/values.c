#include "atoms/values.h"

#include "atoms/incoming.h"

#include <stdlib.h>
#include <string.h>

_Static_assert((int)FLOATS_KIND == (int)VLN_FLOATS, "kernels cannot include the public header");

bool next_part(encoded *rest, value_part *part)
{
    if (rest->words >= rest->end)
        return false;
    u32 header = *rest->words++;
    *part = (value_part){header_kind(header), header >> KIND_BITS, rest->words};
    u64 left = (u64)(rest->end - rest->words);
    u64 used = part->kind == VLN_FLOATS  ? 2ULL * part->count
               : part->kind == VLN_BOOLS ? DIVIDE_UP(part->count, 4)
                                         : part->kind == VLN_ATOM;
    for (u32 i = 0; part->kind == VLN_STRINGS && i < part->count && used <= left; i++)
        used += 1 + (used < left ? DIVIDE_UP((u64)part->items[used], 4) : 0);
    rest->words += LESSER(used, left);
    return used <= left && (!is_list(part->kind) || part->count <= left);
}

void append_padded(buffer *to, const void *bytes, size_t size, failure *error)
{
    buffer_append(to, size ? bytes : "", size, error);
    buffer_append(to, "\0\0\0", -size % sizeof(u32), error);
}

content place_content(const value_place *place)
{
    return (content){(const void *)place, 2, 0, LINK};
}

u32 find_value(vln_space *s, value_place place)
{
    return table_find(&s->tables[VALUE_KEYS], place_content(&place));
}

value_place place_of_value(vln_space *s, u32 slot)
{
    content c = slot_content(&s->tables[VALUE_KEYS].slots, slot);
    return arity_of(c) == 2 ? (value_place){c.words[0], c.words[1]} : (value_place){NONE, NONE};
}

encoded value_words(vln_space *s, u32 slot)
{
    content c = slot_content(&s->tables[VALUE_WORDS].slots, slot);
    return c.kind ? (encoded){c.words, c.words + word_count(c)} : (encoded){0};
}

static int by_key(const void *left, const void *right, void *space)
{
    return COMPARE(place_of_value(space, *(const u32 *)left).key,
                   place_of_value(space, *(const u32 *)right).key);
}

void list_values(vln_space *s, u32 atom, buffer *to)
{
    size_t first = ITEM_COUNT(*to, u32);
    size_t end = first;
    if (live_count(&s->tables[VALUE_KEYS].slots))
        list_incoming(&s->tables[VALUE_KEYS], atom, ANY_TYPE, SIZE_MAX, to);
    u32 *slots = ITEMS(*to, u32);
    for (size_t i = first; i < ITEM_COUNT(*to, u32); i++)
        if (place_of_value(s, slots[i]).atom == atom)
            slots[end++] = slots[i];
    to->size = end * sizeof(u32);
    if (end > first + 1)
        qsort_r(slots + first, end - first, sizeof *slots, by_key, s);
}

static void write_inner_atoms(vln_space *s, u32 slot, encoded value)
{
    atom_table *t = &s->tables[VALUE_ATOMS];
    s->links.size = 0;
    for (value_part part; next_part(&value, &part);)
        if (part.kind == VLN_ATOM)
            buffer_append(&s->links, part.items, sizeof(u32), &s->ctx->error);
    u32 count = (u32)ITEM_COUNT(s->links, u32);
    if (count || slot_record(&t->slots, slot))
        table_put(t, slot, (content){ITEMS(s->links, u32), count, 0, count ? LINK : NO_ATOM});
}

bool refuse_large_value(vln_context *ctx)
{
    return FAIL(ctx, VLN_ERR_LIMIT, "a value must take less than 512 MiB");
}

void write_value(vln_space *s, u32 slot, encoded value)
{
    size_t words = (size_t)(value.end - value.words);
    if (words > MOST_VALUE_WORDS)
        refuse_large_value(s->ctx);
    if (failed(s->ctx))
        return;
    table_put(&s->tables[VALUE_WORDS], slot,
              (content){value.words, (u32)(words * sizeof(u32)), 0, NODE});
    write_inner_atoms(s, slot, value);
}

void add_to_value(vln_space *s, u32 slot, const void *floats, u32 width)
{
    content old = slot_content(&s->tables[VALUE_WORDS].slots, slot);
    u32 had = old.kind ? float_count(old) : 0;
    if (had == NONE)
        FAIL(s->ctx, VLN_ERR_KIND, "numbers can be added only to a FloatValue");
    u32 count = GREATER(had, width);
    s->scratch.size = 0;
    u32 *sum =
        (void *)buffer_reserve(&s->scratch, sizeof(u32) + count * sizeof(double), &s->ctx->error);
    if (!sum)
        return;
    sum[0] = value_header(VLN_FLOATS, count);
    for (size_t i = 0; i < count; i++) {
        double a = 0;
        double b = 0;
        memcpy(&a, i < had ? (const void *)(old.words + 1 + 2 * i) : &b, sizeof a);
        if (i < width)
            memcpy(&b, (const char *)floats + i * sizeof b, sizeof b);
        a = i >= width ? a : i >= had ? b : a + b; /* adding 0 would change the bits of -0 */
        memcpy(sum + 1 + 2 * i, &a, sizeof a);
    }
    write_value(s, slot, (encoded){sum, sum + 1 + 2 * (size_t)count});
}

void erase_value(vln_space *s, u32 slot)
{
    table_remove(&s->tables[VALUE_KEYS], slot);
    for (size_t i = VALUE_WORDS; i <= VALUE_ATOMS; i++)
        if (slot_record(&s->tables[i].slots, slot))
            table_put(&s->tables[i], slot, (content){0});
}
