/* A corpus as text, which is easy to compare and to read. */
#ifndef SUPPORT_CORPUS_H
#define SUPPORT_CORPUS_H

#include "support/suite.h"

/* One sentence a line, with tokens between spaces. Asserts that the words are distinct, in order
 * and rightly counted. */
char *corpus_lines(vln_corpus corpus);
/* The same for all that vln_tokenize_files() gives. Sets *parts, unless it is null. */
char *file_lines(const char *const *paths, size_t count, vln_text_options options, u32 *parts);
char *spelling_of(vln_sequences words, u32 id);

#endif
