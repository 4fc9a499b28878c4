/* A look at the numbers that madevent's two generators will give next, without drawing them. RANMAR keeps its
 * state in COMMON, which can be put back. XRAN1 does not, so what is drawn early waits in a queue. */
#include "fortran_iface/host/randoms.h"

#include "fortran_iface/host/job.h"

#include <string.h>

float xran1_(int *seed);
float madwarp_stock_xran1(int *seed);

/* Numbers that stock XRAN1 has given, and that madevent has yet to ask for. */
static struct {
    float *numbers, last;
    size_t next, count, capacity;
} early;

double madwarp_ranmar_draw(void)
{
    double number;
    ranmar_(&number);
    return number;
}

double madwarp_ranmar_peek(void)
{
    const madwarp_ranmar_numbers numbers = raset1_;
    const madwarp_ranmar_places places = raset2_;
    const double number = madwarp_ranmar_draw();
    raset1_ = numbers;
    raset2_ = places;
    return number;
}

/* The hook. A negative seed starts the sequence afresh, whatever was drawn before. */
float xran1_(int *seed)
{
    if (*seed < 0)
        early.next = early.count;
    early.last = early.next < early.count ? early.numbers[early.next++] : madwarp_stock_xran1(seed);
    return early.last;
}

double madwarp_xran1_draw(void)
{
    return xran1_(&(int){1});
}

double madwarp_xran1_last(void)
{
    return early.last;
}

double madwarp_xran1_peek(size_t skipped)
{
    if (early.next > 0) {
        early.count -= early.next;
        memmove(early.numbers, early.numbers + early.next, early.count * sizeof *early.numbers);
        early.next = 0;
    }
    if (skipped >= early.capacity) {
        early.capacity = 2 * skipped + 1;
        early.numbers = madwarp_job_resize(early.numbers, early.capacity, sizeof *early.numbers);
    }
    while (early.count <= skipped)
        early.numbers[early.count++] = madwarp_stock_xran1(&(int){1});
    return early.numbers[skipped];
}
