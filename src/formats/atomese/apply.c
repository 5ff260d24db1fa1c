#include "formats/atomese/apply.h"

#include <string.h>

static encoded value_of(const parser *p, const command *c)
{
    const u32 *words = ITEMS(p->words, u32) + c->first_word;
    return (encoded){words, words + c->words};
}

static void write_command(parser *p, const command *c, u32 slot)
{
    encoded value = value_of(p, c);
    if (c->action == SET_VALUE)
        write_value(p->space, slot, value);
    else
        add_to_value(p->space, slot, value.words + 1, value.words[0] >> KIND_BITS);
    p->lexer.error_at = c->position;
}

/* The next reference to an atom inside a value, or null. */
static u32 *next_inner_atom(encoded *rest)
{
    for (value_part part; next_part(rest, &part);)
        if (part.kind == VLN_ATOM)
            return (u32 *)part.items;
    return NULL;
}

void apply_together(parser *p)
{
    vln_context *ctx = p->space->ctx;
    mark start = memory_mark(ctx);
    const command *commands = ITEMS(p->commands, command);
    u32 count = (u32)ITEM_COUNT(p->commands, command);
    u32 *ids = HOST_NEW(ctx, u32, built_forest(&p->atoms).count);
    u32 *owners = HOST_NEW(ctx, u32, count);
    u32 *keys = HOST_NEW(ctx, u32, count);
    if (keys)
        table_add_forest(&p->space->tables[ATOMS], &p->atoms, ids, count > 0);
    for (u32 i = 0; i < count && !failed(ctx); i++) {
        owners[i] = resolved(commands[i].place.atom, ids);
        keys[i] = resolved(commands[i].place.key, ids);
        encoded rest = value_of(p, &commands[i]);
        for (u32 *inner = NULL; (inner = next_inner_atom(&rest));)
            *inner = resolved(*inner, ids);
    }
    const u32 *slots = failed(ctx) ? NULL : resolve_places(p->space, owners, keys, 0, count, true);
    slots = TO_HOST(ctx, slots, count);
    for (u32 i = 0; i < count && !failed(ctx); i++) {
        prefetch_slots(&p->space->tables[VALUE_WORDS].slots, slots, i, count);
        write_command(p, &commands[i], slots[i]);
    }
    KEEP_NONE(ctx, start);
}

/* Items are resolved from the top down, so that a scope that is there already adds none of its
 * parts. */
typedef struct resolver {
    vln_space *s;
    forest f;
    bool adding;
    u32 *ids;
    u64 *records; /* of those ids, when they were resolved */
    enum { UNSEEN, OPENED, RESOLVED } * progress;
    buffer stack;
} resolver;

static resolver start_resolver(parser *p, bool adding)
{
    vln_context *ctx = p->space->ctx;
    resolver r = {p->space, built_forest(&p->atoms), adding};
    r.ids = HOST_NEW(ctx, u32, r.f.count);
    r.records = HOST_NEW(ctx, u64, r.f.count);
    r.progress = host_alloc(ctx, r.f.count * sizeof *r.progress);
    if (r.progress)
        memset(r.progress, 0, r.f.count * sizeof *r.progress);
    return r;
}

static void settle(resolver *r, u32 item, u32 id)
{
    r->ids[item] = id;
    r->records[item] = slot_record(atom_slots(r->s), id);
    r->progress[item] = RESOLVED;
}

/* A StateLink can be replaced before the rest of its own expression has been added. */
static u32 current_id(resolver *r, u32 reference)
{
    u32 id = resolved(reference, r->ids);
    if (reference & IN_BATCH &&
        slot_record(atom_slots(r->s), id) != r->records[reference ^ IN_BATCH])
        FAIL(r->s->ctx, VLN_ERR_IN_USE,
             "a StateLink cannot replace the earlier one, which is in a link or a value");
    return id;
}

static void open_item(resolver *r, u32 item, content c)
{
    u32 same = type_flags(&r->s->types, c.type) & IS_SCOPE ? find_scope(r->s, &r->f, c) : NONE;
    r->progress[item] = OPENED;
    if (same != NONE)
        settle(r, item, same);
    for (u32 j = arity_of(c); same == NONE && j-- > 0;)
        if (c.words[j] & IN_BATCH)
            buffer_append(&r->stack, &(u32){c.words[j] ^ IN_BATCH}, sizeof(u32), &r->s->ctx->error);
}

