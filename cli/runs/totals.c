/* Reads the summaries in logs, and adds them up. A log can be cut short or edited, so anything may be
 * missing. */
#include "cli/runs/totals.h"

#include <json-glib/json-glib.h>
#include <math.h>
#include <string.h>

static JsonNode *member(JsonNode *node, const char *name)
{
    return node && JSON_NODE_HOLDS_OBJECT(node) ? json_object_get_member(json_node_get_object(node), name)
                                                : NULL;
}

static gint64 integer_member(JsonNode *node, const char *name)
{
    JsonNode *found = member(node, name);
    return found && JSON_NODE_HOLDS_VALUE(found) ? json_node_get_int(found) : 0;
}

static const char *text_member(JsonNode *node, const char *name)
{
    JsonNode *found = member(node, name);
    return found && JSON_NODE_HOLDS_VALUE(found) ? json_node_get_string(found) : NULL;
}

static void add_remark(G_GNUC_UNUSED JsonArray *all, G_GNUC_UNUSED guint index, JsonNode *remark,
                       gpointer data)
{
    totals *self = data;
    const char *key = text_member(remark, "kind"), *text = text_member(remark, "text");
    for (madwarp_remark_kind kind = 0; text && kind < MADWARP_REMARK_KIND_COUNT; kind++)
        if (g_strcmp0(key, madwarp_remark_key(kind)) == 0)
            madwarp_summary_remark(&self->sum, kind, text);
}

void totals_add_phase(totals *self, const char *key, double seconds, gint64 calls)
{
#define PHASE_KEY(constant, key, title) key,
    static const char *const keys[] = {MADWARP_PHASES(PHASE_KEY)};
    if (!(seconds >= 0 && isfinite(seconds)))
        return;
    int phase = 0;
    while (phase < MADWARP_PHASE_OTHER && !g_str_equal(keys[phase], key))
        phase++;
    self->sum.seconds[phase] += seconds;
    self->sum.calls[phase] += calls;
}

static void add_phase(G_GNUC_UNUSED JsonObject *all, const char *key, JsonNode *phase, gpointer self)
{
    JsonNode *seconds = member(phase, "seconds");
    if (seconds && JSON_NODE_HOLDS_VALUE(seconds))
        totals_add_phase(self, key, json_node_get_double(seconds), integer_member(phase, "calls"));
}

static double seconds_member(JsonNode *node, const char *name)
{
    JsonNode *found = member(node, name);
    const double seconds = found && JSON_NODE_HOLDS_VALUE(found) ? json_node_get_double(found) : 0;
    return seconds >= 0 && isfinite(seconds) ? seconds : 0;
}

static void add_steps(totals *self, JsonNode *steps)
{
#define STEP_KEY(key, title) key,
    static const char *const keys[] = {LAUNCH_STEPS(STEP_KEY)};
    for (int step = 0; step < LAUNCH_STEP_COUNT; step++) {
        self->steps[step].cpu += seconds_member(member(steps, keys[step]), "cpu");
        self->steps[step].wall += seconds_member(member(steps, keys[step]), "wall");
    }
}

static void add_summary(totals *self, const char *json)
{
    g_autoptr(JsonParser) parser = json_parser_new();
    JsonNode *summary =
        json_parser_load_from_data(parser, json, -1, NULL) ? json_parser_get_root(parser) : NULL;
    if (integer_member(summary, "format") != MADWARP_SUMMARY_FORMAT)
        return;
    JsonNode *remarks = member(summary, "remarks"), *phases = member(summary, "phases");
    JsonNode *counts = member(summary, "matrix_elements");
    if (remarks && JSON_NODE_HOLDS_ARRAY(remarks))
        json_array_foreach_element(json_node_get_array(remarks), add_remark, self);
    if (phases && JSON_NODE_HOLDS_OBJECT(phases))
        json_object_foreach_member(json_node_get_object(phases), add_phase, self);
    add_steps(self, member(summary, "steps"));
    self->jobs += counts != NULL;
    self->sum.on_kernels += integer_member(counts, "on_kernels");
    self->sum.in_fortran += integer_member(counts, "in_fortran");
}

void totals_add_log(totals *self, const char *text)
{
    const char *next = strstr(text, MADWARP_SUMMARY_MARK);
    if (!next)
        totals_add_old_log(self, text);
    while (next) {
        const size_t length = strcspn(next, "\n");
        g_autofree char *line = g_strndup(next, length);
        add_summary(self, line + strlen(MADWARP_SUMMARY_MARK));
        next = strstr(next + length, MADWARP_SUMMARY_MARK);
    }
}

const char *totals_remark(const totals *self, madwarp_remark_kind kind)
{
    for (size_t i = 0; i < self->sum.remark_count; i++)
        if (self->sum.remarks[i].kind == kind)
            return self->sum.remarks[i].text;
    return NULL;
}

void totals_clear(totals *self)
{
    madwarp_summary_clear(&self->sum);
}

char *totals_load(const char *path)
{
    g_autofree char *bytes = NULL;
    gsize size;
    return g_file_get_contents(path, &bytes, &size, NULL) ? g_utf8_make_valid(bytes, (gssize)size)
                                                          : g_strdup("");
}
