#include "formats/atomese/forms.h"

#include <string.h>

const form node_form = {"", "tamv", "n*", A_NODE};
const form link_form = {"", "tamv", "m*", A_LINK};
static const form forms[] = {
    {"stv", "mnvf", "", A_TRUTH},
    {"alist", "mnl", "c*", AN_ALIST},
    {"cons", "c", "av", A_CONS, SET_VALUE},
    {"FloatValue", "vf", "", A_VALUE, VLN_FLOATS},
    {"cog-set-value!", "t", "aav", A_COMMAND, SET_VALUE},
    {"cog-set-values!", "t", "al", A_COMMAND, SET_VALUE},
    {"cog-update-value!", "t", "aaf", A_COMMAND, ADD_TO_VALUE},
    {"cog-set-tv!", "t", "af", A_COMMAND, SET_VALUE},
    {"ctv", "mnvf", "", A_TRUTH},
    {"cog-new-stv", "mnvf", "", A_TRUTH},
    {"cog-new-ctv", "mnvf", "", A_TRUTH},
    {"SimpleTruthValue", "mnvf", "", A_TRUTH},
    {"CountTruthValue", "mnvf", "", A_TRUTH},
    {"av", "mnv", "", AN_ATTENTION},
    {"StringValue", "v", "", A_VALUE, VLN_STRINGS},
    {"BoolValue", "v", "", A_VALUE, VLN_BOOLS},
    {"VoidValue", "v", "", A_VALUE, VLN_VOID},
    {"LinkValue", "v", "v*", A_LIST, VLN_LIST},
    {"QueueValue", "v", "v*", A_LIST, VLN_QUEUE},
    {"UnisetValue", "v", "v*", A_LIST, VLN_UNISET},
    {"cog-extract!", "t", "a", A_COMMAND, EXTRACT},
    {"cog-extract-recursive!", "t", "a", A_COMMAND, EXTRACT_RECURSIVELY},
    {"cog-atomspace-clear", "t", "", A_COMMAND, CLEAR},
    {"cog-value", "t", "aa", A_COMMAND, MENTION},
    {"cog-keys->alist", "t", "a", A_COMMAND, MENTION},
    {"define", "t", "a", A_DEFINITION, NAME_ATOM},
    {"define-public", "t", "a", A_DEFINITION, NAME_ATOM},
    {"declare-type", "t", "", A_DECLARATION},
    {"use-modules", "t", "", HARMLESS},
    {"setlocale", "t", "", HARMLESS},
    {"cog-barrier", "t", "", HARMLESS},
    {"cog-global-barrier", "t", "", HARMLESS},
    {"ping", "t", "", HARMLESS},
    {"cog-version", "t", "", HARMLESS},
    {"cog-atomspace", "t", "", HARMLESS},
    {"cog-set-proxy!", "t", "", HARMLESS},
    {"cog-proxy-open", "t", "", HARMLESS},
    {"cog-proxy-close", "t", "", HARMLESS},
    {"cog-node", "t", "", HARMLESS},
    {"cog-link", "t", "", HARMLESS},
    {"cog-get-atoms", "t", "", HARMLESS},
    {"cog-incoming-set", "t", "", HARMLESS},
    {"cog-incoming-by-type", "t", "", HARMLESS},
};

static void refuse_head(parser *p, symbol head, size_t open, u32 type)
{
    lexer *l = &p->lexer;
    if (!head.bytes)
        refuse(l, open, "expected a type or a command after \"(\"");
    else if (type != NONE)
        refuse(l, open, "Valence cannot store anything of type %s",
               type_name(&p->space->types, type));
    else if (is_type_name(head.text, head.bytes) && !find_meaning(p->names, head))
        refuse(l, open, "there is no type %.*s", SHOWN(head));
    else
        refuse(l, open,
               "\"%.*s\" is Scheme that Valence does not run; only atoms and their values are read",
               SHOWN(head));
}

/* Returns null if the list has to stop here. */
static const form *atom_form(parser *p, u32 type)
{
    u32 flags = type_flags(&p->space->types, type);
    if (p->lexer.error.status || (flags & (IS_SCOPE | IS_STATE) && !has_turn(p)))
        return NULL;
    return flags & IS_NODE ? &node_form : &link_form;
}

static bool may_guess(const parser *p, symbol head)
{
    return p->mode != ONLY_LOOKING && is_type_name(head.text, head.bytes) &&
           !find_meaning(p->names, head);
}

static const form *find_form(parser *p, symbol head, size_t open, u32 *type)
{
    lexer *l = &p->lexer;
    type_table *types = &p->space->types;
    bool has_name = peek(l) == '"';
    *type = named_type(p, head, has_name ? IS_NODE : IS_LINK);
    if (type_flags(types, *type) & (IS_NODE | IS_LINK))
        return atom_form(p, *type);
    symbol name = *type == NONE ? head : symbol_of(type_name(types, *type));
    for (const form *f = forms; f < forms + COUNT_OF(forms); f++)
        if (is_symbol(name, f->name))
            return f;
    if (l->at == l->size && !l->last)
        stop_lexer(l, NEEDS_TEXT);
    else if (*type != NONE || !may_guess(p, head))
        refuse_head(p, head, open, *type);
    if (l->error.status || !has_turn(p))
        return NULL;
    p->changed_names = true;
    *type = guess_type(types, head.text, head.bytes, has_name, &l->error);
    return atom_form(p, *type);
}

/* Which entry a head would have, by bytes that tell the usual names apart. */
static size_t head_entry(const char *text)
{
    u64 eight = 0;
    memcpy(&eight, text, sizeof eight);
    return eight * 0x9E3779B97F4A7C15 >> (64 - HEAD_BITS);
}

/* A file uses few types, so most heads have been seen before. They are kept with the bytes that
 * follow them, up to the name or the first member, which is all that their meaning depends on. */
const form *take_head(parser *p, size_t open, symbol *head, u32 *type)
{
    lexer *l = &p->lexer;
    const char *text = l->text + l->at;
    size_t entry = l->size - l->at >= sizeof(u64) ? head_entry(text) : 0;
    known_head *known = &p->heads[entry];
    if (known->bytes && known->bytes <= l->size - l->at &&
        memcmp(known->head.text, text, known->bytes) == 0) {
        l->at += known->bytes - 1;
        *head = known->head;
        *type = known->type;
        return atom_form(p, *type);
    }
    peek(l);
    *head = take_symbol(l);
    const form *found = find_form(p, *head, open, type);
    if ((found == &node_form || found == &link_form) && head->text == text && l->at < l->size &&
        strchr("(\"", l->text[l->at]))
        *known = (known_head){*head, (size_t)(l->text + l->at - text) + 1, *type};
    return found;
}
