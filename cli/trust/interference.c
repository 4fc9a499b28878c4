/* A kernel or a stand-in leaves some COMMON blocks unwritten, and reads others only once. The known routines
 * cannot tell. These rules make sure that no other routine can. */
#include "cli/trust/judge.h"

/* The event loop calls these to set up tables, which come out the same each time. */
#define SETTING_UP "initcluster sample_init "

char *judge_hidden(const judge *self, const GPtrArray *routines, const accesses *hidden)
{
    for (guint i = 0; i < routines->len; i++) {
        const routine *next = routines->pdata[i];
        const char *access = judge_is_strange(self, next) ? accesses_first_read(hidden, next) : NULL;
        g_autofree char *member = access ? access_describe(access) : NULL;
        if (member)
            return routine_sentence(next, "is not a known routine, and reads %s", member);
    }
    return NULL;
}

char *judge_cached(const judge *self, const accesses *cached, const char *harmless)
{
    g_autofree char *barriers = g_strconcat(SETTING_UP, harmless, NULL);
    /* SAMPLE_INIT reads the grid before the first event, and with it the helicities that an earlier job
     * found. */
    g_autofree char *first_barriers = g_strconcat("read_good_hel ", barriers, NULL);
    for (guint i = 0; i < self->loop->len; i++) {
        const routine *stranger = self->loop->pdata[i];
        if (!judge_is_strange(self, stranger))
            continue;
        g_autoptr(GPtrArray) reached = g_ptr_array_new();
        g_ptr_array_add(reached, (routine *)stranger);
        program_extend(reached, routine_fits(stranger, "sample_init") ? first_barriers : barriers);
        for (guint k = 0; k < reached->len; k++) {
            const char *access = accesses_first_written(cached, reached->pdata[k]);
            g_autofree char *member = access ? access_describe(access) : NULL;
            if (member)
                return routine_sentence(judge_is_strange(self, reached->pdata[k]) ? reached->pdata[k]
                                                                                  : stranger,
                                        "is not a known routine, and can change %s between events", member);
        }
    }
    return NULL;
}
