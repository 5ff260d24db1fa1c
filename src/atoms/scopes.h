/* Scopes that differ only in the names of their bound variables are one atom. */
#ifndef ATOMS_SCOPES_H
#define ATOMS_SCOPES_H

#include "atoms/space.h"

/* The atom that is the same as a scope whose members are atoms or items of `f`; or NONE. */
u32 find_scope(vln_space *s, const forest *f, content scope);
/* Comes after a scope that find_scope() did not find has been added. */
void note_scope(vln_space *s, u32 id);
void drop_scope_index(vln_space *s);

#endif
