#include "atoms/names.h"

#include "base/numbers.h"

#include <string.h>

enum { NAME_DIGITS = 18, SHOWN_BYTES = 60 };

static bool separates_numbers(char c)
{
    return c == ' ' || c == ',' || (c >= '\t' && c <= '\r');
}

static void normalize_numbers(const char *name, size_t bytes, buffer *to, failure *error)
{
    size_t start = to->size;
    for (size_t at = 0, end = 0; at < bytes && !error->status; at = end + 1) {
        for (end = at; end < bytes && !separates_numbers(name[end]);)
            end++;
        double number = 0;
        char text[NUMBER_BYTES];
        if (end == at)
            continue;
        if (name[at] == '#' || !parse_double(name + at, end - at, &number))
            fail(error, VLN_ERR_INPUT, "a NumberNode's name must be numbers, but has \"%.*s\"",
                 (int)LESSER(end - at, SHOWN_BYTES), name + at);
        buffer_append(to, " ", to->size > start, error);
        buffer_append(to, text, print_double(number, NAME_DIGITS, text), error);
    }
}

void normalize_name(const type_table *types, u32 type, const char *name, size_t bytes, buffer *to,
                    failure *error)
{
    if (type_flags(types, type) & IS_NUMBER) {
        normalize_numbers(name, bytes, to, error);
        return;
    }
    u32 named = find_type(types, name, bytes, IS_NODE);
    const char *long_name = named == NONE ? name : type_name(types, named);
    buffer_append(to, long_name, named == NONE ? bytes : strlen(long_name), error);
}
