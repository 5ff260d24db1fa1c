/* Atomese, OpenCog's text for atoms. docs/atomese.md describes it. */
#ifndef VALENCE_ATOMESE_H
#define VALENCE_ATOMESE_H

#include "files.h"
#include "value.h"

/* How deeply expressions may nest. */
#define VLN_MAX_DEPTH 10000

/* Adds the atoms and values in files and folders; "-" is standard input. Of the options, which may
 * be null, only `encoding` and `skip_invalid` apply. After an error nothing is kept. */
VLN_API vln_status vln_load(vln_space *space, const char *const *paths, size_t count,
                            const vln_text_options *options);
/* The same for text in host memory. */
VLN_API vln_status vln_load_text(vln_space *space, const char *text, size_t bytes);
/* Finds the one atom that `text` spells, and adds nothing. Fails with VLN_ERR_NOT_FOUND. */
VLN_API vln_status vln_find_text(vln_space *space, const char *text, vln_atom *atom);

typedef struct vln_dump_options {
    bool all;          /* every atom and every value on a line of its own */
    bool for_terminal; /* escape control characters, which could command a terminal */
} vln_dump_options;

/* What was written that Valence reads back and OpenCog does not. */
typedef struct vln_dump_notes {
    uint64_t escaped_strings; /* those with a line break, a NUL, or bytes that are not UTF-8 */
    uint64_t declared_types;
    uint64_t exact_nans; /* those with a payload, which are written as bits */
} vln_dump_notes;

/* Writes Atomese that loads as the same space. `options` and `notes` may be null. */
VLN_API vln_status vln_dump(vln_space *space, vln_output *out, const vln_dump_options *options,
                            vln_dump_notes *notes);
/* Writes some atoms, from an array in host memory, one a line and without their values. */
VLN_API vln_status vln_write_atoms(vln_space *space, const vln_atom *atoms, size_t n,
                                   vln_output *out, const vln_dump_options *options);
/* One atom in the same form, with a NUL after it. Free it with vln_free(). */
VLN_API vln_status vln_atom_text(vln_space *space, vln_atom atom, char **text);

#endif
