#include "support/json_text.h"
#include "support/screen.h"

#include "parsers/formats/javascript/script_path.h"
#include "parsers/input/bounds.h"

#include <sys/stat.h>
#include <unistd.h>

/* The bundle is one line, `function r(t){}var s=t=>t;`. The first function is `parse`, from line 2
 * of a.ts, and the second is `same`, from line 3 of b.ts. Segments start at columns 0, 9, 11, 19
 * and 21. */
#define MAP(mappings)                                \
    "{'version':3,'sources':['../src/a.ts','../src/" \
    "b.ts'],'names':['parse','same'],'mappings':'" mappings "'}"
#define MAPPINGS "AACA,SAASA,EAAM,QCCTC,EAAO"

static const Profile *load_beside(const char *map, const char *profile)
{
    scratch_file("app.js.map", map ? requoted(map) : NULL);
    return load_file(scratch_file("profile.json", requoted(profile)));
}

static const char *cpuprofile(const char *url, int shift)
{
    return keep_string(string_format(
        "{'nodes':[{'id':1,'hitCount':1,'children':[2],"
        "'callFrame':{'functionName':'r','url':'%s','lineNumber':0,'columnNumber':%d}},"
        "{'id':2,'hitCount':2,'positionTicks':[{'line':1,'ticks':2}],"
        "'callFrame':{'functionName':'s','url':'%s','lineNumber':0,'columnNumber':%d}}]}",
        url, 10 + shift, url, 21 + shift));
}

#define URL "file:///nowhere/dist/app.js"

TEST(a_map_beside_the_profile_gives_names_files_and_lines)
{
    const Profile *profile = load_beside(MAP(MAPPINGS), cpuprofile(URL, 0));
    ck_assert_str_eq(stacks_of(profile, "samples"), "parse 1\nparse;same 2\n");
    assert_place(profile, "parse", "a.ts", "/nowhere/src/a.ts", 2);
    assert_place(profile, "same", "b.ts", "/nowhere/src/b.ts", 3);
    ck_assert_str_eq(lines_of(profile, "same", "samples"), "3 2 2\n");
    ck_assert_str_eq(warnings_of(profile), "");
}

TEST(a_map_beside_the_bundle_serves_a_profile_from_anywhere)
{
    scratch_file("app.js.map", requoted(MAP(MAPPINGS)));
    const Profile *profile = load_json(cpuprofile(scratch_file("app.js", NULL), 0));
    ck_assert_str_eq(stacks_of(profile, "samples"), "parse 1\nparse;same 2\n");
}

static const char *const other_formats[] = {
    "{'head':{'selfSize':1,'callFrame':{'functionName':'r','url':'app.js','lineNumber':0,'"
    "columnNumber':10}}}",
    "{'code':[{'name':'r /x/app.js:1:11','type':'JS','kind':'Opt'}],'ticks':[{'tm':1,'s':[0,0]}]}",
    "{'recording':{'sampleStackTraces':[{'stackFrames':[{'name':'r','url':'https://x/"
    "app.js?v=2','line':1,'column':11}]}],'sampleDurations':[1]}}",
    "{'threads':[{'samples':{'stack':[0]},'stackTable':{'frame':[0]},'frameTable':{'location':[0]},"
    "'stringTable':['r (https://x/app.js:1:10)']}]}",
    "{'threads':[{'samples':{'stack':[0]},'stackTable':{'frame':[0]},'frameTable':{'location':[0]},"
    "'stringTable':['r (https://x/app.js:1:11)']}]}",
};

TEST_EACH(every_javascript_format_uses_it, COUNT_OF(other_formats))
{
    const Profile *profile = load_beside(MAP(MAPPINGS), other_formats[_i]);
    ck_assert_str_eq(function_module(profile->symbols, function_of(profile, "parse")).at, "a.ts");
}

#define BUNDLE "function r(t){}var s=t=>t;"

TEST_EACH(the_bundle_shows_whether_the_map_is_its_own, 3)
{
    static const char *const bundles[] = {BUNDLE, "function s(t){}var r=t=>t;", ("let x;" BUNDLE)};
    scratch_file("app.js", bundles[_i]);
    const Profile *profile = load_beside(MAP(MAPPINGS), cpuprofile(URL, 0));
    ck_assert_str_eq(stacks_of(profile, "samples"),
                     _i ? "r 1\nr;s 2\n" : "parse 1\nparse;same 2\n");
}

/* Without the bundle, a profile of only two functions can fit by chance at a few other shifts. */
TEST_EACH(the_map_of_another_build_lends_no_name, 6)
{
    const int shift = 2 + _i;
    const Profile *profile = load_beside(MAP(MAPPINGS), cpuprofile(URL, shift));
    ck_assert_str_eq(stacks_of(profile, "samples"), "r 1\nr;s 2\n");
}

#define SECTION(line, column, source, name, mappings)                     \
    "{'map':{'sourceRoot':'lib','sources':['" source "'],'names':['" name \
    "'],'mappings':'" mappings "'},'offset':{'line':" #line ",'column':" #column "}}"

