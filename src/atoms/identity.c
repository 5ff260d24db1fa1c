/* The links that are not the same or different by their content alone: scopes and states. */
#include "atoms/incoming.h"
#include "atoms/scopes.h"
#include "atoms/term.h"

content content_of_reference(vln_space *s, const forest *f, u32 reference)
{
    return f && reference & IN_BATCH ? content_of(f->records[reference ^ IN_BATCH], f->pool)
                                     : slot_content(atom_slots(s), reference);
}

/* A StateLink with a free variable is a pattern, and neither replaces a state nor is replaced. */
static bool is_state(vln_space *s, content link)
{
    term t = write_out(s, NULL, link, &(u64){0});
    term_free(&t);
    return link.length && !t.has_free_variables;
}

static void delete_earlier_state(vln_space *s, content next)
{
    s->links.size = 0;
    list_incoming(&s->tables[ATOMS], next.words[0], next.type, SIZE_MAX, &s->links);
    for (size_t i = 0; i < ITEM_COUNT(s->links, u32); i++) {
        u32 id = ITEMS(s->links, u32)[i];
        content earlier = slot_content(atom_slots(s), id);
        if (!earlier.length || earlier.words[0] != next.words[0] || !is_state(s, earlier))
            continue;
        if (!has_member(next, id))
            space_delete(s, &id, 1, false);
        if (has_member(next, id) || s->ctx->error.status == VLN_ERR_IN_USE) {
            s->ctx->error.status = VLN_OK;
            FAIL(s->ctx, VLN_ERR_IN_USE,
                 "a %s cannot replace the earlier one, which is in a link or a value",
                 type_name(&s->types, next.type));
        }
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
    u32 flags = type_flags(&s->types, c.type);
    u32 id = flags & (IS_SCOPE | IS_STATE) ? space_find(s, c) : NONE;
    if (id != NONE)
        return id;
    if (flags & IS_STATE && is_state(s, c))
        delete_earlier_state(s, c);
    id = table_add(&s->tables[ATOMS], c);
    if (flags & IS_SCOPE && id != NONE)
        note_scope(s, id);
    return id;
}
