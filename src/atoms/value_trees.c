/* One value at a time, as the tree of structs that callers use. */
#include "atoms/values.h"

#include <string.h>

/* The values of a list that are still to come. */
typedef struct siblings {
    vln_value *next;
    u32 left;
} siblings;

/* Takes the next value of a walk in which each list comes before its values; null at the end. */
static vln_value *next_value(buffer *stack)
{
    for (; stack->size; stack->size -= sizeof(siblings)) {
        siblings *top = &ITEMS(*stack, siblings)[ITEM_COUNT(*stack, siblings) - 1];
        if (top->left--)
            return top->next++;
    }
    return NULL;
}

static void push_values(buffer *stack, const vln_value *values, u32 count, failure *error)
{
    buffer_append(stack, &(siblings){(vln_value *)values, count}, sizeof(siblings), error);
}

static bool fits(vln_context *ctx, const buffer *words, u64 more_bytes)
{
    return (more_bytes >> 32 == 0 && words->size + more_bytes < MOST_VALUE_WORDS * sizeof(u32)) ||
           refuse_large_value(ctx);
}

static void encode_part(vln_space *s, const vln_value *v, buffer *words)
{
    vln_context *ctx = s->ctx;
    u32 count = v->kind == VLN_VOID ? 0 : v->kind == VLN_ATOM ? 1 : v->count;
    u64 bytes = v->kind == VLN_FLOATS ? count * sizeof(double) : count;
    if ((unsigned)v->kind > VLN_UNISET || (count && v->kind != VLN_ATOM && !v->floats))
        FAIL(ctx, VLN_ERR_INPUT, "a value has no known kind, or a null array");
    if (!fits(ctx, words, bytes) ||
        !buffer_append(words, &(u32){value_header(v->kind, count)}, sizeof(u32), &ctx->error))
        return;
    if (v->kind == VLN_FLOATS || v->kind == VLN_BOOLS)
        append_padded(words, v->floats, bytes, &ctx->error);
    if (v->kind == VLN_ATOM && existing_atom(s, v->atom).kind)
        buffer_append(words, &v->atom, sizeof v->atom, &ctx->error);
    for (u32 i = 0; v->kind == VLN_STRINGS && i < count && fits(ctx, words, v->strings[i].bytes);
         i++) {
        if (!v->strings[i].text && v->strings[i].bytes)
            FAIL(ctx, VLN_ERR_INPUT, "a value has a null string");
        buffer_append(words, &(u32){(u32)v->strings[i].bytes}, sizeof(u32), &ctx->error);
        append_padded(words, v->strings[i].text, v->strings[i].bytes, &ctx->error);
    }
}

static buffer encode(vln_space *s, const vln_value *value)
{
    buffer words = {0};
    buffer stack = {0};
    for (const vln_value *v = value; v && !failed(s->ctx); v = next_value(&stack)) {
        encode_part(s, v, &words);
        if (is_list(v->kind))
            push_values(&stack, v->values, v->count, &s->ctx->error);
    }
    buffer_free(&stack);
    return words;
}

vln_status vln_set_value(vln_space *space, vln_atom atom, vln_atom key, const vln_value *value)
{
    mark start = write_begin(space);
    value_place place = {atom, key};
    existing_atom(space, atom);
    existing_atom(space, key);
    buffer words = encode(space, value);
    if (!value)
        erase_value(space, find_value(space, place));
    else if (!failed(space->ctx))
        write_value(space, table_add(&space->tables[VALUE_KEYS], place_content(&place)),
                    (encoded){ITEMS(words, u32), ITEMS(words, u32) + ITEM_COUNT(words, u32)});
    buffer_free(&words);
    return write_end(space, start);
}

/* Hands out aligned pieces of one allocation; or, with none, only measures them. */
typedef struct arena {
    char *bytes;
    size_t used;
} arena;

static void *take_room(arena *room, const void *from, size_t bytes)
{
    char *taken = room->bytes ? room->bytes + room->used : NULL;
    room->used += DIVIDE_UP(bytes + 1, sizeof(double)) * sizeof(double);
    if (taken && from) {
        memcpy(taken, from, bytes);
        taken[bytes] = '\0';
    }
    return taken;
}

static vln_value decode_part(value_part part, arena *room)
{
    vln_value v = {part.kind, part.count};
    if (part.kind == VLN_FLOATS || part.kind == VLN_BOOLS)
        v.floats = take_room(room, part.items,
                             part.count * (part.kind == VLN_FLOATS ? sizeof(double) : 1));
    else if (part.kind == VLN_ATOM)
        v.atom = part.items[0];
    else if (is_list(part.kind))
        v.values = take_room(room, NULL, part.count * sizeof(vln_value));
    vln_string *strings =
        part.kind == VLN_STRINGS ? take_room(room, NULL, part.count * sizeof *strings) : NULL;
    for (u32 i = 0; part.kind == VLN_STRINGS && i < part.count; i++) {
        vln_string string = {take_room(room, part.items + 1, part.items[0]), part.items[0]};
        part.items += 1 + DIVIDE_UP(string.bytes, sizeof(u32));
        if (strings)
            strings[i] = string;
    }
    v.strings = strings ? strings : v.strings;
    return v;
}

static vln_value *decode(vln_context *ctx, encoded words)
{
    arena room = {NULL, sizeof(vln_value)};
    value_part part;
    for (encoded rest = words; next_part(&rest, &part);)
        decode_part(part, &room);
    room = (arena){host_alloc(ctx, room.used), sizeof(vln_value)};
    buffer stack = {0};
    for (vln_value *v = (void *)room.bytes; v && !failed(ctx); v = next_value(&stack)) {
        if (!next_part(&words, &part))
            FAIL(ctx, VLN_ERR_FORMAT, "the file is damaged: a value is cut short");
        else if (*v = decode_part(part, &room), is_list(v->kind))
            push_values(&stack, v->values, v->count, &ctx->error);
    }
    buffer_free(&stack);
    return (void *)room.bytes;
}

vln_status vln_get_value(vln_space *space, vln_atom atom, vln_atom key, vln_value **value)
{
    mark start = call_begin(space->ctx);
    existing_atom(space, atom);
    u32 slot = find_value(space, (value_place){atom, key});
    vln_value *made = slot == NONE ? NULL : decode(space->ctx, value_words(space, slot));
    retain(space->ctx, made);
    *value = call_end(space->ctx, start) ? NULL : made;
    return space->ctx->error.status;
}

vln_status vln_keys(vln_space *space, vln_atom atom, vln_atom **keys, size_t *count)
{
    mark start = call_begin(space->ctx);
    space->links.size = 0;
    if (existing_atom(space, atom).kind)
        list_values(space, atom, &space->links);
    selection made = {host_alloc(space->ctx, space->links.size),
                      (u32)ITEM_COUNT(space->links, u32)};
    for (u32 i = 0; made.index && i < made.count; i++)
        made.index[i] = place_of_value(space, ITEMS(space->links, u32)[i]).key;
    return return_atoms(space->ctx, start, made, false, keys, count);
}
