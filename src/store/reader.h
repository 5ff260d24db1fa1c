/* Reads a .vln file. A block is checked when it is first used. Nothing is read after a failure. */
#ifndef STORE_READER_H
#define STORE_READER_H

#include "base/buffer.h"
#include "store/format.h"

typedef struct column {
    struct store *file;
    const column_entry *entry;
    u64 count;
    bool *checked; /* for each block */
} column;

typedef struct store {
    failure *error;
    char *path;
    const char *bytes;
    buffer copy; /* holds `bytes` if the file is compressed or a stream; otherwise it is mapped */
    u64 size, version;
    column *columns;
    u64 column_count;
} store;

/* Whether a file that can be read twice is named like a .vln file, or starts like one. */
bool is_store(const char *path, failure *error);

/* Close the store even if this fails. It must not move while it is open. */
bool store_open(store *s, const char *path, failure *error);
void store_close(store *s);
/* Checks every block. */
bool store_check(store *s);
/* Records that the file is damaged in the way that `what` says. */
bool fail_damaged(store *s, const char *what);

/* The column "TOPIC.NAME", or null. */
const column *find_column(const store *s, const char *topic, const char *name);
/* The same, but if there is none, fails and gives an empty one. */
column store_column(store *s, const char *topic, const char *name);
/* Writes `count` values of 1, 4 or 8 bytes. Fails if they are not there, or do not fit. */
bool column_read(column c, u64 first, u64 count, void *values, size_t value_bytes);
/* 0 after a failure. */
u64 column_value(column c, u64 index);

#endif
