/* Phase space for a warp of trials, in lockstep: the partons' x, the masses of the s-channel branches, the
 * t-channel chain, and then each s-channel decay. The variables are numbered and drawn as in GEN_MOM, because
 * both share the VEGAS grids, and either may use a grid that the other has trained. */
#ifndef MADWARP_PHYSICS_PHASE_SPACE_MAPPING_H
#define MADWARP_PHYSICS_PHASE_SPACE_MAPPING_H

#include "physics/phase_space/axes.h"
#include "physics/phase_space/kinematics.h"

#include <stdlib.h>

/* madevent's own value. */
#define PI 3.1415926

typedef struct tree {
    int branches, s_branches, t_branches;
} tree;

LOCKSTEP int daughter(const madwarp_channel *channel, int branch, int which)
{
    return channel->daughters[madwarp_line(branch)][which];
}

LOCKSTEP double *mass_of(madwarp_trials *trials, int line)
{
    return trials->masses[madwarp_line(line)];
}

/* Without a t-channel, the last s-channel branch of a collision has the whole energy, and no mass to draw. */
LOCKSTEP tree tree_of(const madwarp_channel *channel)
{
    const int first_beam = abs(channel->strategy) == 1 ? 2 : 1;
    tree shape = {channel->legs - 2, 0, 0};
    while (shape.s_branches < shape.branches - 1 && daughter(channel, -shape.s_branches - 1, 0) != first_beam)
        shape.s_branches++;
    shape.t_branches = shape.branches - shape.s_branches - 1;
    shape.s_branches -= shape.t_branches == 0 && channel->incoming == 2;
    return shape;
}

/* tau = x1 x2, and a rapidity that is flat between its limits. */
LOCKSTEP void two_partons(madwarp_trials *trials, const madwarp_channel *channel, lanes s)
{
    const int last = madwarp_channel_variables(channel);
    const double *drawn = draw_unit(trials, channel, last - 1), total_s = channel->total_s;
    const double beams = 0.5 * logarithm(channel->beam_energies[0] / channel->beam_energies[1]);
    lanes tau;
    EACH_LANE
        tau[lane] = drawn[lane];
    if (channel->legs == 3)
        EACH_LANE {
            tau[lane] = square(channel->masses[madwarp_line(3)]) / total_s;
            trials->weight[lane] = 1 / total_s;
        }
    const double *fraction = draw_unit(trials, channel, last);
    EACH_LANE {
        const double range = -logarithm(tau[lane]), rapidity = range * (fraction[lane] - 0.5);
        const double root = sqrt(tau[lane]), ratio = exponential(rapidity);
        trials->parton_x[0][lane] = root * ratio;
        trials->parton_x[1][lane] = root / ratio;
        trials->rapidity[lane] = rapidity + beams;
        trials->weight[lane] *= range;
        s[lane] = tau[lane] * total_s;
    }
}

LOCKSTEP void at_most_one_parton(madwarp_trials *trials, const madwarp_channel *channel, lanes s)
{
    double along[2];
    for (int beam = 0; beam < 2; beam++) {
        const bool has_partons = channel->has_partons[beam];
        const double *drawn =
            has_partons ? draw_unit(trials, channel, madwarp_channel_variables(channel)) : NULL;
        for (int lane = 0; lane < MADWARP_SAMPLER_WARP; lane++)
            trials->parton_x[beam][lane] = drawn ? drawn[lane] : 1;
        const double energy = channel->beam_energies[beam];
        along[beam] = has_partons ? energy : sqrt(square(energy) - square(channel->beam_masses[beam]));
    }
    EACH_LANE {
        const double first = trials->parton_x[0][lane], second = trials->parton_x[1][lane];
        const double energy = first * channel->beam_energies[0] + second * channel->beam_energies[1];
        const double z = first * along[0] - second * along[1];
        trials->rapidity[lane] = 0.5 * logarithm((energy + z) / (energy - z));
        s[lane] = first * second * channel->total_s;
    }
}

