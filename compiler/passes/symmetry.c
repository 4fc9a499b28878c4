/* Finds symmetries of the colour matrix, such as reversing a colour order or swapping two gluons, from its
 * entries alone. A flow can only go to one that looks the same from all the flows that are placed already,
 * and that leaves the search little to try. */
#include "compiler/passes/passes.h"

#include <string.h>

enum { UNPLACED = -1, MOST_TRIED_ORBITS = 3 };

typedef struct search {
    guint size;
    guint64 *entries; /* a hash of each entry of the matrix */
    GPtrArray *group; /* every product of the symmetries found */
    int *images;
    guint64 *from, *to; /* how each flow looks from the placed flows, and from their images */
    guint *placed, placed_count;
    gint64 effort_left;
} search;

static guint64 mix(guint64 bits)
{
    bits = (bits ^ bits >> 31) * 0x9e3779b97f4a7c15u;
    return bits ^ bits >> 29;
}

static void account(search *self, guint flow, guint64 sign)
{
    const guint64 *row = self->entries + (gsize)flow * self->size;
    const guint64 *image_row = self->entries + (gsize)self->images[flow] * self->size;
    for (guint i = 0; i < self->size; i++) {
        self->from[i] += sign * mix(row[i] + flow);
        self->to[i] += sign * mix(image_row[i] + flow);
    }
    self->effort_left -= self->size;
}

static gboolean place(search *self, guint flow, guint image)
{
    if (self->images[flow] != UNPLACED)
        return self->images[flow] == (int)image;
    if (self->from[flow] != self->to[image])
        return FALSE;
    self->images[flow] = (int)image;
    self->placed[self->placed_count++] = flow;
    account(self, flow, 1);
    return TRUE;
}

static void unplace(search *self, guint keep)
{
    while (self->placed_count > keep) {
        guint flow = self->placed[--self->placed_count];
        account(self, flow, (guint64)-1);
        self->images[flow] = UNPLACED;
    }
}

/* Swaps the two flows, with all that commuting with the group implies, and then places every other flow. */
static gboolean complete(search *self, guint a, guint b)
{
    guint before = self->placed_count;
    gboolean fits = self->effort_left > 0;
    for (guint i = 0; fits && i < self->group->len; i++) {
        const int *element = self->group->pdata[i];
        fits = place(self, element[a], element[b]) && place(self, element[b], element[a]);
    }
    guint next = 0;
    while (next < self->size && self->images[next] != UNPLACED)
        next++;
    if (fits && next == self->size)
        return TRUE;
    for (guint image = self->size; fits && image-- > next;)
        if (self->images[image] == UNPLACED && self->from[next] == self->to[image] &&
            complete(self, next, image))
            return TRUE;
    unplace(self, before);
    return FALSE;
}

static guint orbit_start(const search *self, guint flow)
{
    guint first = flow;
    for (guint i = 0; i < self->group->len; i++)
        first = MIN(first, (guint)((const int *)self->group->pdata[i])[flow]);
    return first;
}

/* A new symmetry takes some flow out of its orbit under the ones found so far. */
static gboolean find_another(search *self)
{
    for (guint a = 0, tried = 0; a < self->size && tried < MOST_TRIED_ORBITS; a++) {
        if (orbit_start(self, a) != a)
            continue;
        tried++;
        for (guint b = a + 1; b < self->size; b++)
            if (orbit_start(self, b) != a && complete(self, a, b))
                return TRUE;
    }
    return FALSE;
}

static search begin_search(workspace *space, const double *matrix, guint size)
{
    search self = {.size = size,
                   .entries = WORKSPACE_NEW(space, guint64, (gsize)size * size),
                   .group = workspace_list(space),
                   .images = WORKSPACE_NEW(space, int, size),
                   .from = WORKSPACE_NEW(space, guint64, size),
                   .to = WORKSPACE_NEW(space, guint64, size),
                   .placed = WORKSPACE_NEW(space, guint, size),
                   .effort_left = 400 * (gint64)size * size};
    int *identity = WORKSPACE_NEW(space, int, size);
    for (gsize i = 0; i < size; i++) {
        for (gsize j = 0; j < size; j++) {
            float rounded = (float)matrix[i * size + j] + 0.0f;
            guint32 bits;
            memcpy(&bits, &rounded, sizeof bits);
            self.entries[i * size + j] = mix(2 * (guint64)bits + (i == j) + 1);
            self.from[i] += mix(self.entries[i * size + j]);
        }
        self.to[i] = self.from[i];
        self.images[i] = UNPLACED;
        identity[i] = (int)i;
    }
    g_ptr_array_add(self.group, identity);
    return self;
}

GPtrArray *find_colour_symmetries(workspace *space, const double *matrix, guint size)
{
    search self = begin_search(space, matrix, size);
    GPtrArray *symmetries = workspace_list(space);
    while (self.group->len < PLAN_LARGEST_ORBIT && find_another(&self)) {
        g_ptr_array_add(symmetries, workspace_copy(space, self.images, size * sizeof(int)));
        for (guint i = 0, count = self.group->len; i < count; i++) {
            int *element = WORKSPACE_NEW(space, int, size);
            for (guint flow = 0; flow < size; flow++)
                element[flow] = self.images[((const int *)self.group->pdata[i])[flow]];
            g_ptr_array_add(self.group, element);
        }
        unplace(&self, 0);
    }
    return symmetries;
}
