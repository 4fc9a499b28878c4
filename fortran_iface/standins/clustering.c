/* The `clustering` stand-in: CLUSTER, which sets the default scales, and runs two or three times for each
 * event. Lepton colliders, decays, CKKW and the Pythia measure are left to stock. */
#include "physics/clustering/clustering.h"

#include "fortran_iface/host/commons.h"
#include "fortran_iface/host/flavours.h"
#include "fortran_iface/standins/standins.h"

/* Not every release has the last argument of each. */
int cluster_(const momentum *legs, int *event), madwarp_stock_cluster(const momentum *legs, int *event);
void checkbw_(int *count, madwarp_resonance *resonances, int *flags, const momentum *legs);

/* ID_CL(subprocess, legs, 0:graphs), a count and then a list; RESMAP(legs, graph). */
extern int cl_map_[], res_map_[];
extern int cl_isbw_[], cl_iclus_[][4];
extern double to_dj_;
extern struct {
    int measure, follows_channel;
} to_cluster_;

enum { PYTHIA_MEASURE = 2, CKKW = 2 };

/* What is fixed once the first call of PASSCUTS has filled madevent's tables. */
static struct {
    bool is_read, is_usable;
    const int *jet_flavours, *ickkw;
    size_t words;
    uint64_t *with_propagator; /* [subprocess][legs] */
    uint64_t *with_resonance;  /* [legs] */
} tables;

static uint64_t *empty_sets(size_t count)
{
    const size_t size = tables.words * sizeof(uint64_t);
    return memset(madwarp_job_resize(NULL, count, size), 0, count * size);
}

/* False if they have another layout. */
static bool read_graphs(void)
{
    const size_t masks = madwarp_dimensions.n_max_cl, subprocesses = madwarp_dimensions.maxsproc;
    const size_t count = madwarp_host_block_find("res_map")->size / sizeof(int) / masks;
    if (madwarp_host_block_find("cl_map")->size != (subprocesses * masks * (count + 1) + count) * sizeof(int))
        return false;
    tables.words = (count + 63) / 64;
    tables.with_propagator = empty_sets(subprocesses * masks);
    tables.with_resonance = empty_sets(masks);
    for (size_t legs = 1; legs < masks; legs++) {
        for (size_t subprocess = 0; subprocess < subprocesses; subprocess++) {
            const int *list = cl_map_ + (legs - 1) * subprocesses + subprocess;
            for (int entry = 1; entry <= list[0]; entry++)
                madwarp_graphs_add(tables.with_propagator + (subprocess * masks + legs) * tables.words,
                                   list[entry * masks * subprocesses]);
        }
        for (size_t graph = 1; graph <= count; graph++)
            if (res_map_[(graph - 1) * masks + legs - 1])
                madwarp_graphs_add(tables.with_resonance + legs * tables.words, (int)graph);
    }
    return true;
}

static bool is_covered(void)
{
    const int legs = madwarp_dimensions.nexternal;
    if (!madwarp_job_uses(MADWARP_FEATURE_clustering) || legs <= 3 || legs > MADWARP_CLUSTERING_LEGS ||
        !(to_collider_.beam_types[0] || to_collider_.beam_types[1]) || to_cluster_.measure == PYTHIA_MEASURE)
        return false;
    if (!tables.is_read) {
        tables.is_read = true;
        tables.jet_flavours = madwarp_host_address("to_min_max_cuts.maxjetflavor");
        tables.ickkw = madwarp_host_address("to_scale.ickkw");
        tables.is_usable = tables.jet_flavours && tables.ickkw && read_graphs();
    }
    return tables.is_usable && *tables.ickkw != CKKW;
}

/* COMMON /CL_ISBW/ holds a count, a flag for each set of legs from 1, and the list of resonances. */
static madwarp_clustering_rules rules_for(const momentum *legs)
{
    const size_t masks = madwarp_dimensions.n_max_cl;
    madwarp_resonance *resonances = (madwarp_resonance *)(cl_isbw_ + 1 + masks);
    checkbw_(cl_isbw_, resonances, cl_isbw_ + 1, legs);
    return (madwarp_clustering_rules){.leg_count = madwarp_dimensions.nexternal,
                                      .jet_flavours = *tables.jet_flavours,
                                      .radius = to_dj_,
                                      .words = tables.words,
                                      .with_propagator = tables.with_propagator +
                                                         (to_mirror_.iproc - 1) * masks * tables.words,
                                      .with_resonance = tables.with_resonance,
                                      .channel = *madwarp_host_iconfig(),
                                      .follows_channel = to_cluster_.follows_channel,
                                      .resonance_count = cl_isbw_[0],
                                      .resonances = resonances,
                                      .is_resonant = cl_isbw_};
}

/* COMMON /CL_VAL/ after PCL, and the event's entry of /CL_ICLUS/. */
static madwarp_clustering_history history_of(int event)
{
    const size_t legs = madwarp_dimensions.nexternal;
    double *reals = madwarp_host_clustering();
    int *integers = (int *)(reals + 3 * legs + 1);
    return (madwarp_clustering_history){.scales = reals,
                                        .fractions = reals + legs,
                                        .transverse_masses = reals + 2 * legs,
                                        .last_transverse_mass = reals + 3 * legs,
                                        .mothers = integers,
                                        .daughters = {integers + legs, integers + 2 * legs},
                                        .graphs = madwarp_host_igraphs(),
                                        .for_the_file = cl_iclus_ + event * legs};
}

static int find_history(const momentum *legs, int *event)
{
    if (is_covered()) {
        const madwarp_clustering_rules rules = rules_for(legs);
        const madwarp_clustering_history history =
            history_of(madwarp_host_release()->has_event_arrays ? *event - 1 : 0);
        if (madwarp_cluster(legs, &rules, &history)) {
            madwarp_standin_served(MADWARP_FEATURE_clustering);
            return true;
        }
    }
    return madwarp_stock_cluster(legs, event);
}

/* The caller goes on to change the flavours of the first graph that is left. */
int cluster_(const momentum *legs, int *event)
{
    const int is_clustered = find_history(legs, event);
    madwarp_flavours_keep(madwarp_host_igraphs()[1]);
    return is_clustered;
}
