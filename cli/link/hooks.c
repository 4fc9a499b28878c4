/* Takes over routines of madevent without touching their source. In a copy of the routine's object its symbol
 * is made weak, so that ours wins, and a second name is added, by which ours can call it. */
#include "cli/link/linking.h"
#include "cli/support/failure.h"
#include "cli/support/tool.h"
#include "cli/trust/accesses.h"

#include <string.h>

typedef enum reach { ACROSS_FILES, WITHIN_FILE } reach;

typedef struct hook {
    const char *name, *symbol;
    reach reach;
    madwarp_feature feature;
} hook;

static const hook hooks[] = {
#define MADWARP_HOOK_SYMBOL(name, symbol, reach, feature) {#name, symbol, reach, MADWARP_FEATURE_##feature},
#include "fortran_iface/host/hook_list.h"
};

static const struct {
    const char *routine, *variable;
} locals[] = {
#define MADWARP_LOCAL(routine, variable) {#routine, #variable},
#include "fortran_iface/host/hook_list.h"
};

static const struct {
    const char *block, *name;
} members[] = {
#define MADWARP_MEMBER(block, member) {#block, #member},
#include "fortran_iface/host/hook_list.h"
};

static const char *const wrappings[] = {
#define MADWARP_WRAP(symbol) "-Wl,--wrap=" #symbol,
#include "fortran_iface/host/hook_list.h"
    NULL};

static const struct {
    const char *symbol, *role;
} roles[] = {
#define MADWARP_BLOCK(name, role) {#name "_", #role},
#include "fortran_iface/host/block_list.h"
#undef MADWARP_BLOCK
};

/* One object, and the words of the objcopy command that changes it. */
typedef struct copy {
    const symbol *from;
    GPtrArray *command;
} copy;

static void copy_clear(gpointer data)
{
    g_ptr_array_unref(((copy *)data)->command);
}

static char *path_of_copy(const symbol *from)
{
    g_autofree char *name = g_path_get_basename(from->member ? from->member : from->file);
    return g_build_filename(ATTACHMENT_WORK, name, NULL);
}

/* Takes over `name`. */
static GPtrArray *add_name(GArray *copies, const symbol *of, char *name, const char *type)
{
    g_autofree char *owned = name;
    copy *found = (copy *)(void *)copies->data, *end = found + copies->len;
    while (found < end &&
           !(g_str_equal(found->from->file, of->file) && g_strcmp0(found->from->member, of->member) == 0))
        found++;
    GPtrArray *command = found < end ? found->command : g_ptr_array_new_with_free_func(g_free);
    if (found == end) {
        g_ptr_array_add(command, g_strdup("objcopy"));
        g_array_append_val(copies, ((copy){of, command}));
    }
    g_ptr_array_add(command, g_strdup_printf("--add-symbol=%s=%s:%" G_GUINT64_FORMAT ",global,%s", owned,
                                             of->section, of->address, type));
    return command;
}

gboolean linking_is_hooked(const linking *self, const char *name)
{
    const routine *found = program_find(self->routines, name);
    return found && (verdicts_can_hook(self->routines, found) ||
                     (g_key_file_get_boolean(self->verdicts, "sources", "trusted", NULL) &&
                      !routine_fits(found, "smatrix smatrix# sample_full")));
}

/* Stock's routine gets its second name in any case, since the hooks refer to that. If the hook is to take
 * over, stock's symbol is made weak. If not, the hook's is, by the objcopy command `yielding`. */
static const symbol *take_over(const linking *self, GArray *copies, GPtrArray *yielding, const char *name,
                               const char *symbol_name)
{
    const symbol *found = symbols_find_routine(self->symbols, symbol_name);
    g_autofree char *owner = symbols_fortran_name(symbol_name);
    GPtrArray *command =
        found ? add_name(copies, found, g_strconcat("madwarp_stock_", name, NULL), "function") : NULL;
    if (command && (linking_is_hooked(self, owner) || yielding))
        g_ptr_array_add(linking_is_hooked(self, owner) ? command : yielding,
                        g_strconcat("--weaken-symbol=", symbol_name, NULL));
    return found;
}

