/* The bridges that a harness program sets beside the Fortran. */
#include "cli/check/program/candidates.h"

#include "plan/backends.h"

#include <string.h>

static const char every_backend[] = "reference" EACH_BACKEND(BACKEND_AFTER_COMMA);

static char *copy(const char *text)
{
    return memcpy(harness_allocate(strlen(text), 1), text, strlen(text));
}

static bool picks(const char *choice, const char *precision, const char *backend)
{
    madwarp_error error;
    madwarp_bridge *bridge = madwarp_bridge_create(subject.process(), choice, precision, &error);
    bool same = bridge && strcmp(madwarp_bridge_backend(bridge), backend) == 0;
    madwarp_bridge_destroy(bridge);
    return same;
}

/* Returns the end of what it added. A machine has every instruction set up to the one that `cpp` picks, so of
 * all the backends only later ones may be missing. */
static candidate *open_precision(candidate *next, const sample *events, const char *backends,
                                 const char *precision)
{
    bool all = strcmp(backends, "all") == 0, needed = true;
    char *names = copy(all ? every_backend : backends);
    for (const char *name = NULL; (name = strsep(&names, ","));) {
        if (strcmp(name, "reference") == 0 && strcmp(precision, "double") != 0 && strcmp(backends, name) != 0)
            continue;
        madwarp_error error;
        madwarp_bridge *bridge = madwarp_bridge_create(subject.process(), name, precision, &error);
        if (bridge ? madwarp_bridge_set_helicities(bridge, events->live, NULL, &error) != 0 : needed)
            harness_fail("%s", error.message);
        if (bridge)
            *next++ = (candidate){bridge, strchr(name, ':') ? name : madwarp_bridge_backend(bridge),
                                  precision, picks("auto", precision, madwarp_bridge_backend(bridge))};
        needed = needed && !(all && picks("cpp", precision, name));
    }
    return next;
}

const candidate *candidates_open(const sample *events, const char *backends, const char *precisions)
{
    size_t most = (strlen(backends) + sizeof every_backend) * (strlen(precisions) + 1);
    candidate *first = harness_allocate(most, sizeof *first), *next = first;
    char *names = copy(precisions);
    for (const char *precision = NULL; subject.process && (precision = strsep(&names, ","));)
        next = open_precision(next, events, backends, precision);
    return first;
}

void candidate_evaluate(const candidate *self, const madwarp_batch *batch)
{
    madwarp_error error;
    if (madwarp_bridge_evaluate(self->bridge, batch, &error) != 0)
        harness_fail("%s", error.message);
}
