/* <valence/GpuAtomTable.h>: a thin face on an atom table. */
#include "atoms/incoming.h"
#include "base/hash_index.h"

#include <stdlib.h>
#include <string.h>
#include <valence/GpuAtomTable.h>

typedef struct vln_slots {
    vln_context *ctx;
    atom_table table;
    buffer scratch;
    mark start;
    bool unreported; /* a call that returns nothing has failed */
} vln_slots;

int gpu_table_alloc(GpuAtomTable *t)
{
    *t = (GpuAtomTable){.slots = calloc(1, sizeof(vln_slots))};
    if (!t->slots)
        return -1;
    vln_status status = vln_open(NULL, &t->slots->ctx);
    if (status) {
        vln_close(t->slots->ctx);
        free(t->slots);
        t->slots = NULL;
        return -1;
    }
    t->slots->table = empty_table(t->slots->ctx, false);
    const char *id = vln_device(t->slots->ctx)->id;
    t->backend = strstr(id, "cuda")     ? GPU_BACKEND_CUDA
                 : strstr(id, "opencl") ? GPU_BACKEND_OPENCL
                                        : GPU_BACKEND_CPU;
    return 0;
}

void gpu_table_clear(GpuAtomTable *t)
{
    if (t->slots)
        table_free(&t->slots->table);
    t->atom_count = 0;
}

void gpu_table_free(GpuAtomTable *t)
{
    gpu_table_clear(t);
    if (t->slots) {
        buffer_free(&t->slots->scratch);
        vln_close(t->slots->ctx);
        free(t->slots);
    }
    *t = (GpuAtomTable){0};
}

/* Returns null if the call must fail at once. */
static vln_slots *enter(const GpuAtomTable *t)
{
    vln_slots *s = t->slots;
    bool fails = !s || s->unreported;
    if (s) {
        s->unreported = false;
        s->scratch.size = 0;
        s->start = call_begin(s->ctx);
    }
    return fails ? NULL : s;
}

static int leave(vln_slots *s, bool valid)
{
    return s && call_end(s->ctx, s->start) == VLN_OK && valid ? 0 : -1;
}

void gpu_table_barrier(GpuAtomTable *t)
{
    vln_slots *s = enter(t);
    if (s)
        slots_on_device(&s->table.slots);
    if (t->slots)
        t->slots->unreported = leave(s, true) != 0;
}

static bool put_atom(GpuAtomTable *t, u32 slot, content c)
{
    atom_table *table = &t->slots->table;
    table_begin(table);
    table_put(table, slot, c);
    table_end(table);
    t->atom_count = slot_count(&table->slots);
    return true;
}

int gpu_store_node(GpuAtomTable *t, uint32_t slot, uint16_t type, const char *name,
                   uint16_t name_len)
{
    vln_slots *s = enter(t);
    return leave(s,
                 s && put_atom(t, slot, node_content(s->ctx, type, name, name_len, &s->scratch)));
}

/* Whether a link leads down to `slot`. It visits each atom once, however often that is shared. */
static bool reaches(vln_slots *s, content link, u32 slot)
{
    hash_index seen = {0};
    bool found = false;
    for (size_t next = 0; !found;
         link = slot_content(&s->table.slots, ITEMS(s->scratch, u32)[next++])) {
        for (u32 j = 0; j < arity_of(link); j++) {
            u32 member = link.words[j];
            u32 hash = member * 0x9E3779B1U; /* no two ids share one */
            found |= member == slot;
            if (record_kind(slot_record(&s->table.slots, member)) >= LINK &&
                index_next(&seen, hash, &(u32){0}) == NONE &&
                index_add(&seen, hash, member, &s->ctx->error))
                buffer_append(&s->scratch, &member, sizeof member, &s->ctx->error);
        }
        if (next == ITEM_COUNT(s->scratch, u32))
            break;
    }
    index_free(&seen);
    return found;
}

int gpu_store_link(GpuAtomTable *t, uint32_t slot, uint16_t type, const uint32_t *outgoing,
                   uint16_t arity)
{
    vln_slots *s = enter(t);
    content link = {outgoing, arity, type, LINK};
    bool valid = s && (outgoing || !arity);
    for (u32 j = 0; valid && j < arity; j++)
        valid = slot_record(&s->table.slots, outgoing[j]) != 0;
    /* Nothing can contain a slot that is empty. */
    valid = valid && !(slot_record(&s->table.slots, slot) && reaches(s, link, slot));
    return leave(s, valid && put_atom(t, slot, link));
}

INLINE int fetch(const GpuAtomTable *t, u32 slot, u32 kind, u16 *type, void *to, u16 *length)
{
    vln_slots *s = enter(t);
    content c = s ? slot_content(&s->table.slots, slot) : (content){0};
    if (c.kind == kind && type)
        *type = (u16)c.type;
    if (c.kind == kind && length)
        *length = (u16)c.length;
    if (c.kind == kind && to)
        memcpy(to, c.words, c.length * (kind == NODE ? 1 : sizeof(u32)));
    return leave(s, c.kind == kind);
}

int gpu_fetch_node(const GpuAtomTable *t, uint32_t slot, uint16_t *type, char *name_buf,
                   uint16_t *name_len)
{
    return fetch(t, slot, NODE, type, name_buf, name_len);
}

int gpu_fetch_link(const GpuAtomTable *t, uint32_t slot, uint16_t *type, uint32_t *out_buf,
                   uint16_t *arity)
{
    return fetch(t, slot, LINK, type, out_buf, arity);
}

int gpu_table_build_incoming(GpuAtomTable *t)
{
    vln_slots *s = enter(t);
    if (s)
        refresh_incoming(&s->table);
    return leave(s, true);
}

int gpu_fetch_incoming(const GpuAtomTable *t, uint32_t slot, uint32_t *buf, uint32_t max,
                       uint32_t *count)
{
    vln_slots *s = enter(t);
    bool valid = s && count && slot < t->atom_count;
    if (valid)
        list_incoming(&s->table, slot, ANY_TYPE, SIZE_MAX, &s->scratch);
    u32 size = valid ? (u32)ITEM_COUNT(s->scratch, u32) : 0;
    if (buf && size)
        memcpy(buf, s->scratch.data, LESSER(size, max) * sizeof *buf);
    if (count)
        *count = size;
    return leave(s, valid);
}

int gpu_intersect_incoming(const GpuAtomTable *t, uint32_t a, uint32_t b, uint32_t *out,
                           uint32_t max, uint32_t *count)
{
    vln_slots *s = enter(t);
    bool valid = s && count && GREATER(a, b) < t->atom_count;
    selection both =
        valid ? intersect_incoming(&s->table, (u32[]){a, b}, 2, ANY_TYPE) : (selection){0};
    if (out && both.count)
        COPY(s->ctx, out, both.index, LESSER(both.count, max));
    if (count)
        *count = both.count;
    return leave(s, valid);
}
