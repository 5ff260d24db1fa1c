#include "support/support.h"

#include <inttypes.h>
#include <math.h>

void expect_status(vln_status actual, vln_status expected, const char *words, const char *file,
                   int line)
{
    if (actual == expected && strstr(vln_message(ctx), words))
        return;
    print_error("Status %d, \"%s\"; expected %d, \"%s\"\n", actual, vln_message(ctx), expected,
                words);
    _fail(file, line);
}

void expect_same(const void *actual, const void *expected, size_t n, size_t item_bytes,
                 const char *name, const char *file, int line)
{
    if (!n || memcmp(actual, expected, n * item_bytes) == 0)
        return;
    u64 got = 0;
    u64 wanted = 0;
    size_t i = 0;
    for (; got == wanted; i++) {
        memcpy(&got, (const char *)actual + i * item_bytes, item_bytes);
        memcpy(&wanted, (const char *)expected + i * item_bytes, item_bytes);
    }
    print_error("Item %zu of %zu in %s is %" PRIu64 ", not %" PRIu64 "\n", i - 1, n, name, got,
                wanted);
    _fail(file, line);
}

void expect_near(double actual, double expected, const char *file, int line)
{
    if (fabs(actual - expected) <= TOLERANCE)
        return;
    print_error("%.9g is not near %.9g\n", actual, expected);
    _fail(file, line);
}

void expect_same_sequences(vln_sequences actual, vln_sequences expected)
{
    assert_int_equal(actual.count, expected.count);
    assert_int_equal(actual.length, expected.length);
    EXPECT_SAME(actual.start, expected.start, expected.count + 1);
    if (expected.bytes)
        EXPECT_SAME(actual.bytes, expected.bytes, expected.length);
    else
        EXPECT_SAME(actual.ids, expected.ids, expected.length);
}

void expect_same_counts(vln_counts actual, vln_counts expected)
{
    assert_int_equal(actual.rows, expected.rows);
    assert_int_equal(actual.columns, expected.columns);
    assert_int_equal(actual.entries, expected.entries);
    EXPECT_SAME(actual.row, expected.row, expected.entries);
    EXPECT_SAME(actual.column, expected.column, expected.entries);
    EXPECT_SAME(actual.count, expected.count, expected.entries);
}

void expect_same_matrix(vln_matrix actual, vln_matrix expected)
{
    assert_int_equal(actual.rows, expected.rows);
    assert_int_equal(actual.columns, expected.columns);
    assert_int_equal(actual.entries, expected.entries);
    EXPECT_SAME(actual.row, expected.row, expected.entries);
    EXPECT_SAME(actual.column, expected.column, expected.entries);
    EXPECT_SAME(actual.value, expected.value, expected.entries);
}
