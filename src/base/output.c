#include "base/output.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

#define OPEN_FILES "/proc/self/fd"

/* A draft with no name vanishes if the process is killed. Not every file system has them. */
static int open_draft(output *out)
{
    char copy[PATH_MAX];
    const char *folder = dirname(memcpy(copy, out->target, PATH_MAX));
    u64 tag = 0;
    if (getrandom(&tag, sizeof tag, 0) < 0)
        return -1;
    errno = ENAMETOOLONG;
    if (snprintf(out->draft, PATH_MAX, "%s/.valence-%016" PRIx64, folder, tag) >= PATH_MAX)
        return -1;
    int descriptor = -1;
    if (access(OPEN_FILES, X_OK) == 0)
        descriptor = open(folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
    if (descriptor < 0) {
        descriptor = open(out->draft, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0666);
        out->visible = descriptor >= 0;
    }
    return descriptor;
}

bool output_open(output *out, const char *path, failure *error)
{
    /* Replacing the file behind /dev/stdout would lose what the shell had appended it to. */
    bool standard = strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0;
    struct stat old;
    bool exists = !standard && stat(path, &old) == 0;
    *out = (output){.error = error, .descriptor = -1};
    out->direct = standard || (exists && !S_ISREG(old.st_mode));
    if (snprintf(out->name, PATH_MAX, "%s", standard ? "standard output" : path) >= PATH_MAX)
        return fail(error, VLN_ERR_IO, "the output's path is too long");
    if (!realpath(path, out->target)) /* so that a symbolic link stays one */
        memcpy(out->target, out->name, PATH_MAX);

    if (out->direct)
        out->descriptor = standard ? dup(STDOUT_FILENO) : open(path, O_WRONLY | O_CLOEXEC);
    else if (!exists || access(path, W_OK) == 0)
        out->descriptor = open_draft(out);
    if (out->descriptor < 0)
        return fail_system(error, out->name);
    /* A private file stays private. File systems without modes refuse this, harmlessly. */
    if (exists && !out->direct)
        fchmod(out->descriptor, old.st_mode & 0777);
    return true;
}

bool output_write(output *out, const void *data, size_t bytes)
{
    const char *next = data;
    while (bytes && !out->error->status) {
        ssize_t written = write(out->descriptor, next, bytes);
        if (written < 0 && errno != EINTR)
            return fail_system(out->error, out->name);
        next += GREATER(written, 0);
        bytes -= (size_t)GREATER(written, 0);
    }
    return !out->error->status;
}

static bool publish(output *out)
{
    char self[64];
    snprintf(self, sizeof self, OPEN_FILES "/%d", out->descriptor);
    if (fsync(out->descriptor) != 0)
        return false;
    if (!out->visible && linkat(AT_FDCWD, self, AT_FDCWD, out->draft, AT_SYMLINK_FOLLOW) != 0)
        return false;
    out->visible = rename(out->draft, out->target) != 0;
    return !out->visible;
}

void output_close(output *out, bool commit)
{
    if (out->descriptor < 0)
        return;
    if (commit && !out->direct && !out->error->status && !publish(out))
        fail_system(out->error, out->name);
    if (out->visible)
        unlink(out->draft);
    close(out->descriptor);
}
