/* Finds the text files that a list of files and folders names. */
#ifndef BASE_PATHS_H
#define BASE_PATHS_H

#include "base/error.h"

#define UNKNOWN_SIZE UINT64_MAX

typedef struct found_file {
    const char *path;
    u64 bytes;  /* UNKNOWN_SIZE for a pipe */
    bool named; /* given by the user, rather than found in a folder */
} found_file;

typedef bool file_visitor(void *user, const found_file *file);

/* Visits paths in order, and the files under a folder in byte order, without hidden files and
 * models. Stops, and returns false, on failure or when `visit` returns false. */
bool walk_paths(const char *const *paths, size_t count, file_visitor *visit, void *user,
                failure *error);

/* Ignores letter case. */
bool has_extension(const char *path, const char *extension);

#endif
