/* Random values and names, and their comparison. */
#ifndef SUPPORT_PLAIN_VALUES_H
#define SUPPORT_PLAIN_VALUES_H

#include "support/support.h"

/* Mostly short, of bytes that text must escape; now and then of about 1023. */
vln_string random_name(void);
/* Any bits, with many zeros, infinities and NaNs. */
const double *random_doubles(u32 n);
/* Of any kind, with `atom` wherever it holds an atom. */
const vln_value *random_value(u32 atom);
bool holds_an_atom(const vln_value *value);
/* Bit for bit, except that each atom must be `atom`. */
void expect_same_value(const vln_value *actual, const vln_value *expected, u32 atom);

#endif
