#include "support/plain_values.h"

enum { MOST_PARTS = 24, MOST_ITEMS = 6 };

vln_string random_name(void)
{
    static const char awkward[] = "ab\"\\\n\r\t\0 ();#|!xn0\x7F\xC2\xA0\xEF\xBB\xBF\xFF\xED";
    size_t bytes = random_below(scaled(300, 30)) ? random_below(7) : 1020 + random_below(8);
    char *text = ARRAY(char, bytes);
    for (size_t i = 0; i < bytes; i++)
        text[i] = awkward[random_below(sizeof awkward - 1)];
    return (vln_string){text, bytes};
}

const double *random_doubles(u32 n)
{
    const u64 sign = 1ULL << 63;
    const u64 exponent = 0x7FFULL << 52;
    const u64 kept[] = {~0ULL, sign, ~exponent, sign | 1ULL << 51, sign | 1};
    double *all = ARRAY(double, n);
    for (u32 i = 0; i < n; i++) {
        u64 bits = random_bits() & kept[random_below(COUNT_OF(kept))];
        bits |= random_below(4) ? 0 : exponent;
        memcpy(all + i, &bits, sizeof bits);
    }
    return all;
}

static vln_value random_leaf(vln_value_kind kind, u32 count, u32 atom)
{
    vln_string *strings = ARRAY(vln_string, count);
    bool *bools = ARRAY(bool, count);
    for (u32 i = 0; i < count; i++) {
        strings[i] = random_name();
        bools[i] = random_below(2);
    }
    return kind == VLN_FLOATS    ? (vln_value){kind, count, .floats = random_doubles(count)}
           : kind == VLN_STRINGS ? (vln_value){kind, count, .strings = strings}
           : kind == VLN_BOOLS   ? (vln_value){kind, count, .bools = bools}
           : kind == VLN_ATOM    ? (vln_value){kind, 1, .atom = atom}
                                 : (vln_value){VLN_VOID};
}

/* The parts lie in one array, level by level, and those that are unused are void. */
const vln_value *random_value(u32 atom)
{
    vln_value *parts = ARRAY(vln_value, MOST_PARTS);
    for (u32 i = 0, used = 1; i < used; i++) {
        vln_value_kind kind = random_below(VLN_UNISET + 1);
        u32 count = random_below(LESSER(MOST_ITEMS, MOST_PARTS - used + 1));
        parts[i] = kind >= VLN_LIST ? (vln_value){kind, count, .values = parts + used}
                                    : random_leaf(kind, count, atom);
        used += kind >= VLN_LIST ? count : 0;
    }
    return parts;
}

static u32 list_parts(const vln_value *value, vln_value *parts)
{
    u32 count = 1;
    parts[0] = *value;
    for (u32 i = 0; i < count; i++)
        for (u32 j = 0; parts[i].kind >= VLN_LIST && j < parts[i].count && count < MOST_PARTS; j++)
            parts[count++] = parts[i].values[j];
    return count;
}

bool holds_an_atom(const vln_value *value)
{
    vln_value parts[MOST_PARTS];
    bool found = false;
    for (u32 i = list_parts(value, parts); i-- > 0;)
        found |= parts[i].kind == VLN_ATOM;
    return found;
}

static void expect_same_part(vln_value actual, vln_value expected, u32 atom)
{
    assert_int_equal(actual.kind, expected.kind);
    assert_int_equal(actual.count, expected.count);
    if (expected.kind == VLN_FLOATS)
        EXPECT_SAME(actual.floats, expected.floats, expected.count);
    if (expected.kind == VLN_BOOLS)
        EXPECT_SAME(actual.bools, expected.bools, expected.count);
    if (expected.kind == VLN_ATOM)
        assert_int_equal(actual.atom, atom);
    for (u32 i = 0; expected.kind == VLN_STRINGS && i < expected.count; i++) {
        vln_string string = actual.strings[i];
        assert_int_equal(string.bytes, expected.strings[i].bytes);
        EXPECT_SAME(string.text, expected.strings[i].text, string.bytes);
        assert_int_equal(string.text[string.bytes], 0);
    }
}

void expect_same_value(const vln_value *actual, const vln_value *expected, u32 atom)
{
    assert_int_equal(!actual, !expected);
    if (!actual || !expected)
        return;
    vln_value got[MOST_PARTS] = {0};
    vln_value wanted[MOST_PARTS];
    list_parts(actual, got);
    for (u32 i = 0, count = list_parts(expected, wanted); i < count; i++)
        expect_same_part(got[i], wanted[i], atom);
}
