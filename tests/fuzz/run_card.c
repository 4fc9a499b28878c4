/* The run_card reader. Whatever it accepts must be accepted again, and mean the same. */
#include "tests/fuzz/fuzz.h"
#include "vector_inc/settings.h"

#include <glib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    replace_file("run_card.dat", data, size);
    madwarp_settings settings, again;
    madwarp_error error = {""};
    madwarp_settings_init(&settings);
    if (madwarp_settings_read_card(&settings, "run_card.dat", &error) != 0) {
        g_assert_cmpstr(error.message, !=, "");
        return 0;
    }
    madwarp_settings_init(&again);
    for (int key = 0; key < MADWARP_KEY_COUNT; key++) {
        if (madwarp_settings_set(&again, (madwarp_key)key, settings.of[key].value, "again", &error) != 0)
            g_error("%s", error.message);
        g_assert_cmpstr(again.of[key].value, ==, settings.of[key].value);
    }
    g_assert_cmpint(madwarp_settings_count(&settings, MADWARP_KEY_WARP_SIZE), >=, 0);
    g_assert_cmpint(madwarp_settings_count(&settings, MADWARP_KEY_NB_WARP), >=, 0);
    return 0;
}
