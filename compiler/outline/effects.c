/* Finds what a routine's own statements can read, write and call. What its callees do is added by whoever
 * has them all. */
#include "compiler/outline/layout.h"
#include "compiler/outline/outline.h"
#include "compiler/outline/switches.h"

#include <string.h>

/* They return a function of their arguments, and change none. Any other intrinsic counts as unknown code. */
static const char pure_intrinsics[] =
    " abs acos acosh achar adjustl adjustr aimag aint all alog alog10 amax1 amin1 amod anint any asin asinh "
    "atan atan2 atanh btest cabs cdabs cdexp cdlog cdsqrt ceiling cexp char clog cmplx conjg cos cosh count "
    "csqrt dabs dacos dacosh dasin dasinh datan datan2 datanh dble dcmplx dconjg dcos dcosh ddim derf derfc "
    "dexp dfloat dgamma dim dlgama bessel_j0 bessel_j1 bessel_jn bessel_y0 bessel_y1 bessel_yn cshift pack "
    "spread "
    "dimag dint dlog dlog10 dmax1 dmin1 dmod dnint dot_product dprod dreal dsign dsin dsinh dsqrt dtan dtanh "
    "epsilon erf erfc exp findloc float floor gamma huge hypot iabs iachar iand ibclr ibset ichar idim idint "
    "idnint ieor ifix imag index int ior ishft isign isnan kind lbound len len_trim log log10 log_gamma "
    "matmul max max0 maxloc maxval merge min min0 minloc minval mod modulo nint norm2 not product real "
    "repeat reshape shape sign sin sinh size sngl sqrt sum tan tanh tiny transpose trim ubound zabs zexp "
    "zlog zsqrt ";

typedef struct finder {
    scope *unit;
    outline *result;
    GHashTable *sets[LIST_CONSTANTS];
    GHashTable *layouts;   /* for layout_access() */
    GHashTable *formulas;  /* the statement functions */
    GHashTable *set_first; /* the local variables that the first call's own statements set */
    gboolean is_first;     /* the statement runs in the first call alone */
} finder;

/* Takes over `text`. */
static void add(finder *self, outline_list list, char *text)
{
    g_hash_table_add(self->sets[list], text);
}

static char *access_to(finder *self, const declared_name *member)
{
    return layout_access(self->unit, self->layouts, member);
}

static gboolean is_saved(const finder *self, const declared_name *variable)
{
    return variable->is_saved ||
           (self->unit->saves_all && !variable->constant && !g_str_equal(variable->name, self->unit->name));
}

static void note_read(finder *self, const declared_name *variable)
{
    if (variable->block)
        add(self, LIST_READS, access_to(self, variable));
    if (variable->block && self->is_first)
        add(self, LIST_FIRST_READS, access_to(self, variable));
    else if (self->is_first && !variable->constant && !variable->is_saved &&
             !g_hash_table_contains(self->set_first, variable))
        self->result->traits |= TRAIT_FIRST_VARIES;
}

static void note_size(finder *self, const declared_name *variable)
{
    if (!variable->block && !variable->argument && !variable->constant && !is_saved(self, variable) &&
        layout_may_be_static(self->unit, variable))
        self->result->traits |= TRAIT_LARGE_ARRAY;
}

static void note_write(finder *self, const declared_name *variable)
{
    note_size(self, variable);
    if (variable->block) {
        char *access = access_to(self, variable);
        if (g_hash_table_contains(self->sets[LIST_READS], access) &&
            !g_hash_table_contains(self->sets[LIST_WRITES], access))
            self->result->traits |= TRAIT_FEEDS_BACK;
        add(self, LIST_WRITES, access);
    } else if (variable->argument) {
        self->result->written_arguments |= (guint64)1 << MIN(variable->argument - 1, 63);
    } else if (is_saved(self, variable)) {
        self->result->traits |= self->is_first ? TRAIT_KEEPS_FIRST : TRAIT_KEEPS_STATE;
    } else if (self->is_first) {
        g_hash_table_add(self->set_first, (declared_name *)variable);
    }
}

/* Whether `name(inside)` is an element or a substring, and no call. */
static gboolean is_indexed(const finder *self, const declared_name *name, const char *inside)
{
    const char *colon = source_find(inside, ':');
    return name->bounds || g_hash_table_contains(self->formulas, name) ||
           (name->type && g_str_has_prefix(name->type, "character") && colon &&
            colon < source_find(inside, ')'));
}

/* The variable that the whole text names, as x or x(i), or NULL. */
static const declared_name *variable_in(finder *self, const char *text)
{
    const gsize length = source_name_length(text);
    const declared_name *name = length ? scope_name(self->unit, text, length) : NULL;
    const char *rest = text + length;
    if (!name || (*rest == '(' && !is_indexed(self, name, rest + 1)))
        return NULL;
    for (const char *close; *rest == '(' && (close = source_find(rest + 1, ')'));)
        rest = close + 1;
    return *rest && *rest != '%' ? NULL : name;
}

