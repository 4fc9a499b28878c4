/* The vector sampler against what is known of phase space, for every kind of tree, on uneven grids. */
#include "tests/physics/trees.h"

#include <glib.h>
#include <string.h>

enum { WARPS = 8000 };

/* With the flux, and (2 pi)^(4 - 3n). For three massless legs that does not depend on s, so flat parton
 * densities leave it as it is. */
static double exact_volume(const example *given)
{
    const int n = given->legs - given->incoming;
    const double s = ENERGY * ENERGY, *masses = given->last_masses;
    const double velocity =
        sqrt((s - pow(masses[0] + masses[1], 2)) * (s - pow(masses[0] - masses[1], 2))) / s;
    const double volume = velocity * pow(G_PI / 2, n - 1) * pow(s, n - 2) / (tgamma(n) * tgamma(n - 1));
    return volume * pow(2 * G_PI, 4 - 3 * n) / (given->incoming == 2 ? 2 * s : 2 * ENERGY) *
           (given->has_peak ? 2 : 1);
}

static void assert_physical(const madwarp_trials *trials, const madwarp_channel *channel, int lane)
{
    double balance[4] = {0};
    for (int leg = 1; leg <= channel->legs; leg++) {
        double off_shell = -pow(channel->masses[madwarp_line(leg)], 2);
        for (int component = 0; component < 4; component++) {
            const double value = trials->momenta[madwarp_line(leg)][component][lane];
            balance[component] += leg <= channel->incoming ? value : -value;
            off_shell += component ? -value * value : value * value;
        }
        g_assert_cmpfloat(fabs(off_shell), <, 1e-6 * ENERGY * ENERGY);
    }
    for (int component = 0; component < 4; component++)
        g_assert_cmpfloat(fabs(balance[component]), <, 1e-6 * ENERGY);
}

/* Massless legs share the energy equally on average, however the tree treats them. */
static void volume(gconstpointer data)
{
    static madwarp_trials trials;
    const example *given = data;
    g_autofree madwarp_channel *channel = channel_of(given);
    g_assert_null(madwarp_channel_refusal(channel));
    double sum = 0, squares = 0, last_share = 0;
    for (uint64_t warp = 0; warp < WARPS; warp++) {
        madwarp_trials_draw(&trials, &(madwarp_stream){.seed = 1}, warp * MADWARP_SAMPLER_WARP,
                            madwarp_channel_variables(channel));
        madwarp_trials_map(&trials, channel);
        g_assert_cmpint(trials.drawn, ==, madwarp_channel_variables(channel));
        for (int lane = 0; lane < MADWARP_SAMPLER_WARP; lane++) {
            const double weight = trials.weight[lane] / exact_volume(given);
            if (weight == 0)
                continue;
            assert_physical(&trials, channel, lane);
            sum += weight;
            squares += weight * weight;
            last_share += weight * trials.momenta[madwarp_line(given->legs)][0][lane] /
                          (given->incoming * trials.momenta[madwarp_line(1)][0][lane]);
        }
    }
    const double count = WARPS * MADWARP_SAMPLER_WARP, mean = sum / count;
    const double error = sqrt((squares / count - mean * mean) / count);
    g_test_message("%s: %.4f +- %.4f of the exact volume", given->name, mean, error);
    g_assert_cmpfloat(error, <, 0.01);
    g_assert_cmpfloat(fabs(mean - 1), <, 4 * error);
    if (given->last_masses[1] == 0)
        g_assert_cmpfloat(fabs(last_share / sum * (given->legs - given->incoming) - 1), <, 0.02);
}

static void streams(void)
{
    static madwarp_trials first, other;
    const madwarp_stream base = {1, 2, 3, 4, 5};
    const madwarp_stream others[] = {{2, 2, 3, 4, 5}, {1, 3, 3, 4, 5}, {1, 2, 4, 4, 5},
                                     {1, 2, 3, 5, 5}, {1, 2, 3, 4, 6}, {1, 3, 2, 5, 4}};
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_double_hash, g_double_equal, g_free, NULL);
    for (size_t index = 0; index <= G_N_ELEMENTS(others); index++) {
        madwarp_trials_draw(&first, index ? &others[index - 1] : &base, 0, MADWARP_SAMPLER_VARIABLES);
        for (int draw = 0; draw < MADWARP_SAMPLER_VARIABLES; draw++)
            for (int lane = 0; lane < MADWARP_SAMPLER_WARP; lane += 4) {
                double *number = g_new(double, 1);
                *number = first.uniforms[draw][lane];
                g_assert_true(*number > 0 && *number < 1 && g_hash_table_add(seen, number));
            }
    }
    madwarp_trials_draw(&first, &base, 0, MADWARP_SAMPLER_VARIABLES);
    madwarp_trials_draw(&other, &base, 5, MADWARP_SAMPLER_VARIABLES);
    for (int draw = 0; draw < MADWARP_SAMPLER_VARIABLES; draw++)
        g_assert_cmpfloat(other.uniforms[draw][0], ==, first.uniforms[draw][5]);
}

static void refusals(void)
{
    g_autofree madwarp_channel *channel = channel_of(&examples[1]);
    channel->strategy = 3;
    g_assert_nonnull(strstr(madwarp_channel_refusal(channel), "strategy"));
    channel->strategy = 2;
    channel->daughters[madwarp_line(-2)][1] = -2;
    g_assert_nonnull(strstr(madwarp_channel_refusal(channel), "tree"));
    channel->axes[0].peak = madwarp_peak_of(-15, 0.1, 0);
    g_assert_nonnull(strstr(madwarp_channel_refusal(channel), "peak"));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    for (size_t index = 0; index < G_N_ELEMENTS(examples); index++) {
        g_autofree char *path = g_strconcat("/sampler/volume/", examples[index].name, NULL);
        g_test_add_data_func(path, &examples[index], volume);
    }
    g_test_add_func("/sampler/streams", streams);
    g_test_add_func("/sampler/refusals", refusals);
    return g_test_run();
}
