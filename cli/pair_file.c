/* `similar --pairs`: the cosine of the first two fields of each line. */
#include "session.h"

#include <csv.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct pair_reader {
    session *s;
    const char *name;
    char *fields[2];
    size_t field_count, line, scored, left_out;
    char *first_left_out; /* shows a header, or columns that were not the words */
    bool is_csv, failed;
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
            if (!r->left_out++)
                snprintf(r->first_left_out, MESSAGE_BYTES, "\"%.100s\" and \"%.100s\" on line %zu",
                         r->fields[0], r->fields[1], r->line);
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
        r->failed = !complain(r->s,
                              "%s:%zu: \"%.100s\" is not two words; put a tab, a comma or spaces "
                              "between them, or \"# \" before a comment",
                              r->name, r->line, r->fields[0]);
    if (!r->failed && !blank)
        r->failed = !score_pair(r);
    while (r->field_count)
        free(r->fields[--r->field_count]);
}

/* A run of separators is one, since people line up columns. Quotes here cannot hide a separator,
 * because a lone quote is a word. */
static void split_plain(pair_reader *r, char *line, const char *separator)
{
    char *rest = NULL;
    for (char *field = strtok_r(line, separator, &rest); field;
         field = strtok_r(NULL, separator, &rest)) {
        field += strspn(field, " ");
        size_t bytes = strlen(field);
        while (bytes && field[bytes - 1] == ' ')
            bytes--;
        size_t quoted = bytes > 2 && field[0] == '"' && field[bytes - 1] == '"';
        take_field(field + quoted, bytes - 2 * quoted, r);
    }
    take_line('\n', r);
}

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

/* The first comma, semicolon or tab that could end the first field; 0 if there is none. */
static char csv_separator(const char *line)
{
    const char *closing = *line == '"' ? strchr(line + 1, '"') : NULL;
    const char *from = (closing ? closing : line) + 1;
    return from[strcspn(from, ",;\t")];
}

/* Outside a .csv file a comma may be in a word, as in "1,000 men". It separates only if spaces
 * cannot, as in "king,queen", or if it ends the first word, as in "king, queen". */
static void split_line(pair_reader *r, char *line)
{
    line += strspn(line, " ");
    bool empty_row = !line[strspn(line, r->is_csv ? ",; \t" : " \t")];
    if (empty_row || strncmp(line, "# ", 2) == 0)
        return;
    bool has_tab = strchr(line, '\t');
    size_t first = strcspn(line, " ");
    bool spaced =
        line[first + strspn(line + first, " ")] && (first < 2 || !strchr(",;", line[first - 1]));
    char separator = csv_separator(line);
    if (separator && (r->is_csv || !(has_tab || spaced)))
        split_csv(r, line, separator);
    else
        split_plain(r, line, has_tab ? "\t" : " ");
}

bool score_pair_file(session *s)
{
    const char *path = s->asked.pairs;
    char *text = NULL;
    if (!succeeded(s, vln_read_text(s->ctx, path, &s->asked.text, &text)))
        return false;
    char note[MESSAGE_BYTES];
    pair_reader r = {s, input_name(path), .first_left_out = note,
                     .is_csv = strcasestr(path, ".csv")};
    for (char *line = text; *line && !r.failed;) {
        size_t bytes = strcspn(line, "\r\n");
        char *next = line + bytes + (strncmp(line + bytes, "\r\n", 2) == 0) + (line[bytes] != 0);
        line[bytes] = '\0';
        r.line++;
        split_line(&r, line);
        line = next;
    }
    vln_free(s->ctx, text);
    if (!r.failed && r.left_out)
        complain(s,
                 "%s: left out %zu of %zu pairs, for a word that is unknown or too rare; the first "
                 "is %s",
                 r.name, r.left_out, r.left_out + r.scored, r.first_left_out);
    return !r.failed && (r.scored || r.left_out || complain(s, "%s holds no pairs", r.name));
}
