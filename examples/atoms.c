/* Makes a small space, saves it, and prints the links that contain one of its nodes.
 *
 *     cc atoms.c -lvalence -o atoms && ./atoms animals.vln */
#include <stdio.h>
#include <string.h>
#include <valence/valence.h>

/* Adds (Inheritance (Concept "cat") mammal), with a truth value. */
static bool add_cat(vln_space *space, vln_atom mammal)
{
    vln_type concept_node = 0;
    vln_type inheritance = 0;
    vln_atom members[] = {VLN_NO_ATOM, mammal};
    vln_atom link = 0;
    vln_atom key = 0;
    vln_value truth = {.kind = VLN_FLOATS, .count = 2, .floats = (const double[]){1, 0.5}};
    return !(vln_type_find(space, "Concept", &concept_node) ||
             vln_type_find(space, "Inheritance", &inheritance) ||
             vln_add_node(space, concept_node, "cat", strlen("cat"), &members[0]) ||
             vln_add_link(space, inheritance, members, 2, &link) || vln_truth_key(space, &key) ||
             vln_set_value(space, link, key, &truth));
}

static vln_status print_incoming(vln_context *ctx, vln_space *space, vln_atom atom)
{
    vln_atom *links = NULL;
    size_t count = 0;
    vln_status status = vln_intersect(space, &atom, 1, VLN_ANY_TYPE, &links, &count);
    for (size_t i = 0; !status && i < count; i++) {
        char *text = NULL;
        status = vln_atom_text(space, links[i], &text);
        if (!status)
            puts(text);
        vln_free(ctx, text);
    }
    vln_free(ctx, links);
    return status;
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        fputs("Usage: atoms SPACE.vln\n", stderr);
        return 2;
    }
    const char *text = "(Inheritance (Concept \"dog\") (Concept \"mammal\"))";
    vln_context *ctx = NULL;
    vln_space *space = NULL;
    vln_atom mammal = 0;
    bool failed = vln_open(NULL, &ctx) || vln_space_create(ctx, &space) ||
                  vln_load_text(space, text, strlen(text)) ||
                  vln_find_text(space, "(Concept \"mammal\")", &mammal) ||
                  !add_cat(space, mammal) || vln_space_save(space, argv[1]) ||
                  print_incoming(ctx, space, mammal);
    if (failed)
        fprintf(stderr, "%s\n", vln_message(ctx));
    vln_space_close(space);
    vln_close(ctx);
    return failed;
}
