/* Which of a machine's cards a job gets, when some of them cannot be used. */
#include "tests/bridge/mock_vendor.h"

#include <glib.h>
#include <string.h>

static const device_module module = {.names = {GPU_KERNEL_NAMES}};

/* All cards have the trouble, except the one at `spared`, if there is such a position. */
static void set_troubles(mock_trouble trouble, int spared)
{
    for (int i = 0; i < MOCK_CARD_COUNT; i++)
        mock_cards[i].trouble = i == spared ? MOCK_FREE : trouble;
}

static void assert_held(int position, int times)
{
    for (int i = 0; i < MOCK_CARD_COUNT; i++) {
        const int expected = i == position ? times : 0;
        g_assert_cmpint(mock_cards[i].contexts, ==, expected);
        g_assert_cmpint(mock_cards[i].modules, ==, expected);
        g_assert_cmpint(mock_cards[i].streams, ==, expected * STREAM_COUNT);
    }
}

static device *assert_opens(int position)
{
    madwarp_error error;
    device *card = driver_open(&mock_platform, &module, &error);
    g_assert_nonnull(card);
    g_assert_cmpuint(card->processor_count, ==, position + 1);
    return card;
}

/* Each card is the free one once, so the process number does not matter. */
static void test_finds_the_free_card(gconstpointer trouble)
{
    for (int position = 0; position < MOCK_CARD_COUNT; position++) {
        set_troubles(*(const mock_trouble *)trouble, position);
        device *card = assert_opens(position);
        assert_held(position, 1);
        card->close(card);
        assert_held(position, 0);
    }
}

static void test_keeps_to_its_card(void)
{
    for (int position = 0; position < MOCK_CARD_COUNT; position++) {
        set_troubles(MOCK_TAKEN, position);
        device *first = assert_opens(position);
        set_troubles(MOCK_FREE, position);
        device *second = assert_opens(position);
        assert_held(position, 2);
        first->close(first);
        second->close(second);
    }
}

static void test_none_is_free(void)
{
    madwarp_error error;
    set_troubles(MOCK_TAKEN, MOCK_CARD_COUNT);
    g_assert_null(driver_open(&mock_platform, &module, &error));
    g_assert_nonnull(strstr(error.message, "none of the 4 mock devices"));
    g_assert_nonnull(strstr(error.message, "device busy"));
    set_troubles(MOCK_OTHER_ARCHITECTURE, MOCK_CARD_COUNT);
    g_assert_null(driver_open(&mock_platform, &module, &error));
    g_assert_nonnull(strstr(error.message, "--with-gpu-arch"));
    assert_held(0, 0);
}

int main(int argc, char **argv)
{
    static const mock_trouble taken = MOCK_TAKEN, other = MOCK_OTHER_ARCHITECTURE, full = MOCK_FULL;
    g_test_init(&argc, &argv, NULL);
    g_test_add_data_func("/others-are-taken", &taken, test_finds_the_free_card);
    g_test_add_data_func("/others-have-another-architecture", &other, test_finds_the_free_card);
    g_test_add_data_func("/others-are-full", &full, test_finds_the_free_card);
    g_test_add_func("/keeps-to-its-card", test_keeps_to_its_card);
    g_test_add_func("/none-is-free", test_none_is_free);
    return g_test_run();
}
