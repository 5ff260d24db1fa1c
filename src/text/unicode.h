/* Everything that needs Unicode's tables, on the host. */
#ifndef TEXT_UNICODE_H
#define TEXT_UNICODE_H

#include "base/buffer.h"

#include <valence/text.h>

/* Fills KIND_TABLE_SIZE bytes. For tokenised text, whatever is not a space is a letter. */
void fill_kind_table(u8 *table, bool tokenized);

/* How many bytes at the start are ASCII. */
size_t ascii_length(const char *text, size_t size);

/* Appends a word in NFC, with plain quotes, no soft hyphens, and in lower case unless the options
 * keep it. Bytes that are not UTF-8 are appended as they are. */
void normalize_word(const char *word, size_t size, const vln_text_options *options, buffer *to,
                    failure *error);

/* The fewest insertions, deletions, replacements and swaps of characters that make one word the
 * other; or any number over `most`, if that is more. */
u32 edit_distance(const char *a, size_t a_size, const char *b, size_t b_size, u32 most);

#endif
