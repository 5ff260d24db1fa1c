/* The bytes of a file or of standard input, decompressed. */
#ifndef BASE_STREAM_H
#define BASE_STREAM_H

#include "base/buffer.h"

#include <zlib.h>
#include <zstd.h>

typedef struct stream {
    const char *name; /* for messages */
    failure *error;
    gzFile file; /* zlib passes through what is not gzip */
    ZSTD_DCtx *zstd;
    buffer packed; /* read, but not yet given to `zstd` */
    bool inside_frame;
} stream;

/* Close the stream even if this fails. */
bool stream_open(stream *s, const char *path, failure *error);
/* Appends up to `most` bytes. Returns false at the end and on failure. */
bool stream_read(stream *s, buffer *to, size_t most);
/* How far reading has come in the file as it is stored. */
u64 stream_position(const stream *s);
void stream_close(stream *s);

#endif
