/* The rules for words and sentences, by example. */
#include "support/support.h"

typedef struct example {
    const char *text, *lines;
} example;

static void check_examples(const example *examples, size_t count, vln_text_options options)
{
    for (size_t i = 0; i < count; i++)
        assert_string_equal(corpus_lines(run_tokenize(examples[i].text, options)),
                            examples[i].lines);
}
#define CHECK(examples, ...) \
    check_examples(examples, COUNT_OF(examples), (vln_text_options){__VA_ARGS__})

TEST(words_keep_their_marks_joiners_and_inner_apostrophes)
{
    static const example examples[] = {
        {"", ""},
        {" \t\r\n\u00A0", ""},
        {"Don't, don’t; 'tis the dogs' 'bone'", "don't , don't ; ' tis the dogs ' ' bone '\n"},
        {"l’été п’ять col·lecció", "l'été п'ять col·lecció\n"},
        {"3.14 1,000 12:30 1, 2", "3.14 1,000 12:30 1 , 2\n"},
        {"well-known--or (not)", "well - known -- or ( not )\n"},
        {"हिन्दी भाषा", "हिन्दी भाषा\n"},
        {"می\u200Cخواهم", "می\u200Cخواهم\n"},
        {"שָׁלוֹם", "שָׁלוֹם\n"},
        {"co\u00ADoperate", "cooperate\n"},
        {"a👍🏽b", "a 👍🏽 b\n"},
    };
    CHECK(examples, 0);
}

TEST(each_character_of_an_unspaced_script_is_a_token)
{
    static const example examples[] = {
        {"我用GPU算", "我 用 gpu 算\n"},
        {"ねこカ𠀋", "ね こ カ 𠀋\n"},
        {"ที่นี่", "ที่ นี่\n"},
        {"한국어 문장", "한국어 문장\n"},
    };
    CHECK(examples, 0);
}

TEST(sentences_end_at_full_stops_and_blank_lines)
{
    static const example examples[] = {
        {"One. Two! Three? Four", "one .\ntwo !\nthree ?\nfour\n"},
        {"hard\nwrapped\r\ntext.\nNext", "hard wrapped text .\nnext\n"},
        {"Title\n\nBody\r\n \r\nMore\u2029End", "title\nbody\nmore\nend\n"},
        {"Dr. J. Watson, e.g. here. So", "dr . j . watson , e . g . here .\nso\n"},
        {"Figs etc. are sold etc. Now", "figs etc . are sold etc .\nnow\n"},
        {"So do I. Yes", "so do i .\nyes\n"},
        {"“Help!” she said. (Why?) No", "\" help ! \" she said .\n( why ? )\nno\n"},
        {"Well... maybe… No", "well ... maybe …\nno\n"},
        {"See example.org now", "see example . org now\n"},
        {"你好。再见！好", "你 好 。\n再 见 ！\n好\n"},
        {"यह है। वह", "यह है ।\nवह\n"},
        {"لماذا؟ نعم", "لماذا ؟\nنعم\n"},
        {"Այո։ Ոչ", "այո ։\nոչ\n"},
    };
    CHECK(examples, 0);
}

TEST(words_are_composed_and_put_in_lower_case)
{
    static const example folded[] = {
        {"CAFE\u0301 caf\u00E9", "caf\u00E9 caf\u00E9\n"},
        {"Straße STRASSE", "straße strasse\n"},
        {"ΟΔΟΣ οδος МИР", "οδος οδος мир\n"},
        {"\u1112\u1161\u11AB", "\uD55C\n"},
    };
    static const example kept[] = {{"The the CAFE\u0301 Don’t", "The the CAF\u00C9 Don't\n"}};
    CHECK(folded, 0);
    CHECK(kept, .keep_case = true);
}

TEST(tokenized_text_is_split_only_at_spaces_and_lines)
{
    static const example examples[] = {
        {"A.b. c!  d\te\r\n\n\n我们 好。 x", "a.b. c! d e\n我们 好。 x\n"},
        {"\n one \n two", "one\ntwo\n"},
    };
    CHECK(examples, .tokenized = true);
}

TEST(invalid_bytes_are_refused_with_their_place)
{
    /* A NUL, a stray tail, a cut character, an overlong form, a surrogate, and past U+10FFFF. */
    static const char bad[][6] = {"a\0bcd",      "a\x80xyz",       "a\xF0\x9F\x98 ",
                                  "a\xC0\xAFxy", "a\xED\xA0\x80x", "a\xF4\x90\x80\x80"};
    vln_corpus corpus;
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        EXPECT_ERROR(vln_tokenize(ctx, bad[i], 5, NULL, &corpus), VLN_ERR_INPUT, "byte 1 ");
    EXPECT_ERROR(vln_tokenize(ctx, "aé", 2, NULL, &corpus), VLN_ERR_INPUT, "byte 1 ");
    assert_null(corpus.counts);
}

TEST(punctuation_has_no_letter_and_no_digit)
{
    assert_true(vln_is_punctuation("?!", 2) && vln_is_punctuation("。", 3));
    assert_false(vln_is_punctuation("-7", 2) || vln_is_punctuation("我", 3));
}
