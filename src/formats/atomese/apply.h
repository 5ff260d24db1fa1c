/* Puts what a parser has read into its space. After a failure, the lexer's `error_at` says where.
 */
#ifndef FORMATS_ATOMESE_APPLY_H
#define FORMATS_ATOMESE_APPLY_H

#include "formats/atomese/parser.h"

/* For any number of expressions that were read together. */
void apply_together(parser *p);
/* For one that was read alone. */
void apply_alone(parser *p);
/* Finds the atom that was read last; NONE if it is absent. */
u32 find_parsed(parser *p);

#endif
