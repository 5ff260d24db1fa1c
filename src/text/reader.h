/* Reads many files as one text, a chunk at a time. */
#ifndef TEXT_READER_H
#define TEXT_READER_H

#include "device/device.h"

#include <valence/text.h>

/* Returns how many bytes it used; the rest start the next chunk. It must use all of the last.
 * Returning NONE stops the reading. */
typedef u32 chunk_consumer(void *user, const char *text, u32 size, bool last);

/* Chunks are valid UTF-8 on the host, with a blank line after each file. */
void read_chunks(vln_context *ctx, const char *const *paths, size_t count,
                 const vln_text_options *options, chunk_consumer *consume, void *user);

#endif
