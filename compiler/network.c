/* Makes currents, each only once. */
#include "compiler/network.h"

network *network_new(const process *source)
{
    workspace *space = source->space;
    network made = {source, workspace_list(space), workspace_list(space), memo_new(space), memo_new(space)};
    return workspace_copy(space, &made, sizeof made);
}

static double tidy(double part, double size)
{
    const double denominator = 2 * 2 * 2 * 2 * 2 * 2 * 3 * 3 * 3 * 3 * 5 * 7;
    double simple = rint(part * denominator) / denominator;
    return fabs(part - simple) <= 1e-13 * size ? simple + 0.0 : part;
}

double complex tidy_coefficient(double complex coefficient)
{
    return CMPLX(tidy(creal(coefficient), cabs(coefficient)), tidy(cimag(coefficient), cabs(coefficient)));
}

static current *intern(network *self, current made, const void *key, gsize key_size)
{
    workspace *space = self->process->space;
    void **slot = memo_slot(self->known, key, key_size);
    if (*slot)
        return *slot;
    made.number = self->currents->len;
    for (guint i = 0; i < made.part_count; i++)
        made.legs |= made.parts[i]->legs;
    made.parts = workspace_copy(space, made.parts, made.part_count * sizeof(current *));
    if (made.coefficients)
        made.coefficients =
            workspace_copy(space, made.coefficients, made.part_count * sizeof(double complex));
    g_ptr_array_add(self->currents, *slot = workspace_copy(space, &made, sizeof made));
    return *slot;
}

current *network_external(network *self, const wavefunction *external)
{
    const void *key[] = {external};
    return intern(self,
                  (current){.legs = 1u << external->leg,
                            .component_count = external->component_count,
                            .external = external},
                  key, sizeof key);
}

current *network_apply(network *self, const rule *applied, current *const *parts)
{
    const void *key[1 + MOST_VERTEX_LEGS] = {applied};
    for (guint i = 0; i < applied->input_count; i++)
        key[1 + i] = parts[i];
    current made = {.component_count = applied->component_count,
                    .rule = applied,
                    .part_count = applied->input_count,
                    .parts = (current **)parts};
    return intern(self, made, key, sizeof key);
}

/* `parts` holds a term of each of the inputs before `place`. */
static void multiply_from(network *self, GArray *terms, const rule *applied, const GArray *const *inputs,
                          current **parts, guint place, double complex factor)
{
    if (place == applied->input_count) {
        g_array_append_vals(terms, &(scaled_current){factor, network_apply(self, applied, parts)}, 1);
        return;
    }
    for (guint i = 0; i < inputs[place]->len; i++) {
        const scaled_current *term = &g_array_index(inputs[place], scaled_current, i);
        parts[place] = term->current;
        multiply_from(self, terms, applied, inputs, parts, place + 1, factor * term->factor);
    }
}

void network_multiply_out(network *self, GArray *terms, const rule *applied, const GArray *const *inputs,
                          double complex factor)
{
    multiply_from(self, terms, applied, inputs, (current *[MOST_VERTEX_LEGS]){0}, 0, factor);
}

static int compare_scaled_currents(const void *left, const void *right)
{
    guint a = ((const scaled_current *)left)->current->number,
          b = ((const scaled_current *)right)->current->number;
    return (a > b) - (a < b);
}

void collect_scaled_currents(GArray *addends)
{
    g_array_sort(addends, compare_scaled_currents);
    guint kept = 0;
    for (guint next = 0; next < addends->len;) {
        scaled_current sum = {0, g_array_index(addends, scaled_current, next).current};
        double size = 0;
        for (; next < addends->len && g_array_index(addends, scaled_current, next).current == sum.current;
             next++) {
            sum.factor += g_array_index(addends, scaled_current, next).factor;
            size += cabs(g_array_index(addends, scaled_current, next).factor);
        }
        if (cabs(sum.factor) > 1e-13 * size)
            g_array_index(addends, scaled_current, kept++) = sum;
    }
    g_array_set_size(addends, kept);
}

scaled_current network_sum(network *self, const scaled_current *terms, guint count)
{
    if (count == 1)
        return terms[0];
    /* Sums that differ by a factor are one current, in which the first of the smallest coefficients is 1.
     * What is taken out is then mostly a sign or i, with which a flow adds for less than with a factor such
     * as 2. */
    double complex common = terms[0].factor;
    for (guint i = 1; i < count; i++)
        common = cabs(terms[i].factor) < (1 - 1e-9) * cabs(common) ? terms[i].factor : common;
    g_autofree current **parts = g_new(current *, count);
    g_autofree double complex *coefficients = g_new(double complex, count);
    g_autofree double *key = g_new(double, 3 * (gsize)count);
    for (gsize i = 0; i < count; i++) {
        parts[i] = terms[i].current;
        coefficients[i] = tidy_coefficient(terms[i].factor / common);
        key[3 * i] = parts[i]->number;
        key[3 * i + 1] = creal(coefficients[i]);
        key[3 * i + 2] = cimag(coefficients[i]);
    }
    current made = {.component_count = terms[0].current->component_count,
                    .part_count = count,
                    .parts = parts,
                    .coefficients = coefficients};
    return (scaled_current){common, intern(self, made, key, 3 * sizeof(double) * count)};
}
