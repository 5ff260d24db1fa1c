/* Doubles as text, whatever locale the program has set. */
#ifndef BASE_NUMBERS_H
#define BASE_NUMBERS_H

#include "base/types.h"

enum { NUMBER_BYTES = 32 };

/* Reads all of the text as C or Scheme would; or, after "#x", as the bits in 16 hex digits. */
bool parse_double(const char *text, size_t bytes, double *number);
/* Writes it as "%.*g" would, with a NUL, and returns its length. */
size_t print_double(double number, int digits, char text[NUMBER_BYTES]);

#endif
