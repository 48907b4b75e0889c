/* Inputs that are fetched, through the installed curl. */
#ifndef SOURCES_URL_H
#define SOURCES_URL_H

#include "base/error.h"
#include "model/progress.h"

bool is_url(const char *input);
/* The URL without its scheme or anything that may be a secret: the user, the password, and values
 * in the query other than small numbers. Nothing else of a URL is ever shown. The caller frees it.
 */
char *url_shown(const char *url);

/* The response, in a temporary file that is open at its start. `watcher` may be NULL. -1 on
 * failure, with what the server said in the error. */
int url_fetch(const char *url, const Watcher *watcher, Error *error);

#endif
