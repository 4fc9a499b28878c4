/* Shorthand for json-glib: each call adds one member to the object that the builder has open. */
#ifndef MADWARP_CLI_COMMANDS_FORMATS_JSON_H
#define MADWARP_CLI_COMMANDS_FORMATS_JSON_H

#include <json-glib/json-glib.h>

/* Bytes that are not UTF-8, as in some paths, are replaced. Without `name` it is an element of an array. */
void put_text(JsonBuilder *json, const char *name, const char *text);
void put_integer(JsonBuilder *json, const char *name, gint64 value);
void put_real(JsonBuilder *json, const char *name, double value);
void put_boolean(JsonBuilder *json, const char *name, gboolean value);
/* These two stay open until the builder's own call ends them. */
void put_object(JsonBuilder *json, const char *name);
void put_array(JsonBuilder *json, const char *name);

/* Prints what the builder has finished. */
void print_json(JsonBuilder *json);

#endif
