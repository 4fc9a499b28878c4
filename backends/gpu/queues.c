/* Deals tasks out to queues. A level's tasks are grouped into *bundles* of one kind, which a hardware warp
 * does at once. The longest go first, each to the warp that has least to do. */
#include "backends/gpu/table.h"

typedef struct bundle {
    plan_range tasks;
    uint32_t cycles, packets, flags;
    uint32_t queue, first_packet;
} bundle;

/* The queues of one hardware warp, for one launch. */
typedef struct queue {
    uint32_t cycles; /* in the open level */
    uint32_t newest; /* bundle, plus 1 */
    uint32_t packets, loop_packet;
    uint64_t start;
} queue;

static int compare_tasks(const void *left, const void *right)
{
    const task *a = left, *b = right;
    int order = compare_numbers(a->kind, b->kind);
    order = order ? order : compare_numbers(b->cycles, a->cycles);
    return order ? order : compare_numbers(a->fields.first, b->fields.first);
}

static int compare_bundles(const void *left, const void *right)
{
    const bundle *a = left, *b = right;
    int order = compare_numbers(b->cycles, a->cycles);
    return order ? order : compare_numbers(a->tasks.first, b->tasks.first);
}

static bundle *bundle_at(const table_maker *self, uint32_t number)
{
    return (bundle *)self->bundles.items + number;
}

static uint32_t first_queue(const table_maker *self)
{
    return self->launches.count ? ((uint32_t *)self->launches.items)[self->launches.count - 1] : 0;
}

static void make_bundles(table_maker *self)
{
    task *tasks = self->tasks.items;
    const uint32_t first = self->bundles.count;
    if (!has_one_worker(self->result))
        qsort(tasks + self->first_task, self->tasks.count - self->first_task, sizeof *tasks, compare_tasks);
    bundle *open = NULL;
    for (uint32_t i = self->first_task; i < self->tasks.count; i++) {
        if (!open || open->tasks.count == self->result->warp_tasks || tasks[i].kind != tasks[i - 1].kind)
            *(open = LIST_APPEND(self, bundles, bundle)) =
                (bundle){.tasks = {i, 0}, .cycles = tasks[i].cycles};
        uint32_t packets = (HEAD_FIELDS + tasks[i].fields.count + PACKET_FIELDS - 1) / PACKET_FIELDS;
        open->packets = packets > open->packets ? packets : open->packets;
        open->tasks.count++;
    }
    if (!has_one_worker(self->result))
        qsort(bundle_at(self, first), self->bundles.count - first, sizeof(bundle), compare_bundles);
    self->first_task = self->tasks.count;
}

static void append_bundle(table_maker *self, queue *to, uint32_t number)
{
    bundle *added = bundle_at(self, number);
    added->queue = (uint32_t)(to - (queue *)self->queues.items);
    added->first_packet = to->packets;
    to->newest = number + 1;
    to->packets += added->packets;
    to->cycles += added->cycles;
    self->overflows |= to->packets > gpu_largest_field(self->result) / 2 / TASK_PACKET;
}

static void share_bundles(table_maker *self, uint32_t first_bundle)
{
    const gpu_layout *layout = self->result;
    const uint32_t warps = layout->threads / layout->tile_events / layout->warp_tasks;
    while (self->queues.count < first_queue(self) + warps)
        LIST_APPEND(self, queues, queue);
    queue *const first = (queue *)self->queues.items + first_queue(self), *const end = first + warps;
    for (uint32_t i = first_bundle; i < self->bundles.count; i++) {
        queue *idlest = first;
        for (queue *next = first; next < end; next++)
            idlest = next->cycles < idlest->cycles ? next : idlest;
        append_bundle(self, idlest, i);
    }
    for (queue *next = first; next < end; next++) {
        if (next->cycles == 0) {
            LIST_APPEND(self, bundles, bundle)->packets = 1;
            append_bundle(self, next, self->bundles.count - 1);
        }
        bundle_at(self, next->newest - 1)->flags |= TASK_ENDS_LEVEL;
        next->cycles = 0;
    }
}

void end_level(table_maker *self)
{
    const uint32_t first = self->bundles.count;
    if (self->first_task == self->tasks.count)
        return;
    make_bundles(self);
    if (!self->result->flat) {
        share_bundles(self, first);
        return;
    }
    for (uint32_t i = first; i < self->bundles.count; i++)
        append_bundle(self, LIST_APPEND(self, queues, queue), i);
    end_launch(self);
}

void begin_loop(table_maker *self)
{
    for (queue *next = self->queues.items, *end = next + self->queues.count; next < end; next++)
        next->loop_packet = next->packets;
}

