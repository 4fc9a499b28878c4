/* The plan loader. A plan that it accepts must be safe to schedule, and to run on the reference backend. */
#include "madwarp.h"
#include "plan/process.h"
#include "tests/fuzz/fuzz.h"

#include <glib.h>
#include <string.h>

enum { MOST_CODELETS = 1 << 16 };

static void evaluate(madwarp_bridge *bridge)
{
    g_autofree double *momenta = g_new0(double, 4 * madwarp_bridge_count(bridge, MADWARP_COUNT_LEGS) + 1);
    g_autofree double *parameters =
        g_new0(double, madwarp_bridge_count(bridge, MADWARP_COUNT_PARAMETERS) + 1);
    const double random = 0.5;
    const int channel = 1;
    double result;
    int helicity, colour;
    const madwarp_batch batch = {.size = sizeof batch,
                                 .event_count = 1,
                                 .momenta = momenta,
                                 .parameters = parameters,
                                 .channels = &channel,
                                 .helicity_randoms = &random,
                                 .colour_randoms = &random,
                                 .matrix_elements = &result,
                                 .helicities = &helicity,
                                 .colours = &colour};
    madwarp_bridge_evaluate(bridge, &batch, NULL);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static codelet_function *const never_called[MOST_CODELETS];
    static const codelet_set sets[] = {{"cppnone", "double", never_called}, {0}};
    g_autofree char *bytes = memcpy(g_malloc(MAX(size, 1)), data, size);
    const madwarp_process process = {PROCESS_VERSION, "fuzzed", bytes, bytes + size, sets, NULL};
    madwarp_bridge *reference = madwarp_bridge_create(&process, "reference", NULL, NULL);
    madwarp_bridge *scheduled = madwarp_bridge_create(&process, "cppnone", NULL, NULL);
    for (int strategy = 1; reference && scheduled && strategy <= 2; strategy++) {
        madwarp_bridge_set_channel_strategy(reference, strategy, -1, NULL);
        madwarp_bridge_set_channel_strategy(scheduled, strategy, -1, NULL);
        evaluate(reference);
        madwarp_bridge_count(scheduled, MADWARP_COUNT_FLOPS);
    }
    madwarp_bridge_destroy(reference);
    madwarp_bridge_destroy(scheduled);
    return 0;
}
