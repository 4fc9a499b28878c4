/* Each test is written so that a NaN does not fail it. */
#include "physics/phase_space/simple_cuts.h"

#include "physics/phase_space/kinematics.h"

/* Far above any rounding error, and the 2e-8 that madevent's least angle adds to Delta R squared. */
static const double MARGIN = 1e-6;

/* A leg's direction, in the collision frame. */
typedef struct bearing {
    lanes cosine, sine;    /* of its azimuth */
    lanes ahead, backward; /* exp(y) and exp(-y) */
} bearing;

LOCKSTEP void find_bearing(const madwarp_trials *trials, int line, bearing *found)
{
    EACH_LANE {
        const momentum leg = load(trials, line, lane);
        const double per_pt = 1 / sqrt(transverse_product(leg, leg));
        const double per_mt = 1 / sqrt((leg.e + leg.z) * (leg.e - leg.z));
        found->cosine[lane] = leg.x * per_pt;
        found->sine[lane] = leg.y * per_pt;
        found->ahead[lane] = (leg.e + leg.z) * per_mt;
        found->backward[lane] = (leg.e - leg.z) * per_mt;
    }
}

LOCKSTEP void cut_on_pt(madwarp_trials *trials, int line, double least)
{
    EACH_LANE {
        const momentum leg = load(trials, line, lane);
        require(trials, lane, !(transverse_product(leg, leg) < square(least) * (1 - MARGIN)));
    }
}

/* `boosts` is exp(y) of the collision frame in the laboratory's. */
LOCKSTEP void cut_on_rapidity(madwarp_trials *trials, const bearing *leg, const lanes boosts, double most)
{
    const double limit = exp(most + MARGIN);
    EACH_LANE
        require(trials, lane,
                !((leg->ahead[lane] * boosts[lane] > limit) | (leg->backward[lane] > limit * boosts[lane])));
}

/* Delta y squared is at most 2 (cosh - 1), and an acute Delta phi squared at most 2 (1 / cos - 1). */
LOCKSTEP void cut_on_delta_r(madwarp_trials *trials, const bearing *one, const bearing *other,
                             double least_squared)
{
    EACH_LANE {
        const double cosine = one->cosine[lane] * other->cosine[lane] + one->sine[lane] * other->sine[lane];
        const double along =
            one->ahead[lane] * other->backward[lane] + one->backward[lane] * other->ahead[lane] - 2;
        require(trials, lane,
                !((cosine > 0) & (2 * (1 - cosine) < (least_squared - MARGIN - along) * cosine)));
    }
}

LOCKSTEP void cut_on_mass(madwarp_trials *trials, int line, int other_line, double least_squared)
{
    EACH_LANE {
        const momentum p = load(trials, line, lane), q = load(trials, other_line, lane);
        const double energy_squared = square(p.e + q.e);
        const double mass_squared =
            energy_squared - square(p.x + q.x) - square(p.y + q.y) - square(p.z + q.z);
        require(trials, lane, !(mass_squared + square(MARGIN) * energy_squared < least_squared));
    }
}

MADWARP_FOR_EACH_CPU void cut_trials(madwarp_trials *trials, const madwarp_simple_cuts *cuts)
{
    bearing bearings[MADWARP_SAMPLER_LEGS];
    lanes boosts;
    EACH_LANE
        boosts[lane] = exponential(trials->rapidity[lane]);
    const int first_line = cuts->incoming + 1;
    for (int leg = 0; leg < cuts->outgoing; leg++) {
        find_bearing(trials, first_line + leg, &bearings[leg]);
        if (cuts->least_pt[leg] > 0)
            cut_on_pt(trials, first_line + leg, cuts->least_pt[leg]);
        if (cuts->most_rapidity[leg] > 0)
            cut_on_rapidity(trials, &bearings[leg], boosts, cuts->most_rapidity[leg]);
        for (int lower = 0; lower < leg; lower++) {
            if (cuts->least_delta_r_squared[lower][leg] > 0)
                cut_on_delta_r(trials, &bearings[lower], &bearings[leg],
                               cuts->least_delta_r_squared[lower][leg]);
            if (cuts->least_mass_squared[lower][leg] > 0)
                cut_on_mass(trials, first_line + lower, first_line + leg,
                            cuts->least_mass_squared[lower][leg]);
        }
    }
}

static int count_weighted(const madwarp_trials *trials)
{
    int count = 0;
    EACH_LANE
        count += trials->weight[lane] != 0;
    return count;
}

int madwarp_trials_cut(madwarp_trials *trials, const madwarp_simple_cuts *cuts)
{
    const int before = count_weighted(trials);
    cut_trials(trials, cuts);
    return before - count_weighted(trials);
}