TEST(each_section_maps_its_own_part_of_the_bundle)
{
    const Profile *profile =
        load_beside("{'sections':[" SECTION(0, 0, "a.ts", "parse", "AACA,SAASA,EAAM") "," SECTION(
                        0, 19, "b.ts", "same", "AAEAA,EAAO") "]}",
                    cpuprofile(URL, 0));
    assert_place(profile, "parse", "a.ts", "/nowhere/dist/lib/a.ts", 2);
    assert_place(profile, "same", "b.ts", "/nowhere/dist/lib/b.ts", 3);
}

TEST(a_bundle_can_hold_its_own_map)
{
    /* The encoding of MAP(MAPPINGS). */
    scratch_file(
        "app.js",
        BUNDLE "\n//# sourceMappingURL=data:application/json;charset=utf-8;base64,"
               "eyJ2ZXJzaW9uIjozLCJzb3VyY2VzIjpbIi4uL3NyYy9hLnRzIiwiLi4vc3JjL2IudHMiXSwibmFtZXMiOls"
               "icGFyc2UiLCJzYW1lIl0sIm1hcHBpbmdzIjoiQUFDQSxTQUFTQSxFQUFNLFFDQ1RDLEVBQU8ifQ==\n");
    ck_assert_str_eq(stacks_of(load_beside(NULL, cpuprofile(URL, 0)), "samples"),
                     "parse 1\nparse;same 2\n");
}

TEST_EACH(a_profile_without_places_joins_the_mapped_rows, 2)
{
    const char *paths[] = {
        scratch_file("a.cpuprofile", requoted(cpuprofile(URL, 0))),
        scratch_file("b.heapprofile",
                     requoted("{'head':{'selfSize':8,'callFrame':{'functionName':'s','url':'','"
                              "lineNumber':-1,'columnNumber':-1}}}"))};
    scratch_file("app.js.map", requoted(MAP(MAPPINGS)));
    const App *app = screen_run(keep_string(string_format("%s %s", paths[_i], paths[!_i])));
    const Profile *profile = app->session.profile;
    ck_assert_double_eq(self_of(profile, "same", "samples"), 2);
    ck_assert_double_eq(self_of(profile, "same", "alloc"), 8);
}

static const struct {
    const char *map, *cause;
} unusable[] = {
    {MAP("AACA,SAASA,SAASA,SAASA"), "another build"},
    {MAP("AA!A"), "damaged"},
    {MAP("ADAA"), "damaged"},
    {MAP("gggggggggA"), "damaged"},
    {MAP("AIAA"), "does not list"},
    {"{'sources':['a", "cut short"},
    {"{'sections':[" SECTION(3, 0, "a", "b", "AAAA") "," SECTION(0, 0, "a", "b", "AAAA") "]}",
     "out of order"},
    {"<html>", "damaged JSON"},
};

TEST_EACH(an_unusable_map_is_only_a_warning, COUNT_OF(unusable))
{
    const Profile *profile = load_beside(unusable[_i].map, cpuprofile(URL, 0));
    ck_assert_str_eq(stacks_of(profile, "samples"), "r 1\nr;s 2\n");
    assert_contains(warnings_of(profile), unusable[_i].cause);
    ck_assert(!profile->incomplete);
}

TEST(only_a_regular_file_within_the_limit_is_read)
{
    const char *path = scratch_file("app.js.map", "");
    ck_assert_int_eq(truncate(path, (off_t)SOURCE_MAP_LIMIT + 1), 0);
    assert_contains(warnings_of(load_beside(NULL, cpuprofile(URL, 0))), "limit of 256 MiB");
    ck_assert_int_eq(unlink(path), 0);
    ck_assert_int_eq(mkfifo(path, S_IRWXU), 0);
    ck_assert_str_eq(warnings_of(load_beside(NULL, cpuprofile(URL, 0))), "");
}

static const struct {
    const char *script, *root, *source, *path;
} sources[] = {
    {"/a/dist/x.js", "", "../src/./y.ts", "/a/src/y.ts"},
    {"/a/x.js", "lib/", "y.ts", "/a/lib/y.ts"},
    {"/a/x.js", "lib", "/b/y.ts", "/b/y.ts"},
    {"x.js", "", "../../y.ts", "../../y.ts"},
    {"/a/x.js", "", "webpack://shop/./src/y.ts", "src/y.ts"},
    {"https://h/js/x.js?a/b", "", "../y.ts", "https://h/y.ts"},
};

TEST_EACH(sources_are_relative_to_the_bundle, COUNT_OF(sources))
{
    Buffer scratch = {0};
    const Text path = script_source_path(&scratch, text_of(sources[_i].script),
                                         text_of(sources[_i].root), text_of(sources[_i].source));
    ck_assert_str_eq(keep_string(text_copy(path)), sources[_i].path);
    ARRAY_FREE(&scratch);
}
