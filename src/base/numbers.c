#include "base/numbers.h"

#include <errno.h>
#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_NUMBER = 1100 /* any double, written out in full */, HEX_DIGITS = 16 };

/* The C library keeps this one in static memory. */
static locale_t plain_locale(void)
{
    return newlocale(LC_ALL_MASK, "C", NULL);
}

bool parse_double(const char *text, size_t bytes, double *number)
{
    char copy[LONGEST_NUMBER + 1];
    if (!bytes || bytes > LONGEST_NUMBER || (u8)*text <= ' ')
        return false;
    memcpy(copy, text, bytes);
    copy[bytes] = '\0';
    if (*copy == '#') {
        u64 bits = strtoull(copy + 1 + (copy[1] == 'x'), NULL, 16);
        memcpy(number, &bits, sizeof bits);
        return copy[1] == 'x' && bytes == 2 + HEX_DIGITS &&
               strspn(copy + 2, "0123456789abcdefABCDEF") == HEX_DIGITS;
    }
    char *end = NULL;
    errno = 0;
    *number = strtod_l(copy, &end, plain_locale());
    if (!isfinite(*number) && errno != ERANGE && strcmp(end, ".0") == 0) /* +inf.0 and +nan.0 */
        end += 2;
    return end == copy + bytes && !(isinf(*number) && errno == ERANGE);
}

size_t print_double(double number, int digits, char text[NUMBER_BYTES])
{
    locale_t before = uselocale(plain_locale());
    int length = snprintf(text, NUMBER_BYTES, "%.*g", digits, number);
    uselocale(before);
    return (size_t)length;
}