void end_launch(table_maker *self)
{
    if (first_queue(self) == self->queues.count)
        return;
    for (uint32_t i = first_queue(self); i < self->queues.count; i++)
        bundle_at(self, ((queue *)self->queues.items)[i].newest - 1)->flags |= TASK_ENDS_QUEUE;
    *LIST_APPEND(self, launches, uint32_t) = self->queues.count;
}

static void write_field(const gpu_layout *layout, uint64_t first_packet, uint32_t index, uint32_t field)
{
    const uint64_t place =
        (first_packet + (uint64_t)(index / PACKET_FIELDS) * layout->packet_stride) * PACKET_FIELDS +
        index % PACKET_FIELDS;
    if (layout->in_shared_memory)
        layout->words[layout->queues + place / 2] |= field << place % 2 * 16;
    else
        layout->words[layout->queues + place] = field;
}

static void write_bundle(const table_maker *self, const bundle *written)
{
    const gpu_layout *layout = self->result;
    const queue *owner = (const queue *)self->queues.items + written->queue;
    const uint32_t onward =
        written->flags & TASK_ENDS_QUEUE ? owner->loop_packet - written->first_packet : written->packets;
    for (uint32_t lane = 0; lane < layout->warp_tasks; lane++) {
        const uint64_t packet = owner->start + (uint64_t)written->first_packet * layout->packet_stride + lane;
        write_field(layout, packet, FIELD(task_head, link),
                    (written->flags + TASK_PACKET * onward) & gpu_largest_field(layout));
        if (lane >= written->tasks.count)
            continue;
        const task *own = (const task *)self->tasks.items + written->tasks.first + lane;
        write_field(layout, packet, FIELD(task_head, kind), own->kind);
        for (uint32_t i = 0; i < own->fields.count; i++)
            write_field(layout, packet, HEAD_FIELDS + i,
                        ((const uint32_t *)self->fields.items)[own->fields.first + i]);
    }
}

/* Returns the part's first word, which starts a line. */
static uint32_t add_part(uint64_t *size, uint64_t words)
{
    enum { LINE_WORDS = GPU_LINE / sizeof(uint32_t) };
    const uint64_t first = *size;
    *size += (words + LINE_WORDS - 1) / LINE_WORDS * LINE_WORDS;
    return (uint32_t)first;
}

void write_table(table_maker *self)
{
    enum { PACKETS_READ_AHEAD = 3 };
    gpu_layout *result = self->result;
    queue *queues = self->queues.items;
    const uint32_t lanes = result->warp_tasks;
    uint64_t packets = 0, size = 0;
    /* Warps that are narrower than the stride lie side by side. */
    for (uint64_t i = 0, first = 0; i < self->queues.count; i++) {
        const uint64_t lane = i * lanes % result->packet_stride;
        first = lane ? first : packets;
        queues[i].start = first + lane;
        const uint64_t end = first + (uint64_t)queues[i].packets * result->packet_stride;
        packets = end > packets ? end : packets;
    }
    add_part(&size, self->words.count);
    result->coefficient_count = self->coefficients.count;
    result->coefficients = add_part(&size, (uint64_t)QUAD_WORDS * self->coefficients.count);
    result->queues = add_part(&size, (packets + (uint64_t)PACKETS_READ_AHEAD * result->packet_stride) *
                                         (result->in_shared_memory ? PACKET_FIELDS / 2 : PACKET_FIELDS));
    result->starts = add_part(&size, (uint64_t)self->queues.count * lanes);
    result->launch_count = self->launches.count;
    result->launches = add_part(&size, self->launches.count + 1);
    if (size >= PLAN_NONE || !(result->words = calloc(size, sizeof *result->words)))
        longjmp(self->out_of_memory, 1);
    result->word_count = (uint32_t)size;

    for (uint32_t i = 0; i < self->words.count; i++)
        result->words[i] = ((uint32_t *)self->words.items)[i];
    for (uint32_t i = 0; i < QUAD_WORDS * self->coefficients.count; i++)
        result->words[result->coefficients + i] = ((uint32_t *)self->coefficients.items)[i];
    for (uint32_t i = 0; i < self->bundles.count; i++)
        write_bundle(self, bundle_at(self, i));
    for (uint32_t i = 0; i < self->queues.count * lanes; i++)
        result->words[result->starts + i] = (uint32_t)queues[i / lanes].start + i % lanes;
    for (uint32_t i = 0; i < self->launches.count; i++)
        result->words[result->launches + i + 1] = ((uint32_t *)self->launches.items)[i] * lanes;
}
