/* Turns expressions into a codelet's instructions. Sums become chains of fused multiply-adds, in an order
 * that follows from their shape alone, so the same vertex with another coupling gives the same codelet. */
#include "compiler/emit/codelet.h"

#include <string.h>

typedef struct note {
    guint uses;
    guint shape;       /* a hash that ignores signs and the identity of parameters */
    guint instruction; /* an argument that refers to its result, plus 1; 0 until it is emitted */
} note;

typedef struct builder {
    scalar_graph *graph;
    plan_stage stage;
    GHashTable *boundary, *notes;
    GArray *instructions;
    excerpt result;
} builder;

codelet_library *codelet_library_new(workspace *space)
{
    codelet_library made = {space, workspace_list(space), memo_new(space)};
    return workspace_copy(space, &made, sizeof made);
}

static gboolean is_invariant(const builder *self, const scalar_node *node)
{
    return self->stage == PLAN_STAGE_CURRENT && node->operation != PLAN_CONSTANT &&
           !(node->dependence & DEPENDS_ON(INPUT_COMPONENT));
}

/* What the codelet does to get the node: PLAN_LOAD for all that comes from outside. */
static plan_operation operation_of(const builder *self, scalar a)
{
    const scalar_node *node = scalar_look(self->graph, a);
    gboolean given = is_invariant(self, node) ||
                     (self->boundary && g_hash_table_contains(self->boundary, GUINT_TO_POINTER(a & ~1u)));
    return given ? PLAN_LOAD : node->operation;
}

static note *note_of(const builder *self, scalar a)
{
    return g_hash_table_lookup(self->notes, GUINT_TO_POINTER(a & ~1u));
}

static guint scramble(guint bits)
{
    bits = (bits ^ bits >> 15) * 0x2c1b3c6du;
    return bits ^ bits >> 13;
}

static guint survey(builder *self, scalar a)
{
    note *own = note_of(self, a);
    if (!own) {
        g_hash_table_insert(self->notes, GUINT_TO_POINTER(a & ~1u), own = g_new0(note, 1));
        const scalar_node *node = scalar_look(self->graph, a);
        plan_operation operation = operation_of(self, a);
        guint shape = operation;
        if (node->operation == PLAN_LOAD && node->arguments[0] != INPUT_PARAMETER &&
            !is_invariant(self, node))
            shape += 64 * (1 + node->arguments[2] +
                           (node->arguments[0] == INPUT_EVENT_MOMENTUM ? 0 : 128 * node->arguments[1]));
        for (int i = 0; i < plan_arity(operation); i++)
            shape += scramble(survey(self, node->arguments[i]) + 1);
        own->shape = shape;
    }
    own->uses++;
    return own->shape;
}

guint codelet_put(GArray *instructions, plan_operation operation, guint a, guint b, guint c)
{
    g_array_append_vals(instructions, &(plan_instruction){operation, a, b, c}, 1);
    return 2 * (instructions->len - 1);
}

static guint operand_number(builder *self, scalar operand)
{
    GArray *operands = self->result.operands;
    for (guint i = 0; i < operands->len; i++)
        if (g_array_index(operands, scalar, i) == operand)
            return i + 1;
    g_array_append_val(operands, operand);
    return operands->len;
}

static guint emit_load(builder *self, scalar a)
{
    const scalar_node *node = scalar_look(self->graph, a);
    if (is_invariant(self, node)) {
        g_array_append_val(self->result.invariants, a);
        return codelet_put(self->instructions, PLAN_LOAD, operand_number(self, SCALAR_ZERO),
                           self->result.invariants->len - 1, 0);
    }
    if (node->operation != PLAN_LOAD)
        return codelet_put(self->instructions, PLAN_LOAD, operand_number(self, a), 0, 0);
    scalar item = scalar_input(self->graph, node->arguments[0], node->arguments[1], 0);
    return codelet_put(self->instructions, PLAN_LOAD, operand_number(self, item), node->arguments[2], 0);
}

static guint emit(builder *self, scalar a);

/* Emits the two factors, and returns whether their product is to be negated. */
static guint emit_factors(builder *self, scalar a, guint *factors)
{
    const scalar *arguments = scalar_look(self->graph, a)->arguments;
    gboolean swapped = note_of(self, arguments[0])->shape > note_of(self, arguments[1])->shape;
    factors[0] = emit(self, arguments[swapped]);
    factors[1] = emit(self, arguments[!swapped]);
    guint negated = (a ^ factors[0] ^ factors[1]) & 1;
    factors[0] &= ~1u;
    factors[1] &= ~1u;
    return negated;
}

