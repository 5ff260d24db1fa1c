#include "text/reader.h"

#include "base/input.h"
#include "base/paths.h"

#include <valence/files.h>

enum {
    SCRATCH_PER_BYTE = 20, /* about what the tokeniser needs for each byte of text */
    READ_BYTES = 256 << 10,
    LONGEST_SENTENCE = 1 << 30,
};

typedef struct reader {
    vln_context *ctx;
    const vln_text_options *options;
    batch_consumer *consume;
    void *user;
    buffer text;
    size_t batch_bytes, wanted;
    u64 done, total; /* bytes on disk */
    size_t files;
} reader;

static bool hand_over(reader *r, const char *name, bool last)
{
    u32 used = r->consume(r->user, r->text.data, (u32)r->text.size, last);
    if (used == NONE || failed(r->ctx))
        return false;
    buffer_drop_front(&r->text, used);
    /* An unfinished sentence is read again, so doubling keeps a long one linear. */
    r->wanted = GREATER(r->batch_bytes, LESSER(2 * r->text.size, LONGEST_SENTENCE));
    return r->text.size < LONGEST_SENTENCE ||
           FAIL(r->ctx, VLN_ERR_LIMIT, "%s: a sentence is longer than the limit of 1 GiB", name);
}

static bool read_input(reader *r, input *in, bool may_be_empty)
{
    bool empty = true;
    for (size_t before = r->text.size; input_read(in, &r->text, LESSER(r->batch_bytes, READ_BYTES));
         before = r->text.size) {
        empty &= r->text.size == before;
        if (r->text.size < r->wanted)
            continue;
        if (!hand_over(r, in->source.name, false))
            return false;
        double done = (double)(r->done + stream_position(&in->source));
        stage_progress(r->ctx, r->total == UNKNOWN_SIZE ? -1 : done / (double)r->total);
    }
    if (empty && !may_be_empty)
        FAIL(r->ctx, VLN_ERR_INPUT, "%s is empty", in->source.name);
    /* After a last "\r", the first "\n" would only finish that line. */
    return buffer_append(&r->text, " \n\n", 3, &r->ctx->error);
}

static bool read_file(void *user, const found_file *file)
{
    static const char *const structured[] = {".jsonl",  ".jsonl.gz",  ".jsonl.zst",
                                             ".conllu", ".conllu.gz", ".conllu.zst"};
    reader *r = user;
    for (size_t i = 0; i < COUNT_OF(structured); i++)
        if (has_extension(file->path, structured[i]))
            return FAIL(r->ctx, VLN_ERR_INPUT, "%s: only plain text is read, not %s files",
                        file->path, structured[i]);
    input in;
    bool going = input_open(&in, file->path, r->options->encoding, r->options->skip_invalid,
                            &r->ctx->error) &&
                 read_input(r, &in, !file->named);
    input_close(&in);
    r->done += file->bytes;
    r->files++;
    return going;
}

void read_batches(vln_context *ctx, const char *const *paths, size_t count,
                  const vln_text_options *options, batch_consumer *consume, void *user)
{
    reader r = {ctx, options, consume, user, .total = vln_text_bytes(paths, count)};
    r.wanted = r.batch_bytes =
        LESSER(ctx->traits.scratch_bytes / SCRATCH_PER_BYTE + 1, ctx->traits.batch_bytes);
    bool going = count || FAIL(ctx, VLN_ERR_INPUT, "no text was given");
    for (size_t i = 0; i < count && going; i++) {
        r.files = 0;
        going = walk_paths(paths + i, 1, read_file, &r, &ctx->error) &&
                (r.files || FAIL(ctx, VLN_ERR_INPUT, "%s holds no text files", paths[i]));
    }
    if (going)
        hand_over(&r, "", true);
    buffer_free(&r.text);
}
