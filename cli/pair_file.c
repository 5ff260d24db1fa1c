/* `similar --pairs`: the cosine of the first two fields of each line. */
#include "session.h"

#include <csv.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

typedef struct pair_reader {
    session *s;
    char *fields[2];
    size_t field_count, line, scored, left_out;
    bool failed;
} pair_reader;

static void take_field(void *text, size_t bytes, void *user)
{
    pair_reader *r = user;
    if (r->field_count < 2) {
        r->fields[r->field_count] = strndup(bytes ? text : "", bytes);
        r->failed |= !r->fields[r->field_count++] && !complain(r->s, "out of host memory");
    }
}

static bool score_pair(pair_reader *r)
{
    session *s = r->s;
    uint32_t words[2];
    for (size_t i = 0; i < 2; i++) {
        vln_status status = vln_model_find(s->model, r->fields[i], &words[i]);
        if (status && status != VLN_ERR_NOT_FOUND)
            return succeeded(s, status);
        if (status || words[i] >= vln_model_describe(s->model)->frequent_words) {
            r->left_out++;
            return true;
        }
    }
    double cosine = 0;
    if (!succeeded(s, vln_model_cosine(s->model, (vln_contexts)s->asked.contexts, words[0],
                                       words[1], &cosine)))
        return false;
    cell_text(&s->table, r->fields[0]);
    cell_text(&s->table, r->fields[1]);
    cell_score(&s->table, cosine);
    r->scored++;
    return true;
}

static void take_line(int terminator, void *user)
{
    pair_reader *r = user;
    (void)terminator;
    bool blank =
        !r->failed && !(r->field_count && *r->fields[0]) && !(r->field_count > 1 && *r->fields[1]);
    if (!r->failed && !blank && r->field_count == 1)
        r->failed =
            !complain(r->s,
                      "%s:%zu: \"%.100s\" is not two words; put a tab or spaces between them, "
                      "or commas in a .csv file",
                      r->s->asked.pairs, r->line, r->fields[0]);
    if (!r->failed && !blank)
        r->failed = !score_pair(r);
    while (r->field_count)
        free(r->fields[--r->field_count]);
}

/* Where there are tabs, a field may hold a space; it is then no word, rather than two. */
static void split_plain(pair_reader *r, char *line)
{
    const char *separators = strchr(line, '\t') ? "\t" : " ";
    char *rest = NULL;
    for (char *field = strtok_r(line, separators, &rest); field;
         field = strtok_r(NULL, separators, &rest)) {
        field += strspn(field, " ");
        size_t bytes = strlen(field);
        while (bytes && field[bytes - 1] == ' ')
            bytes--;
        take_field(field, bytes, r);
    }
    take_line('\n', r);
}

/* Where the comma is the decimal mark, spreadsheets save with semicolons, which then come first. */
static void split_csv(pair_reader *r, const char *line, char separator)
{
    struct csv_parser parser;
    csv_init(&parser, 0);
    csv_set_delim(&parser, (unsigned char)separator);
    if (csv_parse(&parser, line, strlen(line), take_field, take_line, r) < strlen(line))
        r->failed = !complain(r->s, "out of host memory");
    csv_fini(&parser, take_field, take_line, r);
    csv_free(&parser);
}

bool score_pair_file(session *s)
{
    const char *path = s->asked.pairs;
    char *text = NULL;
    if (!succeeded(s, vln_read_text(s->ctx, path, &s->asked.text, &text)))
        return false;
    char separator = text[strcspn(text, ",;\t")];
    bool is_csv = separator && strcasestr(path, ".csv");
    pair_reader r = {.s = s};
    for (char *line = text; *line && !r.failed;) {
        size_t bytes = strcspn(line, "\r\n");
        char *next = line + bytes + (strncmp(line + bytes, "\r\n", 2) == 0) + (line[bytes] != 0);
        line[bytes] = '\0';
        r.line++;
        if (is_csv)
            split_csv(&r, line, separator);
        else
            split_plain(&r, line);
        line = next;
    }
    vln_free(s->ctx, text);
    if (!r.failed && r.left_out)
        complain(s, "%s: left out %zu of %zu pairs, for a word that is unknown or too rare", path,
                 r.left_out, r.left_out + r.scored);
    return !r.failed && (r.scored || r.left_out || complain(s, "%s holds no pairs", path));
}
