/* madwarp: tree-level matrix elements for batches of events.
 *
 * `madwarp compile` turns a directory's Fortran into an archive of processes. A bridge evaluates one process
 * on one backend. The library has no global state, never prints and never exits; a bridge serves one thread
 * at a time. Helicities, colour flows, channels and configurations count from 1, as in madevent. Legs and
 * parameters count from 0. */
#ifndef MADWARP_H
#define MADWARP_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A function that can fail returns -1 or NULL, and leaves the cause and the cure here. */
typedef struct madwarp_error {
    char message[512];
} madwarp_error;

/* One compiled matrix element. For each NAME the archive defines
 *
 *     const madwarp_process *madwarp_process_NAME(void);
 *     void madwarp_parameters_NAME(int ivec, double *values);
 *
 * The second copies the process's parameters out of the Fortran program's COMMON blocks; ivec, from 1,
 * picks the entry of couplings that are arrays. A program that does not call it needs no Fortran. */
typedef struct madwarp_process madwarp_process;

typedef struct madwarp_bridge madwarp_bridge;

/* The channel weight of an event for which every channel vanishes. Its matrix element is left unweighted. */
#define MADWARP_NO_CHANNEL_WEIGHT (-1.0)

/* The arrays of one call, with one entry an event. Set `size` to sizeof(madwarp_batch), which lets later
 * releases add members, and zero what is not used. An event's results never depend on the other events. */
typedef struct madwarp_batch {
    size_t size;
    size_t event_count;

    const double *momenta;    /* [event][leg][E, px, py, pz], already mirrored */
    const double *parameters; /* masses, widths and couplings, in the order of madwarp_bridge_parameter() */
    size_t parameter_stride;  /* doubles from one event's parameters to the next; 0 if all share one set */
    const int *channels;      /* the diagram whose multichannel weight applies; 0, or NULL, for none */
    const int *configs;       /* limits the colour choice; if NULL, the channel's own configuration does */
    const int *fixed_helicities;    /* the only helicity to evaluate; 0, or NULL, sums the live ones */
    const double *helicity_randoms; /* in [0, 1); without them helicities are summed with their signs */
    const double *colour_randoms;   /* in [0, 1) */

    double *matrix_elements; /* SMATRIX's ANS: averaged, weighted, with the sign of the chosen helicity */
    int *helicities;         /* optional, needs its randoms: the chosen row of NHEL; 0 if all vanish */
    int *colours;            /* optional, needs its randoms: the chosen colour flow; 0 if all vanish */
    double *colour_weights;  /* optional: JAMP2, [event][colour flow] */
    double *channel_weights; /* optional: the channel's share, which matrix_elements already includes */
} madwarp_batch;

/* What madwarp_bridge_count() reports. */
typedef enum madwarp_count {
    MADWARP_COUNT_LEGS,
    MADWARP_COUNT_INCOMING,
    MADWARP_COUNT_HELICITIES,
    MADWARP_COUNT_COLOUR_FLOWS,
    MADWARP_COUNT_CHANNELS, /* the highest diagram number */
    MADWARP_COUNT_PARAMETERS,
    MADWARP_COUNT_LANES, /* events that the backend evaluates at once: its choice of warp_size */
    MADWARP_COUNT_FLOPS /* for one event with a channel, under the present settings and the last parameters */
} madwarp_count;

const char *madwarp_version(void);

/* `backend` is auto, cpp, cppnone, cppsse4, cppavx2, cpp512y, cpp512z, cuda, hip or reference; `precision` is
 * double, mixed or single. NULL means auto and double. Naming a backend that this machine or archive lacks
 * fails. */
madwarp_bridge *madwarp_bridge_create(const madwarp_process *process, const char *backend,
                                      const char *precision, madwarp_error *error);
void madwarp_bridge_destroy(madwarp_bridge *bridge);

/* The backend of the last batch: never auto or cpp. With auto it may change between batches. */
const char *madwarp_bridge_backend(const madwarp_bridge *bridge);

/* News for a log, given once, or NULL: that auto has given up the GPU, and why. No event was lost. */
const char *madwarp_bridge_notice(madwarp_bridge *bridge);

long madwarp_bridge_count(madwarp_bridge *bridge, madwarp_count what);

/* A parameter as Fortran would write it, in lower case: mdl_mt, real(gc_10), aimag(gc_10). */
const char *madwarp_bridge_parameter(const madwarp_bridge *bridge, int parameter);

/* A row of NHEL: one value for each leg. NULL if there is no such row. */
const int *madwarp_bridge_helicity(const madwarp_bridge *bridge, int helicity);

/* Limits every sum to the helicities whose entry in `live` is not zero, and multiplies each one's squared
 * amplitude by its entry in `weights`, as beam polarisation does. Weights leave the channel and colour
 * weights alone. Both arrays have one entry a row of NHEL; NULL means all live, or all 1, as at creation. */
int madwarp_bridge_set_helicities(madwarp_bridge *bridge, const int *live, const double *weights,
                                  madwarp_error *error);

/* The run_card's sde_strategy and tmin_for_channel, which are 1 and -1 at creation. */
int madwarp_bridge_set_channel_strategy(madwarp_bridge *bridge, int sde_strategy, double tmin_for_channel,
                                        madwarp_error *error);

/* Spreads each batch over up to this many cores, with the same results. It is 1 at creation. */
int madwarp_bridge_set_threads(madwarp_bridge *bridge, int threads, madwarp_error *error);

/* Promises that these arrays, [event][leg][4] and [event][parameter], stay allocated until this function is
 * called again or the bridge is destroyed, and that the process does not fork meanwhile. A GPU then reads the
 * batches that lie within them with no copy on the host. Their contents may change between batches, and
 * either may be NULL. */
void madwarp_bridge_keep_arrays(madwarp_bridge *bridge, size_t event_count, double *momenta,
                                double *parameters);

/* Says that about this many events are still to be evaluated. If they are worth a GPU, auto then opens it at
 * once, and not after some seconds on the CPU. No result depends on this. */
void madwarp_bridge_expect(madwarp_bridge *bridge, size_t event_count);

int madwarp_bridge_evaluate(madwarp_bridge *bridge, const madwarp_batch *batch, madwarp_error *error);

/* A batch as madevent's vector.inc lays it out: up to nb_warp warps of warp_size consecutive events. A bridge
 * needs no shape; these serve a host that keeps some values once for each warp. */
typedef struct madwarp_shape {
    int warp_size;
    int nb_warp;
} madwarp_shape;

/* nb_warp_used: the warps that hold `event_count` events, of which the last may be ragged. */
int madwarp_shape_warps_used(const madwarp_shape *shape, size_t event_count, madwarp_error *error);

/* Gives each event its warp's entry of an array such as imirror_vec or iconfig_vec. */
int madwarp_shape_expand(const madwarp_shape *shape, size_t event_count, const int *per_warp, int *per_event,
                         madwarp_error *error);

#ifdef __cplusplus
}
#endif

#endif
