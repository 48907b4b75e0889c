#include "support/fixture.h"

#define HEADER "allocator,num_allocations,size,tid,thread_name,stack_trace\r\n"

TEST(rows_give_bytes_blocks_lines_and_labels)
{
    const Profile *profile = load_text(
        HEADER "MALLOC,2,64,1,0x1,f;a.py;7|<module>;a.py;9\r\n"
               "MMAP,1,4096,2,0x2 (pool),\"operator|<[u8; 4], T>;<unknown>;0|f;a.py;8\"\r\n"
               "MALLOC,1,8,1,0x1,\r\n");
    ck_assert_double_eq(grand_total(profile, "blocks"), 4);
    ck_assert_double_eq(self_of(profile, "operator|<[u8; 4], T>", "live"), 4096);
    ck_assert_str_eq(lines_of(profile, "f", "live"), "7 64 64\n8 0 4096\n");
    ck_assert_str_eq(label_totals_of(profile, "allocator", "live"), "MALLOC 72\nMMAP 4096\n");
    ck_assert_str_eq(thread_name(profile, 1).at, "0x2 (pool)");
}

TEST(a_row_that_is_cut_short_is_left_out_and_told)
{
    const Profile *profile =
        load_text(HEADER "MALLOC,2,64,1,0x1,f;a.py;7\r\nMALLOC,1,8,1,0x1,g;a.p");
    ck_assert(profile->incomplete);
    ck_assert_double_eq(grand_total(profile, "live"), 64);
}

TEST(a_spreadsheet_may_reorder_quote_group_and_sum)
{
    const Profile *profile =
        load_text("\"size\";note;thread_name;allocator;stack_trace;num_allocations\n"
                  "1.283.104;big;0x1;MALLOC;\"f;a.py;7|g;a.py;9\";2\n"
                  "6E+05;;0x1;MMAP;\"g;a.py;8\";1\n"
                  "1.883.104;Total;;;;3\n");
    ck_assert_double_eq(self_of(profile, "f", "live"), 1283104);
    ck_assert_double_eq(grand_total(profile, "live"), 1883104);
    ck_assert_double_eq(grand_total(profile, "blocks"), 3);
}

TEST(joined_files_repeat_their_header)
{
    const Profile *profile =
        load_text(HEADER "MALLOC,2,64,1,0x1,f;a.py;7\r\n" HEADER "MALLOC,1,8,1,0x1,f;a.py;7\r\n");
    ck_assert_double_eq(grand_total(profile, "live"), 72);
    ck_assert_uint_eq(profile->warnings.count, 0);
}
