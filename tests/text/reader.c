/* From files and folders to text. */
#include "support/support.h"

#include <sys/stat.h>
#include <zlib.h>
#include <zstd.h>

#define WRITE_BYTES(path, literal) write_file(path, literal, sizeof(literal) - 1)
#define LINES(path, ...) file_lines(PATHS(path), (vln_text_options){__VA_ARGS__}, NULL)

static bool stop_at_once(void *visits, const vln_corpus *part)
{
    *(u32 *)visits += part->sentences.count > 0;
    return false;
}

static void expect_refusal(const char *path, vln_status status, const char *words)
{
    EXPECT_ERROR(vln_tokenize_files(ctx, &path, 1, NULL, stop_at_once, U32S(0)), status, words);
}

TEST(a_folder_is_read_in_byte_order_and_each_file_ends_a_sentence)
{
    assert_int_equal(mkdir("books", 0700) | mkdir("books/b", 0700), 0);
    write_text("books/c", "four");
    write_text("books/b/inner", "three");
    write_text("books/a", "two\r");
    write_text("books/Z", "one");
    write_text("books/.hidden", "never");
    assert_string_equal(LINES("books", 0), "one\ntwo\nthree\nfour\n");
}

TEST(a_byte_order_mark_or_an_option_names_the_encoding)
{
    WRITE_BYTES("wide", "\xFF\xFE\xE9\0t\0");
    WRITE_BYTES("marked", "\xEF\xBB\xBFét");
    WRITE_BYTES("latin", "\xE9t");
    assert_string_equal(LINES("wide", 0), "ét\n");
    assert_string_equal(LINES("marked", .encoding = "latin1"), "ét\n");
    assert_string_equal(LINES("latin", .encoding = "latin1"), "ét\n");
    assert_string_equal(LINES("latin", .skip_invalid = true), "t\n");
}

TEST(bad_files_are_refused_by_name_and_line)
{
    WRITE_BYTES("latin", "one\ntwo \xE9t");
    WRITE_BYTES("binary", "one\0two");
    expect_refusal("latin", VLN_ERR_INPUT, "latin:2");
    expect_refusal("binary", VLN_ERR_INPUT, "binary:1");
    expect_refusal("absent", VLN_ERR_IO, "absent");
}

TEST(compressed_text_is_read_whole_or_refused)
{
    const char *text = random_prose(5000, 300);
    const char *expected = corpus_lines(run_tokenize(text, (vln_text_options){0}));
    gzFile zipped = gzopen("text.gz", "wb");
    assert_true(gzputs(zipped, text) > 0 && gzclose(zipped) == Z_OK);
    size_t size = strlen(text);
    char *packed = ARRAY(char, size);
    write_file("text.zst", packed, ZSTD_compress(packed, size, text, size, 1));
    for (u32 i = 0; i < 2; i++) {
        const char *path = i ? "text.zst" : "text.gz";
        assert_string_equal(LINES(path, 0), expected);
        contents whole = file_contents(path);
        write_file(path, whole.bytes, whole.size - 3);
        expect_refusal(path, VLN_ERR_INPUT, path);
    }
}

TEST(a_visitor_can_stop_the_reading)
{
    write_text(TEXT_PATH, random_prose(5000, 300));
    ctx->traits.scratch_bytes = 10000;
    u32 visits = 0;
    EXPECT_OK(vln_tokenize_files(ctx, PATHS(TEXT_PATH), NULL, stop_at_once, &visits));
    assert_int_equal(visits, 1);
}
