/* Reads a Fortran compiler's options, or has the compiler say what they come to. */
#include "cli/trust/options.h"

#include "cli/support/tool.h"

/* Many options imply others, -Ofast and -march= among them, so the compiler is asked for the outcome. Off
 * x86, it fuses by default. */
static gboolean ask_compiler(const char *const *command)
{
#ifdef __x86_64__
    g_autoptr(GPtrArray) words = g_ptr_array_new();
    for (const char *const *word = command; *word; word++)
        g_ptr_array_add(words, (char *)*word);
    const char *const more[] = {"-Q", "--help=optimizers", "--help=target", NULL};
    for (gsize i = 0; i < G_N_ELEMENTS(more); i++)
        g_ptr_array_add(words, (char *)more[i]);
    g_autofree char *states = tool_output((const char *const *)words->pdata, NULL);
    const GRegexCompileFlags flags = G_REGEX_MULTILINE | G_REGEX_RAW;
    return !states || !g_regex_match_simple("^\\s*-mfpmath=\\s+sse\\s*$", states, flags, 0) ||
           g_regex_match_simple("^\\s*-(f(associative|reciprocal)-math|funsafe-math-optimizations|mfma4?|"
                                "mavx512f)\\s+\\[enabled\\]",
                                states, flags, 0);
#else
    (void)command;
    return TRUE;
#endif
}

gboolean options_round_freely(const char *const *command)
{
    static GHashTable *answers;
    if (!answers)
        answers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autofree char *line = g_strjoinv(" ", (char **)command);
    void *answer;
    if (!g_hash_table_lookup_extended(answers, line, NULL, &answer))
        g_hash_table_insert(answers, g_steal_pointer(&line), answer = GINT_TO_POINTER(ask_compiler(command)));
    return GPOINTER_TO_INT(answer);
}

/* GCC takes --name for -fname. */
static const char *find(const char *const *command, const char *names)
{
    g_autofree char *pattern = g_strconcat("^-[-f](?:", names, ")", NULL);
    g_autoptr(GRegex) option = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    for (const char *const *word = command; *word; word++)
        if (g_regex_match(option, *word, 0, NULL))
            return *word;
    return NULL;
}

const char *options_changing_meaning(const char *const *command)
{
    return find(command, "default-|real-\\d|integer-\\d|no-align-commons|pack-derived|f2c|free-form|dec|no-"
                         "sign-zero|convert=");
}

gboolean options_save_all(const char *const *command)
{
    return find(command, "no-automatic|max-stack-var-size=\\d{1,4}$|max-stack-var-size=[1-3]\\d{4}$") != NULL;
}