static void expose_local(linking *self, GArray *copies, const char *owner, const char *variable)
{
    g_autofree char *plain = g_strconcat(owner, "_", NULL);
    const symbol *neighbour = symbols_find_routine(self->symbols, plain);
    neighbour = neighbour ? neighbour : symbols_find_routine(self->symbols, owner);
    const symbol *local = neighbour ? symbols_find_local(self->symbols, neighbour, variable) : NULL;
    if (!local)
        return;
    const linked_block block = {g_strconcat(owner, ".", variable, NULL),
                                g_strconcat("madwarp_local_", owner, "_", variable, NULL), local->size,
                                "MADWARP_ROLE_OTHER", 0};
    add_name(copies, local, g_strdup(block.symbol), "object");
    g_array_append_val(self->blocks, block);
}

static void expose_member(linking *self, const char *block, const char *name)
{
    const gint64 offset = access_offset(accesses_find_member(self->routines, block, name));
    if (offset >= 0)
        g_array_append_val(self->blocks,
                           ((linked_block){g_strconcat(block, ".", name, NULL), g_strconcat(block, "_", NULL),
                                           0, "MADWARP_ROLE_OTHER", (guint64)offset}));
}

static gboolean make_copy(linking *self, const copy *wanted, GError **error)
{
    const symbol *from = wanted->from;
    g_autofree char *path = path_of_copy(from), *archive = g_canonicalize_filename(from->file, NULL);
    if (from->member &&
        !tool_run(ATTACHMENT_WORK, (const char *[]){"ar", "x", archive, from->member, NULL}, error))
        return FALSE;
    g_ptr_array_add(wanted->command, g_strdup(from->member ? path : from->file));
    g_ptr_array_add(wanted->command, g_strdup(path));
    g_ptr_array_add(wanted->command, NULL);
    if (from->member)
        g_ptr_array_add(self->extras, g_strdup(path));
    else
        g_hash_table_insert(self->copies, from->file, g_strdup(path));
    return tool_run(NULL, (const char *const *)wanted->command->pdata, error);
}

/* A call within one file can be redirected only if the compiler left it to the linker. */
static gboolean check_reach(linking *self, const hook *wanted, GHashTable *relocations, GError **error)
{
    const symbol *found = symbols_find_routine(self->symbols, wanted->symbol);
    const char *feature = madwarp_feature_name(wanted->feature);
    if (!found || wanted->reach == ACROSS_FILES || g_key_file_has_key(self->verdicts, "off", feature, NULL))
        return TRUE;
    g_autofree char *path = path_of_copy(found);
    char *listing = g_hash_table_lookup(relocations, path);
    if (!listing) {
        if (!(listing = tool_output((const char *[]){"objdump", "--reloc", path, NULL}, error)))
            return FALSE;
        g_hash_table_insert(relocations, g_strdup(path), listing);
    }
    g_autofree char *pattern = g_strconcat(" ", wanted->symbol, "\\b", NULL);
    if (!g_regex_match_simple(pattern, listing, G_REGEX_RAW, 0))
        verdicts_refuse(
            self->verdicts, feature,
            g_strdup_printf("calls of %s cannot be redirected; compile with -fPIC", wanted->name));
    return TRUE;
}

static const char *role_of(const linking *self, const symbol *block)
{
    g_auto(GStrv) kept = g_key_file_get_string_list(self->verdicts, "sources", "kept", NULL, NULL);
    g_autofree char *name = symbols_fortran_name(block->name);
    if (kept && g_strv_contains((const char *const *)kept, name))
        return "MADWARP_ROLE_KEPT";
    for (size_t i = 0; i < G_N_ELEMENTS(roles); i++)
        if (g_str_has_prefix(block->name, roles[i].symbol)) {
            const char *rest = block->name + strlen(roles[i].symbol);
            if (!*rest || g_ascii_isdigit(*rest))
                return roles[i].role;
        }
    return block->member ? "MADWARP_ROLE_OTHER" : "MADWARP_ROLE_AHEAD";
}

