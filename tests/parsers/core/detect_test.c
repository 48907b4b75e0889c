#include "support/json_text.h"

#define TRACE "[{'ph':'X','name':'a','ts':0,'dur':1}]"

static const char *const wrapped[] = {
    "\xef\xbb\xbf" TRACE,
    "\r\n  " TRACE "\r\n\r\n",
    "$ cat trace.json\n[INFO] done\n" TRACE "\n$ exit\n",
    "{'level':'info'}\n{'broken' 1}\n" TRACE,
};

TEST_EACH(json_is_found_among_other_text, COUNT_OF(wrapped))
{
    const Profile *profile = load_json(wrapped[_i]);
    ck_assert_str_eq(stacks_of(profile, "time"), "a 1000\n");
    ck_assert_str_eq(warnings_of(profile), "");
}

static const char *const ordinary[] = {
    "{'name':'app','version':'1.0.0','profiles':['dev'],'nodes':[{'id':1}],'head':'main'}",
    "[{'ph':7.2,'temperature':18}]",
    "[{'directory':'/build','command':'cc a.c','file':'a.c'}]",
    "{'meta':{'interval':'1min'},'threads':4,'code':{'name':'x','type':'y'}}",
    "{'config':{'traceEvents':true}}",
    "{'note':'traceEvents'}",
};

TEST_EACH(other_json_is_no_profile, COUNT_OF(ordinary))
{
    assert_contains(refusal_of_json(ordinary[_i]), "not a profile");
}

TEST(a_mark_may_lie_far_into_the_file)
{
    const char *text =
        keep_string(string_format("{'otherData':'%300000s','traceEvents':" TRACE "}", ""));
    ck_assert_str_eq(load_json(text)->format, "trace-event");
}

TEST(a_second_document_is_not_lost_in_silence)
{
    assert_contains(warnings_of(load_json(TRACE "\n" TRACE)), "only the first JSON document");
}

static const char *const samples[] = {
    "data/speedscope/anagrams.speedscope.json", "data/stackprof/queens-wall.json",
    "data/trace-event/geometry/area.json",      "data/v8-cpuprofile/routes.cpuprofile",
    "data/v8-heapprofile/routes.heapprofile",   "data/v8-log/routes.v8log.json.gz",
};

TEST_EACH(sorted_keys_and_indentation_change_nothing, COUNT_OF(samples))
{
    const Text text = file_bytes(samples[_i]);
    json_t *document = json_loadb(text.at, text.length, JSON_ALLOW_NUL, NULL);
    const Profile *clean = load_bytes(text);
    const Profile *sorted =
        load_text(keep_string(json_dumps(document, JSON_SORT_KEYS | JSON_INDENT(2))));
    json_decref(document);
    ck_assert_str_eq(sorted->format, clean->format);
    for (MetricId metric = 0; metric < clean->metric_count; metric++) {
        const char *name = metric_name(clean, metric).at;
        ck_assert(strcmp(stacks_of(sorted, name), stacks_of(clean, name)) == 0);
    }
}

TEST(no_part_of_a_damaged_document_passes_for_a_profile)
{
    assert_contains(refusal_of_json("{\n'a': ?,\n'inner':\n" TRACE "\n}"), "test:2: damaged JSON");
    assert_contains(refusal_of_json("{\n'a': ?,\n'inner':\n" TRACE), "test:2: damaged JSON");
}

TEST(a_nan_that_is_not_read_does_no_harm)
{
    ck_assert_double_eq(grand_total(load_json("{'loss':NaN,'traceEvents':" TRACE "}"), "time"),
                        1000);
}

TEST(devtools_metadata_is_a_mark_before_any_event_shows)
{
    const char *text = keep_string(
        string_format("{\"metadata\":{\"source\":\"DevTools\",\"sourceMaps\":[\"%*s\"]},"
                      "\"traceEvents\":[{\"ph\":\"X\",\"ts\":0,\"dur\":1,\"name\":\"a\"}]}",
                      (int)PREAMBLE_LIMIT, ""));
    ck_assert_double_eq(grand_total(load_text(text), "time"), 1000);
}

TEST(a_known_kind_of_text_does_not_pass_for_folded_stacks)
{
    assert_contains(refusal_of("v8-version,12\na;b 1\na;c 2\na;d 3\n"), "raw V8 log");
}
