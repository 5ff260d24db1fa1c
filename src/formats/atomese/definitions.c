#include "formats/atomese/definitions.h"

#include <string.h>

typedef struct definition {
    size_t name, bytes;
    meaning meaning;
} definition;

const meaning *find_meaning(const definitions *all, symbol name)
{
    if (!all->entries.size)
        return NULL;
    u32 hash = hash_bytes(name.text, name.bytes);
    for (u32 step = 0, at = 0; (at = index_next(&all->index, hash, &step)) != NONE;) {
        const definition *known = &ITEMS(all->entries, definition)[at];
        if (known->bytes == name.bytes &&
            memcmp(all->names.data + known->name, name.text, name.bytes) == 0)
            return &known->meaning;
    }
    return NULL;
}

void define(definitions *all, symbol name, meaning given, failure *error)
{
    meaning *old = (meaning *)find_meaning(all, name);
    definition made = {all->names.size, name.bytes, given};
    if (old)
        *old = given;
    else if (buffer_append(&all->names, name.text, name.bytes, error) &&
             buffer_append(&all->entries, &made, sizeof made, error))
        index_add(&all->index, hash_bytes(name.text, name.bytes),
                  (u32)ITEM_COUNT(all->entries, definition) - 1, error);
}

void definitions_free(definitions *all)
{
    index_free(&all->index);
    buffer_free(&all->entries);
    buffer_free(&all->names);
}
