#include "bridge/zeros.h"

#include "backends/parity.h"

#include <stdlib.h>

struct zero_pattern {
    zero_pattern *next;
    bool has_parity;
    bool zeros[];
};

static bool matches(const zero_pattern *self, const madwarp_batch *batch, size_t event, uint32_t count)
{
    unsigned differences = 0;
    for (uint32_t i = 0; i < count; i++)
        differences |= (batch->parameters[event * batch->parameter_stride + i] == 0) ^ self->zeros[i];
    return !differences;
}

static zero_pattern *new_pattern(const plan *of, plan_strategy strategy, const madwarp_batch *batch,
                                 size_t event)
{
    const uint32_t count = of->header->parameter_count;
    zero_pattern *made = calloc(1, sizeof *made + count * sizeof *made->zeros);
    if (!made)
        return NULL;
    for (uint32_t i = 0; i < count; i++)
        made->zeros[i] = batch->parameters[event * batch->parameter_stride + i] == 0;
    const int verdict = parity_holds(of, strategy, made->zeros);
    made->has_parity = verdict > 0;
    if (verdict >= 0)
        return made;
    free(made);
    return NULL;
}

size_t zero_patterns_judge(zero_pattern **known, const plan *of, plan_strategy strategy,
                           const madwarp_batch *batch, size_t first, bool *has_parity)
{
    const uint32_t count = of->header->parameter_count;
    zero_pattern **link = known;
    while (*link && !matches(*link, batch, first, count))
        link = &(*link)->next;
    if (!*link && !(*link = new_pattern(of, strategy, batch, first)))
        return 0;
    const zero_pattern *found = *link;
    *has_parity = found->has_parity;
    size_t end = batch->parameter_stride ? first + 1 : batch->event_count;
    while (end < batch->event_count && matches(found, batch, end, count))
        end++;
    return end;
}

void zero_patterns_free(zero_pattern **known)
{
    while (*known) {
        zero_pattern *first = *known;
        *known = first->next;
        free(first);
    }
}
