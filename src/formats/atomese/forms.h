/* The forms of Atomese: what the first word of a list means, where that list may stand, and what
 * it holds. */
#ifndef FORMATS_ATOMESE_FORMS_H
#define FORMATS_ATOMESE_FORMS_H

#include "formats/atomese/parser.h"

/* What may come next, as the letters of a form's operands. */
enum {
    TOP = 't',
    ATOM = 'a',
    MEMBER = 'm',
    ANNOTATION = 'n',
    VALUE = 'v',
    FLOATS = 'f',
    ALIST = 'l',
    CONS = 'c',
    NOTHING = 0
};

typedef enum form_kind {
    A_NODE,
    A_LINK,
    A_VALUE,
    A_TRUTH,
    AN_ATTENTION,
    A_LIST,
    AN_ALIST,
    A_CONS,
    A_COMMAND,
    A_DEFINITION,
    A_DECLARATION,
    HARMLESS
} form_kind;

typedef struct form {
    const char *name;
    const char *places;   /* where it may stand */
    const char *operands; /* a letter for each, or one and "*" for any number */
    form_kind kind;
    u32 detail; /* its kind of value, or its action */
} form;

extern const form node_form, link_form;

/* Reads the first word of the list that opens at `open`, and sets *type if it is an atom. Returns
 * null if the list has to stop here. */
const form *take_head(parser *p, size_t open, symbol *head, u32 *type);

#endif
