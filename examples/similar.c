/* Learns a model from text, and prints the words that are used like a given one.
 *
 *     cc similar.c -lvalence -o similar && ./similar books/ books.vln king */
#include <stdio.h>
#include <valence/valence.h>

static vln_status print_neighbours(vln_context *ctx, vln_model *model, uint32_t word)
{
    vln_matrix similar;
    vln_cosine_options options = {.top = 10};
    vln_status status = vln_model_similar(model, VLN_BY_LINKS, &word, 1, &options, &similar);
    for (uint32_t i = 0; !status && i < similar.entries; i++) {
        vln_word neighbour;
        status = vln_model_word(model, similar.column[i], &neighbour);
        if (!status)
            printf("%s\t%.6f\n", neighbour.spelling, similar.value[i]);
    }
    vln_matrix_free(ctx, &similar);
    return status;
}

int main(int argc, char **argv)
{
    if (argc != 4) {
        fputs("Usage: similar TEXT MODEL.vln WORD\n", stderr);
        return 2;
    }
    const char *text = argv[1];
    vln_context *ctx = NULL;
    vln_model *model = NULL;
    uint32_t word = 0;
    bool failed = vln_open(NULL, &ctx) || vln_learn(ctx, &text, 1, NULL, argv[2], NULL) ||
                  vln_model_open(ctx, argv[2], &model) || vln_model_find(model, argv[3], &word) ||
                  print_neighbours(ctx, model, word);
    if (failed)
        fprintf(stderr, "%s\n", vln_message(ctx));
    vln_model_close(model);
    vln_close(ctx);
    return failed;
}
