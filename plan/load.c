/* Checks a plan's bytes, so that the backends can follow its indices without looking. */
#include "plan/load.h"

#include "base/error.h"
#include "plan/arithmetic.h"

enum { MOST_OPERANDS = 1 << 16 };

static bool within(plan_range range, uint32_t count)
{
    return range.first <= count && range.count <= count - range.first;
}

static bool is_constant(const plan *self, uint32_t index)
{
    return index % 2 == 0 && within((plan_range){index, 2}, self->header->constants.count);
}

static bool is_text(const plan *self, uint32_t index)
{
    return index < self->header->text.count && self->text[self->header->text.count - 1] == '\0';
}

static uint32_t reals_in_operand(const plan *self, const plan_value *value, uint32_t number)
{
    const plan_operand *operand = &self->operands[value->operands.first + number];
    return self->values[operand->value].size - operand->offset;
}

static bool instructions_fit(const plan *self, const plan_value *value)
{
    const plan_codelet *codelet = &self->codelets[value->which];
    const plan_instruction *instructions = &self->instructions[codelet->instructions.first];
    for (uint32_t i = 0; i < codelet->instructions.count; i++) {
        const plan_instruction *next = &instructions[i];
        if (next->operation == PLAN_STORE && next->b >= value->size)
            return false;
        if (next->operation != PLAN_LOAD)
            continue;
        if (next->a == 0 || next->a > value->operands.count)
            return false;
        if (next->b >= reals_in_operand(self, value, next->a - 1))
            return false;
    }
    return true;
}

/* The states of a current follow each other, and mostly have one codelet and one shape. */
static bool fits_like_a_neighbour(const plan *self, uint32_t index)
{
    enum { NEIGHBOURS = 4 };
    const plan_value *value = &self->values[index];
    for (const plan_value *other = value - (index < NEIGHBOURS ? index : NEIGHBOURS); other < value;
         other++) {
        bool is_alike = other->kind == value->kind && other->which == value->which &&
                        other->size == value->size && other->operands.count == value->operands.count;
        for (uint32_t i = 0; is_alike && i < value->operands.count; i++)
            is_alike = reals_in_operand(self, other, i) == reals_in_operand(self, value, i);
        if (is_alike)
            return true;
    }
    return false;
}

static bool codelet_is_sound(const plan *self, const plan_codelet *codelet)
{
    if (codelet->stage > PLAN_STAGE_CURRENT ||
        !within(codelet->instructions, self->header->instructions.count))
        return false;
    for (uint32_t i = 0; i < codelet->instructions.count; i++) {
        const plan_instruction *next = &self->instructions[codelet->instructions.first + i];
        const uint32_t arguments[] = {next->a, next->b, next->c};
        if (next->operation >= PLAN_OPERATION_COUNT)
            return false;
        for (int j = 0; j < plan_arity(next->operation); j++)
            if (arguments[j] / 2 >= i)
                return false;
    }
    return true;
}

static bool value_is_sound(const plan *self, uint32_t index)
{
    const plan_header *header = self->header;
    const plan_value *value = &self->values[index];
    if (!within(value->operands, header->operands.count) || value->operands.count > MOST_OPERANDS ||
        value->size == 0 || value->size > MOST_OPERANDS)
        return false;
    for (uint32_t i = 0; i < value->operands.count; i++) {
        const plan_operand *operand = &self->operands[value->operands.first + i];
        plan_range used = {operand->offset, value->kind == PLAN_VALUE_SUM ? value->size : 1};
        if (operand->value >= index || operand->offset % 2 ||
            !within(used, self->values[operand->value].size) ||
            (value->kind == PLAN_VALUE_SUM && !is_constant(self, operand->coefficient)))
            return false;
    }
    switch (value->kind) {
    case PLAN_VALUE_MOMENTUM:
        return value->which < header->leg_count && value->size == 4;
    case PLAN_VALUE_PARAMETER:
        return value->which < header->parameter_count;
    case PLAN_VALUE_CODELET:
        return value->which < header->codelets.count &&
               (fits_like_a_neighbour(self, index) || instructions_fit(self, value));
    case PLAN_VALUE_SUM:
        return value->size % 2 == 0;
    default:
        return value->kind == PLAN_VALUE_TMIN;
    }
}

static bool current_is_sound(const plan *self, const plan_current *current)
{
    const plan_header *header = self->header;
    if (!within(current->states, header->states.count) ||
        !within((plan_range){current->state_map, header->helicity_count}, header->state_maps.count))
        return false;
    for (uint32_t i = 0; i < header->helicity_count; i++)
        if (self->state_maps[current->state_map + i] >= current->states.count)
            return false;
    for (uint32_t i = 0; i < current->states.count; i++) {
        const plan_state *state = &self->states[current->states.first + i];
        if (!within(state->components, PLAN_MOST_COMPONENTS))
            return false;
        if (state->components.count && (state->value >= header->values.count || state->offset % 2 ||
                                        !within((plan_range){state->offset, 2 * state->components.count},
                                                self->values[state->value].size)))
            return false;
    }
    return true;
}

