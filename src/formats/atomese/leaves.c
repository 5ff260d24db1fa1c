/* The forms of Atomese that hold no atom and no other value. */
#include "atoms/names.h"
#include "base/numbers.h"
#include "formats/atomese/parser.h"

#include <string.h>

enum { MOST_PARENTS_READ = 65 };

bool has_turn(parser *p)
{
    return p->mode != TOGETHER || stop_lexer(&p->lexer, NEEDS_TURN);
}

u32 named_type(const parser *p, symbol name, u32 preferred)
{
    const meaning *defined = find_meaning(p->names, name);
    if (defined)
        return defined->is_type ? defined->number : NONE;
    return find_type(&p->space->types, name.text, name.bytes, preferred);
}

/* Whether another item comes before the end of the list that starts at `open`. */
static bool has_item(lexer *l, size_t open)
{
    int next = peek(l);
    return next == END_OF_TEXT ? run_out(l, open, "expression") : next != ')';
}

void parse_end(parser *p, size_t open)
{
    if (has_item(&p->lexer, open))
        refuse(&p->lexer, p->lexer.at, "expected \")\"");
    p->lexer.at += !p->lexer.error.status;
}

static u32 push_float(parser *p)
{
    lexer *l = &p->lexer;
    size_t at = l->at;
    symbol text = take_symbol(l);
    double number = 0;
    if (!parse_double(text.text, text.bytes, &number))
        refuse(l, at, "expected a number that a double can hold, not \"%.*s\"",
               (int)LESSER(GREATER(text.bytes, 1), 80), text.text);
    buffer_append(&p->operands, &number, sizeof number, &l->error);
    return 1;
}

static u32 push_string(parser *p)
{
    lexer *l = &p->lexer;
    p->name.size = 0;
    if (peek(l) == '"')
        take_string(l, &p->name);
    else
        refuse(l, l->at, "expected a string in double quotes");
    buffer_append(&p->operands, &(u32){(u32)p->name.size}, sizeof(u32), &l->error);
    append_padded(&p->operands, p->name.data, p->name.size, &l->error);
    return 1;
}

/* Takes 0, 1, #f or #t; or four bits for each digit after #x. */
static u32 push_bools(parser *p)
{
    static const char hex[] = "0123456789abcdef";
    lexer *l = &p->lexer;
    size_t at = l->at;
    symbol text = take_symbol(l);
    bool one = is_symbol(text, "1") || is_symbol(text, "#t");
    if (one || is_symbol(text, "0") || is_symbol(text, "#f"))
        return buffer_append(&p->operands, &one, 1, &l->error);
    bool valid = text.bytes > 2 && memcmp(text.text, "#x", 2) == 0;
    for (size_t i = 2; valid && i < text.bytes; i++) {
        const char *digit = text.text[i] > ' ' ? strchr(hex, text.text[i] | ' ') : NULL;
        valid = digit != NULL;
        for (int bit = 3; valid && bit >= 0; bit--)
            buffer_append(&p->operands, &(bool){(digit - hex) >> bit & 1}, 1, &l->error);
    }
    return valid ? 4 * (u32)(text.bytes - 2)
                 : refuse(l, at, "expected 0, 1 or #x and hexadecimal digits");
}

void parse_plain_value(parser *p, vln_value_kind kind, size_t open)
{
    static u32 (*const push_items[])(parser *) = {
        [VLN_FLOATS] = push_float, [VLN_STRINGS] = push_string, [VLN_BOOLS] = push_bools};
    lexer *l = &p->lexer;
    size_t header = p->operands.size;
    u32 count = 0;
    buffer_append(&p->operands, &count, sizeof count, &l->error);
    while (kind != VLN_VOID && has_item(l, open))
        count += push_items[kind](p);
    parse_end(p, open);
    if (buffer_append(&p->operands, "\0\0\0", -p->operands.size % sizeof(u32), &l->error))
        ITEMS(p->operands, u32)[header / sizeof(u32)] = value_header(kind, count);
}

/* A string, or a symbol with or without a quote before it. The latter may be a defined name. */
static symbol take_type_name(parser *p)
{
    lexer *l = &p->lexer;
    p->name.size = 0;
    if (peek(l) == '"') {
        take_string(l, &p->name);
        return (symbol){p->name.data, p->name.size};
    }
    size_t at = l->at;
    bool quoted = peek(l) == '\'';
    l->at += quoted;
    symbol name = take_symbol(l);
    u32 type = quoted ? NONE : named_type(p, name, IS_NODE);
    if (!name.bytes || (!quoted && type == NONE))
        refuse(l, at, "expected the name of a type, as in 'ConceptNode");
    return quoted ? name : symbol_of(type_name(&p->space->types, type));
}

static void take_bare_numbers(parser *p, size_t open)
{
    lexer *l = &p->lexer;
    while (has_item(l, open) && peek(l) != '(' && peek(l) != '"') {
        symbol number = take_symbol(l);
        buffer_append(&p->name, number.text, number.bytes, &l->error);
        buffer_append(&p->name, " ", 1, &l->error);
    }
}

void parse_name(parser *p, u32 type, size_t open)
{
    lexer *l = &p->lexer;
    u32 flags = type_flags(&p->space->types, type);
    int next = peek(l);
    size_t at = l->at;
    symbol name = {"", 0};
    p->name.size = 0;
    if (next == END_OF_TEXT)
        run_out(l, open, "expression");
    else if (flags & IS_TYPE_NAME)
        name = take_type_name(p);
    else if (next == '"')
        take_string(l, &p->name);
    else if (flags & IS_NUMBER && next != '(' && next != ')')
        take_bare_numbers(p, open);
    else
        refuse(l, at, "a %s needs a name in plain double quotes",
               type_name(&p->space->types, type));
    if (l->error.status || !(flags & (IS_NUMBER | IS_TYPE_NAME)))
        return;
    name = flags & IS_NUMBER ? (symbol){p->name.data, p->name.size} : name;
    p->normalized.size = 0;
    l->error_at = at;
    normalize_name(&p->space->types, type, name.text, name.bytes, &p->normalized, &l->error);
    buffer swapped = p->name;
    p->name = p->normalized;
    p->normalized = swapped;
}

void parse_declaration(parser *p, size_t open)
{
    lexer *l = &p->lexer;
    type_table *types = &p->space->types;
    char name[LONGEST_TYPE_NAME + 1];
    u16 parents[MOST_PARENTS_READ];
    size_t count = 0;
    symbol given = {"", 0};
    if (has_turn(p) && has_item(l, open))
        given = take_type_name(p);
    size_t bytes = LESSER(given.bytes, sizeof name);
    memcpy(name, given.text ? given.text : "", bytes);
    while (count < MOST_PARENTS_READ && has_item(l, open)) {
        size_t at = l->at;
        symbol parent = take_type_name(p);
        u32 type = l->error.status ? 0 : find_type(types, parent.text, parent.bytes, IS_NODE);
        parents[count++] = (u16)type;
        if (type == NONE)
            refuse(l, at, "there is no type %.*s", SHOWN(parent));
    }
    parse_end(p, open);
    if (l->error.status)
        return;
    l->error_at = open;
    p->changed_names = true;
    declare_type(types, name, bytes, parents, count, &l->error);
}
