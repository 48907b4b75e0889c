#include "support/fixture.h"

TEST(goroutines_are_counted_by_stack_state_and_creator)
{
    const Profile *profile = load_file("data/go-stacks/stacks.txt");
    ck_assert_str_eq(label_totals_of(profile, "state", "goroutine"), "chan send 4\nrunning 1\n");
    assert_contains(label_totals_of(profile, "creator", "goroutine"), "main.main.func1 4\n");
    ck_assert_str_eq(lines_of(profile, "main.notify", "goroutine"), "30 4 4\n");
}

TEST(a_crash_among_log_lines_is_read)
{
    const Profile *profile = load_text(
        "listening on host:80\nSIGQUIT: quit\n\n"
        "goroutine 1 gp=0xc0 m=0 mp=0x5 [chan receive (nil chan), 12 minutes, locked to thread]:\n"
        "main.(*T[...]).wait(0x1, {0x2, ...})\n\t/my app/t.go:8 +0x1d fp=0x1 sp=0x2 pc=0x3\n"
        "...12 frames elided...\nmain.main()\nrequest served\n\t/my app/t.go:20\n\n"
        "goroutine 2 [select labels:{\"tenant\": \"a, b\"}]:\nmain.poll(...)\n\t/t.go:3\n"
        "created by main.main in goroutine 1\n\t/t.go:19 +0x1\n"
        "[originating from goroutine 1]:\nmain.main(...)\n\t/t.go:19\nrax    0x0\nexit status 2\n");
    ck_assert_str_eq(stacks_of(profile, "goroutine"),
                     "main.main;[truncated];main.(*T[...]).wait 1\nmain.poll 1\n");
    ck_assert_str_eq(label_totals_of(profile, "state", "goroutine"),
                     "chan receive (nil chan) 1\nselect 1\n");
    ck_assert_str_eq(label_totals_of(profile, "waited", "goroutine"), " 1\n12 minutes 1\n");
    ck_assert_str_eq(label_totals_of(profile, "tenant", "goroutine"), " 1\na, b 1\n");
}
