/* UTF-8 on the device to tokens and sentences. */
#ifndef TEXT_TOKENS_H
#define TEXT_TOKENS_H

#include "map/spans.h"
#include "primitives/primitives.h"
#include "text/characters.h"

/* Sets *count. Fails if the text is not UTF-8. */
spans find_tokens(vln_context *ctx, utf8 text, u32 *count);

/* The tokens that start a sentence. With `by_line`, each line is one. */
selection find_sentences(vln_context *ctx, utf8 text, spans tokens, u32 count, bool by_line);

#endif
