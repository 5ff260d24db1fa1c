/* Where tokens start and end. Each stretch of 32 bytes is decided from its surroundings alone. */
#include "text/characters.h"

enum { STRETCH = 32 };

/* A mark belongs to the character before it. With none there, it starts a word. */
INLINE u32 attached_kind(utf8 text, u32 at)
{
    u32 kind = kind_at(text, at);
    if (kind != KIND_MARK)
        return kind;
    return at && !is_space(kind_at(text, character_start(text, at - 1))) ? KIND_TAIL : KIND_LETTER;
}

/* The start of the character before a position, not counting marks; NONE at the start. */
INLINE u32 previous_character(utf8 text, u32 at)
{
    while (at-- && attached_kind(text, at) == KIND_TAIL)
        continue;
    return at;
}

/* A character's kind, given its neighbours: "don't" and "3.14" are words. */
INLINE u32 role_at(utf8 text, u32 at)
{
    u32 kind = attached_kind(text, at);
    if (kind < KIND_PERIOD || kind > KIND_APOSTROPHE)
        return kind;
    u32 after = kind_at(text, at + sequence_width(text.bytes[at]));
    if (!is_word(after))
        return kind;
    u32 before = attached_kind(text, previous_character(text, at));
    if (kind == KIND_APOSTROPHE)
        return is_word(before) && after != KIND_DIGIT ? KIND_LETTER : kind;
    return before == KIND_DIGIT && after == KIND_DIGIT ? KIND_DIGIT : kind;
}

/* What a role means for cutting, as the lowest bit of one byte each. Shifted by their places and
 * joined, those of eight bytes of text make a byte-wide mask for each trait. */
enum { IN_TOKEN = 0, IN_WORD = 8, IS_HYPHEN = 16, IS_PERIOD = 24, IS_TAIL = 32, NEEDS_A_LOOK = 56 };

INLINE u64 role_traits(u32 role)
{
    return (u64)(!is_space(role) && role < KIND_TAIL) << IN_TOKEN | (u64)is_word(role) << IN_WORD |
           (u64)(role == KIND_HYPHEN) << IS_HYPHEN | (u64)(role == KIND_PERIOD) << IS_PERIOD |
           (u64)(role == KIND_TAIL) << IS_TAIL;
}

/* Most bytes are ASCII, and have a role whatever their neighbours are. */
ITEM_KERNEL(tabulate_traits, IN(u8, kinds), OUT(u64, traits))
{
    a.traits[i] =
        i < 0x80 && a.kinds[i] < KIND_PERIOD ? role_traits(a.kinds[i]) : 1UL << NEEDS_A_LOOK;
}

INLINE u64 traits_of_eight(utf8 text, GLOBAL const u64 *by_byte, u32 at, GLOBAL u32 *fault)
{
    u32 left = at < text.size ? text.size - at : 0;
    u64 bytes = left ? load_bytes(text.bytes + at, left, left) : 0; /* a NUL needs a look */
    u64 traits = 0;
    for (u32 place = 0; place < 8; place++)
        traits |= by_byte[bytes >> 8 * place & 0xFF] << place;
    for (u64 odd = traits >> NEEDS_A_LOOK; odd; odd &= odd - 1) {
        u32 role = role_at(text, at + lowest_bit(odd));
        if (role == KIND_INVALID)
            global_min(fault, at + lowest_bit(odd));
        traits |= role_traits(role) << lowest_bit(odd);
    }
    return traits;
}

/* A bit for each byte of a stretch. */
typedef struct stretch_traits {
    u32 token, word, hyphen, period, tail;
} stretch_traits;

INLINE void add_traits(stretch_traits *to, u64 traits, u32 place)
{
    to->token |= (u32)(traits >> IN_TOKEN & 0xFF) << place;
    to->word |= (u32)(traits >> IN_WORD & 0xFF) << place;
    to->hyphen |= (u32)(traits >> IS_HYPHEN & 0xFF) << place;
    to->period |= (u32)(traits >> IS_PERIOD & 0xFF) << place;
    to->tail |= (u32)(traits >> IS_TAIL & 0xFF) << place;
}

/* The characters that come after those in `mask`. The sum carries each bit past any tails. */
INLINE u32 following(u32 mask, bool before_stretch, u32 tails)
{
    return ((mask << 1 | before_stretch) + tails) & ~tails;
}

/* Sets a bit for the first byte of each token, and for the byte after its last. */
ITEM_KERNEL(mark_tokens, PART(utf8, text), IN(u64, traits), OUT(u32, starts), OUT(u32, ends),
            OUT(u32, counts), OUT(u32, fault))
{
    u32 first = i * STRETCH;
    stretch_traits is = {0, 0, 0, 0, 0};
    for (u32 place = 0; place < STRETCH; place += 8)
        add_traits(&is, traits_of_eight(a.text, a.traits, first + place, a.fault), place);
    /* Looking back only from a stretch with a character keeps a long run of marks linear. */
    u32 before = ~is.tail ? role_at(a.text, previous_character(a.text, first)) : KIND_SPACE;
    u32 joined = (is.word & following(is.word, is_word(before), is.tail)) |
                 (is.hyphen & following(is.hyphen, before == KIND_HYPHEN, is.tail)) |
                 (is.period & following(is.period, before == KIND_PERIOD, is.tail));
    a.starts[i] = is.token & ~joined;
    a.ends[i] = following(is.token, !is_space(before), is.tail) & ~joined;
    a.counts[i] = popcount64(is.token & ~joined);
}

INLINE void list_bits(u32 mask, u32 first, GLOBAL u32 *out)
{
    for (; mask; mask &= mask - 1)
        *out++ = first + lowest_bit(mask);
}

ITEM_KERNEL(list_tokens, IN(u32, starts), IN(u32, ends), IN(u32, offsets), OUT(u32, begin),
            OUT(u32, end))
{
    u32 ends = a.ends[i];
    bool ends_earlier_token = ends && lowest_bit(ends) <= lowest_bit(a.starts[i]);
    list_bits(a.starts[i], i * STRETCH, a.begin + a.offsets[i]);
    list_bits(ends, i * STRETCH, a.end + a.offsets[i] - ends_earlier_token);
}
