/* Runs MATRIXn for an unknown helicity. Its calls become branches and amplitudes, and what it leaves in its
 * result, AMP2 and JAMP2 become the colour matrix, the squares and the colour weights. */
#include "compiler/reader/reader.h"

/* What a form's term stands for: an amplitude, or an element of JAMP. */
typedef struct unknown {
    const branch *amplitude;
    const form_term *terms;
    guint flow; /* from 1, once it is one of the process's flows */
} unknown;

typedef struct run {
    reader *reader;
    machine *machine;
    unit *matrix;
    const symbol *p, *nhel, *w, *amp, *jamp;
    GHashTable *slots; /* from a cell of W to the branch that it holds */
    memo *flows;
    reference amp2, jamp2;
} run;

static const branch *read_external(run *self, const char *name, const reference *arguments, guint count)
{
    gint64 place = arguments[0].cells - self->p->cells;
    guint helicity = 0;
    for (guint i = 1; i + 1 < count; i++) {
        if (arguments[i].variable == self->nhel && arguments[i].cells - self->nhel->cells == place / 4 &&
            !helicity)
            helicity = i;
        else if (arguments[i].variable && arguments[i].variable->is_sealed)
            machine_refuse(self->machine, "%s mixes the momenta or helicities of several legs", name);
    }
    if (place % 4)
        machine_refuse(self->machine, "%s is not given a whole momentum", name);
    const wavefunction *external =
        read_wavefunction(self->reader, name, arguments, count, place / 4, helicity);
    branch result = {
        .legs = 1u << external->leg, .component_count = external->component_count, .external = external};
    return workspace_copy(self->machine->space, &result, sizeof result);
}

static const branch *read_internal(run *self, const char *name, const reference *arguments, guint count,
                                   gboolean is_amplitude)
{
    const branch **inputs = WORKSPACE_NEW(self->machine->space, const branch *, count);
    for (guint i = 0; i + 1 < count; i++) {
        if (arguments[i].variable == self->w && arguments[i].cells != arguments[count - 1].cells)
            inputs[i] = g_hash_table_lookup(self->slots, arguments[i].cells);
        if (!inputs[i] && arguments[i].variable && arguments[i].variable->is_sealed)
            machine_refuse(self->machine, "argument %u of %s is not a wavefunction made earlier", i + 1,
                           name);
    }
    return read_vertex(self->reader, name, arguments, inputs, count, is_amplitude);
}

static gboolean observe_call(void *data, const char *name, const reference *arguments, guint count)
{
    run *self = data;
    const reference *result = count > 1 ? &arguments[count - 1] : NULL;
    if (!result || (result->variable != self->w && result->variable != self->amp))
        return FALSE;
    if (self->machine->branch_depth)
        machine_refuse(self->machine, "whether %s is called depends on the parameters", name);
    if (count > MOST_ARGUMENTS)
        machine_refuse(self->machine, "%s passes the limit of %d arguments", name, MOST_ARGUMENTS);

    observer watching = self->machine->observer;
    self->machine->observer = (observer){0};
    if (result->variable == self->amp) {
        unknown *amplitude = WORKSPACE_NEW(self->machine->space, unknown, 1);
        amplitude->amplitude = read_internal(self, name, arguments, count, TRUE);
        *result->cells =
            value_form(self->machine, TYPE_COMPLEX, form_unknown(self->machine->space, amplitude));
    } else {
        const branch *made = arguments[0].variable == self->p
                                 ? read_external(self, name, arguments, count)
                                 : read_internal(self, name, arguments, count, FALSE);
        if ((result->cells - self->w->cells) % self->w->extent[0] ||
            made->component_count + 2 > self->w->extent[0])
            machine_refuse(self->machine, "the result of %s does not fit a column of W", name);
        g_hash_table_insert(self->slots, result->cells, (branch *)made);
    }
    self->machine->observer = watching;
    return TRUE;
}

/* Once JAMP is complete, each element is an unknown of its own, and the colour sum is read in terms of those.
 */
static value observe_load(void *data, const symbol *variable, const value *cell)
{
    run *self = data;
    const expression *target = self->machine->running->target;
    if (variable != self->jamp || (target && target->symbol == self->jamp))
        return *cell;
    gboolean is_zero = !cell->is_form && cell->number.re == SCALAR_ZERO && cell->number.im == SCALAR_ZERO;
    if (!is_zero && (!cell->is_form || cell->form->kind != FORM_LINEAR))
        machine_refuse(self->machine, "JAMP is not a sum of amplitudes");
    const void *key[] = {cell, is_zero ? NULL : cell->form};
    void **slot = memo_slot(self->flows, key, sizeof key);
    if (!*slot) {
        unknown flow = {.terms = is_zero ? NULL : cell->form->terms};
        *slot = (form *)form_unknown(self->machine->space,
                                     workspace_copy(self->machine->space, &flow, sizeof flow));
    }
    return value_form(self->machine, TYPE_COMPLEX, *slot);
}