LOCKSTEP void incoming_legs(madwarp_trials *trials, const madwarp_channel *channel, const lanes s,
                            lanes energy)
{
    const double first = channel->masses[madwarp_line(1)], second = channel->masses[madwarp_line(2)];
    /* 2 (2 pi)^(3n - 4), for n outgoing legs. */
    double phases = 1 / PI;
    for (int leg = channel->incoming + 2; leg <= channel->legs; leg++)
        phases *= 8 * PI * PI * PI;
    EACH_LANE
        energy[lane] = sqrt(s[lane]);
    if (channel->incoming == 1) {
        /* HELAS needs a direction for a particle of negative mass. */
        EACH_LANE {
            store(trials, 1, lane, (momentum){energy[lane], 0, 0, 1e-14F});
            trials->weight[lane] /= phases * energy[lane];
        }
        return;
    }
    EACH_LANE {
        const pair beams = pair_of(energy[lane], first, second);
        store(trials, 1, lane, (momentum){beams.first_energy, 0, 0, beams.momentum});
        store(trials, 2, lane, (momentum){beams.second_energy, -0.0, -0.0, -beams.momentum});
        trials->weight[lane] /= phases * sqrt(kallen(s[lane], square(first), square(second)));
    }
}

/* Each branch may take whatever the others, at their lightest, leave. */
LOCKSTEP void s_channel_masses(madwarp_trials *trials, const madwarp_channel *channel, tree shape,
                               const lanes energy)
{
    const double total_s = channel->total_s, unit = 1 / total_s;
    double before = 0, after = 0;
    for (int leg = 3 - channel->incoming; leg <= channel->legs; leg++)
        *(leg <= 2 ? &before : &after) += channel->masses[madwarp_line(leg)];
    lanes spent;
    EACH_LANE {
        spent[lane] = after;
        require(trials, lane, energy[lane] >= larger(before, after));
    }
    for (int branch = -1; branch >= -shape.s_branches; branch--) {
        const double *first = mass_of(trials, daughter(channel, branch, 0));
        const double *second = mass_of(trials, daughter(channel, branch, 1));
        double *mass = mass_of(trials, branch);
        lanes lower, upper;
        EACH_LANE {
            const double lightest = first[lane] + second[lane];
            lower[lane] = square(lightest) * unit;
            upper[lane] = smaller(square(energy[lane] - spent[lane] + fabs(lightest)) * unit, 1);
        }
        const double *drawn = draw_between(trials, channel, -branch, lower, upper);
        EACH_LANE {
            const double s = drawn[lane] * total_s, lightest = first[lane] + second[lane];
            mass[lane] = sqrt(s);
            spent[lane] += mass[lane] - lightest;
            trials->weight[lane] *= total_s;
            require(trials, lane, (s >= square(lightest)) & (spent[lane] <= energy[lane]));
        }
    }
}

/* The "mass" of a t-channel branch is that of all that the chain has yet to emit. */
LOCKSTEP void t_channel_masses(madwarp_trials *trials, const madwarp_channel *channel, tree shape,
                               const lanes energy)
{
    const double total_s = channel->total_s, unit = 1 / total_s;
    const int first = -shape.s_branches - 1, last = -shape.branches;
    lanes lightest = {0};
    for (int branch = first; branch >= last; branch--)
        EACH_LANE
            lightest[lane] += mass_of(trials, daughter(channel, branch, 1))[lane];
    EACH_LANE {
        mass_of(trials, first)[lane] = energy[lane];
        mass_of(trials, last)[lane] = mass_of(trials, daughter(channel, last, 1))[lane];
    }
    for (int branch = first; branch >= last + 2; branch--) {
        const double *emitted = mass_of(trials, daughter(channel, branch, 1)),
                     *whole = mass_of(trials, branch);
        lanes lower, upper;
        EACH_LANE {
            lightest[lane] -= emitted[lane];
            lower[lane] = square(lightest[lane]) * unit;
            upper[lane] = square(whole[lane] - emitted[lane]) * unit;
        }
        const double *drawn = draw_between(trials, channel, shape.branches - 1 - 2 * branch, lower, upper);
        EACH_LANE {
            const double s = larger(drawn[lane] * total_s, 0);
            mass_of(trials, branch - 1)[lane] = sqrt(s);
            trials->weight[lane] *= total_s;
            require(trials, lane,
                    (int)(s >= square(lightest[lane])) & (s <= square(whole[lane] - emitted[lane])));
        }
    }
}

