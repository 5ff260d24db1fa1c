/* Files in the test's own working folder. */
#ifndef SUPPORT_FILES_H
#define SUPPORT_FILES_H

#include "support/suite.h"

typedef struct contents {
    char *bytes; /* followed by a NUL */
    size_t size;
} contents;

#define PATHS(...) (const char *[]){__VA_ARGS__}, COUNT_OF(((const char *[]){__VA_ARGS__}))

void write_file(const char *path, const void *bytes, size_t size);
void write_text(const char *path, const char *text);
contents file_contents(const char *path);
void expect_file(const char *path, contents expected);
u32 files_in_folder(void);

/* Both return 0 on success. */
int enter_new_folder(void);
int remove_folder(void);

#endif
