#include "model/combine/compare.h"
#include "support/screen.h"

static const struct {
    const char *base, *profile, *rows;
} edits[] = {
    /* Lines were added above the function, and it was built elsewhere. */
    {"f||/a/x.c|10:1#12=1\nf||/a/x.c|10:1#13=2", "f||/b/x.c|15:1#17=4\nf||/b/x.c|15:1#18=8",
     "17 1>4 18 2>8 "},
    /* Two were added within it, as the next function's place confirms. */
    {"f||x.c|10:1#11=1\nf||x.c|10:1#14=2\ng||x.c|20:1#21=1",
     "f||x.c|10:1#11=1\nf||x.c|10:1#13=9\nf||x.c|10:1#16=2\ng||x.c|22:1#23=1",
     "11 1>1 13 0>9 16 2>2 "},
    /* Nothing moved, though the cost did. */
    {"f||x.c|10:1#11=5\nf||x.c|10:1#13=5\ng||x.c|20:1#21=1",
     "f||x.c|10:1#12=5\nf||x.c|10:1#14=5\ng||x.c|20:1#21=1", "11 5>0 12 0>5 13 5>0 14 0>5 "},
    /* No place of definition is known, but all the file's lines moved by one. */
    {"f||x.py#3=1\nf||x.py#7=2\ng||x.py#12=1", "f||x.py#4=3\nf||x.py#8=4\ng||x.py#13=1",
     "4 1>3 8 2>4 "},
    /* Only the functions after an edit moved, and fewer lines ran in those. */
    {"e||x.c|1#2=1\ne||x.c|1#3=1\ne||x.c|1#4=1\nf||x.c|10#11=1\ng||x.c|20#22=1",
     "e||x.c|1#2=1\ne||x.c|1#3=1\ne||x.c|1#4=1\nf||x.c|13#14=5\ng||x.c|23#25=1", "14 1>5 "},
    /* Two edits, with the function between them. */
    {"f||x.c|10#11=1\ng||x.c|20#22=1\ng||x.c|20#24=1\ng||x.c|20#27=1",
     "f||x.c|12#13=5\ng||x.c|25#27=1\ng||x.c|25#29=1\ng||x.c|25#32=1", "13 1>5 "},
    /* A sample fell on another line of a file that has not changed. */
    {"f||x.py|3#3=1\ng||x.py|9#9=1", "f||x.py|4#4=3\ng||x.py|9#9=1", "3 1>0 4 0>3 "},
    /* One line is too little to go by. */
    {"f||x.py#3=1", "f||x.py#4=3", "3 1>0 4 0>3 "},
};

TEST_EACH(a_line_keeps_its_row_across_an_edit, COUNT_OF(edits))
{
    Profile *profile = sketch("x", "time", edits[_i].profile);
    ck_assert(profile_compare(profile, sketch("x", "time", edits[_i].base), &(Error){0}));
    LineTable *table = line_table_new(tree_of(profile, NULL), function_of(profile, "f"));
    Buffer rows = {0};
    for (size_t row = 0; row < table->lines.count; row++)
        buffer_format(&rows, "%u %g>%g ", table->lines.at[row].line,
                      row_cost(&table->costs, row, 1).total, row_cost(&table->costs, row, 0).total);
    ck_assert_str_eq(buffer_string(&rows), edits[_i].rows);
    ARRAY_FREE(&rows);
    line_table_free(table);
}

TEST(the_source_pane_opens_on_the_line_that_changed_most)
{
    Profile *profile = sketch("x", "time", edits[1].profile);
    ck_assert(profile_compare(profile, sketch("x", "time", edits[1].base), &(Error){0}));
    App *app = screen_of(profile, "");
    press(app, "v");
    assert_shows(app, "before");
    ck_assert_str_eq(row_with(app, "   13"), "9 ns 0 9 ns +9 ns #### 13");
    ck_assert_uint_eq(app->source.listing.rows.at[app->source.scroller.cursor].line, 13);
}
