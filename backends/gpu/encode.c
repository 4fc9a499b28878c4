/* Turns the rows of steps into tasks: from the structs of steps.h to those of task_format.h. Each task gets a
 * guess at its cycles, by which queues.c balances the workers. */
#include "backends/gpu/table.h"

enum { DISPATCH_CYCLES = 300, MEMORY_CYCLES = 400 };

static task *last_task(const table_maker *self)
{
    return (task *)self->tasks.items + self->tasks.count - 1;
}

void begin_task(table_maker *self, uint32_t kind, uint32_t cycles)
{
    self->overflows |= kind > gpu_largest_field(self->result);
    *LIST_APPEND(self, tasks, task) = (task){kind, DISPATCH_CYCLES + cycles, {self->fields.count, 0}};
}

task_field field_of(table_maker *self, uint64_t number)
{
    self->overflows |= number > gpu_largest_field(self->result);
    return (task_field)number;
}

place_field place_of(table_maker *self, uint64_t offset)
{
    return field_of(self, offset / self->pair_bytes);
}

static optional_field optional_place(table_maker *self, bool exists, uint32_t offset)
{
    return exists ? field_of(self, offset / self->pair_bytes + 1) : 0;
}

static shape_field shape_of(table_maker *self, uint32_t components, uint64_t item_count)
{
    return field_of(self, components | item_count << COMPONENT_BITS);
}

static weight_field weight_of(table_maker *self, factor_field factor, bool is_first)
{
    return field_of(self, 2 * (uint64_t)factor + is_first);
}

void put_fields(table_maker *self, const task_field *fields, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        *LIST_APPEND(self, fields, task_field) = field_of(self, fields[i]);
    last_task(self)->fields.count += count;
}

static void begin_list(table_maker *self)
{
    while ((HEAD_FIELDS + last_task(self)->fields.count) % PACKET_FIELDS != HALF_PACKET)
        PUT_FIELDS(self, task_field, 0);
}

uint32_t find_coefficients(table_maker *self, const uint32_t *words, uint32_t quads)
{
    const size_t size = QUAD_WORDS * sizeof *words;
    for (uint32_t index = 0; index + quads <= self->coefficients.count; index++)
        if (memcmp((const char *)self->coefficients.items + index * size, words, quads * size) == 0)
            return index;
    for (size_t i = 0; i < quads; i++)
        memcpy(list_append(self->out_of_memory, &self->coefficients, size), words + i * QUAD_WORDS, size);
    return self->coefficients.count - quads;
}

/* Either part may be NULL. */
static factor_field factor_of(table_maker *self, const coefficient *real, const coefficient *imaginary)
{
    uint32_t words[QUAD_WORDS] = {0};
    const size_t size = self->pair_bytes / 2;
    if (real)
        memcpy(words, real, size);
    if (imaginary)
        memcpy((char *)words + size, imaginary, size);
    return find_coefficients(self, words, 1);
}

static weight_field weight_of_share(table_maker *self, const amp2_share *share)
{
    const uint32_t words[QUAD_WORDS] = {share->weight.words[0], share->weight.words[1]};
    return weight_of(self, find_coefficients(self, words, 1), share->is_first);
}

static void encode_input(table_maker *self, const input_row *row, plan_value_kind kind)
{
    begin_task(self, kind == PLAN_VALUE_MOMENTUM ? TASK_MOMENTUM : TASK_PARAMETER, MEMORY_CYCLES);
    PUT_FIELDS(self, input_task, .result = place_of(self, row->result),
               .which = kind == PLAN_VALUE_TMIN ? 0 : row->which + (kind == PLAN_VALUE_PARAMETER),
               .is_for_next_tile = self->is_for_next_tile);
}

static void encode_codelet(table_maker *self, const step *rows, const codelet_row *row, uint32_t length)
{
    begin_task(self, TASK_CODELET + rows->detail, 50 * length + 4 * rows->row_flops);
    PUT_FIELDS(self, place_field, place_of(self, row->result));
    for (uint32_t i = 0; i < length - WORDS_IN(codelet_row); i++)
        PUT_FIELDS(self, place_field, place_of(self, row->operands[i]));
}

static factor_field factor_of_target(table_maker *self, const flow_target *target)
{
    return target->flags & TARGET_IMAGINARY ? factor_of(self, NULL, &target->factor)
                                            : factor_of(self, &target->factor, NULL);
}

/* Gives one term of a sum_row or a gather_row. */
typedef flow_target term_function(const void *row, uint32_t number);

static flow_target term_of_sum(const void *row, uint32_t number)
{
    const sum_row *sum = row;
    return (flow_target){sum->terms[number].value, number < sum->real_count ? 0 : TARGET_IMAGINARY,
                         sum->terms[number].factor};
}

