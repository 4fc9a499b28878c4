/* Turns the rows of steps into tasks: from the words that steps.h lists to the fields that work.h does. */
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

void put_field(table_maker *self, uint64_t field)
{
    self->overflows |= field > gpu_largest_field(self->result);
    *LIST_APPEND(self, fields, uint32_t) = (uint32_t)field;
    last_task(self)->fields.count++;
}

void put_place(table_maker *self, uint64_t offset)
{
    put_field(self, offset / self->pair_bytes);
}

static void put_places(table_maker *self, const uint32_t *offsets, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        put_place(self, offsets[i]);
}

void fill_packet(table_maker *self, uint32_t place)
{
    while ((HEAD_FIELDS + last_task(self)->fields.count) % PACKET_FIELDS != place)
        put_field(self, 0);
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
static uint32_t find_factor(table_maker *self, const uint32_t *real, const uint32_t *imaginary)
{
    uint32_t words[QUAD_WORDS] = {0};
    const size_t size = self->pair_bytes / 2;
    if (real)
        memcpy(words, real, size);
    if (imaginary)
        memcpy((char *)words + size, imaginary, size);
    return find_coefficients(self, words, 1);
}

static void put_weight(table_maker *self, uint32_t coefficient, bool is_first)
{
    put_field(self, 2 * (uint64_t)coefficient + is_first);
}

static void put_share(table_maker *self, const uint32_t *share)
{
    put_field(self, share[0]);
    put_weight(self, find_coefficients(self, (const uint32_t[QUAD_WORDS]){share[2], share[3]}, 1),
               share[1] != 0);
}

static void put_shape(table_maker *self, uint32_t components, uint64_t length)
{
    put_field(self, components | length << COMPONENT_BITS);
}

/* An odd term is taken a second time, times zero. */
static void encode_sum(table_maker *self, const uint32_t *row, uint32_t components)
{
    const uint32_t terms = row[1] + row[2], length = (terms + 1) / 2;
    for (uint32_t first = 0, count = 4; first < components; first += count) {
        while (count > components - first)
            count /= 2;
        begin_task(self,
                   count == 4   ? TASK_SUM_OF_4
                   : count == 2 ? TASK_SUM_OF_2
                                : TASK_SUM_OF_1,
                   50 + length * (80 + 50 * count));
        put_place(self, row[0] + first * GPU_LINE);
        put_field(self, length);
        for (size_t i = 0; i < 2 * (size_t)length; i++) {
            const uint32_t *term = row + QUAD_WORDS * (i < terms ? i + 1 : i);
            put_place(self, term[0] + first * GPU_LINE);
            put_field(self, find_factor(self, i < row[1] ? term + 2 : NULL,
                                        i >= row[1] && i < terms ? term + 2 : NULL));
        }
    }
}

static void encode_dots(table_maker *self, bool in_line, const uint32_t *header, const uint32_t *row,
                        uint32_t side, uint32_t components)
{
    const uint32_t count = side * side, *positions = row + 2 * (size_t)side;
    const bool stores = in_line && header[1];
    const uint32_t targets = stores ? 0 : header[1];
    begin_task(self, (stores ? TASK_STORED_BLOCK : TASK_BLOCK) + (side == 1),
               100 + 30 * count * components + targets * (60 + 35 * count));
    put_places(self, row, 2 * side);
    put_shape(self, components, targets);
    put_field(self, header[0] ? positions[count] / self->pair_bytes + 1 : 0);
    for (uint32_t i = 0; i < count; i++)
        put_place(self, positions[i] + (stores ? header[QUAD_WORDS] : 0));
    for (size_t i = 1; i <= targets; i++) {
        const uint32_t *target = header + QUAD_WORDS * i, imaginary = target[1] & TARGET_IMAGINARY;
        if (i == 1)
            fill_packet(self, HALF_PACKET);
        put_place(self, target[0]);
        put_weight(self, find_factor(self, imaginary ? NULL : target + 2, imaginary ? target + 2 : NULL),
                   target[1] & TARGET_FIRST);
    }
}

static void encode_gram(table_maker *self, const uint32_t *row, uint32_t components)
{
    const uint32_t states = row[1], each = components % 2 == 0 && states % HALF_PACKET == 0 ? HALF_PACKET : 1;
    begin_task(self, each > 1 ? TASK_GRAM_BY_FOURS : TASK_GRAM,
               states * (160 / each + 10 * components * components));
    put_place(self, row[0]);
    put_shape(self, components, states / each);
    for (uint32_t i = 0; i < states; i++) {
        put_place(self, row[2 + i]);
        for (uint32_t empty = each; empty < HALF_PACKET; empty++)
            put_field(self, 0);
    }
}

static void encode_total(table_maker *self, const uint32_t *row)
{
    const uint32_t count = row[SHARE_WORDS], length = (count + HALF_PACKET - 1) / HALF_PACKET;
    begin_task(self, TASK_TOTAL, MEMORY_CYCLES + 300 * length);
    put_share(self, row);
    put_field(self, length);
    fill_packet(self, HALF_PACKET);
    for (uint32_t i = 0; i < HALF_PACKET * length; i++)
        put_field(self, i < count ? row[SHARE_WORDS + 1 + i] / self->pair_bytes + 1 : 0);
}

static void encode_square(table_maker *self, const uint32_t *row)
{
    begin_task(self, TASK_SQUARE, 200 * row[1]);
    put_place(self, row[0]);
    put_field(self, row[1]);
    for (size_t i = 0; i < row[1]; i++) {
        const uint32_t *term = row + 2 + (3 + 2 * COEFFICIENT_WORDS) * i;
        put_places(self, term, 2);
        put_field(self, term[2]);
        put_field(self, find_factor(self, term + 3, term + 3 + COEFFICIENT_WORDS));
    }
}

static void encode_row(table_maker *self, const schedule *slice, const step *rows, const uint32_t *row,
                       uint32_t length)
{
    switch ((step_kind)rows->kind) {
    case STEP_INPUT:
        begin_task(self, rows->detail == PLAN_VALUE_MOMENTUM ? TASK_MOMENTUM : TASK_PARAMETER, MEMORY_CYCLES);
        put_place(self, row[0]);
        put_field(self,
                  rows->detail == PLAN_VALUE_TMIN ? 0 : row[1] + (rows->detail == PLAN_VALUE_PARAMETER));
        put_field(self, self->is_for_next_tile);
        break;
    case STEP_CODELET:
        begin_task(self, TASK_CODELET + rows->detail, 50 * length + 4 * rows->row_flops);
        put_places(self, row, length);
        break;
    case STEP_SUM:
        encode_sum(self, row, rows->detail);
        break;
    case STEP_BLOCK:
    case STEP_DOT:
        encode_dots(self, slice->in_line.is_used, slice->words + rows->first_word, row,
                    rows->kind == STEP_BLOCK ? 2 : 1, rows->detail);
        break;
    case STEP_GRAM:
        encode_gram(self, row, rows->detail);
        break;
    case STEP_TRACE:
        begin_task(self, TASK_TRACE, 35 * rows->detail * rows->detail);
        put_share(self, row);
        put_places(self, row + SHARE_WORDS, 2);
        put_field(self, rows->detail);
        break;
    case STEP_SQUARE:
        encode_square(self, row);
        break;
    case STEP_TOTAL:
        encode_total(self, row);
        break;
    case STEP_CLEAR:
        begin_task(self, TASK_CLEAR, 0);
        put_place(self, row[0]);
        break;
    case STEP_EXPORT:
        begin_task(self, TASK_EXPORT, 50);
        put_field(self, row[0]);
        put_place(self, row[1]);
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
