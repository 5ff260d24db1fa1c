/* The space under test, and calls on it that must succeed. */
#ifndef SUPPORT_SPACES_H
#define SUPPORT_SPACES_H

#include "support/support.h"

#define SPACE_PATH "space.vln"
#define DUMP_PATH "dump.scm"

extern vln_space *space;

/* Each closes the space before it. */
void start_space(void);
void open_space(void);
/* The suite calls it after each test. */
void close_space(void);

/* Runs a statement with batches in the host's loops, and then in kernels. */
#define EACH_PATH() for (u32 path = 0; next_path(path); path++)
/* Starts an empty space. */
bool next_path(u32 path);

vln_type type_named(const char *name);
u32 added_node(const char *type, const char *name);
u32 added_link(const char *type, const u32 *members, size_t arity);
#define LINK_OF(type, ...) added_link(type, U32S(__VA_ARGS__), COUNT_OF(U32S(__VA_ARGS__)))
u32 *added_batch(vln_batch batch);
/* Nodes whose names are the bytes of the numbers from `first`. */
vln_batch numbered_nodes(u32 first, u32 n);
vln_batch links_of_two(const char *type, const u32 *members, u32 n);

void load_text(const char *text);
/* VLN_NO_ATOM if it is absent. */
u32 atom_spelled(const char *text);
void expect_spelling(u32 atom, const char *expected);
u64 atom_total(void);
/* They write SPACE_PATH and DUMP_PATH. */
contents saved_space(void);
contents dumped_space(bool all);
void expect_same_contents(contents actual, contents expected);

#endif
