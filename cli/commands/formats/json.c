/* Shorthand for json-glib. */
#include "cli/commands/formats/json.h"

#include <stdio.h>

void put_text(JsonBuilder *json, const char *name, const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    json_builder_add_string_value(name ? json_builder_set_member_name(json, name) : json, valid);
}

void put_integer(JsonBuilder *json, const char *name, gint64 value)
{
    json_builder_add_int_value(json_builder_set_member_name(json, name), value);
}

void put_real(JsonBuilder *json, const char *name, double value)
{
    json_builder_add_double_value(json_builder_set_member_name(json, name), value);
}

void put_boolean(JsonBuilder *json, const char *name, gboolean value)
{
    json_builder_add_boolean_value(json_builder_set_member_name(json, name), value);
}

void put_object(JsonBuilder *json, const char *name)
{
    json_builder_begin_object(json_builder_set_member_name(json, name));
}

void put_array(JsonBuilder *json, const char *name)
{
    json_builder_begin_array(json_builder_set_member_name(json, name));
}

void print_json(JsonBuilder *json)
{
    g_autoptr(JsonNode) root = json_builder_get_root(json);
    g_autofree char *text = json_to_string(root, TRUE);
    /* g_print() would turn it from UTF-8 into the locale's character set. */
    puts(text);
}
