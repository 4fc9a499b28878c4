/* Prints codelets as C. The text names no instruction set and no precision: backends/codelet.h gives it both.
 */
#include "compiler/emit/codelet.h"

static const char *const stage_names[] = {"KINEMATICS", "SETUP", "CURRENT", "COLOUR", "SINGLE_COLOUR"};
static const char *const stage_types[] = {"wide", "wide", "narrow", "narrow", "packed_float"};

static const char *const functions[PLAN_OPERATION_COUNT] = {[PLAN_RECIPROCAL] = "wide_reciprocal",
                                                            [PLAN_SQRT] = "wide_sqrt",
                                                            [PLAN_ABS] = "wide_abs",
                                                            [PLAN_COPYSIGN] = "wide_copysign",
                                                            [PLAN_LESS] = "wide_less",
                                                            [PLAN_EQUAL] = "wide_equal",
                                                            [PLAN_SELECT] = "wide_select",
                                                            [PLAN_EXP] = "wide_exp",
                                                            [PLAN_LOG] = "wide_log",
                                                            [PLAN_SIN] = "wide_sin",
                                                            [PLAN_COS] = "wide_cos",
                                                            [PLAN_ATAN2] = "wide_atan2"};

static void print_arguments(GString *text, const plan_instruction *instruction, const char *separator)
{
    const guint32 arguments[] = {instruction->a, instruction->b, instruction->c};
    for (int i = 0; i < 3 && i < plan_arity(instruction->operation); i++)
        g_string_append_printf(text, "%s%st%u", i ? separator : "", arguments[i] & 1 ? "-" : "",
                               arguments[i] / 2);
}

static void print_instruction(GString *text, const codelet *owner, guint number)
{
    const plan_instruction *instruction = &owner->instructions[number];
    const char *type = stage_types[owner->stage];
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    if (instruction->operation == PLAN_STORE) {
        g_string_append_printf(text, "    STORE_%s(result, %u, ", stage_names[owner->stage], instruction->b);
        print_arguments(text, instruction, "");
        g_string_append(text, ");\n");
        return;
    }
    g_string_append_printf(text, "    const %s t%u = ", type, number);
    if (instruction->operation == PLAN_CONSTANT) {
        double constant = plan_constant(instruction);
        const char *spelt = isfinite(constant) ? g_ascii_dtostr(digits, sizeof digits, constant)
                            : isnan(constant)  ? "__builtin_nan(\"\")"
                                               : "__builtin_inf()";
        g_string_append_printf(text, "%s_splat(%s)", type, spelt);
    } else if (instruction->operation == PLAN_LOAD) {
        g_string_append_printf(text, "LOAD_%s(operand%u, %u)", stage_names[owner->stage], instruction->a,
                               instruction->b);
    } else if (instruction->operation == PLAN_ADD || instruction->operation == PLAN_MULTIPLY) {
        print_arguments(text, instruction, instruction->operation == PLAN_ADD ? " + " : " * ");
    } else {
        plan_instruction shown = *instruction;
        if (shown.operation == PLAN_MULTIPLY_ADD) {
            g_string_append_printf(text, "%s_%s(", type, shown.a & 1 ? "fnma" : "fma");
            shown.a &= ~1u;
        } else {
            g_string_append_printf(text, "%s(", functions[shown.operation]);
        }
        print_arguments(text, &shown, ", ");
        g_string_append_c(text, ')');
    }
    g_string_append(text, ";\n");
}

static void print_codelet(GString *text, const codelet *printed)
{
    g_string_append_printf(text, "\n/* %u flops */\nCODELET_BODY body%u(CODELET_PART, char *RESTRICT result",
                           printed->flops, printed->number);
    for (guint i = 1; i <= printed->operand_count; i++)
        g_string_append_printf(text, ", const char *RESTRICT operand%u", i);
    g_string_append(text, ")\n{\n");
    for (guint i = 0; i < printed->instruction_count; i++)
        print_instruction(text, printed, i);
    g_string_append_printf(text, "}\nCODELET(%u, %s, %u, %u, %u", printed->number,
                           stage_names[printed->stage], printed->flops, printed->result_size,
                           printed->operand_count + 1);
    for (guint i = 1; i <= printed->operand_count; i++)
        g_string_append_printf(text, ", OPERAND(%u)", i);
    g_string_append(text, ")\n");
}

char *codelet_library_print(const codelet_library *library)
{
    GString *text = g_string_new("/* Written by madwarp: the codelets of one directory. */\n");
    for (guint i = 0; i < library->codelets->len; i++)
        print_codelet(text, library->codelets->pdata[i]);
    g_string_append(text, "\n#define EACH_CODELET(DO)");
    for (guint i = 0; i < library->codelets->len; i++)
        g_string_append_printf(text, "%sDO(%u)", i % 12 ? " " : " \\\n    ", i);
    return g_string_free(g_string_append_c(text, '\n'), FALSE);
}
