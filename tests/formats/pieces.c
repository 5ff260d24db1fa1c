/* Threads and the size of their pieces do not show in what is loaded, or in errors. */
#include "support/spaces.h"

#include <stdio.h>

#define ATOMS_PATH "atoms.scm"

/* A space is a gap, _ is a real space, and @ is a digit. */
static const char *const forms[] = {
    "(Concept \"a@@\" )",
    "(List (Concept \"a@@\") (Set (Gene \"é@\") (List ) (Concept \"a@@\")) )",
    "(Edge (stv_0.@_1) (Predicate \"p@\") (List (Number_@_@.5) (Type_'Gene)))",
    "(Concept \"\n(Gene_\\\"inside@\\\")\n;_#|\\\\\" )",
    "(List (Concept \"\n(List)\n(Set)\n\\x4@;\") )",
    "(Concept \"a@@\" (alist (cons (Predicate \"k@\") (LinkValue (Gene \"g@\") (BoolValue_#x@)))))",
    "(cog-update-value! (Gene \"g@\") (Predicate \"count\") (FloatValue_0.@_@))",
    "(cog-set-value! (Concept \"a@@\") (Predicate \"k@\") (StringValue \"\n(Set)\" \"@\"))",
    /* The rest must be read in their turn. */
    "(cog-set-value! (Concept \"a@@\") (Predicate \"k@\") '( ))",
    "(define_named (Pathway \"@\")) (List_named )",
    "(define_Alias_ListLink) (Alias (Gene \"@\"))",
    "(define_Alias_SetLink )",
    "(Alias (Gene \"@\") (Gene \"@\") named )",
    "(Lambda (Variable \"@\") (List (Variable \"@\")))",
    "(State (Gene \"@\") (Number_@))",
    "(Guessed@ (Guess@ \"a\"))",
    "(cog-extract-recursive! (Concept \"a@@\"))",
    "(use-modules (opencog) \")\")",
};

static const char *const gaps[] = {"",
                                   " ",
                                   "\xC2\xA0",
                                   "#|(Set)#|\"|#|#",
                                   "\n",
                                   "\r\n",
                                   ";(Gene \"no\") \"\n",
                                   "#!\n(Gene \"no\")\n!#",
                                   "#|\n(Set)\n;|#"};

enum { PARALLEL_FORMS = 8, GAPS_IN_A_LINE = 4 };

static char *append_form(char *end, const char *form, u32 gap_kinds)
{
    for (; *form; form++) {
        if (*form == ' ')
            end = stpcpy(stpcpy(end, " "), gaps[random_below(gap_kinds)]);
        else
            *end++ = (char)(*form == '@'   ? '0' + (int)random_below(10)
                            : *form == '_' ? ' '
                                           : *form);
    }
    return stpcpy(end, gaps[random_below(gap_kinds)]);
}

/* It has room for more. */
static char *random_atomese(u32 count, u32 gap_kinds)
{
    char *text = ARRAY(char, 400 * (count + 2));
    char *end = stpcpy(text, "(define Alias ListLink)(define named (Set))");
    for (u32 i = 0; i < count; i++) {
        const char *form = forms[random_below(random_below(5) ? PARALLEL_FORMS : COUNT_OF(forms))];
        if (gap_kinds > GAPS_IN_A_LINE || !strchr(form, '\n'))
            end = append_form(end, form, gap_kinds);
    }
    return text;
}

/* The first turn has one piece. Most avoid kernels, which are slow for so little. */
static vln_status load_in_pieces(const char *text, u32 turn)
{
    u32 usual = ctx->threads;
    ctx->threads = turn ? 1 + random_below(5) : 1;
    ctx->traits.batch_bytes = turn ? 1 + random_below(4 << turn % 12) : NONE;
    ctx->traits.least_batch = turn % 12 == 11 ? 1 : NONE;
    write_text(ATOMS_PATH, text);
    vln_status status = random_below(2) ? vln_load(space, PATHS(ATOMS_PATH), NULL)
                                        : vln_load_text(space, text, strlen(text));
    ctx->threads = usual;
    return status;
}

TEST(any_pieces_give_the_same_ids_and_bytes)
{
    for (u32 round = 0; round < 4; round++) {
        const char *text = random_atomese(300, round % 2 ? COUNT_OF(gaps) : GAPS_IN_A_LINE);
        contents expected = {0};
        for (u32 turn = 0; turn < 24; turn++) {
            start_space();
            EXPECT_OK(load_in_pieces(text, turn));
            assert_int_equal(atom_spelled("(Gene \"no\")"), VLN_NO_ATOM);
            expected = turn ? expected : saved_space();
            expect_same_contents(saved_space(), expected);
        }
    }
}

RACE_TEST(kernels_number_nested_atoms_as_they_first_appear)
{
    EACH_PATH () {
        load_text("(Gene \"old\")");
        load_text("(Set (List (Gene \"a\")) (Gene \"old\") (Gene \"b\")) (List (Gene \"a\"))"
                  "(Set (Gene \"b\") (Gene \"old\") (List (Gene \"a\"))) (Gene \"c\")");
        expect_spelling(2, "(ListLink (GeneNode \"a\"))");
        expect_spelling(3, "(GeneNode \"b\")");
        expect_spelling(5, "(GeneNode \"c\")");
    }
}

static const char *place_of(const char *text, const char *at)
{
    u32 line = 1;
    u32 column = 1;
    for (; text < at; text++) {
        line += *text == '\n';
        column = *text == '\n' ? 1 : column + ((*text & 0xC0) != 0x80);
    }
    char *place = ARRAY(char, 32);
    snprintf(place, 32, ":%u:%u: ", line, column);
    return place;
}

TEST(an_error_gives_its_place_and_keeps_nothing)
{
    static const struct {
        const char *before, *fault;
        vln_status status;
    } faults[] = {
        {"(List (Gene \"é\") ", "stray)\n(Set)", VLN_ERR_INPUT},
        {"(Set)", ")\n(Set)\n(Set)", VLN_ERR_INPUT},
        {"(List\n (Number ", "\"x\"))\n(Set)", VLN_ERR_INPUT},
        {"", "(display 1)\n(Set)", VLN_ERR_INPUT},
        {"", "(List (Set)\n(Set)\n(Set)", VLN_ERR_INPUT},
        {"(Gene ", "\"open\n(Set)\n(Set)", VLN_ERR_INPUT},
        {"", "#| open\n(Set)\n(Set)", VLN_ERR_INPUT},
        {"(cog-set-value! (Set) (Set) (VoidValue))\n",
         "(cog-update-value! (Set) (Set) (FloatValue 1))\n(Set)", VLN_ERR_KIND},
        {"(List (State (Set) (Set)))\n", "(State (Set) (List))\n(Set)", VLN_ERR_IN_USE},
    };
    start_space();
    load_text("(Concept \"a11\" (stv 1 1)) (State (Gene \"1\") (Set))");
    contents before = saved_space();
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        char *text = random_atomese(40, i % 2 ? COUNT_OF(gaps) : GAPS_IN_A_LINE);
        char *at = stpcpy(text + strlen(text), faults[i].before);
        stpcpy(at, faults[i].fault);
        for (u32 turn = 0; turn < 24; turn++)
            EXPECT_ERROR(load_in_pieces(text, turn), faults[i].status, place_of(text, at));
        expect_same_contents(saved_space(), before);
    }
}
