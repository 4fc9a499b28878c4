/* Turns each amplitude into the dot product of two currents. A current on k legs has 2^k helicity states, so
 * the work is least when no branch of the opened vertex has more than half of the legs. */
#include "compiler/passes/passes.h"

typedef struct rooting {
    network *network;
    gboolean at_centre;
    GHashTable *currents; /* from a branch to its scaled_current */
    GHashTable *products; /* from an amplitude to its product */
} rooting;

/* What fills a leg of a vertex: a branch as MadGraph built it, or the rest of the diagram, turned round. */
typedef struct end {
    leg_set legs;
    const branch *branch;
    scaled_current turned;
} end;

static scaled_current open_vertex(rooting *self, const vertex *closed, const end *ends, guint open);

static void ends_of(const branch *parent, end *ends)
{
    for (guint i = 0; i < parent->vertex->leg_count; i++)
        ends[i] =
            (end){.legs = parent->children[i] ? parent->children[i]->legs : 0, .branch = parent->children[i]};
}

static scaled_current current_of(rooting *self, const end *filled)
{
    const branch *source = filled->branch;
    if (!source)
        return filled->turned;
    if (source->external)
        return (scaled_current){1, network_external(self->network, source->external)};
    scaled_current *known = g_hash_table_lookup(self->currents, source);
    if (!known) {
        end ends[MOST_VERTEX_LEGS] = {0};
        ends_of(source, ends);
        scaled_current made = open_vertex(self, source->vertex, ends, source->vertex->leg_count - 1);
        known = workspace_copy(self->network->process->space, &made, sizeof made);
        g_hash_table_insert(self->currents, (branch *)source, known);
    }
    return *known;
}

/* Inputs go in the order of their sets of legs, so that equal currents come out as the same object. */
static scaled_current open_vertex(rooting *self, const vertex *closed, const end *ends, guint open)
{
    guint order[MOST_VERTEX_LEGS] = {open}, count = 1;
    for (guint leg = 0; leg < closed->leg_count; leg++) {
        if (leg == open)
            continue;
        guint place = count++;
        for (; place > 1 && ends[order[place - 1]].legs > ends[leg].legs; place--)
            order[place] = order[place - 1];
        order[place] = leg;
    }
    double complex factor;
    const rule *opened = network_open(self->network, closed, order, &factor);
    current *parts[MOST_VERTEX_LEGS];
    for (guint i = 1; i < count; i++) {
        scaled_current part = current_of(self, &ends[order[i]]);
        parts[i - 1] = part.current;
        factor *= part.factor;
    }
    return (scaled_current){factor, network_apply(self->network, opened, parts)};
}

/* Ties are broken by the legs alone, so that diagrams which can be added get the same partition of the
 * legs. */
static guint largest_end(const end *ends, guint count)
{
    guint largest = 0;
    for (guint i = 1; i < count; i++) {
        guint size = leg_count_of(ends[i].legs), most = leg_count_of(ends[largest].legs);
        if (size > most || (size == most && ends[i].legs < ends[largest].legs))
            largest = i;
    }
    return largest;
}

/* Of two equal halves, the one without the first leg is opened. */
static gboolean holds_centre(const end *side, guint leg_count)
{
    guint size = 2 * leg_count_of(side->legs);
    return side->branch && side->branch->vertex &&
           (size > leg_count || (size == leg_count && !(side->legs & 1)));
}

static product root(rooting *self, const branch *amplitude)
{
    const vertex *centre = amplitude->vertex;
    end ends[MOST_VERTEX_LEGS] = {0};
    ends_of(amplitude, ends);
    for (;;) {
        guint next = 0;
        while (next < centre->leg_count && !holds_centre(&ends[next], self->network->process->leg_count))
            next++;
        if (!self->at_centre || next == centre->leg_count)
            break;
        scaled_current rest = open_vertex(self, centre, ends, next);
        const branch *inner = ends[next].branch;
        centre = inner->vertex;
        ends_of(inner, ends);
        ends[centre->leg_count - 1] = (end){.legs = rest.current->legs, .turned = rest};
    }
    guint opened = largest_end(ends, centre->leg_count);
    scaled_current left = current_of(self, &ends[opened]), right = open_vertex(self, centre, ends, opened);
    return (product){left.factor * right.factor, left.current, right.current};
}

static GArray *root_all(rooting *self, const GArray *combination)
{
    workspace *space = self->network->process->space;
    GArray *products = workspace_array(space, sizeof(product));
    for (guint i = 0; i < combination->len; i++) {
        const amplitude_term *term = &g_array_index(combination, amplitude_term, i);
        product *known = g_hash_table_lookup(self->products, term->amplitude);
        if (!known) {
            product made = root(self, term->amplitude);
            g_hash_table_insert(self->products, (branch *)term->amplitude,
                                known = workspace_copy(space, &made, sizeof made));
        }
        product scaled = {term->coefficient * known->factor, known->left, known->right};
        g_array_append_val(products, scaled);
    }
    return products;
}

static recipe root_diagrams(network *self, gboolean at_centre)
{
    const process *source = self->process;
    rooting state = {self, at_centre, workspace_table(source->space, NULL, NULL),
                     workspace_table(source->space, NULL, NULL)};
    recipe result = {workspace_list(source->space), workspace_list(source->space), TRUE};
    for (guint i = 0; i < source->flows->len; i++)
        g_ptr_array_add(result.flows, root_all(&state, source->flows->pdata[i]));
    for (guint i = 0; i < source->squares->len; i++)
        g_ptr_array_add(result.squares, root_all(&state, g_array_index(source->squares, square, i).terms));
    return result;
}

void root_at_centres(intermediate *self)
{
    self->recipe = root_diagrams(self->network, TRUE);
}

void root_as_written(intermediate *self)
{
    self->recipe = root_diagrams(self->network, FALSE);
}