static void note_pass(finder *self, const char *callee, guint place, const declared_name *variable)
{
    g_autofree char *target = variable->block             ? access_to(self, variable)
                              : variable->argument        ? g_strdup_printf("argument %u", variable->argument)
                              : !is_saved(self, variable) ? NULL
                                                          : g_strdup(self->is_first ? "first" : "saved");
    note_size(self, variable);
    if (target)
        add(self, LIST_PASSES, g_strdup_printf("%s %u %s", callee, place, target));
}

static void scan(finder *self, const char *text, const char *end);

/* `rest` follows the callee's name. Returns what follows the arguments. */
static const char *scan_call(finder *self, const declared_name *callee, const char *rest,
                             gboolean is_function)
{
    g_autofree char *word = g_strconcat(" ", callee->name, " ", NULL);
    const gboolean is_pure =
        is_function && !callee->is_external && !callee->argument && strstr(pure_intrinsics, word);
    if (!is_pure)
        add(self, LIST_CALLS, g_strdup(callee->name));
    self->result->traits |=
        (callee->argument ? TRAIT_CALLS_UNNAMED : 0) | (self->is_first && !is_pure ? TRAIT_FIRST_VARIES : 0);
    const char *close = *rest == '(' ? source_find(rest + 1, ')') : NULL;
    if (!close)
        return rest;
    const GPtrArray *arguments =
        is_pure ? NULL : source_list(self->unit->space, rest + 1, (gsize)(close - rest - 1));
    for (guint i = 0; arguments && i < arguments->len; i++) {
        const char *argument = arguments->pdata[i], *equals = argument + source_name_length(argument);
        const gboolean has_keyword = equals[0] == '=' && equals[1] != '=';
        const declared_name *variable = variable_in(self, has_keyword ? equals + 1 : argument);
        if (variable && has_keyword)
            note_write(self, variable);
        else if (variable)
            note_pass(self, callee->name, i + 1, variable);
    }
    scan(self, rest + 1, close);
    return close + 1;
}

/* In `name=`, the name counts an implied loop, or is the keyword of an argument. */
static void scan(finder *self, const char *text, const char *end)
{
    gsize length;
    while ((text = action_next_name(text, end, &length))) {
        const declared_name *name = scope_name(self->unit, text, length);
        text += length;
        if (*text == '(' && !is_indexed(self, name, text + 1)) {
            text = scan_call(self, name, text, TRUE);
        } else if (name->is_external) {
            add(self, LIST_CALLS, g_strdup(name->name));
            add(self, LIST_HANDS_ON, g_strdup(name->name));
        } else if (text[0] == '=' && text[1] != '=') {
            note_write(self, name);
        } else {
            note_read(self, name);
        }
    }
}

static void scan_all(finder *self, const char *text)
{
    if (text)
        scan(self, text, text + strlen(text));
}

static void scan_assignment(finder *self, const char *text)
{
    const gsize length = source_name_length(text);
    const declared_name *target = scope_name(self->unit, text, length);
    scan_all(self, text + length);
    if (text[length] == '(' && !is_indexed(self, target, text + length + 1))
        g_hash_table_add(self->formulas, (declared_name *)target);
    else
        note_write(self, target);
}

static gboolean is_one_of(const char *word, const char *const *words)
{
    return g_strv_contains(words, word);
}

static gboolean prints(const action *self)
{
    return g_str_equal(self->keyword, "print") ||
           (g_str_equal(self->keyword, "write") && self->rest[0] == '(' && self->rest[1] &&
            strchr("*06", self->rest[1]) && self->rest[2] == ',');
}

/* A message before a STOP is the last thing that the job does, whenever it comes. */
static gboolean is_last_word(const finder *self, const action *next)
{
    const action *end = (const action *)(void *)self->unit->actions->data + self->unit->actions->len;
    while (next < end && prints(next))
        next++;
    return next < end && g_str_equal(next->keyword, "stop") && !next->condition;
}

