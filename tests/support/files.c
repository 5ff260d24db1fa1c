#include "support/support.h"

#include <dirent.h>
#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static char folder[PATH_MAX];

void write_file(const char *path, const void *bytes, size_t size)
{
    unlink(path); /* some file systems flush a file that is rewritten */
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(bytes, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
}

void write_text(const char *path, const char *text)
{
    write_file(path, text, strlen(text));
}

contents file_contents(const char *path)
{
    struct stat about;
    assert_int_equal(stat(path, &about), 0);
    contents all = {ARRAY(char, about.st_size + 1), (size_t)about.st_size};
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    assert_int_equal(fread(all.bytes, 1, all.size, file), all.size);
    fclose(file);
    return all;
}

void expect_file(const char *path, contents expected)
{
    contents actual = file_contents(path);
    assert_int_equal(actual.size, expected.size);
    EXPECT_SAME(actual.bytes, expected.bytes, expected.size);
}

u32 files_in_folder(void)
{
    DIR *listing = opendir(".");
    u32 names = 0;
    while (listing && readdir(listing))
        names++;
    assert_true(listing && closedir(listing) == 0);
    return names - 2; /* "." and ".." */
}

int enter_new_folder(void)
{
    const char *parent = getenv("TMPDIR");
    snprintf(folder, sizeof folder, "%s/valence-XXXXXX",
             parent && *parent == '/' ? parent : "/tmp");
    return !mkdtemp(folder) || chdir(folder);
}

static int remove_entry(const char *path, const struct stat *about, int kind, struct FTW *place)
{
    (void)about, (void)kind, (void)place;
    return remove(path);
}

int remove_folder(void)
{
    return chdir("..") || nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}
