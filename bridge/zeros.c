#include "bridge/zeros.h"

#include "backends/parity.h"

#include <stdlib.h>
#include <string.h>

static bool matches(const zero_pattern *self, const madwarp_batch *batch, size_t event)
{
    unsigned differences = 0;
    for (uint32_t i = 0; i < self->count; i++)
        differences |= (batch->parameters[event * batch->parameter_stride + i] == 0) ^ self->zeros[i];
    return !differences;
}

/* Gives the pattern the verdict of an earlier one that is the same, or else the next number. */
static void number_verdict(zero_pattern *self, const zero_pattern *earlier, const plan *of)
{
    for (; earlier; earlier = earlier->next) {
        if (earlier->has_parity == self->has_parity &&
            memcmp(earlier->conjugates, self->conjugates,
                   of->header->values.count * sizeof *self->conjugates) == 0) {
            free(self->conjugates);
            self->conjugates = earlier->conjugates;
            self->verdict = earlier->verdict;
            return;
        }
        self->verdict += earlier->is_first;
    }
    self->is_first = true;
}

static zero_pattern *new_pattern(const zero_pattern *known, const plan *of, plan_strategy strategy,
                                 const madwarp_batch *batch, size_t event)
{
    const uint32_t count = of->header->parameter_count;
    zero_pattern *made = calloc(1, sizeof *made + count * sizeof *made->zeros);
    if (!made)
        return NULL;
    made->count = count;
    for (uint32_t i = 0; i < count; i++)
        made->zeros[i] = batch->parameters[event * batch->parameter_stride + i] == 0;
    const int parity = parity_holds(of, strategy, made->zeros);
    made->has_parity = parity > 0;
    if (parity < 0 || !(made->conjugates = conjugates_find(of, strategy, made->zeros))) {
        free(made);
        return NULL;
    }
    number_verdict(made, known, of);
    return made;
}

const zero_pattern *zero_patterns_find(zero_pattern **known, const plan *of, plan_strategy strategy,
                                       const madwarp_batch *batch, size_t event)
{
    zero_pattern **link = known;
    while (*link && !matches(*link, batch, event))
        link = &(*link)->next;
    return *link ? *link : (*link = new_pattern(*known, of, strategy, batch, event));
}

static void survey_until(errand *base, size_t end)
{
    zero_survey *self = (zero_survey *)base;
    while (self->alike < end && matches(self->pattern, self->batch, self->alike))
        self->alike++;
}

zero_survey zero_survey_begin(const zero_pattern *pattern, const madwarp_batch *batch)
{
    return (zero_survey){
        {survey_until}, pattern, batch, pattern && batch->parameter_stride ? 1 : batch->event_count};
}

bool zero_survey_finish(zero_survey *self)
{
    survey_until(&self->base, self->batch->event_count);
    return self->alike == self->batch->event_count;
}

void zero_patterns_free(zero_pattern **known)
{
    while (*known) {
        zero_pattern *first = *known;
        *known = first->next;
        if (first->is_first)
            free(first->conjugates);
        free(first);
    }
}
