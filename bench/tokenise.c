/* The tokeniser. The checks take the corpus to be in lower case and normalised already. */
#include "checksum.h"

#include <ctype.h>
#include <string.h>

typedef struct word {
    const char *bytes;
    u32 size;
} word;

static word word_at(const vln_corpus *c, u32 token)
{
    const u32 *start = c->words.start + c->sentences.ids[token];
    return (word){c->words.bytes + start[0], start[1] - start[0]};
}

/* Whether the words are distinct, rightly counted, and commonest first. */
static bool vocabulary_matches(row *r, const vln_corpus *c)
{
    u32 words = c->words.count;
    u64 *counts = host_zeros(r, (words + 1) * sizeof(u64));
    for (u32 at = 0; at < c->sentences.length; at++)
        counts[c->sentences.ids[at] < words ? c->sentences.ids[at] : words]++;
    for (u32 w = 0; w < words; w++)
        if (!counts[w] || counts[w] != c->counts[w] || counts[w] < counts[w + 1])
            return false;
    return !counts[words] && distinct_hashes(r, c->words);
}

/* Whether the sentences, written out a line each, are the text again. */
static bool spells_lines(const vln_corpus *c, const char *text)
{
    const u32 *start = c->sentences.start;
    for (u32 s = 0; s < c->sentences.count; s++) {
        for (u32 at = start[s]; at < start[s + 1]; at++) {
            word w = word_at(c, at);
            if (strcspn(text, " \n") != w.size || memcmp(text, w.bytes, w.size) != 0 ||
                text[w.size] != (at + 1 < start[s + 1] ? ' ' : '\n'))
                return false;
            text += w.size + 1;
        }
    }
    return !*text;
}

static const char *next_alphanumeric(const char *text)
{
    while (*text && !isalnum((unsigned char)*text))
        text++;
    return text;
}

static bool keeps_alphanumerics(const vln_corpus *c, const char *text)
{
    for (u32 at = 0; at < c->sentences.length; at++) {
        word w = word_at(c, at);
        for (u32 i = 0; i < w.size; i++) {
            if (!isalnum((unsigned char)w.bytes[i]))
                continue;
            text = next_alphanumeric(text);
            if (*text++ != w.bytes[i])
                return false;
        }
    }
    return !*next_alphanumeric(text);
}

/* The rules for prose have no short reference, so the cuts are compared between devices. */
static bool cpu_cuts_alike(vln_sequences got, const char *text)
{
    vln_context *cpu = open_context(&(vln_options){.device = "cpu"});
    vln_corpus made;
    must(cpu, vln_tokenize(cpu, text, strlen(text), NULL, &made));
    vln_sequences s = made.sentences;
    bool alike = got.count == s.count && got.length == s.length &&
                 memcmp(got.start, s.start, s.count * sizeof(u32)) == 0 &&
                 memcmp(got.ids, s.ids, s.length * sizeof(u32)) == 0;
    vln_close(cpu);
    return alike;
}

static void measure_tokenise(row *r, bool tokenized)
{
    const char *text = text_of(r->in);
    size_t bytes = strlen(text);
    const char *on_device = to_device(r, text, bytes);
    vln_text_options options = {.tokenized = tokenized};
    vln_corpus c = {0};
    MEASURE(r, vln_corpus_free(r->ctx, &c), vln_tokenize(r->ctx, on_device, bytes, &options, &c));
    describe(r, (double)bytes, "GB", "%zu bytes, %u tokens, %u words", bytes, c.sentences.length,
             c.words.count);
    if (!r->checks)
        return;
    c.counts = to_host(r, c.counts, c.words.count * sizeof(u64));
    c.words = move_sequences(r, to_host, c.words);
    c.sentences = move_sequences(r, to_host, c.sentences);
    r->right = vocabulary_matches(r, &c) &&
               (tokenized ? spells_lines(&c, text)
                          : keeps_alphanumerics(&c, text) && cpu_cuts_alike(c.sentences, text));
}

void tokenise_lines_row(row *r)
{
    measure_tokenise(r, true);
}

void tokenise_prose_row(row *r)
{
    measure_tokenise(r, false);
}
