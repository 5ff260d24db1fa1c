/* Keeping the content index. table.h has the calls that use it. */
#ifndef ATOMS_CONTENTS_H
#define ATOMS_CONTENTS_H

#include "atoms/cells.h"
#include "atoms/table.h"

void drop_contents(atom_table *t);
/* Builds it afresh, with room for `extra` more atoms. The layout depends only on the slots. */
void build_contents(atom_table *t, u64 extra);
/* For kernels that only look things up. */
cell_view contents_on_device(atom_table *t);
/* Adds the n atoms that kernels have just put into the slots `ids`. */
void index_atoms(atom_table *t, const u32 *ids, u32 n);

/* Takes up to n of the lowest empty slots, rising, and returns how many. */
u32 take_free_ids(atom_table *t, u32 *ids, u32 n);

#endif
