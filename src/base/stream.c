#include "base/stream.h"

#include "base/paths.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

static bool fail_damaged(stream *s, const char *cause)
{
    return fail(s->error, VLN_ERR_INPUT, "%s: the compressed data is %s", s->name, cause);
}

bool stream_open(stream *s, const char *path, failure *error)
{
    bool standard = strcmp(path, "-") == 0;
    *s = (stream){.name = standard ? "standard input" : path, .error = error};
    int descriptor = standard ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return fail_system(error, s->name);
    s->file = gzdopen(descriptor, "rb");
    if (!s->file) {
        close(descriptor);
        return fail_host_memory(error);
    }
    if (has_extension(path, ".gz") && gzdirect(s->file))
        return fail_damaged(s, "not gzip, or cut short");
    if (has_extension(path, ".zst") && !(s->zstd = ZSTD_createDCtx()))
        return fail_host_memory(error);
    return true;
}

static bool read_file(stream *s, buffer *to, size_t most)
{
    char *end = buffer_reserve(to, most, s->error);
    if (!end)
        return false;
    int got = gzread(s->file, end, (unsigned)most);
    int code = Z_OK;
    gzerror(s->file, &code); /* a file that is cut short reads like one that has ended */
    if (code == Z_ERRNO)
        return fail_system(s->error, s->name);
    if (code != Z_OK)
        return fail_damaged(s, code == Z_BUF_ERROR ? "cut short" : "damaged");
    to->size += (size_t)got;
    return got > 0;
}

static bool read_zstd(stream *s, buffer *to, size_t most)
{
    ZSTD_outBuffer out = {buffer_reserve(to, most, s->error), most, 0};
    while (out.dst && out.pos < out.size) {
        /* zstd keeps back the last byte of a frame until it has given out all of that frame. */
        if (!s->packed.size && !read_file(s, &s->packed, ZSTD_DStreamInSize()))
            break;
        ZSTD_inBuffer in = {s->packed.data, s->packed.size, 0};
        size_t left = ZSTD_decompressStream(s->zstd, &out, &in);
        if (ZSTD_isError(left))
            return fail(s->error, VLN_ERR_INPUT, "%s: zstd cannot read it: %s", s->name,
                        ZSTD_getErrorName(left));
        s->inside_frame = left != 0;
        buffer_drop_front(&s->packed, in.pos);
    }
    if (!out.pos && s->inside_frame)
        return fail_damaged(s, "cut short");
    to->size += out.pos;
    return out.pos && !s->error->status;
}

bool stream_read(stream *s, buffer *to, size_t most)
{
    return s->zstd ? read_zstd(s, to, most) : read_file(s, to, most);
}

u64 stream_position(const stream *s)
{
    z_off_t offset = gzoffset(s->file);
    return offset > 0 ? (u64)offset : 0;
}

void stream_close(stream *s)
{
    gzclose(s->file);
    ZSTD_freeDCtx(s->zstd);
    buffer_free(&s->packed);
}