/* Draws t for the scattering of the branch's first daughter off a line whose squared mass is `target`. */
LOCKSTEP void draw_transfer(madwarp_trials *trials, const madwarp_channel *channel, int branch,
                            const lanes target)
{
    const double total_s = channel->total_s, unit = 1 / total_s;
    const int from = daughter(channel, branch, 0);
    const double *emitted = mass_of(trials, daughter(channel, branch, 1));
    lanes least, most, lower, upper;
    EACH_LANE {
        const double s = square(mass_of(trials, branch)[lane]),
                     rest = square(mass_of(trials, branch - 1)[lane]);
        const double flux = kallen(s, target[lane], mass_squared(load(trials, from, lane)));
        const double spread = sqrt(larger(flux * kallen(s, rest, square(emitted[lane])), 0));
        const double middle =
            (s + target[lane] - mass_squared(load(trials, from, lane))) * (s + rest - square(emitted[lane]));
        least[lane] = target[lane] + rest - 0.5 * (middle + spread) / s;
        most[lane] = target[lane] + rest - 0.5 * (middle - spread) / s;
        lower[lane] = -most[lane] * unit;
        upper[lane] = -least[lane] * unit;
        trials->weight[lane] *= total_s * (PI / 2) / sqrt(flux);
    }
    const double *drawn = draw_between(trials, channel, -branch, lower, upper);
    EACH_LANE {
        const double t = trials->virtualities[madwarp_line(branch)][lane] = -total_s * drawn[lane];
        require(trials, lane, (t >= least[lane]) & (t <= most[lane]));
    }
}

LOCKSTEP void draw_azimuth(madwarp_trials *trials, const madwarp_channel *channel, int variable, lanes sines,
                           lanes cosines)
{
    const double *drawn = draw_unit(trials, channel, variable);
    lanes angles;
    EACH_LANE
        angles[lane] = 2 * PI * drawn[lane];
    sines_and_cosines(angles, sines, cosines);
}

/* In the rest frame of the two that scatter, t fixes the polar angle of what is emitted. */
LOCKSTEP void scatter(madwarp_trials *trials, const madwarp_channel *channel, tree shape, int branch, int off)
{
    const int from = daughter(channel, branch, 0), emitted = daughter(channel, branch, 1);
    const double *t = trials->virtualities[madwarp_line(branch)];
    lanes sines, cosines;
    draw_azimuth(trials, channel, shape.branches - 2 * branch - 2, sines, cosines);
    /* One loop would be too long a chain of roots and quotients for a processor to overlap its turns. */
    lanes squared, energy, emitted_energy, emitted_momentum, length, axis[4], turned[4];
    EACH_LANE {
        const momentum in = load(trials, from, lane), total = sum(in, load(trials, off, lane));
        squared[lane] = mass_squared(total);
        energy[lane] = sqrt(squared[lane]);
    }
    EACH_LANE {
        const pair out =
            pair_of(energy[lane], mass_of(trials, emitted)[lane], mass_of(trials, branch - 1)[lane]);
        emitted_energy[lane] = out.first_energy;
        emitted_momentum[lane] = out.momentum;
    }
    EACH_LANE {
        const momentum in = load(trials, from, lane), total = sum(in, load(trials, off, lane));
        const momentum p = boosted(in, reversed(total), energy[lane]);
        set_lane(axis, lane, p);
        length[lane] = sqrt(space_product(p, p));
    }
    EACH_LANE {
        const double squares =
            square(mass_of(trials, emitted)[lane]) + trials->virtualities[madwarp_line(from)][lane];
        const double z = (t[lane] + 2 * emitted_energy[lane] * axis[0][lane] - squares) / (2 * length[lane]);
        const double across = sqrt(larger(square(emitted_momentum[lane]) - square(z), 0));
        set_lane(turned, lane,
                 (momentum){emitted_energy[lane], across * cosines[lane], across * sines[lane], z});
    }
    EACH_LANE
        set_lane(
            turned, lane,
            rotated(lane_of((const lanes *)turned, lane), lane_of((const lanes *)axis, lane), length[lane]));
    EACH_LANE {
        const momentum in = load(trials, from, lane), total = sum(in, load(trials, off, lane));
        const momentum p = boosted(lane_of((const lanes *)turned, lane), total, energy[lane]);
        store(trials, emitted, lane, p);
        store(trials, branch, lane, difference(in, p));
        require(trials, lane, (squared[lane] > 0) & (emitted_momentum[lane] > 0));
    }
}

