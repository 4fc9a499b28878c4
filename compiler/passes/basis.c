/* Keeps only the colour flows that are independent. Seven gluons have 720, each a sum of a few of 120: those
 * are the relations of Kleiss and Kuijf. The colour matrix is rewritten for the flows that stay, and the
 * others are made from them just for JAMP2. */
#include "compiler/passes/passes.h"

/* A relation with a coefficient outside this factor of 1 could lose digits. */
static const double largest_coefficient = 16;

typedef struct entry {
    guint column;
    double complex value;
} entry;

/* What is left of a flow when earlier rows have been taken out. It has a column for each amplitude, and then
 * one for each flow, which says what mixture of them it is. */
typedef struct row {
    GArray *entries;
    entry pivot;
} row;

typedef struct elimination {
    workspace *space;
    GHashTable *columns; /* from an amplitude to its column, plus 1 */
    guint amplitude_count, column_count;
    guint *later_uses;    /* of each amplitude, by the flows that are still to come */
    double complex *work; /* the row in hand */
    GArray *rows;
} elimination;

static guint column_of(const elimination *self, const amplitude_term *term)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(self->columns, term->amplitude)) - 1;
}

static elimination begin_elimination(const process *source)
{
    workspace *space = source->space;
    elimination self = {space, workspace_table(space, NULL, NULL),
                        .rows = workspace_array(space, sizeof(row))};
    GArray *uses = workspace_array(space, sizeof(guint));
    for (guint flow = 0; flow < source->flows->len; flow++) {
        const GArray *terms = source->flows->pdata[flow];
        for (guint i = 0; i < terms->len; i++) {
            const amplitude_term *term = &g_array_index(terms, amplitude_term, i);
            if (!g_hash_table_contains(self.columns, term->amplitude))
                g_hash_table_insert(self.columns, (branch *)term->amplitude,
                                    GUINT_TO_POINTER(g_array_append_vals(uses, &(guint){0}, 1)->len));
            g_array_index(uses, guint, column_of(&self, term))++;
        }
    }
    self.amplitude_count = uses->len;
    self.column_count = uses->len + source->flows->len;
    self.later_uses = (guint *)(void *)uses->data;
    self.work = WORKSPACE_NEW(space, double complex, self.column_count);
    return self;
}

static void take_out(elimination *self, const row *earlier)
{
    const double complex ratio = self->work[earlier->pivot.column] / earlier->pivot.value;
    for (guint i = 0; ratio != 0 && i < earlier->entries->len; i++) {
        const entry *next = &g_array_index(earlier->entries, entry, i);
        const double complex taken = ratio * next->value, left = self->work[next->column] - taken;
        const double size = fabs(creal(taken)) + fabs(cimag(taken));
        self->work[next->column] = fabs(creal(left)) + fabs(cimag(left)) > 1e-13 * size ? left : 0;
    }
}

/* The pivot is the amplitude that the fewest later flows have. A flow with a diagram of its own, such as a
 * ladder of gluons on a quark line, then costs no work. The pivot's value is 0 if no amplitude is left. */
static row reduce(elimination *self, const GArray *terms, guint flow)
{
    for (guint i = 0; i < terms->len; i++) {
        const amplitude_term *term = &g_array_index(terms, amplitude_term, i);
        self->work[column_of(self, term)] += term->coefficient;
        self->later_uses[column_of(self, term)]--;
    }
    self->work[self->amplitude_count + flow] = 1;
    for (guint i = 0; i < self->rows->len; i++)
        take_out(self, &g_array_index(self->rows, row, i));
    row result = {workspace_array(self->space, sizeof(entry)), {0, 0}};
    for (guint column = 0; column < self->column_count; column++) {
        const entry next = {column, self->work[column]};
        if (next.value == 0)
            continue;
        self->work[column] = 0;
        g_array_append_val(result.entries, next);
        if (column < self->amplitude_count &&
            (result.pivot.value == 0 || self->later_uses[column] < self->later_uses[result.pivot.column]))
            result.pivot = next;
    }
    return result;
}

