/* A model, a space and Atomese are told apart by their bytes, which a pipe gives only once. */
#include "session.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool copy_stream(FILE *from, FILE *to)
{
    char bytes[1 << 16];
    while (!feof(from) && !ferror(from) && !ferror(to))
        fwrite(bytes, 1, fread(bytes, 1, sizeof bytes, from), to);
    return !ferror(from) && !ferror(to) && fseek(to, 0, SEEK_SET) == 0;
}

/* The copy has no name, so it goes with the process however that ends. */
static bool make_standard_input_a_file(void)
{
    FILE *copy = tmpfile();
    if (!copy)
        return false;
    bool copied = copy_stream(stdin, copy) && dup2(fileno(copy), STDIN_FILENO) >= 0;
    fclose(copy);
    return copied;
}

/* A compressed or damaged .vln file is known only by opening it. */
static bool identify_standard_input(session *s, vln_file_kind *kind)
{
    vln_status status = vln_kind_of_file(s->ctx, "/dev/stdin", kind);
    if (status != VLN_ERR_FORMAT)
        return succeeded(s, status);
    vln_model *model = NULL;
    *kind = vln_model_open(s->ctx, "-", &model) ? VLN_SPACE_FILE : VLN_MODEL_FILE;
    vln_model_close(model);
    return lseek(STDIN_FILENO, 0, SEEK_SET) == 0;
}

const char *input_name(const char *path)
{
    return strcmp(path, "-") == 0 ? "standard input" : path;
}

bool identify_operand(session *s, vln_file_kind *kind)
{
    const char *path = s->asked.operands[0];
    bool standard = strcmp(path, "-") == 0;
    struct stat about;
    if (!standard && (stat(path, &about) != 0 || !S_ISFIFO(about.st_mode)))
        return succeeded(s, vln_kind_of_file(s->ctx, path, kind));
    if ((!standard && !freopen(path, "rb", stdin)) || !make_standard_input_a_file())
        return complain(s, "%s cannot be copied to a temporary file: %s", input_name(path),
                        strerror(errno));
    s->asked.operands[0] = "-";
    return identify_standard_input(s, kind);
}
