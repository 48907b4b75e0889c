#include "support/json_text.h"

TEST(a_recorded_profile_has_its_bytes)
{
    const Profile *profile = load_file("data/v8-heapprofile/routes.heapprofile");
    ck_assert_str_eq(profile->format, "v8-heapprofile");
    ck_assert_double_eq(grand_total(profile, "alloc"), 2965336);
    ck_assert_double_eq(self_of(profile, "distanceRow", "alloc"), 1492832);
}

TEST(children_may_come_before_their_parents_frame)
{
    const Profile *profile =
        load_json("{'head':{'children':[{'selfSize':8,'callFrame':{'functionName':'b'}}],"
                  "'callFrame':{'functionName':'a'},'selfSize':16}}");
    ck_assert_str_eq(stacks_of(profile, "alloc"), "a 16\na;b 8\n");
}

TEST(nesting_may_be_very_deep)
{
    enum { DEPTH = 100000 };
    Buffer text = {0};
    buffer_append(&text, text_of("{'head':"));
    for (int i = 0; i < DEPTH; i++)
        buffer_append(&text,
                      text_of("{'callFrame':{'functionName':'f'},'selfSize':1,'children':["));
    for (int i = 0; i < DEPTH; i++)
        buffer_append(&text, text_of("]}"));
    buffer_append(&text, text_of("}"));
    const Profile *profile = load_json(buffer_string(&text));
    ck_assert_uint_eq(stack_depth(&profile->stacks, DEPTH), DEPTH);
    ck_assert_double_eq(grand_total(profile, "alloc"), DEPTH);
    ARRAY_FREE(&text);
}

#define PROFILE "{'profile':{'head':{'callFrame':{'functionName':'a'},'selfSize':16}}}"

TEST_EACH(the_inspectors_reply_may_wrap_the_profile, 2)
{
    const Profile *profile = load_json(_i ? "{'id':3,'result':" PROFILE "}" : PROFILE);
    ck_assert_str_eq(stacks_of(profile, "alloc"), "a 16\n");
}
