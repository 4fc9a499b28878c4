/* Runs the routine of an external wavefunction, for each of its leg's helicities. */
#include "compiler/reader/reader.h"

guint wavefunction_length(reader *self, const value *cells)
{
    guint length = 0;
    for (guint i = 0; i < 2 + PLAN_MOST_COMPONENTS; i++) {
        if (cells[i].type == TYPE_NONE)
            continue;
        if (cells[i].type != TYPE_COMPLEX || cells[i].is_form || cells[i].single || length != i)
            machine_refuse(self->machine, "the routine leaves a component of its wavefunction unset");
        length++;
    }
    if (length < 3)
        machine_refuse(self->machine, "the routine does not make a wavefunction");
    return length - 2;
}

void wavefunction_pack_momentum(value *cells, const scalar *momentum)
{
    cells[0] = value_complex((complex_scalar){momentum[0], momentum[3]});
    cells[1] = value_complex((complex_scalar){momentum[1], momentum[2]});
}

static void check_momentum(reader *self, guint leg, const value *cells, const value *given)
{
    int *sign = &self->process->legs[leg].momentum_sign;
    if (!*sign)
        *sign = cells[0].number.re == given[0].number.re ? 1 : -1;
    scalar momentum[4];
    value expected[2];
    for (int i = 0; i < 4; i++)
        momentum[i] = *sign > 0 ? given[i].number.re : scalar_negate(given[i].number.re);
    wavefunction_pack_momentum(expected, momentum);
    if (cells[0].integer != expected[0].integer || cells[1].integer != expected[1].integer)
        machine_refuse(self->machine, "the wavefunction does not carry its leg's momentum");
}

static const wavefunction *run_states(reader *self, const char *routine, const reference *given, guint count,
                                      guint leg, guint helicity)
{
    workspace *space = self->machine->space;
    const external_leg *states = &self->process->legs[leg];
    wavefunction *result = WORKSPACE_NEW(space, wavefunction, 1);
    result->leg = leg;
    result->states = WORKSPACE_NEW(space, complex_scalar, (gsize)states->state_count * PLAN_MOST_COMPONENTS);
    const value *momentum = reader_momenta(self) + 4 * (gsize)leg;
    for (guint state = 0; state < states->state_count; state++) {
        reference *arguments = WORKSPACE_NEW(space, reference, count);
        for (guint i = 1; i + 1 < count; i++) {
            value argument = i == helicity ? value_integer(states->helicities[state]) : *given[i].cells;
            arguments[i] = (reference){workspace_copy(space, &argument, sizeof argument), 1, NULL};
        }
        value *cells = WORKSPACE_NEW(space, value, 2 + PLAN_MOST_COMPONENTS);
        arguments[0] = (reference){workspace_copy(space, momentum, 4 * sizeof(value)), 4, NULL};
        arguments[count - 1] = (reference){cells, 2 + PLAN_MOST_COMPONENTS, NULL};
        machine_call(self->machine, machine_unit(self->machine, routine), arguments, count);

        guint length = wavefunction_length(self, cells);
        if (state && length != result->component_count)
            machine_refuse(self->machine, "the wavefunction's length depends on its helicity");
        result->component_count = length;
        check_momentum(self, leg, cells, momentum);
        for (guint i = 0; i < length; i++)
            result->states[state * length + i] = cells[2 + i].number;
    }
    return result;
}

const wavefunction *read_wavefunction(reader *self, const char *routine, const reference *arguments,
                                      guint count, guint leg, guint helicity)
{
    guint marks[MOST_ARGUMENTS] = {leg + 1};
    if (helicity)
        marks[helicity] = 1;
    void **known = reader_recall(self, routine, arguments, marks, count);
    if (!*known)
        *known = (wavefunction *)run_states(self, routine, arguments, count, leg, helicity);
    return *known;
}
