/* Text as JSON writes it. */
#ifndef MADWARP_CLI_SUPPORT_JSON_H
#define MADWARP_CLI_SUPPORT_JSON_H

#include <glib.h>

/* Appends `before`, and then `text` in quotes. */
void json_append_text(GString *json, const char *before, const char *text);

#endif
