/* Reads many files as one text, a batch at a time. */
#ifndef TEXT_READER_H
#define TEXT_READER_H

#include "device/device.h"

#include <valence/text.h>

/* Returns how many bytes it used; the rest start the next batch. It must use all of the last.
 * Returning NONE stops the reading. */
typedef u32 batch_consumer(void *user, const char *text, u32 size, bool last);

/* Batches are valid UTF-8 on the host, with a blank line after each file. */
void read_batches(vln_context *ctx, const char *const *paths, size_t count,
                  const vln_text_options *options, batch_consumer *consume, void *user);

#endif
