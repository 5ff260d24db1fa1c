/* Random calls, made both on the space under test and on the plain one, whose answers must agree.
 * Each takes about n atoms. */
#ifndef SUPPORT_STEPS_H
#define SUPPORT_STEPS_H

#include "support/plain_space.h"
#include "support/spaces.h"

/* Makes both empty, with some declared and guessed types. */
void start_both_spaces(void);

/* Types of nodes and links that the steps use. */
vln_type random_type(bool of_node);
/* The spaces must not be empty. Low ids come up often. */
u32 random_atom(void);
u32 *random_atoms(u32 n);

void step_add_nodes(u32 n);
void step_add_links(u32 n);
void step_add_singly(u32 n);
void step_find(u32 n);
void step_delete(u32 n);

void step_set_values(u32 n);
void step_set_floats(u32 n);
void step_add_floats(u32 n);
void step_get_floats(u32 n);

void step_fetch(u32 n);
void step_incoming(u32 n);
void step_intersect(u32 n);

/* Compares every atom and value. Plain atom i must have the id ids[i]. */
void expect_plain_values(const u32 *ids);
void expect_plain_space(void);

#endif