/* Reads a flow's mixture from its row, which has no amplitude left and ends with the flow itself. `kept` are
 * the mixtures of the earlier flows. Returns NULL unless it is real and tame. */
static GArray *mixture_of(const elimination *self, const row *relation, const GPtrArray *kept)
{
    GArray *mixture = workspace_array(self->space, sizeof(flow_term));
    for (guint i = 0; i + 1 < relation->entries->len; i++) {
        const entry *next = &g_array_index(relation->entries, entry, i);
        const double complex factor = tidy_coefficient(-next->value);
        if (cimag(factor) != 0 || cabs(factor) > largest_coefficient ||
            cabs(factor) * largest_coefficient < 1)
            return NULL;
        const GArray *own = kept->pdata[next->column - self->amplitude_count];
        g_array_append_vals(mixture, &(flow_term){g_array_index(own, flow_term, 0).flow, creal(factor)}, 1);
    }
    return mixture->len ? mixture : NULL;
}

static void add_flow(colour_basis *self, const process *source, guint flow)
{
    g_ptr_array_add(self->mixtures, g_array_append_vals(workspace_array(source->space, sizeof(flow_term)),
                                                        &(flow_term){self->flows->len, 1}, 1));
    g_ptr_array_add(self->flows, source->flows->pdata[flow]);
}

/* Takes a matrix of [the process's flow][column] to one of [column][flow of the basis]. */
static double *transform(workspace *space, const colour_basis *basis, const double *matrix, gsize columns)
{
    const gsize size = basis->flows->len;
    double *result = WORKSPACE_NEW(space, double, columns *size);
    g_autofree double *magnitudes = g_new0(double, columns *size);
    for (gsize flow = 0; flow < basis->mixtures->len; flow++) {
        const GArray *mixture = basis->mixtures->pdata[flow];
        for (guint i = 0; i < mixture->len; i++)
            for (gsize column = 0; column < columns; column++) {
                const flow_term *term = &g_array_index(mixture, flow_term, i);
                const double added = term->factor * matrix[flow * columns + column];
                result[column * size + term->flow] += added;
                magnitudes[column * size + term->flow] += fabs(added);
            }
    }
    /* The Fortran's matrix has 16 digits, whose rounding is all that some sums leave. */
    for (gsize i = 0; i < columns * size; i++)
        result[i] = fabs(result[i]) > 1e-14 * magnitudes[i] ? result[i] : 0;
    return result;
}

void keep_all_flows(intermediate *self)
{
    const process *source = self->process;
    self->basis =
        (colour_basis){workspace_list(source->space), workspace_list(source->space), source->colour_matrix};
    for (guint flow = 0; flow < source->flows->len; flow++)
        add_flow(&self->basis, source, flow);
}

/* Kernels can square a mixture, but not multiply two. */
static gboolean has_only_squares(const GArray *weights)
{
    for (guint i = 0; i < weights->len; i++)
        if (g_array_index(weights, colour_weight, i).a != g_array_index(weights, colour_weight, i).b)
            return FALSE;
    return TRUE;
}

void keep_independent_flows(intermediate *self)
{
    const process *source = self->process;
    keep_all_flows(self);
    if (!has_only_squares(source->colour_weights))
        return;
    colour_basis basis = {workspace_list(source->space), workspace_list(source->space), NULL};
    elimination state = begin_elimination(source);
    for (guint flow = 0; flow < source->flows->len; flow++) {
        const row left = reduce(&state, source->flows->pdata[flow], flow);
        GArray *mixture = left.pivot.value == 0 ? mixture_of(&state, &left, basis.mixtures) : NULL;
        if (mixture)
            g_ptr_array_add(basis.mixtures, mixture);
        else
            add_flow(&basis, source, flow);
        if (left.pivot.value != 0)
            g_array_append_val(state.rows, left);
    }
    if (basis.flows->len == source->flows->len)
        return;
    const double *half_done = transform(source->space, &basis, source->colour_matrix, source->flows->len);
    basis.matrix = transform(source->space, &basis, half_done, basis.flows->len);
    self->basis = basis;
}
