/* Turns each amplitude into the dot product of two currents. The helicity states of a current's legs
 * multiply, so each leg has a *weight* by how many it brings. The work is least when no branch of the opened
 * vertex has more than half of all the weight. */
#include "compiler/passes/passes.h"

/* The two ends of a massless fermion's line have only two states between them, though either alone has two as
 * well. A scalar has one, but still adds vertices. So these legs are light. */
enum { USUAL_WEIGHT = 10, LIGHT_WEIGHT = 7 };

typedef struct rooting {
    network *network;
    guint weights[MOST_LEGS];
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

/* Whether half of its components vanish. */
static gboolean is_chiral(const wavefunction *external, guint state_count)
{
    const guint count = state_count * external->component_count;
    guint zeros = 0;
    for (guint i = 0; i < count; i++)
        zeros += external->states[i].re == SCALAR_ZERO && external->states[i].im == SCALAR_ZERO;
    return 2 * zeros >= count;
}

static void weigh_legs(rooting *self, const branch *tree)
{
    for (guint i = 0; !tree->external && i < tree->vertex->leg_count; i++)
        if (tree->children[i])
            weigh_legs(self, tree->children[i]);
    if (!tree->external)
        return;
    const guint states = self->network->process->legs[tree->external->leg].state_count;
    self->weights[tree->external->leg] =
        states == 1 || is_chiral(tree->external, states) ? LIGHT_WEIGHT : USUAL_WEIGHT;
}

static guint weight_of(const rooting *self, leg_set legs)
{
    guint weight = 0;
    for (; legs; legs &= legs - 1)
        weight += self->weights[__builtin_ctz(legs)];
    return weight;
}

/* Ties are broken by the legs alone, so that diagrams which can be added get the same partition of the
 * legs. */
static guint largest_end(const rooting *self, const end *ends, guint count)
{
    guint largest = 0;
    for (guint i = 1; i < count; i++) {
        guint size = weight_of(self, ends[i].legs), most = weight_of(self, ends[largest].legs);
        if (size > most || (size == most && ends[i].legs < ends[largest].legs))
            largest = i;
    }
    return largest;
}

/* Of two equal halves, the one without the first leg is opened. */
static gboolean holds_centre(const rooting *self, const end *side, leg_set all)
{
    const guint own = weight_of(self, side->legs), other = weight_of(self, all & ~side->legs);
    return side->branch && side->branch->vertex && (own > other || (own == other && !(side->legs & 1)));
}

static product root(rooting *self, const branch *amplitude)
{
    const leg_set all = (1u << self->network->process->leg_count) - 1;
    if (!self->weights[0])
        weigh_legs(self, amplitude);
    const vertex *centre = amplitude->vertex;
    end ends[MOST_VERTEX_LEGS] = {0};
    ends_of(amplitude, ends);
    for (;;) {
        guint next = 0;
        while (next < centre->leg_count && !holds_centre(self, &ends[next], all))
            next++;
        if (!self->at_centre || next == centre->leg_count)
            break;
        scaled_current rest = open_vertex(self, centre, ends, next);
        const branch *inner = ends[next].branch;
        centre = inner->vertex;
        ends_of(inner, ends);
        ends[centre->leg_count - 1] = (end){.legs = rest.current->legs, .turned = rest};
    }
    guint opened = largest_end(self, ends, centre->leg_count);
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

static recipe root_diagrams(network *self, const GPtrArray *flows, gboolean at_centre)
{
    const process *source = self->process;
    rooting state = {self,
                     {0},
                     at_centre,
                     workspace_table(source->space, NULL, NULL),
                     workspace_table(source->space, NULL, NULL)};
    recipe result = {workspace_list(source->space), workspace_list(source->space), TRUE};
    for (guint i = 0; i < flows->len; i++)
        g_ptr_array_add(result.flows, root_all(&state, flows->pdata[i]));
    for (guint i = 0; i < source->squares->len; i++)
        g_ptr_array_add(result.squares, root_all(&state, g_array_index(source->squares, square, i).terms));
    return result;
}

void root_at_centres(intermediate *self)
{
    self->recipe = root_diagrams(self->network, self->basis.flows, TRUE);
}

void root_as_written(intermediate *self)
{
    self->recipe = root_diagrams(self->network, self->basis.flows, FALSE);
}