static flow_target term_of_gather(const void *row, uint32_t number)
{
    return ((const gather_row *)row)->terms[number];
}

/* A task sums 4, 2 or 1 components, two terms at a time. An odd last term is taken again, times zero. */
static void encode_terms(table_maker *self, const void *row, term_function *term_of, uint32_t terms,
                         uint32_t result, uint32_t components)
{
    const uint32_t items = (terms + 1) / 2;
    for (uint32_t first = 0, count = 4; first < components; first += count) {
        while (count > components - first)
            count /= 2;
        const uint32_t shift = first * GPU_LINE;
        begin_task(self,
                   count == 4   ? TASK_SUM_OF_4
                   : count == 2 ? TASK_SUM_OF_2
                                : TASK_SUM_OF_1,
                   50 + items * (80 + 50 * count));
        PUT_FIELDS(self, sum_task, .result = place_of(self, result + shift), .item_count = items);
        begin_list(self);
        for (uint32_t i = 0; i < terms; i += 2) {
            const flow_target one = term_of(row, i),
                              other = i + 1 < terms ? term_of(row, i + 1) : (flow_target){.flow = one.flow};
            const factor_field first_factor = factor_of_target(self, &one);
            PUT_FIELDS(self, sum_item, .first = place_of(self, one.flow + shift),
                       .first_factor = first_factor, .second = place_of(self, other.flow + shift),
                       .second_factor = factor_of_target(self, &other));
        }
    }
}

static void encode_sum(table_maker *self, const sum_row *row, uint32_t components)
{
    encode_terms(self, row, term_of_sum, row->real_count + row->imaginary_count, row->result, components);
}

static void encode_conjugate(table_maker *self, const conjugate_row *row, uint32_t components)
{
    for (uint32_t first = 0; first < components; first += HELD_COMPONENTS) {
        begin_task(self, TASK_CONJUGATE, 150);
        PUT_FIELDS(self, conjugate_task, .result = place_of(self, row->result + first * GPU_LINE),
                   .value = place_of(self, row->value + first * GPU_LINE),
                   .components = components - first < HELD_COMPONENTS ? components - first : HELD_COMPONENTS,
                   .is_negated = row->is_negated);
    }
}

/* Returns false if some term does not fit in a word. */
static bool pack_terms(const table_maker *self, const gather_row *row, uint32_t column, uint32_t *words)
{
    const bool is_single = self->pair_bytes < 2 * sizeof(double);
    for (uint32_t i = 0; i < row->term_count; i++) {
        const flow_target *term = &row->terms[i];
        const uint32_t factor = term->factor.words[!is_single],
                       distance = (term->flow - column) / self->pair_bytes;
        if (factor & TERM_DISTANCE_MASK || (!is_single && term->factor.words[0]) ||
            distance > TERM_DISTANCE_MASK / 2)
            return false;
        words[i] = factor + 2 * distance + (term->flags & TARGET_IMAGINARY);
    }
    return true;
}

static void encode_gather(table_maker *self, const schedule *slice, const gather_row *row, uint32_t lines)
{
    enum { MOST_PACKED_TERMS = 256 };
    const uint32_t column = row->result % slice->colour.flow_stride, count = row->term_count;
    uint32_t words[MOST_PACKED_TERMS] = {0};
    if (count > MOST_PACKED_TERMS || !pack_terms(self, row, column, words)) {
        encode_terms(self, row, term_of_gather, count, row->result, lines);
        return;
    }
    const factor_field terms = find_coefficients(self, words, (count + QUAD_WORDS - 1) / QUAD_WORDS);
    for (uint32_t line = 0; line < lines; line += 2) {
        begin_task(self, TASK_GATHER, 90 * count);
        PUT_FIELDS(self, gather_task, .result = place_of(self, row->result + line * GPU_LINE),
                   .column = place_of(self, column + line * GPU_LINE),
                   .second_line = line + 1 < lines ? place_of(self, GPU_LINE) : 0, .terms = terms,
                   .term_count = count);
    }
}

/* What the rows of a step of dot products have in common. */
typedef struct dots {
    const dots_header *header;
    uint32_t components, target_count;
    bool stores;
} dots;

static dots dots_of(const schedule *slice, const step *rows)
{
    const dots_header *header = (const dots_header *)(slice->words + rows->first_word);
    const bool stores = slice->stores_products && header->target_count;
    return (dots){.header = header,
                  .components = rows->detail,
                  .target_count = stores ? 0 : header->target_count,
                  .stores = stores};
}

static uint32_t cycles_of_dots(dots all, uint32_t products)
{
    return 100 + 30 * products * all.components + all.target_count * (60 + 35 * products);
}

