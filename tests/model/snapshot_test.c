#include "model/snapshot.h"
#include "support/sketch.h"

#include <glob.h>

static const char *everything_in(const Profile *profile)
{
    const CallTree *tree = tree_of(profile, query_of(FILTER_HIDE, "^m"));
    const MetricId metric = profile_default_metric(profile);
    return keep_string(string_format("%zu samples\n%s%s%s", profile->samples.count,
                                     warnings_of(profile), stacks_of_tree(tree, metric),
                                     written(write_json, tree, metric).at));
}

/* One sample of each format, so that whatever an importer fills in is noticed here. */
TEST(a_snapshot_says_what_its_profile_did_and_outlives_it)
{
    glob_t folders;
    ck_assert_int_eq(glob("data/*/", 0, NULL, &folders), 0);
    int compared = 0;
    for (size_t i = 0; i < folders.gl_pathc; i++) {
        glob_t files;
        glob(keep_string(string_format("%s*", folders.gl_pathv[i])), 0, NULL, &files);
        const char *path = files.gl_pathc ? files.gl_pathv[0] : "";
        Error error = {0};
        Profile *profile = load_joined(&(Paths){&path, 1, 1}, NULL, JOIN_FILES, NULL, &error);
        if (profile) {
            const char *expected = everything_in(profile);
            const Profile *snapshot = keep_profile(profile_snapshot(profile));
            profile_free(profile);
            ck_assert_msg(strcmp(everything_in(snapshot), expected) == 0, "%s differs", path);
            compared++;
        }
        error_clear(&error);
        globfree(&files);
    }
    globfree(&folders);
    ck_assert_int_gt(compared, 15);
}
