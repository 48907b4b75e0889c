#include "trust/samples.h"

#include "parsers/core/detect.h"
#include "parsers/input/decode.h"

#include <glob.h>

TEST_EACH(a_sample_loads_whole_as_its_own_format, sample_count())
{
    const Profile *profile = load_file(sample_path(_i));
    ck_assert_str_eq(profile->format, format_of_sample(_i)->id);
    ck_assert_msg(!profile->incomplete, "%s", warnings_of(profile));
}

TEST(every_format_has_a_sample)
{
    for (const Format *const *format = formats; *format; format++) {
        bool has_sample = false;
        for (int i = 0; i < (int)sample_count() && !has_sample; i++)
            has_sample = format_of_sample(i) == *format;
        ck_assert_msg(has_sample, "no sample of %s", (*format)->id);
    }
}

/* So that the order of the formats is not all that keeps them apart. */
TEST_EACH(no_probe_claims_a_sample_of_another_format, sample_count())
{
    const Format *own = format_of_sample(_i);
    const Text bytes = file_bytes(sample_path(_i));
    const Head head = {text_first(bytes, HEAD_SIZE), bytes.length <= HEAD_SIZE, own->probe_binary};
    for (const Format *const *other = formats; *other; other++) {
        const bool claims =
            ((*other)->probe_binary && (*other)->probe_binary(&head)) ||
            ((*other)->probe_text && !head.is_binary && (*other)->probe_text(&head));
        ck_assert_msg(!claims || *other == own, "%s claims %s", (*other)->id, sample_path(_i));
    }
}

TEST(source_code_and_prose_are_no_profiles)
{
    glob_t found;
    ck_assert_int_eq(glob("{Makefile,LICENSE,mk/*,{.,data,docs}/*.md,data/programs/{.,*}/*.*,"
                          "src/parsers/*/*.c,fuzz/*}",
                          GLOB_BRACE, NULL, &found),
                     0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        const Profile *profile = try_loading(file_bytes(found.gl_pathv[i]));
        ck_assert_msg(!profile, "%s passes for %s", found.gl_pathv[i], profile->format);
    }
    globfree(&found);
}

static const char *const lookalikes[] = {
    " 769029 log: the compiler complains\n 769042 a flag is undeclared (first use)\n",
    "    first:   18587628 (33.5%)\n   second:   11075822 (20.0%)\n",
    "2.5.10: Aug 15 2003:\nA release with fixes only (see below)\n",
    "\tThe key\n\tF7F0E70F307D56ED which is large\n",
    "/dev/cdrom\t/cdrom\tiso9660\tro\t0 0\n/dev/fd0\t/floppy\tminix\trw\t0 0\n",
    "    Active:          6145416 kB\n    Buffers:          287952 kB\n",
    "Fix a crash. Ticket 7c6d876f84e6e7e2\n    and more\nFix a leak. Ticket 9284dca5e6e7e2aa\n",
    "\tA = 7777777777777777\n\tMOVB 1(R3), R4       // 888300017c840774\n",
    "      20030925104941\n      200309251049\n",
    "300\t314\t230\n315\t316\t232\n317\t319\t220\n",
};

TEST_EACH(change_logs_and_tables_are_no_profiles, COUNT_OF(lookalikes))
{
    assert_contains(refusal_of(lookalikes[_i]), "not a profile");
}
