/* The links that are not the same or different by their content alone. Scopes that differ only in
 * the names of their bound variables are one atom, and a state replaces the one before it. */
#include "atoms/term.h"

enum { SPARE_ENTRIES = 1024 };

content content_of_reference(vln_space *s, const forest *f, u32 reference)
{
    return f && reference & IN_BATCH ? content_of(f->records[reference ^ IN_BATCH], f->pool)
                                     : slot_content(atom_slots(s), reference);
}

/* A StateLink with a free variable is a pattern, and neither replaces a state nor is replaced. */
static bool is_state(vln_space *s, content c)
{
    if (!(type_flags(&s->types, c.type) & IS_STATE) || !arity_of(c))
        return false;
    term t = write_out(s, NULL, c, &(u64){0});
    term_free(&t);
    return !t.has_free_variables;
}

static u32 state_hash(content state)
{
    return (u32)mix(join32(state.type, state.words[0]));
}

void drop_special_index(vln_space *s)
{
    index_free(&s->special);
    s->has_special_index = false;
}

static void note_special(vln_space *s, u32 id)
{
    content c = slot_content(atom_slots(s), id);
    if (c.words && is_state(s, c))
        index_add(&s->special, state_hash(c), id, &s->ctx->error);
    if (type_flags(&s->types, c.type) & IS_SCOPE) {
        term t = write_out(s, NULL, c, &(u64){0});
        if (!failed(s->ctx))
            index_add(&s->special, (u32)hash_term(&t), id, &s->ctx->error);
        term_free(&t);
    }
    if (failed(s->ctx))
        drop_special_index(s);
}

/* An entry outlives its atom until a search meets it, or until such entries are most of the index.
 */
static void prepare_special_index(vln_space *s)
{
    if (s->has_special_index &&
        s->special.count <= 2ULL * slot_count(atom_slots(s)) + SPARE_ENTRIES)
        return;
    drop_special_index(s);
    mark start = memory_mark(s->ctx);
    selection special = atoms_with_flags(s, IS_SCOPE | IS_STATE);
    const u32 *ids = TO_HOST(s->ctx, special.index, special.count);
    for (u32 i = 0; i < special.count && !failed(s->ctx); i++)
        note_special(s, ids[i]);
    s->has_special_index = !failed(s->ctx);
    KEEP_NONE(s->ctx, start);
}

/* The next atom that was noted under `hash`, or NONE. Drops the entries of deleted atoms. */
static u32 next_special(vln_space *s, u32 hash, u32 *step, content *c)
{
    for (u32 id = 0; !failed(s->ctx) && (id = index_next(&s->special, hash, step)) != NONE;) {
        *c = slot_content(atom_slots(s), id);
        if (c->kind && type_flags(&s->types, c->type) & (IS_SCOPE | IS_STATE))
            return id;
        if (!failed(s->ctx))
            index_drop(&s->special, hash, step);
    }
    return NONE;
}

u32 find_scope(vln_space *s, const forest *f, content scope)
{
    prepare_special_index(s);
    term wanted = write_out(s, f, scope, &(u64){0});
    u32 hash = failed(s->ctx) ? 0 : (u32)hash_term(&wanted);
    u32 id = NONE;
    content stored;
    bool same = false;
    for (u32 step = 0; !same && (id = next_special(s, hash, &step, &stored)) != NONE;) {
        u64 work = 0;
        term candidate = write_out(s, NULL, stored, &work);
        same = !failed(s->ctx) && equal_up_to_names(s, &wanted, &candidate, &work);
        term_free(&candidate);
    }
    term_free(&wanted);
    return failed(s->ctx) ? NONE : id;
}

static void delete_earlier_state(vln_space *s, content next)
{
    prepare_special_index(s);
    content earlier;
    for (u32 step = 0, id = 0; (id = next_special(s, state_hash(next), &step, &earlier)) != NONE;) {
        if (earlier.type != next.type || !is_state(s, earlier) || earlier.words[0] != next.words[0])
            continue;
        if (!has_member(next, id))
            space_delete(s, &id, 1, false);
        if (has_member(next, id) || s->ctx->error.status == VLN_ERR_IN_USE) {
            forget_failure(&s->ctx->error);
            FAIL(s->ctx, VLN_ERR_IN_USE,
                 "a %s cannot replace the earlier one, which is in a link or a value",
                 type_name(&s->types, next.type));
        }
        if (!failed(s->ctx))
            index_drop(&s->special, state_hash(next), &step);
        return;
    }
}

u32 space_find(vln_space *s, content c)
{
    u32 id = table_find(&s->tables[ATOMS], c);
    return id == NONE && type_flags(&s->types, c.type) & IS_SCOPE ? find_scope(s, NULL, c) : id;
}

u32 space_add(vln_space *s, content c)
{
    if (!(type_flags(&s->types, c.type) & (IS_SCOPE | IS_STATE)))
        return table_add(&s->tables[ATOMS], c);
    u32 id = space_find(s, c);
    if (id != NONE)
        return id;
    if (is_state(s, c))
        delete_earlier_state(s, c);
    id = table_add(&s->tables[ATOMS], c);
    if (id != NONE)
        note_special(s, id);
    return id;
}