static symbol *require(run *self, const char *name)
{
    symbol *found = unit_symbol(self->matrix, name);
    if (!found || !found->rank)
        machine_refuse(self->machine, "%s has no array %s", self->matrix->name, name);
    return found;
}

/* AMP2 and JAMP2 come in holding the sums over earlier helicities, which this empty product stands for. */
static reference running_sums(run *self, const char *name)
{
    static const form_term earlier = {.coefficient = 1};
    static const form sum = {FORM_PRODUCTS, &earlier, 1};
    symbol *array = require(self, name);
    array->cells = NULL;
    reference sums = storage_whole(self->machine, array);
    symbol_bind(array, sums.cells, sums.count);
    for (gint64 i = 0; i < sums.count; i++)
        sums.cells[i] = value_form(self->machine, TYPE_REAL, &sum);
    return sums;
}

static reference argument_for(run *self, symbol *dummy)
{
    guint legs = self->reader->process->leg_count;
    reference made = {WORKSPACE_NEW(self->machine->space, value, 4 * (gsize)legs), 4 * (gint64)legs, NULL};
    if (dummy == self->amp2.variable || dummy == self->jamp2.variable)
        return dummy == self->amp2.variable ? self->amp2 : self->jamp2;
    if (g_str_equal(dummy->name, "ic"))
        for (guint i = 0; i < legs; i++)
            made.cells[i] = value_integer(1);
    else if (g_str_equal(dummy->name, "ivec"))
        made.cells[0] = (value){.type = TYPE_INTEGER, .is_event_index = TRUE, .integer = 1};
    else
        dummy->is_sealed = TRUE;
    return made;
}

static value run_matrix(run *self)
{
    workspace *space = self->machine->space;
    self->slots = workspace_table(space, NULL, NULL);
    self->flows = memo_new(space);
    self->amp2 = running_sums(self, "amp2");
    self->jamp2 = running_sums(self, "jamp2");
    GPtrArray *dummies = self->matrix->dummies;
    reference *arguments = WORKSPACE_NEW(space, reference, dummies->len);
    for (guint i = 0; i < dummies->len; i++)
        arguments[i] = argument_for(self, dummies->pdata[i]);
    self->machine->observer = (observer){.data = self, .call = observe_call, .load = observe_load};
    value result = machine_call(self->machine, self->matrix, arguments, dummies->len);
    self->machine->observer = (observer){0};
    return result;
}

static GArray *combination_of(run *self, const form_term *terms)
{
    GArray *combination = workspace_array(self->machine->space, sizeof(amplitude_term));
    for (; terms; terms = terms->next) {
        amplitude_term term = {terms->coefficient, ((const unknown *)terms->unknown)->amplitude};
        if (!term.amplitude)
            machine_refuse(self->machine, "an element of JAMP is used where an amplitude belongs");
        g_array_append_val(combination, term);
    }
    return combination;
}

static guint flow_of(run *self, const form_term *term)
{
    unknown *flow = (unknown *)term->unknown;
    GPtrArray *flows = self->reader->process->flows;
    if (!flow->flow) {
        const form_term alone = {.coefficient = 1, .unknown = flow};
        g_ptr_array_add(flows, combination_of(self, flow->amplitude ? &alone : flow->terms));
        flow->flow = flows->len;
    }
    if (flows->len > MOST_FLOWS)
        machine_refuse(self->machine, "the process passes the limit of %d colour flows", MOST_FLOWS);
    return flow->flow - 1;
}

/* The products that MATRIXn added to an element of AMP2 or JAMP2. */
static GPtrArray *added_to(run *self, reference sums, gint64 element)
{
    GPtrArray *added = workspace_list(self->machine->space);
    const value *cell = &sums.cells[element];
    double complex kept = 0;
    for (const form_term *term = cell->is_form ? cell->form->terms : NULL; term; term = term->next) {
        if (term->left)
            g_ptr_array_insert(added, 0, (form_term *)term);
        else
            kept += term->absolute ? 0 : term->coefficient;
    }
    if (kept != 1)
        machine_refuse(self->machine, "%s is not only added to", sums.variable->name);
    return added;
}

static gboolean is_square(const form_term *product)
{
    GHashTable *differences = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    for (int side = 0; side < 2; side++)
        for (const form_term *term = side ? product->right : product->left; term; term = term->next) {
            double complex *difference = g_hash_table_lookup(differences, term->unknown);
            if (!difference)
                g_hash_table_insert(differences, (void *)term->unknown,
                                    difference = g_new0(double complex, 1));
            *difference += side ? -conj(term->coefficient) : term->coefficient;
        }
    gboolean equal = TRUE;
    GHashTableIter each;
    g_hash_table_iter_init(&each, differences);
    for (void *difference; g_hash_table_iter_next(&each, NULL, &difference);)
        equal &= *(double complex *)difference == 0;
    g_hash_table_unref(differences);
    return equal;
}