static bool channel_is_sound(const plan *self, const plan_channel *channel)
{
    for (int i = 0; i < PLAN_STRATEGY_COUNT; i++)
        if (channel->factors[i] != PLAN_NONE && channel->factors[i] >= self->header->values.count)
            return false;
    return channel->diagram < self->header->diagram_count;
}

/* Returns false unless `condition` holds for each `item`, number `i`, of the section. */
#define REQUIRE_EACH(section, condition)                                                                     \
    for (uint32_t i = 0; i < header->section.count; i++) {                                                   \
        __typeof__(self->section) item = &self->section[i];                                                  \
        if (!item || !(condition))                                                                           \
            return false;                                                                                    \
    }

static bool currents_are_sound(const plan *self)
{
    const plan_header *header = self->header;
    REQUIRE_EACH(codelets, codelet_is_sound(self, item))
    REQUIRE_EACH(values, value_is_sound(self, i))
    REQUIRE_EACH(externals,
                 item->value < header->values.count && item->state_size <= self->values[item->value].size / 2)
    REQUIRE_EACH(currents, current_is_sound(self, item))
    REQUIRE_EACH(pairings, item->left < header->currents.count && item->right < header->currents.count &&
                               within(item->targets, header->targets.count))
    return true;
}

static bool sums_are_sound(const plan *self)
{
    const plan_header *header = self->header;
    uint32_t flows = header->flow_count;
    REQUIRE_EACH(targets, item->flow < flows && is_constant(self, item->coefficient))
    REQUIRE_EACH(square_terms, item->pairing < header->pairings.count && is_constant(self, item->coefficient))
    REQUIRE_EACH(squares, item->diagram < header->diagram_count && is_constant(self, item->weight) &&
                              item->terms.count && within(item->terms, header->square_terms.count))
    REQUIRE_EACH(mixtures, item->flow < flows && is_constant(self, item->coefficient))
    REQUIRE_EACH(colour_products,
                 item->a < flows && item->b < flows && within(item->mixture, header->mixtures.count))
    REQUIRE_EACH(colour_weights, item->colour < header->colour_count &&
                                     item->product < header->colour_products.count &&
                                     is_constant(self, item->weight))
    REQUIRE_EACH(orbit_flows, *item < flows)
    REQUIRE_EACH(orbits, within(*item, header->orbit_flows.count) && __builtin_popcount(item->count) == 1 &&
                             item->count <= PLAN_LARGEST_ORBIT)
    REQUIRE_EACH(colour_entries, item->row < flows && item->column < flows && is_constant(self, item->weight))
    REQUIRE_EACH(colour_groups, within(*item, header->colour_entries.count))
    REQUIRE_EACH(channels, channel_is_sound(self, item))
    return true;
}

static bool header_is_sound(const plan *self)
{
    const plan_header *header = self->header;
    for (const plan_recipe *recipe = header->recipes; recipe < header->recipes + PLAN_STRATEGY_COUNT;
         recipe++)
        if (!within(recipe->pairings, header->pairings.count) ||
            !within(recipe->squares, header->squares.count) ||
            (recipe->flow_codelet.number != PLAN_NONE && header->flow_count > PLAN_MOST_FLOWS_IN_LINE) ||
            (recipe->refusal != PLAN_NONE && !is_text(self, recipe->refusal)))
            return false;
    return header->leg_count && header->helicity_count && header->average && header->colour_groups.count &&
           header->colour_groups.count <= PLAN_MOST_COLOUR_GROUPS &&
           header->parameter_count <= header->values.count && header->flow_count <= PLAN_MOST_ITEMS &&
           header->colour_count <= PLAN_MOST_ITEMS && header->diagram_count <= PLAN_MOST_ITEMS &&
           header->helicities.count == (uint64_t)header->helicity_count * header->leg_count &&
           header->colour_allowed.count == (uint64_t)header->config_count * header->colour_count;
}

int plan_load(plan *self, const char *bytes, size_t size, madwarp_error *error)
{
    const plan_header *header = self->header = (const plan_header *)(const void *)bytes;
    if (size < 2 * sizeof(uint32_t) || header->magic != PLAN_MAGIC)
        return madwarp_error_set(error, "the kernels hold no plan: build them again");
    if (header->version != PLAN_VERSION)
        return madwarp_error_set(error,
                                 "the plan has format %u and madwarp %s reads format %u: attach or compile "
                                 "again with this release",
                                 header->version, madwarp_version(), PLAN_VERSION);
    bool sound = size >= sizeof *header;
#define SECTION(type, name)                                                                                  \
    sound = sound && header->name.first % 8 == 0 && header->name.first <= size &&                            \
            header->name.count <= (size - header->name.first) / sizeof(type);                                \
    self->name = sound ? (const type *)(const void *)(bytes + header->name.first) : NULL;
    PLAN_SECTIONS(SECTION)
#undef SECTION
    if (!sound || !header_is_sound(self) || !currents_are_sound(self) || !sums_are_sound(self))
        return madwarp_error_set(error, "the plan is damaged: build the kernels again");
    return 0;
}