static void put_targets(table_maker *self, dots all)
{
    if (all.target_count)
        begin_list(self);
    for (const flow_target *target = all.header->targets; target < all.header->targets + all.target_count;
         target++) {
        const factor_field factor = factor_of_target(self, target);
        PUT_FIELDS(self, target_item, .flow = place_of(self, target->flow),
                   .weight = weight_of(self, factor, target->flags & TARGET_FIRST));
    }
}

static void encode_block(table_maker *self, const block_row *row, dots all)
{
    begin_task(self, all.stores ? TASK_STORED_BLOCK : TASK_BLOCK, cycles_of_dots(all, 4));
    PUT_FIELDS(self, block_task, .left = {place_of(self, row->left[0]), place_of(self, row->left[1])},
               .right = {place_of(self, row->right[0]), place_of(self, row->right[1])},
               .shape = shape_of(self, all.components, all.target_count),
               .norm = optional_place(self, all.header->makes_norms, row->norm),
               .positions = {place_of(self, row->positions[0]), place_of(self, row->positions[1]),
                             place_of(self, row->positions[2]), place_of(self, row->positions[3])});
    put_targets(self, all);
}

static void encode_conjugate_block(table_maker *self, const conjugate_block_row *row, dots all)
{
    begin_task(self, all.stores ? TASK_STORED_CONJUGATE_BLOCK : TASK_CONJUGATE_BLOCK, cycles_of_dots(all, 3));
    PUT_FIELDS(self, block_task, .left = {place_of(self, row->others[0]), place_of(self, row->others[1])},
               .right = {place_of(self, row->state), row->second},
               .shape = shape_of(self, all.components, all.target_count),
               .positions = {place_of(self, row->positions[0]), place_of(self, row->positions[1]),
                             place_of(self, row->positions[2]), place_of(self, row->positions[3])});
    put_targets(self, all);
}

static void encode_dot(table_maker *self, const dot_row *row, dots all)
{
    begin_task(self, all.stores ? TASK_STORED_DOT : TASK_DOT, cycles_of_dots(all, 1));
    PUT_FIELDS(self, dot_task, .left = place_of(self, row->left), .right = place_of(self, row->right),
               .shape = shape_of(self, all.components, all.target_count),
               .norm = optional_place(self, all.header->makes_norms, row->norm),
               .position = place_of(self, row->position));
    put_targets(self, all);
}

static void encode_panel(table_maker *self, const panel_row *row, task_kind kind, uint32_t components)
{
    begin_task(self, kind, 2 * MEMORY_CYCLES + row->left_count * (100 + 50 * components));
    PUT_FIELDS(self, panel_task, .right = {place_of(self, row->right[0]), place_of(self, row->right[1])},
               .shape = shape_of(self, components, row->left_count));
    for (const panel_left *left = row->lefts; left < row->lefts + row->left_count; left++)
        PUT_FIELDS(self, panel_item, .left = place_of(self, left->state),
                   .positions = {optional_place(self, left->positions[0] != PLAN_NONE, left->positions[0]),
                                 optional_place(self, left->positions[1] != PLAN_NONE, left->positions[1])});
}

static void encode_gram(table_maker *self, const gram_row *row, uint32_t components)
{
    const uint32_t states = row->state_count,
                   each = components % 2 == 0 && states % HALF_PACKET == 0 ? HALF_PACKET : 1;
    begin_task(self, each > 1 ? TASK_GRAM_BY_FOURS : TASK_GRAM,
               states * (160 / each + 10 * components * components));
    PUT_FIELDS(self, gram_task, .result = place_of(self, row->result),
               .shape = shape_of(self, components, states / each));
    begin_list(self);
    for (uint32_t first = 0; first < states; first += each) {
        gram_item item = {{0}};
        for (uint32_t i = 0; i < each; i++)
            item.states[i] = place_of(self, row->states[first + i]);
        put_fields(self, item.states, WORDS_IN(gram_item));
    }
}

static void encode_trace(table_maker *self, const trace_row *row, uint32_t components, bool is_real)
{
    begin_task(self, TASK_TRACE, 35 * components * components);
    PUT_FIELDS(self, trace_task, .entry = row->share.entry, .weight = weight_of_share(self, &row->share),
               .left = place_of(self, row->left), .right = place_of(self, row->right),
               .components = components, .is_real = is_real);
}

static void encode_square(table_maker *self, const square_row *row)
{
    begin_task(self, TASK_SQUARE, 200 * row->term_count);
    PUT_FIELDS(self, square_task, .norm = place_of(self, row->norm), .item_count = row->term_count);
    begin_list(self);
    for (const square_term *term = row->terms; term < row->terms + row->term_count; term++)
        PUT_FIELDS(self, square_item, .left = place_of(self, term->left),
                   .right = place_of(self, term->right), .components = term->components,
                   .factor = factor_of(self, &term->real_factor, &term->imaginary_factor));
}

