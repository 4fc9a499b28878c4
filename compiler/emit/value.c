/* Adds constants, codelets and values to a plan, each only once. */
#include "compiler/emit/emitter.h"

guint emit_constant(emitter *self, double complex constant)
{
    const double parts[] = {creal(constant) + 0.0, cimag(constant) + 0.0};
    void **slot = memo_slot(self->known_constants, parts, sizeof parts);
    if (!*slot)
        *slot = GUINT_TO_POINTER(g_array_append_vals(self->constants, parts, 2)->len);
    return GPOINTER_TO_UINT(*slot) - 2;
}

guint emit_value(emitter *self, plan_value_kind kind, guint which, guint size, const plan_operand *operands,
                 guint count)
{
    if (self->values->len == PLAN_MOST_ITEMS)
        refuse(self->space, self->process->where,
               "the process passes the limit of %d helicity states of currents", PLAN_MOST_ITEMS);
    g_autofree plan_operand *key = g_new(plan_operand, count + 1);
    key[0] = (plan_operand){kind, which, size};
    for (guint i = 0; i < count; i++)
        key[1 + i] = operands[i];
    void **slot = memo_slot(self->known_values, key, (count + 1) * sizeof *key);
    if (!*slot) {
        plan_value made = {kind, which, size, {self->operands->len, count}};
        g_array_append_vals(self->operands, operands, count);
        *slot = GUINT_TO_POINTER(g_array_append_val(self->values, made)->len);
    }
    return GPOINTER_TO_UINT(*slot) - 1;
}

static guint parameter_number(emitter *self, const model_parameter *wanted)
{
    for (guint i = 0; i < self->used_parameters->len; i++)
        if (g_array_index(self->used_parameters, model_parameter, i).name == wanted->name)
            return i;
    return g_array_append_vals(self->used_parameters, wanted, 1)->len - 1;
}

guint emit_input(emitter *self, scalar input)
{
    const scalar *place = scalar_look(self->process->graph, input)->arguments;
    if (place[0] == INPUT_EVENT_MOMENTUM)
        return emit_value(self, PLAN_VALUE_MOMENTUM, place[1], 4, NULL, 0);
    if (place[0] == INPUT_TMIN)
        return emit_value(self, PLAN_VALUE_TMIN, 0, 1, NULL, 0);
    const model_parameter *parameter = &g_array_index(self->process->parameters, model_parameter, place[1]);
    return emit_value(self, PLAN_VALUE_PARAMETER, parameter_number(self, parameter), 1, NULL, 0);
}

static guint emit_codelet(emitter *self, const codelet *used)
{
    guint known = GPOINTER_TO_UINT(g_hash_table_lookup(self->local_codelets, used));
    if (!known) {
        plan_codelet made = {
            used->number, used->stage, used->flops, {self->instructions->len, used->instruction_count}};
        g_array_append_vals(self->instructions, used->instructions, used->instruction_count);
        known = g_array_append_val(self->codelets, made)->len;
        g_hash_table_insert(self->local_codelets, (codelet *)used, GUINT_TO_POINTER(known));
    }
    return known - 1;
}

guint emit_excerpt(emitter *self, const excerpt *source, operand_function *provide, const void *data)
{
    plan_operand few[16], *operands = few;
    if (source->operands->len > G_N_ELEMENTS(few))
        operands = WORKSPACE_NEW(self->space, plan_operand, source->operands->len);
    for (guint i = 0; i < source->operands->len; i++) {
        scalar wanted = g_array_index(source->operands, scalar, i);
        const scalar_node *node = scalar_look(self->process->graph, wanted);
        gboolean is_input = node->operation == PLAN_LOAD && node->arguments[0] <= INPUT_EVENT_MOMENTUM;
        operands[i] =
            is_input ? (plan_operand){.value = emit_input(self, wanted)} : provide(self, wanted, data);
    }
    return emit_value(self, PLAN_VALUE_CODELET, emit_codelet(self, source->codelet),
                      source->codelet->result_size, operands, source->operands->len);
}
