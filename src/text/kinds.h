/* What the tokeniser needs to know about a character. */
#ifndef TEXT_KINDS_H
#define TEXT_KINDS_H

enum {
    KIND_SPACE,
    KIND_NEWLINE,
    KIND_PARAGRAPH,
    /* These four join into words. */
    KIND_LOWER,
    KIND_UPPER,
    KIND_LETTER, /* without case */
    KIND_DIGIT,
    /* Each of these is a token. */
    KIND_SOLO, /* a letter of a script that is written without spaces */
    KIND_SYMBOL,
    KIND_CLOSER, /* a quote or a closing bracket */
    KIND_STOP,
    KIND_WIDE_STOP, /* needs no space after it */
    KIND_ELLIPSIS,
    KIND_HYPHEN, /* a run is one token */
    /* These depend on their neighbours. */
    KIND_PERIOD, /* a run is one token; joins digits */
    KIND_COMMA,  /* joins digits */
    KIND_APOSTROPHE,
    KIND_MARK,
    KIND_TAIL, /* belongs to the character before: a later byte of it, or a mark on it */
    KIND_INVALID
};

/* The table has a kind for each character of the first two planes, and then one for each plane. */
enum { LISTED_CHARACTERS = 0x20000, KIND_TABLE_SIZE = LISTED_CHARACTERS + 17 };

#endif
