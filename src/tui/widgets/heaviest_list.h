/* The heaviest functions beneath the icicle: one list, or two side by side when there is a second
 * metric worth seeing. In a comparison it lists the largest changes. */
#ifndef TUI_WIDGETS_HEAVIEST_LIST_H
#define TUI_WIDGETS_HEAVIEST_LIST_H

#include "model/tree/heaviest.h"
#include "tui/widgets/icicle.h"
#include "tui/widgets/scroller.h"

enum { HEAVIEST_COLUMNS = 2 };

typedef struct {
    bool is_ranked;
    Heaviest heaviest;
    Canvas rows; /* As last drawn. */
} HeaviestColumn;

/* Starts zeroed. */
typedef struct {
    HeaviestColumn columns[HEAVIEST_COLUMNS];
    int column_count, column; /* No columns while it is not shown. */
    Scroller scroller;
    bool has_focus;
} HeaviestList;

/* The rows that it needs of a view's, with its caption; 0 when there are too few. */
int heaviest_list_height(int view_height);

/* Brings the lists up to date for a view of this width, or with 0, puts them away. */
void heaviest_list_update(HeaviestList *list, const Session *session, int width);
/* The rows that it could fill, with its caption. */
int heaviest_list_rows(const HeaviestList *list);
/* The session's tree is about to go. */
void heaviest_list_detach(HeaviestList *list);
void heaviest_list_draw(HeaviestList *list, Session *session, Canvas canvas);

/* The function under the cursor; NONE when the list is empty. */
FunctionId heaviest_list_function(const HeaviestList *list);
/* Moves the cursor to a function, if its column has that. */
void heaviest_list_seek(HeaviestList *list, FunctionId function);
/* False for an action that is not a move. */
bool heaviest_list_act(HeaviestList *list, Action action);
Click heaviest_list_click(HeaviestList *list, int x, int y);

#endif
