/* The calls of the mock vendor's library. A context, a module and a stream are each the address of their
 * card. */
#include "tests/bridge/mock_vendor.h"

#include <glib.h>

enum { SUCCESS, BUSY, NO_IMAGE, NO_MEMORY };

#define CALL(call, ...) int mock_##call(__VA_ARGS__);
DRIVER_CALLS(CALL)
#undef CALL

mock_card mock_cards[MOCK_CARD_COUNT];
static mock_card *current;

static int give_up_one(int *held)
{
    g_assert_cmpint(*held, >, 0);
    --*held;
    return SUCCESS;
}

int mock_start(unsigned flags G_GNUC_UNUSED)
{
    return SUCCESS;
}

int mock_count_devices(int *count)
{
    *count = MOCK_CARD_COUNT;
    return SUCCESS;
}

int mock_get_device(int *number, int position)
{
    g_assert_cmpuint(position, <, MOCK_CARD_COUNT);
    *number = position;
    return SUCCESS;
}

int mock_get_attribute(int *value, int attribute G_GNUC_UNUSED, int number)
{
    *value = number + 1;
    return SUCCESS;
}

int mock_get_context_state(int number, unsigned *flags, int *is_open)
{
    *flags = 0;
    *is_open = mock_cards[number].contexts > 0;
    return SUCCESS;
}

int mock_retain_context(void **context, int number)
{
    if (mock_cards[number].trouble == MOCK_TAKEN)
        return BUSY;
    mock_cards[number].contexts++;
    *context = &mock_cards[number];
    return SUCCESS;
}

int mock_release_context(int number)
{
    return give_up_one(&mock_cards[number].contexts);
}

int mock_set_context(void *context)
{
    current = context;
    g_assert_cmpint(current->contexts, >, 0);
    return SUCCESS;
}

int mock_load_module(void **module, const void *image G_GNUC_UNUSED)
{
    if (current->trouble == MOCK_OTHER_ARCHITECTURE)
        return NO_IMAGE;
    current->modules++;
    *module = current;
    return SUCCESS;
}

int mock_unload_module(void *module)
{
    g_assert_true(module == current);
    return give_up_one(&current->modules);
}

int mock_get_function(void **function, void *module, const char *name G_GNUC_UNUSED)
{
    *function = module;
    return SUCCESS;
}

int mock_get_function_attribute(int *value, int attribute G_GNUC_UNUSED, void *function)
{
    g_assert_true(function == current);
    *value = MOST_BLOCK_THREADS;
    return SUCCESS;
}

int mock_create_stream(void **stream, unsigned flags G_GNUC_UNUSED)
{
    if (current->trouble == MOCK_FULL && current->streams > 0)
        return NO_MEMORY;
    current->streams++;
    *stream = current;
    return SUCCESS;
}

int mock_destroy_stream(void *stream)
{
    g_assert_true(stream == current);
    return give_up_one(&current->streams);
}

static const char *describe(void *library G_GNUC_UNUSED, int status)
{
    static const char *const texts[] = {
        [BUSY] = "device busy", [NO_IMAGE] = "no kernel image", [NO_MEMORY] = "out of memory"};
    return texts[status];
}

#define OWN(call) .call = "mock_" #call

/* With no library named, dlopen() gives the program itself. */
const platform mock_platform = {
    .name = "mock",
    .symbols = {OWN(start), OWN(count_devices), OWN(get_device), OWN(get_attribute), OWN(get_context_state),
                OWN(retain_context), OWN(release_context), OWN(set_context), OWN(load_module),
                OWN(unload_module), OWN(get_function), OWN(get_function_attribute), OWN(create_stream),
                OWN(destroy_stream)},
    .out_of_memory = NO_MEMORY,
    .describe = describe};