static void close_item(resolver *r, u32 item, content c)
{
    u32 *members = (u32 *)c.words;
    for (u32 j = 0; j < arity_of(c); j++)
        members[j] = current_id(r, members[j]);
    if (c.kind == UNORDERED_LINK)
        sort_ids(members, c.length);
    u32 id = NONE;
    if (!failed(r->s->ctx) && !has_member(c, NONE))
        id = r->adding ? space_add(r->s, c) : space_find(r->s, c);
    settle(r, item, id);
}

static u32 resolve(resolver *r, u32 reference)
{
    if (reference == NONE || !(reference & IN_BATCH))
        return reference;
    buffer_append(&r->stack, &(u32){reference ^ IN_BATCH}, sizeof(u32), &r->s->ctx->error);
    while (r->stack.size && !failed(r->s->ctx)) {
        u32 item = ITEMS(r->stack, u32)[ITEM_COUNT(r->stack, u32) - 1];
        content c = content_of(r->f.records[item], r->f.pool);
        if (r->progress[item] == UNSEEN)
            open_item(r, item, c);
        else if (r->progress[item] == OPENED)
            close_item(r, item, c);
        else
            r->stack.size -= sizeof(u32);
    }
    return failed(r->s->ctx) ? NONE : current_id(r, reference);
}

/* New atoms get the lowest ids, so rising ids spare a later clear the slots that one has emptied.
 */
static void clear_atoms(vln_space *s)
{
    for (u32 id = 0; id < slot_count(atom_slots(s)) && live_count(atom_slots(s)); id++)
        space_delete(s, &id, !failed(s->ctx), true);
}

/* As in OpenCog, an atom that is in use is not extracted, and that is no error. */
static void extract(vln_space *s, u32 atom, bool recursive)
{
    space_delete(s, &atom, atom != NONE, recursive);
    if (s->ctx->error.status == VLN_ERR_IN_USE)
        forget_failure(&s->ctx->error);
}

static void run_command(parser *p, resolver *r, const command *c)
{
    vln_space *s = p->space;
    r->adding = c->action != EXTRACT && c->action != EXTRACT_RECURSIVELY;
    resolve(r, c->place.atom);
    resolve(r, c->place.key);
    encoded rest = c->action == SET_VALUE ? value_of(p, c) : (encoded){0};
    for (u32 *inner = NULL; (inner = next_inner_atom(&rest));)
        resolve(r, *inner);
    /* Only now has every state that it holds been set. */
    rest = c->action == SET_VALUE ? value_of(p, c) : (encoded){0};
    for (u32 *inner = NULL; (inner = next_inner_atom(&rest));)
        *inner = resolve(r, *inner);
    value_place place = {resolve(r, c->place.atom), resolve(r, c->place.key)};
    if (failed(s->ctx))
        return;
    if (c->action <= ADD_TO_VALUE)
        write_command(p, c, table_add(&s->tables[VALUE_KEYS], place_content(&place)));
    else if (c->action == ERASE_VALUE)
        erase_value(s, find_value(s, place));
    else if (c->action == CLEAR)
        clear_atoms(s);
    else if (c->action == NAME_ATOM)
        define(p->names, (symbol){p->lexer.text + c->first_word, c->words},
               (meaning){false, place.atom, slot_record(atom_slots(s), place.atom)},
               &s->ctx->error);
    else if (c->action != MENTION)
        extract(s, place.atom, c->action == EXTRACT_RECURSIVELY);
}

void apply_alone(parser *p)
{
    vln_context *ctx = p->space->ctx;
    mark start = memory_mark(ctx);
    resolver r = start_resolver(p, true);
    resolve(&r, p->root);
    for (size_t i = 0; i < ITEM_COUNT(p->commands, command) && !failed(ctx); i++)
        run_command(p, &r, &ITEMS(p->commands, command)[i]);
    buffer_free(&r.stack);
    KEEP_NONE(ctx, start);
}

u32 find_parsed(parser *p)
{
    resolver r = start_resolver(p, false);
    u32 id = resolve(&r, p->root);
    buffer_free(&r.stack);
    return id;
}
