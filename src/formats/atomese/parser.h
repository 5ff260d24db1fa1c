/* Atomese to a forest of atoms and a list of commands, without touching the space.
 *
 * Most expressions mean the same wherever they stand, so many threads can read them. One that does
 * not must be read alone, in its turn: a definition, a new type, a deletion, a scope or a state. */
#ifndef FORMATS_ATOMESE_PARSER_H
#define FORMATS_ATOMESE_PARSER_H

#include "atoms/values.h"
#include "formats/atomese/definitions.h"

typedef enum action {
    SET_VALUE,
    ADD_TO_VALUE,
    ERASE_VALUE,
    EXTRACT,
    EXTRACT_RECURSIVELY,
    CLEAR,
    MENTION, /* a question, which adds the atoms that it asks about */
    NAME_ATOM
} action;

/* Its atom, its key and the atoms in its value are references into the forest. */
typedef struct command {
    action action;
    value_place place;
    size_t first_word, words; /* of the value; for NAME_ATOM, where the name is in the text */
    size_t position;
} command;

typedef enum parse_mode { TOGETHER, ALONE, ONLY_LOOKING } parse_mode;

/* The start of an atom, earlier in the text: its head, and `bytes` in all. */
typedef struct known_head {
    symbol head;
    size_t bytes;
    u32 type;
} known_head;

enum { HEAD_BITS = 6 };

typedef struct parser {
    lexer lexer;
    vln_space *space;
    definitions *names;
    parse_mode mode;
    bool changed_names; /* it has defined a name or added a type */

    forest_builder atoms;
    buffer commands, words;
    u32 root; /* the last top-level atom, or NONE */

    buffer frames, operands, unowned, name, normalized;
    u32 truth_key; /* a reference, or NONE */
    known_head heads[1 << HEAD_BITS];
} parser;

/* Reads one top-level expression, or nothing at all if the lexer stops in it. */
void parse_expression(parser *p);
/* Forgets the atoms and commands. */
void empty_parser(parser *p);
void parser_free(parser *p);

/* For parser.c: the forms that hold no atom and no other value. Each starts after its first word.
 */

/* Pushes the value on `operands`. */
void parse_plain_value(parser *p, vln_value_kind kind, size_t open);
/* Reads a name into `name`. */
void parse_name(parser *p, u32 type, size_t open);
void parse_declaration(parser *p, size_t open);
/* Takes the closing bracket. */
void parse_end(parser *p, size_t open);
/* Stops the lexer unless the expression is being read alone. */
bool has_turn(parser *p);
/* By a name that is built in, declared or defined; NONE if it is none of those. */
u32 named_type(const parser *p, symbol name, u32 preferred);

#endif
