/* Atoms and values as text, in the canonical form that docs/atomese.md describes. */
#ifndef FORMATS_ATOMESE_PRINTER_H
#define FORMATS_ATOMESE_PRINTER_H

#include "atoms/values.h"

#include <valence/atomese.h>

typedef struct printer {
    vln_space *space;
    vln_dump_options options;
    bool spaces_empty_links; /* older releases of OpenCog read "(ListLink )" but not "(ListLink)" */
    vln_dump_notes notes;
    buffer text;
    buffer frames, members, lists, moved;
} printer;

void print_text(printer *p, const char *text);
/* `depth` is how many lists are open around it. */
void print_atom(printer *p, u32 atom, size_t depth);
void print_value(printer *p, encoded value, size_t depth);
void printer_free(printer *p);

#endif