LOCKSTEP void t_channel_chain(madwarp_trials *trials, const madwarp_channel *channel, tree shape)
{
    const int first = -shape.s_branches - 1, last = -shape.branches, beam = abs(channel->strategy);
    const bool alternates = channel->strategy < 0;
    for (int leg = 1; leg <= 2; leg++)
        EACH_LANE
            trials->virtualities[madwarp_line(leg)][lane] = square(mass_of(trials, leg)[lane]);
    for (int branch = first; branch > last; branch--) {
        const int off = alternates && branch != first ? branch + 1 : beam;
        lanes target;
        /* An alternating chain starts with the second beam's mass, whichever beam it scatters off. */
        if (alternates)
            EACH_LANE
                target[lane] = mass_squared(load(trials, branch == first ? 2 : off, lane));
        else
            EACH_LANE
                target[lane] = square(mass_of(trials, beam)[lane]);
        draw_transfer(trials, channel, branch, target);
        scatter(trials, channel, shape, branch, off);
    }
    const int other_end = !alternates ? beam : shape.t_branches == 1 ? 2 : last + 2;
    EACH_LANE
        store(trials, daughter(channel, last, 1), lane,
              sum(load(trials, last + 1, lane), load(trials, other_end, lane)));
}

LOCKSTEP void decay(madwarp_trials *trials, const madwarp_channel *channel, int branch, int variable)
{
    const int first = daughter(channel, branch, 0), second = daughter(channel, branch, 1);
    const double *polar = draw_unit(trials, channel, variable);
    lanes sines, cosines;
    draw_azimuth(trials, channel, variable + 1, sines, cosines);
    EACH_LANE {
        const double mass = mass_of(trials, branch)[lane], cosine = 2 * polar[lane] - 1;
        const double one = mass_of(trials, first)[lane], other = mass_of(trials, second)[lane];
        const pair out = pair_of(mass, one, other);
        const double across = out.momentum * sqrt((1 - cosine) * (1 + cosine));
        const momentum frame = load(trials, branch, lane);
        const momentum p = {out.first_energy, across * cosines[lane], across * sines[lane],
                            out.momentum * cosine};
        store(trials, first, lane, boosted(p, frame, mass));
        store(trials, second, lane, boosted((momentum){out.second_energy, -p.x, -p.y, -p.z}, frame, mass));
        trials->weight[lane] *= PI * out.momentum / mass;
        require(trials, lane, one + other < mass);
    }
}

LOCKSTEP void outgoing_legs(madwarp_trials *trials, const madwarp_channel *channel, const lanes energy)
{
    const tree shape = tree_of(channel);
    const int root = -shape.branches + shape.t_branches + channel->incoming - 1;
    s_channel_masses(trials, channel, shape, energy);
    if (shape.t_branches) {
        t_channel_masses(trials, channel, shape, energy);
        t_channel_chain(trials, channel, shape);
    } else {
        EACH_LANE {
            mass_of(trials, root)[lane] = energy[lane];
            store(trials, root, lane, (momentum){energy[lane], 0, 0, 0});
        }
    }
    for (int branch = root; branch <= -1; branch++)
        decay(trials, channel, branch, shape.branches - 2 * branch - channel->incoming - !shape.t_branches);
}

LOCKSTEP_STEP void map_trials(madwarp_trials *trials, const madwarp_channel *channel)
{
    lanes s, energy;
    trials->drawn = 0;
    EACH_LANE
        trials->weight[lane] = 1;
    for (int leg = 1; leg <= channel->legs; leg++)
        EACH_LANE
            mass_of(trials, leg)[lane] = channel->masses[madwarp_line(leg)];

    if (channel->has_partons[0] && channel->has_partons[1])
        two_partons(trials, channel, s);
    else
        at_most_one_parton(trials, channel, s);
    incoming_legs(trials, channel, s, energy);
    if (channel->legs - channel->incoming == 1)
        EACH_LANE
            store(trials, 3, lane, sum(load(trials, 1, lane), load(trials, 2, lane)));
    else
        outgoing_legs(trials, channel, energy);
    EACH_LANE
        require(trials, lane, (trials->weight[lane] > 0) & (trials->weight[lane] < INFINITY));
}

#endif