/* Any name in a READ's list may be set, and so may one that follows a specifier such as IOSTAT=. */
static void scan_input_output(finder *self, const action *next)
{
    const char *close = *next->rest == '(' ? source_find(next->rest + 1, ')') : NULL;
    const GPtrArray *controls =
        close ? source_list(self->unit->space, next->rest + 1, (gsize)(close - next->rest - 1)) : NULL;
    const declared_name *unit = controls && controls->len ? variable_in(self, controls->pdata[0]) : NULL;
    const gboolean is_internal = unit && unit->type && g_str_has_prefix(unit->type, "character");
    if (is_internal && g_str_equal(next->keyword, "write"))
        note_write(self, unit);
    if (!is_internal && !prints(next))
        self->result->traits |= TRAIT_USES_FILES;
    else if (!is_internal && !is_last_word(self, next))
        self->result->traits |= TRAIT_PRINTS;
    for (guint i = 0; controls && i < controls->len; i++) {
        const char *control = controls->pdata[i], *equals = control + source_name_length(control);
        const declared_name *variable = *equals == '=' ? variable_in(self, equals + 1) : NULL;
        if (variable && (g_str_has_prefix(control, "io") || g_str_has_prefix(control, "newunit") ||
                         g_str_equal(next->keyword, "inquire")))
            note_write(self, variable);
        scan_all(self, *equals == '=' ? equals + 1 : control);
    }
    const char *items = close ? close + 1 : next->rest, *end = items + strlen(items);
    scan(self, items, end);
    gsize length;
    for (; g_str_equal(next->keyword, "read") && (items = action_next_name(items, end, &length));
         items += length)
        note_write(self, scope_name(self->unit, items, length));
}

static void scan_action(finder *self, const action *next)
{
    static const char *const transfers[] = {"read",  "write",     "print",   "open",    "close", "rewind",
                                            "flush", "backspace", "inquire", "endfile", "pause", NULL};
    const char *keyword = next->keyword, *rest = next->rest;
    scan_all(self, next->condition);
    if (g_str_equal(keyword, "do"))
        rest += strspn(rest, G_CSET_DIGITS ",");
    if (!*keyword)
        scan_assignment(self, rest);
    else if (g_str_equal(keyword, "call"))
        scan_call(self, scope_name(self->unit, rest, source_name_length(rest)),
                  rest + source_name_length(rest), FALSE);
    else if (is_one_of(keyword, transfers))
        scan_input_output(self, next);
    else if (g_str_equal(keyword, "do") && g_str_has_prefix(rest, "while("))
        scan_all(self, rest + strlen("while"));
    else if (g_str_has_suffix(rest, ")then"))
        scan(self, rest, rest + strlen(rest) - strlen("then"));
    else if (!g_str_equal(keyword, "format"))
        scan_all(self, rest);
}

/* It may do anything to its arguments and its blocks, and call whatever it names. */
static void assume_the_worst(finder *self)
{
    self->result->traits |= TRAIT_OPAQUE;
    self->result->written_arguments = G_MAXUINT64;
    GHashTableIter each;
    const char *block;
    for (g_hash_table_iter_init(&each, self->unit->blocks);
         g_hash_table_iter_next(&each, (void **)&block, NULL);) {
        add(self, LIST_READS, g_strconcat(block, " * 0 *", NULL));
        add(self, LIST_WRITES, g_strconcat(block, " * 0 *", NULL));
    }
    for (guint i = 1; i < self->unit->statements->len; i++) {
        const source_statement *next = self->unit->statements->pdata[i];
        const char *text = next->text, *end = text + strlen(text), *call = strstr(text, "call");
        self->result->traits |= strstr(text, "bind(") ? TRAIT_CALLS_UNNAMED : 0;
        if (call && source_name_length(call + strlen("call")))
            add(self, LIST_CALLS,
                g_strndup(call + strlen("call"), source_name_length(call + strlen("call"))));
        gsize length;
        for (; (text = action_next_name(text, end, &length)); text += length)
            if (text[length] == '(' && !scope_name(self->unit, text, length)->bounds)
                add(self, LIST_CALLS, g_strndup(text, length));
    }
}

void effects_find(scope *of, outline *result)
{
    finder self = {.unit = of,
                   .result = result,
                   .layouts = workspace_table(of->space, NULL, NULL),
                   .formulas = workspace_table(of->space, NULL, NULL),
                   .set_first = workspace_table(of->space, NULL, NULL)};
    for (outline_list list = 0; list < LIST_CONSTANTS; list++)
        self.sets[list] = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    result->traits = of->is_function ? TRAIT_FUNCTION : of->is_module ? TRAIT_MODULE : 0;
    const switch_kind *kinds = switches_find(of);
    for (guint i = 0; i < of->actions->len; i++) {
        self.is_first = kinds[i] == SWITCH_FIRST;
        if (kinds[i] != SWITCH_NEVER)
            scan_action(&self, &g_array_index(of->actions, action, i));
    }
    for (guint i = 0; i < of->rules->len; i++) {
        const char *rule = of->rules->pdata[i], *colons = strstr(rule, "::");
        const char *module = colons ? colons + strlen("::") : rule + strlen("use");
        if (g_str_has_prefix(rule, "use"))
            add(&self, LIST_CALLS, g_strndup(module, source_name_length(module)));
    }
    for (guint i = 0; i < of->entries->len; i++)
        add(&self, LIST_ENTRIES, g_strdup(of->entries->pdata[i]));
    if (of->is_opaque)
        assume_the_worst(&self);
    for (outline_list list = 0; list < LIST_CONSTANTS; list++)
        result->lists[list] = digest_sorted(self.sets[list]);
}
