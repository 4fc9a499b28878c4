/* The coupling runs as d alpha / d log Q^2 = -alpha^2 (beta_0 + beta_1 alpha + ...). */
#include "physics/pdf_sets/coupling.h"

static double tabulated(const madwarp_coupling *self, double q2)
{
    const double *knots = self->q2.knots, *values = self->values;
    if (q2 > axis_last(&self->q2))
        return values[self->q2.count - 1];
    if (q2 < knots[0]) {
        const double power = logarithm(values[1] / values[0]) / logarithm(knots[1] / knots[0]);
        return values[0] * exponential(power * logarithm(q2 / knots[0]));
    }
    const madwarp_stencil stencil = stencil_at(&self->q2, q2, false);
    double sum = 0;
    for (int i = 0; i < MADWARP_STENCIL_KNOTS; i++)
        sum += stencil.weights[i] * values[stencil.knots[i]];
    return fabs(sum) < 2 ? sum : INFINITY;
}

/* In the MS-bar scheme. The last has the few digits that LHAPDF gives it, which shows near the Landau pole.
 */
static double beta(int order, double flavours)
{
    const double loop = 4 * M_PI;
    switch (order) {
    case 0:
        return (11 - 2 * flavours / 3) / loop;
    case 1:
        return (102 - 38 * flavours / 3) / (loop * loop);
    case 2:
        return cubic(flavours, 2857.0 / 2, -5033.0 / 18, 325.0 / 54, 0) / (loop * loop * loop);
    default:
        return cubic(flavours, 1.172686, -0.2785458, 0.01624467, 0.0000601247);
    }
}

/* Only those numbers of flavours are reached that lie between the first and the last with a Lambda. */
static int light_flavours(const madwarp_coupling *self, double q2)
{
    if (self->has_fixed_flavours)
        return self->most_flavours;
    int first = 0, last = MADWARP_QUARKS;
    while (first < last && !self->lambdas[first])
        first++;
    while (last > first && !self->lambdas[last])
        last--;
    while (last > first && self->thresholds[last] * self->thresholds[last] >= q2)
        last--;
    return last < self->most_flavours ? last : self->most_flavours;
}

/* The expansion in 1 / log(Q^2 / Lambda^2), to four loops at most. */
static double expanded(const madwarp_coupling *self, double q2)
{
    const int flavours = light_flavours(self, q2);
    int with_lambda = flavours;
    while (with_lambda > 0 && !self->lambdas[with_lambda] && !self->has_fixed_flavours)
        with_lambda--;
    const double lambda = self->lambdas[with_lambda];
    if (!lambda)
        return NAN;
    if (q2 <= lambda * lambda)
        return INFINITY;
    const double t = logarithm(q2 / (lambda * lambda)), l = logarithm(t),
                 leading = 1 / (beta(0, flavours) * t);
    const double b1 = beta(1, flavours) / beta(0, flavours), b2 = beta(2, flavours) / beta(0, flavours),
                 b3 = beta(3, flavours) / beta(0, flavours);
    const double second = -b1 * l, third = b1 * b1 * (l * l - l - 1) + b2,
                 fourth = 0.5 * b3 - 3 * b1 * b2 * l - b1 * b1 * b1 * cubic(l, 0.5, -2, -2.5, 1);
    return leading * cubic(leading, 1, self->loops > 1 ? second : 0, self->loops > 2 ? third : 0,
                           self->loops > 3 ? fourth : 0);
}

double madwarp_alpha_s(const madwarp_coupling *coupling, double q2)
{
    return coupling->values ? tabulated(coupling, q2) : expanded(coupling, q2);
}

/* At two loops, this grows by beta_0 for each unit of log Q^2. */
static double invariant(double alpha, double b1)
{
    return 1 / alpha + b1 * logarithm(b1 * alpha / (1 + b1 * alpha));
}

/* Newton's method. MadGraph stops it early enough to show in a weight, so its start and its end are
 * MadGraph's. */
static double evolved(double alpha, double from, double to, int flavours)
{
    const double b1 = beta(1, flavours) / beta(0, flavours),
                 growth = beta(0, flavours) * 2 * logarithm(to / from);
    double guess = alpha / (1 + alpha * growth + b1 * alpha * logarithm(1 + alpha * growth));
    if (guess < 0)
        guess = 0.3;
    for (int attempt = 0; attempt < 100; attempt++) {
        const double step = (growth + invariant(alpha, b1) - invariant(guess, b1)) * guess * (1 + b1 * guess);
        guess *= 1 - step;
        if (fabs(step) < 5e-4)
            return guess;
    }
    return NAN;
}

double madwarp_card_alpha_s(const madwarp_card_coupling *coupling, double scale)
{
    const double landau_pole = 0.188775276209;
    if (scale < landau_pole)
        return scale > 0 ? 0 : NAN;
    if (scale >= coupling->bottom_mass && scale >= coupling->charm_mass)
        return evolved(coupling->at_z, coupling->z_mass, scale, 5);
    const double at_bottom = evolved(coupling->at_z, coupling->z_mass, coupling->bottom_mass, 5);
    if (scale >= coupling->charm_mass)
        return evolved(at_bottom, coupling->bottom_mass, scale, 4);
    return evolved(evolved(at_bottom, coupling->bottom_mass, coupling->charm_mass, 4), coupling->charm_mass,
                   scale, 3);
}
