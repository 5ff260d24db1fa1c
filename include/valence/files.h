/* Reading and writing files as the library does, for programs that are built on it. */
#ifndef VALENCE_FILES_H
#define VALENCE_FILES_H

#include "text.h"

/* Reads a whole file, decompressed and decoded, as UTF-8 that ends in a NUL. Free it with
 * vln_free(). `options` may be null. */
VLN_API vln_status vln_read_text(vln_context *ctx, const char *path,
                                 const vln_text_options *options, char **text);

/* The size on disk of the text in some files and folders; UINT64_MAX if it cannot be known. */
VLN_API uint64_t vln_text_bytes(const char *const *paths, size_t count);

typedef enum vln_file_kind { VLN_OTHER_FILE, VLN_MODEL_FILE, VLN_SPACE_FILE } vln_file_kind;

/* What a .vln file holds. Any other file is VLN_OTHER_FILE, and so is a pipe, which cannot be read
 * twice. Fails if the file cannot be read, or is a damaged .vln file. */
VLN_API vln_status vln_kind_of_file(vln_context *ctx, const char *path, vln_file_kind *kind);

/* A file that takes the place of `path` only once it is whole. "-" is standard output. */
typedef struct vln_output vln_output;

VLN_API vln_status vln_output_open(vln_context *ctx, const char *path, vln_output **opened);
VLN_API vln_status vln_output_write(vln_output *out, const void *data, size_t bytes);
/* Frees the output. `path` stays as it was unless `commit` is set and every write succeeded. */
VLN_API vln_status vln_output_close(vln_output *out, bool commit);

#endif