static void encode_total(table_maker *self, const total_row *row)
{
    const uint32_t items = (row->norm_count + HALF_PACKET - 1) / HALF_PACKET;
    begin_task(self, TASK_TOTAL, MEMORY_CYCLES + 300 * items);
    PUT_FIELDS(self, total_task, .entry = row->share.entry, .weight = weight_of_share(self, &row->share),
               .item_count = items);
    begin_list(self);
    for (uint32_t first = 0; first < row->norm_count; first += HALF_PACKET) {
        total_item item = {{0}};
        for (uint32_t i = 0; i < HALF_PACKET && first + i < row->norm_count; i++)
            item.norms[i] = optional_place(self, true, row->norms[first + i]);
        put_fields(self, item.norms, WORDS_IN(total_item));
    }
}

static void encode_clear(table_maker *self, const clear_row *row)
{
    begin_task(self, TASK_CLEAR, 0);
    PUT_FIELDS(self, clear_task, .place = place_of(self, row->place));
}

static void encode_export(table_maker *self, const export_row *row)
{
    begin_task(self, TASK_EXPORT, 50);
    PUT_FIELDS(self, export_task, .entry = row->entry, .value = place_of(self, row->value));
}

static void encode_store(table_maker *self, const store_row *row, task_kind kind, uint32_t components)
{
    for (uint32_t first = 0; first < components; first += HELD_COMPONENTS) {
        begin_task(self, kind, kind == TASK_SAVE ? 100 : MEMORY_CYCLES);
        PUT_FIELDS(self, store_task, .value = place_of(self, row->value + first * GPU_LINE),
                   .stored = place_of(self, row->stored + first * GPU_LINE),
                   .components = components - first < HELD_COMPONENTS ? components - first : HELD_COMPONENTS);
    }
}

/* `length` counts the row's words. */
static void encode_row(table_maker *self, const schedule *slice, const step *rows, const void *row,
                       uint32_t length)
{
    switch ((step_kind)rows->kind) {
    case STEP_INPUT:
        encode_input(self, row, rows->detail);
        break;
    case STEP_CODELET:
        encode_codelet(self, rows, row, length);
        break;
    case STEP_SUM:
        encode_sum(self, row, rows->detail);
        break;
    case STEP_CONJUGATE:
        encode_conjugate(self, row, rows->detail);
        break;
    case STEP_CONJUGATE_BLOCK:
        encode_conjugate_block(self, row, dots_of(slice, rows));
        break;
    case STEP_BLOCK:
        encode_block(self, row, dots_of(slice, rows));
        break;
    case STEP_DOT:
        encode_dot(self, row, dots_of(slice, rows));
        break;
    case STEP_PANEL:
    case STEP_PANEL_BY_PARTS:
        encode_panel(self, row, rows->kind == STEP_PANEL ? TASK_PANEL : TASK_PANEL_BY_PARTS, rows->detail);
        break;
    case STEP_GRAM:
        encode_gram(self, row, rows->detail);
        break;
    case STEP_TRACE:
    case STEP_REAL_TRACE:
        encode_trace(self, row, rows->detail, rows->kind == STEP_REAL_TRACE);
        break;
    case STEP_SQUARE:
        encode_square(self, row);
        break;
    case STEP_TOTAL:
        encode_total(self, row);
        break;
    case STEP_CLEAR:
        encode_clear(self, row);
        break;
    case STEP_EXPORT:
        encode_export(self, row);
        break;
    case STEP_GATHER:
        encode_gather(self, slice, row, rows->detail);
        break;
    case STEP_SAVE:
    case STEP_RESTORE:
        encode_store(self, row, rows->kind == STEP_SAVE ? TASK_SAVE : TASK_RESTORE, rows->detail);
        break;
    case STEP_REAL_GRAM:
    case STEP_COLOURS:
    case STEP_MIX:
    case STEP_FETCH:
    case STEP_LANE_GRAM:
    case STEP_REAL_LANE_GRAM:
    case STEP_SORT_OUT:
        break;
    }
}

void encode_step(table_maker *self, const schedule *slice, const step *rows)
{
    const uint32_t *starts = slice->row_words + rows->first_row;
    for (uint32_t i = 0; i < rows->row_count; i++) {
        uint32_t end = i + 1 < rows->row_count ? starts[i + 1] : rows->first_word + rows->word_count;
        encode_row(self, slice, rows, slice->words + starts[i], end - starts[i]);
    }
}
