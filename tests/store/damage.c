#include "store/format.h"
#include "support/support.h"

static contents small_model(void)
{
    run_learn(random_prose(150, 12), (vln_learn_options){0});
    return file_contents(MODEL_PATH);
}

static vln_status open_and_check(const char *path)
{
    vln_model *model = NULL;
    vln_status status = vln_model_open(ctx, path, &model);
    assert_true(!status == !!model);
    status = model ? vln_model_check(model) : status;
    vln_model_close(model);
    return status;
}

static void write_with_flip(contents model, size_t at)
{
    u8 *byte = (u8 *)model.bytes + at;
    u8 bit = (u8)(1 << random_below(8));
    *byte ^= bit;
    write_file(MODEL_PATH, model.bytes, model.size);
    *byte ^= bit;
}

TEST(a_change_to_any_byte_is_found)
{
    contents model = small_model();
    EXPECT_OK(open_and_check(MODEL_PATH));
    for (size_t at = 0; at < model.size; at++) {
        write_with_flip(model, at);
        vln_status status = open_and_check(MODEL_PATH);
        bool in_version = at >= offsetof(store_header, version) && at < sizeof(store_header);
        if (!in_version || status != VLN_ERR_VERSION)
            EXPECT_ERROR(status, VLN_ERR_FORMAT, MODEL_PATH);
    }
}

TEST(a_file_of_any_other_length_is_refused)
{
    contents model = small_model();
    for (size_t size = 0; size <= model.size + 1; size++) {
        write_file(MODEL_PATH, model.bytes, size);
        assert_int_equal(open_and_check(MODEL_PATH), size == model.size ? VLN_OK : VLN_ERR_FORMAT);
    }
}

/* The sum of some answers that between them read most columns, or 0 if one is refused. */
static double answers(void)
{
    vln_model *model = NULL;
    u32 word = 0;
    double cosine = 0;
    vln_partner *partners = NULL;
    size_t count = 0;
    vln_sections sections = {0};
    vln_matrix similar = {0};
    bool refused = vln_model_open(ctx, MODEL_PATH, &model) || vln_model_find(model, "bb", &word) ||
                   vln_model_cosine(model, VLN_BY_LINKS, 0, 1, &cosine) ||
                   vln_model_partners(model, word, VLN_BOTH_SIDES, VLN_MI, &partners, &count) ||
                   vln_model_sections(model, word, &sections) ||
                   vln_model_similar(model, VLN_BY_DISJUNCTS, &word, 1, NULL, &similar);
    double sum = cosine;
    for (size_t i = 0; i < count; i++)
        sum += partners[i].word + partners[i].score;
    for (u32 i = 0; i < sections.disjuncts.length; i++)
        sum += sections.disjuncts.ids[i];
    for (u32 i = 0; i < similar.entries; i++)
        sum += similar.column[i] + (double)similar.value[i];
    vln_free(ctx, partners);
    vln_sections_free(ctx, &sections);
    vln_matrix_free(ctx, &similar);
    vln_model_close(model);
    return refused ? 0 : sum;
}

TEST(a_damaged_model_answers_rightly_or_not_at_all)
{
    contents model = small_model();
    double whole = answers();
    assert_true(whole > 0);
    u32 answered = 0;
    for (size_t at = 0; at < model.size; at += 7) {
        write_with_flip(model, at);
        double damaged = answers();
        assert_true(damaged == whole || damaged == 0);
        answered += damaged == whole;
    }
    assert_true(answered > 0); /* a question reads only what it needs */
}

TEST(other_files_are_told_from_damaged_ones)
{
    contents model = small_model();
    model.bytes[offsetof(store_header, version)]++;
    write_file(MODEL_PATH, model.bytes, model.size);
    EXPECT_ERROR(open_and_check(MODEL_PATH), VLN_ERR_VERSION, "newer");
    EXPECT_ERROR(open_and_check(TEXT_PATH), VLN_ERR_FORMAT, "not a .vln file");
    EXPECT_ERROR(open_and_check("."), VLN_ERR_IO, "directory");
    EXPECT_ERROR(open_and_check("absent"), VLN_ERR_IO, "absent");
}