static void list_addends(const builder *self, scalar sum, GArray *addends)
{
    for (int i = 0; i < 2; i++) {
        scalar addend = scalar_look(self->graph, sum)->arguments[i] ^ (sum & 1);
        /* Kinematics keep their brackets, which may be there to avoid a cancellation. */
        gboolean opens = self->stage == PLAN_STAGE_CURRENT && operation_of(self, addend) == PLAN_ADD &&
                         note_of(self, addend)->uses == 1;
        if (opens)
            list_addends(self, addend, addends);
        else
            g_array_append_val(addends, addend);
    }
}

/* Products go last, where each fuses with an addition. */
static int compare_addends(gconstpointer left, gconstpointer right, gpointer data)
{
    scalar a = *(const scalar *)left, b = *(const scalar *)right;
    int order = (operation_of(data, a) == PLAN_MULTIPLY) - (operation_of(data, b) == PLAN_MULTIPLY);
    guint x = note_of(data, a)->shape, y = note_of(data, b)->shape;
    return order ? order : (x > y) - (x < y);
}

static guint emit_sum(builder *self, scalar sum)
{
    g_autoptr(GArray) addends = g_array_new(FALSE, FALSE, sizeof(scalar));
    list_addends(self, sum, addends);
    g_array_sort_with_data(addends, compare_addends, self);
    /* The first addend's sign is taken out, and the result gets it back. */
    guint total = emit(self, g_array_index(addends, scalar, 0)), negated = total & 1;
    total ^= negated;
    for (guint i = 1; i < addends->len; i++) {
        scalar addend = g_array_index(addends, scalar, i) ^ negated;
        if (operation_of(self, addend) == PLAN_MULTIPLY) {
            guint factors[2], sign = emit_factors(self, addend, factors);
            total = codelet_put(self->instructions, PLAN_MULTIPLY_ADD, factors[0] ^ sign, factors[1], total);
        } else {
            total = codelet_put(self->instructions, PLAN_ADD, total, emit(self, addend), 0);
        }
    }
    return total ^ negated;
}

static guint emit_node(builder *self, scalar a)
{
    const scalar_node *node = scalar_look(self->graph, a);
    plan_operation operation = operation_of(self, a);
    guint32 arguments[3] = {0};
    guint negated = 0;
    if (operation == PLAN_LOAD)
        return emit_load(self, a);
    if (operation == PLAN_ADD)
        return emit_sum(self, a);
    if (operation == PLAN_CONSTANT)
        memcpy(&arguments[1], &node->constant, sizeof node->constant);
    else if (operation == PLAN_MULTIPLY)
        negated = emit_factors(self, a, arguments);
    else
        for (int i = 0; i < plan_arity(operation); i++)
            arguments[i] = emit(self, node->arguments[i]);
    return codelet_put(self->instructions, operation, arguments[0], arguments[1], arguments[2]) ^ negated;
}

static guint emit(builder *self, scalar a)
{
    note *own = note_of(self, a);
    if (!own->instruction)
        own->instruction = 1 + emit_node(self, a & ~1u);
    return (own->instruction - 1) ^ (a & 1);
}

const codelet *codelet_library_add(codelet_library *library, plan_stage stage, GArray *instructions,
                                   guint operand_count, guint result_size)
{
    guint count = instructions->len;
    g_array_append_vals(instructions, &(plan_instruction){PLAN_OPERATION_COUNT, stage, 0, 0}, 1);
    void **slot = memo_slot(library->known, instructions->data, instructions->len * sizeof(plan_instruction));
    if (*slot)
        return *slot;
    codelet made = {library->codelets->len,
                    stage,
                    operand_count,
                    result_size,
                    0,
                    count,
                    workspace_copy(library->space, instructions->data, count * sizeof(plan_instruction))};
    for (guint i = 0; i < count; i++)
        made.flops += (made.instructions[i].operation >= PLAN_ADD) +
                      (made.instructions[i].operation == PLAN_MULTIPLY_ADD);
    g_ptr_array_add(library->codelets, *slot = workspace_copy(library->space, &made, sizeof made));
    return *slot;
}

excerpt excerpt_expressions(codelet_library *library, scalar_graph *graph, plan_stage stage,
                            const scalar *results, guint count, GHashTable *boundary)
{
    g_autoptr(GHashTable) notes = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GArray) instructions = g_array_new(FALSE, FALSE, sizeof(plan_instruction));
    builder self = {
        graph,
        stage,
        boundary,
        notes,
        instructions,
        {NULL, workspace_array(graph->space, sizeof(scalar)), workspace_array(graph->space, sizeof(scalar))}};
    for (guint i = 0; i < count; i++)
        survey(&self, results[i]);
    for (guint i = 0; i < count; i++)
        codelet_put(self.instructions, PLAN_STORE, emit(&self, results[i]), i, 0);
    self.result.codelet = codelet_library_add(library, stage, instructions, self.result.operands->len, count);
    return self.result;
}
