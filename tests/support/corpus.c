#include "support/support.h"

#include <stdio.h>

char *spelling_of(vln_sequences words, u32 id)
{
    u32 size = words.start[id + 1] - words.start[id];
    return memcpy(ARRAY(char, size + 1), words.bytes + words.start[id], size);
}

static void check_words(vln_corpus corpus, char **spelling)
{
    u64 *counts = ARRAY(u64, corpus.words.count);
    for (u32 t = 0; t < corpus.sentences.length; t++)
        counts[corpus.sentences.ids[t]]++;
    EXPECT_SAME(corpus.counts, counts, corpus.words.count);
    for (u32 w = 1; w < corpus.words.count; w++)
        assert_true(counts[w] == counts[w - 1] ? strcmp(spelling[w - 1], spelling[w]) < 0
                                               : counts[w] && counts[w] < counts[w - 1]);
    assert_int_equal(plain_intern(corpus.words, ARRAY(u32, corpus.words.count)).count,
                     corpus.words.count);
}

char *corpus_lines(vln_corpus corpus)
{
    char **spelling = ARRAY(char *, corpus.words.count);
    size_t size = corpus.sentences.length;
    for (u32 w = 0; w < corpus.words.count; w++) {
        spelling[w] = spelling_of(corpus.words, w);
        size += corpus.counts[w] * strlen(spelling[w]);
    }
    check_words(corpus, spelling);
    char *lines = ARRAY(char, size + 1);
    char *end = lines;
    const u32 *start = corpus.sentences.start;
    for (u32 s = 0; s < corpus.sentences.count; s++) {
        assert_true(start[s] < start[s + 1]);
        for (u32 t = start[s]; t < start[s + 1]; t++)
            end = stpcpy(stpcpy(end, spelling[corpus.sentences.ids[t]]),
                         t + 1 < start[s + 1] ? " " : "\n");
    }
    return lines;
}

typedef struct gathering {
    FILE *stream;
    u32 parts;
} gathering;

static bool gather_part(void *user, const vln_corpus *part)
{
    gathering *all = user;
    all->parts++;
    return fputs(corpus_lines(*part), all->stream) >= 0;
}

char *file_lines(const char *const *paths, size_t count, vln_text_options options, u32 *parts)
{
    contents written = {0};
    gathering all = {open_memstream(&written.bytes, &written.size)};
    EXPECT_OK(vln_tokenize_files(ctx, paths, count, &options, gather_part, &all));
    fclose(all.stream);
    char *lines = DOWNLOADED(written.bytes, written.size + 1);
    free(written.bytes);
    if (parts)
        *parts = all.parts;
    return lines;
}
