/* Prints a checksum of every bit of the vector sampler's trials for each kind of tree, so that processors can
 * be compared. */
#include "tests/physics/trees.h"

#include <glib.h>

enum { WARPS = 64 };

int main(void)
{
    static madwarp_trials warp;
    const madwarp_stream stream = {1, 2, 3, 4, 5};
    for (size_t index = 0; index < EXAMPLE_COUNT; index++) {
        g_autofree madwarp_channel *channel = channel_of(&examples[index]);
        g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_MD5);
        for (uint64_t count = 0; count < WARPS; count++) {
            madwarp_trials_draw(&warp, &stream, count * MADWARP_SAMPLER_WARP,
                                madwarp_channel_variables(channel));
            madwarp_trials_map(&warp, channel);
            g_checksum_update(checksum, (const guchar *)&warp, sizeof warp);
        }
        g_print("%s %s\n", examples[index].name, g_checksum_get_string(checksum));
    }
    return 0;
}
