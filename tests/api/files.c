#include "support/support.h"

static void expect_text(const char *path, const char *expected)
{
    char *text = NULL;
    EXPECT_OK(vln_read_text(ctx, path, NULL, &text));
    assert_string_equal(text, expected);
    assert_int_equal(vln_text_bytes(&path, 1), strlen(expected));
    vln_free(ctx, text);
}

TEST(an_output_replaces_its_path_only_when_committed)
{
    write_text("out", "old");
    for (int commit = 0; commit < 2; commit++) {
        vln_output *out = NULL;
        EXPECT_OK(vln_output_open(ctx, "out", &out));
        EXPECT_OK(vln_output_write(out, "newer", 5));
        expect_text("out", "old");
        EXPECT_OK(vln_output_close(out, commit));
        expect_text("out", commit ? "newer" : "old");
        assert_int_equal(files_in_folder(), 1);
    }
}

TEST(an_output_that_cannot_be_made_is_named)
{
    vln_output *out = NULL;
    EXPECT_ERROR(vln_output_open(ctx, "absent/out", &out), VLN_ERR_IO, "absent/out");
    assert_null(out);
}
