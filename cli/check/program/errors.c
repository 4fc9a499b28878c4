/* How far the lower precisions stray, on points that the caller supplies. */
#include "cli/check/program/modes.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* E, px, py and pz of each leg, with white space between. Returns how many events there were. */
static size_t read_momenta(const sample *events)
{
    size_t stride = 4 * (size_t)events->sizes.legs, count = 0;
    for (char word[64], *end = NULL; count < events->count * stride && scanf("%63s", word) == 1; count++) {
        events->momenta[count] = strtod(word, &end);
        if (*end)
            harness_fail("`%s`, in the momenta, is not a number", word);
    }
    if (count == 0 || count % stride)
        harness_fail("give %zu numbers an event on standard input: E, px, py and pz of each leg", stride);
    return count / stride;
}

static double *matrix_elements(const sample *events, const candidate *side, size_t count)
{
    madwarp_batch batch = sample_batch(events, 0, count);
    batch.channels = batch.configs = NULL;
    batch.helicity_randoms = NULL;
    batch.matrix_elements = harness_allocate(count, sizeof(double));
    candidate_evaluate(side, &batch);
    return batch.matrix_elements;
}

static int compare_numbers(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

int harness_measure_errors(const sample *events, const candidate *candidates)
{
    if (!candidates[0].bridge || !candidates[1].bridge)
        harness_fail("name one backend and several precisions: --backend cpp --precision double,single");
    size_t count = read_momenta(events);
    const double *exact = matrix_elements(events, candidates, count);
    printf("%-24s %-9s %8s %9s %8s %8s %8s %8s\n", "subprocess", "precision", "points", "mean", "median",
           "99%", "99.9%", "worst");
    for (const candidate *side = candidates + 1; side->bridge; side++) {
        double *errors = matrix_elements(events, side, count), sum = 0;
        for (size_t i = 0; i < count; i++) {
            double error = errors[i] == exact[i] ? 0 : errors[i] / exact[i] - 1;
            sum += error;
            errors[i] = isnan(error) ? INFINITY : fabs(error);
        }
        qsort(errors, count, sizeof *errors, compare_numbers);
        printf("%-24s %-9s %8zu %+9.1e %8.1e %8.1e %8.1e %8.1e\n", subject.name, side->precision, count,
               sum / (double)count, errors[count / 2], errors[count * 99 / 100], errors[count * 999 / 1000],
               errors[count - 1]);
    }
    return 0;
}
