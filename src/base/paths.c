#include "base/paths.h"

#include <errno.h>
#include <fts.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <valence/files.h>

bool has_extension(const char *path, const char *extension)
{
    size_t length = strlen(path);
    size_t tail = strlen(extension);
    return length >= tail && strcasecmp(path + length - tail, extension) == 0;
}

static int by_name(const FTSENT **a, const FTSENT **b)
{
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

static bool visit_entry(FTS *tree, FTSENT *entry, file_visitor *visit, void *user, failure *error)
{
    found_file file = {entry->fts_path, UNKNOWN_SIZE, entry->fts_level == FTS_ROOTLEVEL};
    if (!file.named && (entry->fts_name[0] == '.' || has_extension(file.path, ".vln")))
        return fts_set(tree, entry, FTS_SKIP) == 0;
    switch (entry->fts_info) {
    case FTS_F:
        file.bytes = (u64)entry->fts_statp->st_size;
        return visit(user, &file);
    case FTS_DEFAULT: /* a pipe or a device */
        return !file.named || visit(user, &file);
    case FTS_D:
    case FTS_DP:
    case FTS_DC:
        return true;
    default:
        errno = entry->fts_errno ? entry->fts_errno : ENOENT;
        return fail_system(error, file.path);
    }
}

static bool walk_path(const char *path, file_visitor *visit, void *user, failure *error)
{
    if (strcmp(path, "-") == 0)
        return visit(user, &(found_file){path, UNKNOWN_SIZE, true});
    FTS *tree = fts_open((char *[]){(char *)path, NULL}, FTS_LOGICAL | FTS_NOCHDIR, by_name);
    if (!tree)
        return fail_system(error, path);
    bool going = true;
    for (FTSENT *entry = NULL; going && (entry = fts_read(tree));)
        going = visit_entry(tree, entry, visit, user, error);
    if (going && errno)
        going = fail_system(error, path);
    fts_close(tree);
    return going;
}

bool walk_paths(const char *const *paths, size_t count, file_visitor *visit, void *user,
                failure *error)
{
    for (size_t i = 0; i < count; i++)
        if (!walk_path(paths[i], visit, user, error))
            return false;
    return true;
}

static bool add_size(void *user, const found_file *file)
{
    u64 *total = user;
    if (__builtin_add_overflow(*total, file->bytes, total))
        *total = UNKNOWN_SIZE;
    return true;
}

uint64_t vln_text_bytes(const char *const *paths, size_t count)
{
    failure ignored = {0};
    u64 total = 0;
    return walk_paths(paths, count, add_size, &total, &ignored) ? total : UNKNOWN_SIZE;
}