/* A block has the size of the unit that gives it DATA, or else of the largest that declares it. */
static void find_blocks(linking *self)
{
    g_autoptr(GHashTable) places = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) defined = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < self->symbols->len; i++) {
        const symbol *next = self->symbols->pdata[i];
        if (!strchr("CBD", next->kind) ||
            !g_regex_match_simple("^([a-z][a-z0-9_]*|__BLNK_)_$", next->name, 0, 0))
            continue;
        if (!g_hash_table_contains(places, next->name)) {
            g_hash_table_insert(places, next->name, GUINT_TO_POINTER(self->blocks->len));
            g_array_append_val(self->blocks,
                               ((linked_block){g_strndup(next->name, strlen(next->name) - 1),
                                               g_strdup(next->name), 0, role_of(self, next), 0}));
        }
        linked_block *block = &g_array_index(self->blocks, linked_block,
                                             GPOINTER_TO_UINT(g_hash_table_lookup(places, next->name)));
        if (!g_hash_table_contains(defined, next->name))
            block->size = next->kind == 'C' ? MAX(block->size, next->size) : next->size;
        if (next->kind != 'C')
            g_hash_table_add(defined, next->name);
    }
}

static gboolean make_hooks_yield(linking *self, GPtrArray *command, GError **error)
{
    if (command->len == 1)
        return TRUE;
    g_ptr_array_add(command, g_strdup(self->hooks));
    g_ptr_array_add(command, g_strdup(self->hooks = ATTACHMENT_WORK "/" LINKING_HOOKS));
    g_ptr_array_add(command, NULL);
    return tool_run(NULL, (const char *const *)command->pdata, error);
}

gboolean linking_hook_routines(linking *self, GError **error)
{
    g_autoptr(GArray) copies = g_array_new(FALSE, FALSE, sizeof(copy));
    g_array_set_clear_func(copies, copy_clear);
    g_autoptr(GPtrArray) yielding = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(yielding, g_strdup("objcopy"));
    for (size_t i = 0; i < G_N_ELEMENTS(hooks); i++)
        if (!take_over(self, copies, yielding, hooks[i].name, hooks[i].symbol) &&
            hooks[i].feature == MADWARP_FEATURE_batches)
            return command_fail(error,
                                "no object or static library of madevent holds %s: build without `dynamic` "
                                "in Source/make_opts, or run `madwarp detach`",
                                hooks[i].name);
    g_autoptr(GPtrArray) subprocesses = directory_subprocesses(self->place->source, self->group);
    for (guint i = 0; i < subprocesses->len; i++) {
        const subprocess *next = subprocesses->pdata[i];
        g_autofree char *name = g_strconcat("smatrix", next->number, NULL);
        g_autofree char *symbol_name = g_strconcat(name, "_", NULL);
        g_autofree char *warps_name = g_strconcat(name, "_multi", NULL);
        g_autofree char *warps_symbol = g_strconcat(warps_name, "_", NULL);
        take_over(self, copies, NULL, warps_name, warps_symbol);
        expose_local(self, copies, name, "this_ntry");
        if (!take_over(self, copies, NULL, name, symbol_name))
            return command_fail(error,
                                "no object of %s holds %s: launch the directory, which writes and "
                                "compiles matrix*_optim.f",
                                self->group, name);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(locals); i++)
        expose_local(self, copies, locals[i].routine, locals[i].variable);
    for (size_t i = 0; i < G_N_ELEMENTS(members); i++)
        expose_member(self, members[i].block, members[i].name);
    for (guint i = 0; i < copies->len; i++)
        if (!make_copy(self, &g_array_index(copies, copy, i), error))
            return FALSE;

    g_autoptr(GHashTable) relocations = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    for (size_t i = 0; i < G_N_ELEMENTS(hooks); i++)
        if (!check_reach(self, &hooks[i], relocations, error))
            return FALSE;
    for (const char *const *flag = wrappings; *flag; flag++)
        g_ptr_array_add(self->extras, g_strdup(*flag));
    find_blocks(self);
    return make_hooks_yield(self, yielding, error);
}
