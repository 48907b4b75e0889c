/* What the pager shows. */
#ifndef TUI_PAGES_H
#define TUI_PAGES_H

#include "tui/selection.h"
#include "tui/widgets/pager.h"

void page_help(Pager *pager);
/* The selection must have its stack. */
void page_details(Pager *pager, Session *session, const Selection *selection);
void page_messages(Pager *pager, const Session *session);

#endif