static void collect_squares(run *self)
{
    process *result = self->reader->process;
    for (gint64 diagram = 0; diagram < self->amp2.count; diagram++) {
        GPtrArray *added = added_to(self, self->amp2, diagram);
        for (guint i = 0; i < added->len; i++) {
            const form_term *product = added->pdata[i];
            if (!is_square(product) || creal(product->coefficient) < 0)
                machine_refuse(self->machine, "AMP2(%d) is not a sum of squares", (int)diagram + 1);
            square next = {diagram, creal(product->coefficient), combination_of(self, product->left)};
            g_array_append_val(result->squares, next);
            result->diagram_count = diagram + 1;
        }
    }
}

static void collect_colour_weights(run *self)
{
    process *result = self->reader->process;
    gint64 first = 1 - self->jamp2.variable->lower[0];
    for (gint64 element = MAX(first, 0); element < self->jamp2.count; element++) {
        GPtrArray *added = added_to(self, self->jamp2, element);
        for (guint i = 0; i < added->len; i++) {
            const form_term *product = added->pdata[i], *a = product->left, *b = product->right;
            if (a->next || b->next || a->coefficient != 1 || b->coefficient != 1 ||
                !(product->absolute || is_square(product)))
                machine_refuse(self->machine, "JAMP2 is not a sum of products of two colour flows");
            colour_weight next = {element - first, flow_of(self, a), 0, creal(product->coefficient)};
            next.b = flow_of(self, b);
            g_array_append_val(result->colour_weights, next);
            result->colour_count = next.colour + 1;
        }
    }
}

/* Adds the products to `matrix`. Without one, only finds out which flows there are. */
static void collect_colour_sum(run *self, const form *sum, double *matrix)
{
    gsize size = self->reader->process->flows->len;
    for (const form_term *product = sum->terms; product; product = product->next)
        for (const form_term *a = product->left; a; a = a->next)
            for (const form_term *b = product->right; b; b = b->next) {
                double complex entry = product->coefficient * a->coefficient * b->coefficient;
                if (cimag(entry) != 0 || product->absolute)
                    machine_refuse(self->machine, "the colour sum is not a real quadratic form in JAMP");
                gsize row = flow_of(self, a), column = flow_of(self, b);
                if (matrix) {
                    matrix[row * size + column] += creal(entry) / 2;
                    matrix[column * size + row] += creal(entry) / 2;
                }
            }
}

/* Refuses at once what is too large, and allows for the colour sum's double loop. */
static void check_size(run *self)
{
    enum { MOST_AMPLITUDES = 500000, STEPS_A_PAIR = 4 };
    gint64 flows = symbol_measure(self->machine, require(self, "jamp"));
    if (flows > MOST_FLOWS)
        machine_refuse(self->machine, "the process passes the limit of %d colour flows", MOST_FLOWS);
    if (symbol_measure(self->machine, require(self, "amp")) > MOST_AMPLITUDES)
        machine_refuse(self->machine, "the process passes the limit of %d amplitudes", MOST_AMPLITUDES);
    self->machine->extra_steps = STEPS_A_PAIR * (guint64)(flows * flows);
}

void read_amplitudes(reader *owner)
{
    workspace *space = owner->machine->space;
    run self = {.reader = owner, .machine = owner->machine};
    self.matrix = machine_unit(self.machine, workspace_printf(space, "matrix%s", owner->number));
    self.machine->where = self.matrix->where;
    self.p = require(&self, "p");
    self.nhel = require(&self, "nhel");
    self.amp = require(&self, "amp");
    self.jamp = require(&self, "jamp");
    self.w = require(&self, "w");
    require(&self, "w")->is_sealed = TRUE;
    if (!self.p->is_dummy || !self.nhel->is_dummy)
        machine_refuse(self.machine, "P and NHEL are not arguments of %s", self.matrix->name);
    check_size(&self);
    reader_fix(owner, self.matrix, "init_mode", value_logical(SCALAR_ZERO));
    reader_fix(owner, self.matrix, "sde_strat", value_integer(1));

    /* The first call sets the widths. The second shows that nothing else lasts from call to call. */
    run_matrix(&self);
    value sum = run_matrix(&self);
    if (!sum.is_form || sum.type != TYPE_REAL)
        machine_refuse(self.machine, "%s does not return a sum of squared amplitudes", self.matrix->name);

    process *result = owner->process;
    result->flows = workspace_list(space);
    result->squares = workspace_array(space, sizeof(square));
    result->colour_weights = workspace_array(space, sizeof(colour_weight));
    collect_squares(&self);
    collect_colour_weights(&self);
    collect_colour_sum(&self, sum.form, NULL);
    result->colour_matrix = WORKSPACE_NEW(space, double, (gsize)result->flows->len * result->flows->len);
    collect_colour_sum(&self, sum.form, result->colour_matrix);
}
