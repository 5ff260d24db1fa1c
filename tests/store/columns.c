#include "store/reader.h"
#include "store/writer.h"
#include "support/support.h"

enum { VALUES = 2 * BLOCK_VALUES + 77 };

/* Saves the column "test.values", and opens the file. */
static column saved(store *file, failure *error, const void *values, size_t count,
                    size_t value_bytes)
{
    store_writer writer;
    writer_open(&writer, "columns.vln", 2, error);
    size_t first = count < BLOCK_VALUES ? 0 : BLOCK_VALUES;
    writer_append(&writer, values, first, value_bytes);
    writer_append(&writer, (const char *)values + first * value_bytes, count - first, value_bytes);
    writer_end_column(&writer, "test", "values");
    writer_close(&writer);
    assert_true(store_open(file, "columns.vln", error) && store_check(file));
    return store_column(file, "test", "values");
}

TEST(any_part_of_a_column_of_any_width_reads_back)
{
    for (u32 bits = 1; bits <= 64; bits++) {
        u64 *values = random_values(VALUES, bits);
        for (u32 i = 0; i < BLOCK_VALUES; i++)
            values[i] = bits % 2 ? ~values[i] : bits; /* a high base, or a constant */
        store file;
        column c = saved(&file, &(failure){0}, values, VALUES, sizeof *values);
        assert_int_equal(c.count, VALUES);
        u32 first = random_below(BLOCK_VALUES);
        u64 *read = ARRAY(u64, VALUES - first);
        assert_true(column_read(c, first, VALUES - first, read, sizeof *read));
        EXPECT_SAME(read, values + first, VALUES - first);
        assert_int_equal(column_value(c, 0), values[0]);
        store_close(&file);
    }
}

TEST(narrow_values_take_little_room)
{
    u32 *values = ARRAY(u32, VALUES);
    for (u32 i = 0; i < VALUES; i++)
        values[i] = 1000000 + random_below(16);
    store file;
    assert_int_equal(column_value(saved(&file, &(failure){0}, values, VALUES, 4), 9), values[9]);
    assert_in_range(file.size, VALUES / 2, VALUES / 2 + 512);
    store_close(&file);
}

static void expect_refusal(bool succeeded, failure *error)
{
    assert_false(succeeded);
    assert_int_equal(error->status, VLN_ERR_FORMAT);
    *error = (failure){0};
}

TEST(values_that_are_missing_or_too_wide_are_refused)
{
    store file;
    failure error = {0};
    u64 read[3];
    column c = saved(&file, &error, U64S(256, 1ULL << 32), 2, sizeof(u64));
    expect_refusal(column_read(c, 0, 3, read, 8), &error);
    expect_refusal(column_read(c, UINT64_MAX, 2, read, 8), &error);
    expect_refusal(column_read(c, 0, 1, read, 1), &error);
    expect_refusal(column_read(c, 1, 1, read, 4), &error);
    expect_refusal(store_column(&file, "test", "absent").count, &error);
    store_close(&file);
}
