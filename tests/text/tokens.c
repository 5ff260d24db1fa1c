/* Random text, against a tokeniser that knows only the characters below. */
#include "support/support.h"

typedef struct character {
    /* l lower case, U upper case, d digit, W a stop that needs no space, $ any other token. */
    char kind;
    const char *given, *normal;
} character;

/* Commonest first. The letters spell no abbreviation. */
static const character alphabet[] = {
    {'l', "a", "a"},   {' ', " ", " "},      {'l', "b", "b"},           {'.', ".", "."},
    {'U', "B", "b"},   {'\n', "\n", ""},     {'d', "7", "7"},           {'\'', "'", "'"},
    {',', ",", ","},   {'l', "ж", "ж"},      {'U', "Ж", "ж"},           {'l', "e\u0301", "\u00E9"},
    {'!', "?", "?"},   {')', ")", ")"},      {'-', "-", "-"},           {'\'', "’", "'"},
    {'$', "猫", "猫"}, {'W', "。", "。"},    {'\n', "\r\n", ""},        {'U', "E\u0301", "\u00E9"},
    {'$', "😀", "😀"},   {' ', "\u2003", " "}, {'l', "\u00E9", "\u00E9"}, {'U', "𐐀", "𐐨"},
};

typedef struct sample {
    char *text;
    char *kinds; /* one a character, with spaces on both sides */
    const char **normal;
} sample;

static sample random_sample(u32 n)
{
    enum { MARGIN = 4 };
    sample s = {ARRAY(char, 4 * n + 1), ARRAY(char, n + 2 * MARGIN), ARRAY(const char *, n)};
    s.kinds = (char *)memset(s.kinds, ' ', n + MARGIN + 1) + MARGIN;
    char *end = s.text;
    for (u32 i = 0; i < n; i++) {
        character c = alphabet[random_zipf(COUNT_OF(alphabet))];
        end = stpcpy(end, c.given);
        s.kinds[i] = c.kind;
        s.normal[i] = c.normal;
    }
    return s;
}

static bool is(const char *at, const char *kinds)
{
    return strchr(kinds, *at) != NULL;
}

static bool in_word(const char *at)
{
    return is(at, "lUd") || (is(at, "'") && is(at - 1, "lUd") && is(at + 1, "lU")) ||
           (is(at, ".,") && is(at - 1, "d") && is(at + 1, "d"));
}

static bool continues_token(const char *at)
{
    return (in_word(at - 1) && in_word(at)) || (is(at, ".-") && at[-1] == *at);
}

static bool is_initial(const char *at)
{
    return is(at, "lU") && !continues_token(at) && (is(at, "U") || is(at - 1, "."));
}

/* `last` ends one token, and `next` starts the one after. */
static bool stop_between(const char *last, const char *next)
{
    const char *stop = last;
    while (is(stop, ")'") && last - stop < 4)
        stop--;
    if (!is(stop, ".!W") || is(next, ".!W,"))
        return false;
    if (next == last + 1)
        return is(stop, "W") && !is(next, ")'");
    if (is(stop, "."))
        return is(stop - 1, ".") ? !is(next, "l") : !is_initial(stop - 1);
    return stop == last || !is(next, "l");
}

static const char *separator(const char *last, const char *next, bool tokenized)
{
    u32 breaks = 0;
    for (const char *at = last; at < next; at++)
        breaks += *at == '\n';
    if (next == last + 1 && (tokenized || continues_token(next)))
        return "";
    return (tokenized ? breaks : breaks > 1 || stop_between(last, next)) ? "\n" : " ";
}

static char *plain_lines(sample s, bool tokenized)
{
    char *lines = ARRAY(char, 5 * strlen(s.kinds) + 1);
    char *end = lines;
    const char *last = NULL;
    for (const char *at = s.kinds; *at; at++)
        if (!is(at, " \n")) {
            end = stpcpy(end, last ? separator(last, at, tokenized) : "");
            end = stpcpy(end, s.normal[at - s.kinds]);
            last = at;
        }
    *end = last ? '\n' : '\0';
    return lines;
}

static void expect_lines(const char *actual, const char *expected)
{
    size_t at = 0;
    while (actual[at] && actual[at] == expected[at])
        at++;
    size_t shown = at - LESSER(at, 30);
    if (actual[at] != expected[at])
        fail_msg("At byte %zu, \"%.60s\" is not \"%.60s\"", at, actual + shown, expected + shown);
}

RACE_TEST(random_text_matches_the_reference)
{
    EACH_SIZE (n, 500009, 30000) {
        sample s = random_sample(n);
        for (u32 tokenized = 0; tokenized < scaled(2, 1); tokenized++)
            expect_lines(corpus_lines(run_tokenize(s.text, (vln_text_options){tokenized})),
                         plain_lines(s, tokenized));
    }
}

static void check_chunks(u32 characters, u64 scratch_bytes, bool tokenized)
{
    sample s = random_sample(characters);
    write_text(TEXT_PATH, s.text);
    ctx->traits.scratch_bytes = scratch_bytes;
    u32 parts = 0;
    expect_lines(file_lines(PATHS(TEXT_PATH), (vln_text_options){tokenized}, &parts),
                 plain_lines(s, tokenized));
    assert_true(parts > 3);
}

TEST(chunks_do_not_show_in_the_tokens)
{
    for (u32 tokenized = 0; tokenized < 2; tokenized++) {
        check_chunks(1500, 100, tokenized);
        check_chunks(100000, 100000, tokenized);
    }
}

TEST(a_word_or_a_run_may_be_longer_than_a_chunk)
{
    const size_t n = 100001;
    char *text = ARRAY(char, 3 * n + 1);
    memset(text, 'a', n);
    memset(text + n, '-', n);
    memset(text + 2 * n, 'a', n);
    text[n - 1] = text[2 * n - 1] = ' ';
    text[3 * n - 1] = '\n';
    write_text(TEXT_PATH, text);
    ctx->traits.scratch_bytes = 100000;
    expect_lines(file_lines(PATHS(TEXT_PATH), (vln_text_options){0}, NULL), text);
}
