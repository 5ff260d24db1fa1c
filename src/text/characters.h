/* Reading UTF-8 at any position, for kernels. */
#ifndef TEXT_CHARACTERS_H
#define TEXT_CHARACTERS_H

#include "device/kernel.h"
#include "text/kinds.h"

#define utf8_FIELDS IN(u8, bytes), VAL(u32, size), IN(u8, kinds)
VIEW(utf8);

INLINE bool is_space(u32 kind)
{
    return kind <= KIND_PARAGRAPH;
}

INLINE bool is_word(u32 kind)
{
    return kind - KIND_LOWER <= KIND_DIGIT - KIND_LOWER;
}

INLINE bool is_continuation(u32 byte)
{
    return (byte & 0xC0) == 0x80;
}

INLINE u32 sequence_width(u32 lead)
{
    return 1 + (lead >= 0xC0) + (lead >= 0xE0) + (lead >= 0xF0);
}

/* Where the character that covers a position starts. */
INLINE u32 character_start(utf8 text, u32 at)
{
    u32 start = at;
    while (start && at - start < 3 && is_continuation(text.bytes[start]))
        start--;
    return start;
}

INLINE u32 wide_kind_at(utf8 text, u32 at)
{
    u32 start = character_start(text, at);
    u32 lead = text.bytes[start];
    u32 width = sequence_width(lead);
    if (width == 1 || lead > 0xF4 || at - start >= width || text.size - start < width)
        return KIND_INVALID;
    if (start != at)
        return KIND_TAIL;
    u32 code = lead & 0x7FU >> width;
    for (u32 i = 1; i < width; i++) {
        if (!is_continuation(text.bytes[at + i]))
            return KIND_INVALID;
        code = code << 6 | (text.bytes[at + i] & 0x3F);
    }
    if (code > 0x10FFFF || width != 1U + (code >= 0x80) + (code >= 0x800) + (code >= 0x10000))
        return KIND_INVALID;
    return text.kinds[code < LISTED_CHARACTERS ? code : LISTED_CHARACTERS + (code >> 16)];
}

/* Past the end there is only space. */
INLINE u32 kind_at(utf8 text, u32 at)
{
    if (at >= text.size)
        return KIND_SPACE;
    u32 byte = text.bytes[at];
    return byte < 0x80 ? text.kinds[byte] : wide_kind_at(text, at);
}

#endif
