/* The parts of MadGraph's routines that follow the process, the model or the cards. Each is matched by its
 * form, and a mark takes its place. Whatever fits a form is harmless: it is a size or a table that the hooks
 * and kernels learn for themselves, or it only computes. Anything else stays in the text, and changes the
 * digest. */
#include "compiler/outline/outline.h"

#include <string.h>

#define FAMILIES "dsig|smatrix|matrix|get_nhel|print_zero_amp_?|(?:to_)?zeroamp_"

/* The luminosity of DSIGn: densities of partons, and their products for each flavour. */
#define BEAM_TERM                                                                                            \
    "(?:\\b(?:lpp|lp|sign|ib|(?:all_)?(?:xbk|q2fact|pp)|pdlabel|qscale|i|ivec|iwarp|curr_warp|warp_size|"    \
    "nb_warp_used|vecsize_used|imirror_vec|nexternal|abs|dsqrt|max|\\d+(?:d0)?)\\b|'\\w+'|"                  \
    "\\.(?:eq|ne|ge|and|or)\\.|[-+*/(),:])+"
#define DENSITY "(?!dsig)[a-z]\\w*[12](?:\\(ivec\\))?"
#define COMPONENTS "\\w+_components(?:\\([\\w:,]+\\))?"
#define FLAVOUR "(?:all_)?pd\\((?:0|iproc)(?:,ivec|,:)?\\)"
#define DRESSED "if \\(pdlabel\\.eq\\.'dressed'\\) "
#define LUMINOSITY                                                                                           \
    "(?<block>(?:" DENSITY "=pdg2pdf\\(" BEAM_TERM "\\n"                                                     \
    "|(?<first>" DENSITY ")=photonpdfsquare\\(" BEAM_TERM "\\n(?<second>" DENSITY                            \
    ")=dsqrt\\(\\k<first>\\)\\n\\k<first>=\\k<second>\\n"                                                    \
    "|" DRESSED "(?!ee_)" COMPONENTS "=ee_components\\([\\w:]+\\)\\n"                                        \
    "|(?:" DRESSED ")?" FLAVOUR "=(?:[01]d0|(?:" DENSITY "|1d0)\\*(?:" DENSITY "|1d0)|" FLAVOUR              \
    "\\+(?:" FLAVOUR "|dabs\\(" FLAVOUR "\\))|ee_comp_prod\\(" COMPONENTS "," COMPONENTS "\\))\\n"           \
    "|iproc=(?:0|iproc\\+1)\\n|(?:lp|qscale|ivec|ib\\([12]\\))=" BEAM_TERM "\\n"                             \
    "|if " BEAM_TERM "then\\n(?&block)(?:else\\n(?&block))?endif\\n"                                         \
    "|do (?:i|ivec|iwarp|curr_warp)=" BEAM_TERM "\\n(?&block)enddo\\n)++)"

/* Where a pattern has a group `own`, that must be the routine's number. A part may name the members of
 * `blocks`, and of no other COMMON block; NULL means that its names are all in the pattern. */
static const struct {
    const char *routines, *pattern, *mark, *blocks;
} forms[] = {
    {"*", "^(?:pmass\\(\\d+\\)=(?:zero|abs\\(\\w+\\))\\n)++", "#masses\n", "to_mass masses"},
    {"*", "^(?:(?:pr?(?:mass|width)\\(-\\d+,\\d+\\)=(?:zero|abs\\(\\w+\\))|pow\\(-\\d+,\\d+\\)=\\d)\\n)++",
     "", "masses widths"},
    {"dsig*", "^" LUMINOSITY "(?=if \\(imode\\.eq\\.4\\)then\\n)", "#luminosity\n",
     "to_collider to_sub_diag to_pdf to_ee_components"},
    {"dsigproc", "^(?:if \\(iproc\\.eq\\.(\\d+)\\) dsigproc=dsig\\1\\(p1,wgt,imode\\)\\n)++",
     "#subprocesses\n", NULL},
    {"dsigproc_vec", "^(?:if \\(iproc\\.eq\\.(\\d+)\\) (?:call |\\w+=)dsig\\1_vec\\([\\w,]+\\)\\n)++",
     "#subprocesses\n", ""},
    {"print_zero_amp", "^(?:call print_zero_amp_?\\d+\\(\\)\\n)++", "#subprocesses\n", NULL},
    {"print_zero_amp_#", "ZEROAMP:',\\K(?<own>\\d+)\\b", "#", NULL},
    {"dsig", "^write \\(\\*,'\\(\\K\\d+(?=(?:E12\\.4|I12)\\)'\\))", "#", NULL},
    {"dsig*", "(?:custom_bias\\(p[p1],dsiguu,|^call unwgt\\(.*?wgt(?:\\(ivec\\))?,)\\K(?<own>\\d+)\\b", "#",
     NULL},
    {"dsig*", "=dsign\\(\\K(?:conv\\*)?(?:all_)?pd\\(0(?:,ivec)?\\)(?:\\*conv)?(?=\\*dsiguu,)", "#luminosity",
     NULL},
    {"get_helicities",
     "^if \\(iproc\\.eq\\.1\\)then\\n.*\\n.*\\nenddo\\n\\K(?:elseif \\(iproc\\.eq\\.(\\d+)\\)then\\ndo "
     "i=1,nexternal\\n"
     "nhel\\(i\\)=get_nhel\\1\\(ihel,i\\)\\nenddo\\n)++",
     "", NULL},
    {"dsig*", "\\b(?:subdiag\\(|confsub\\()\\K(?<own>\\d+)\\b", "#", NULL},
    {"get_color", "^(?:(?:else)?if \\(ipdg\\.eq\\.-?\\d+\\)then\\nget_color=-?\\d\\nreturn\\n)++",
     "#particles\n", NULL},
    {"eva_*", "^eva_m[wz]=\\K\\w+$", "#mass", "masses"},
    {"get_user_params", "^call ds_set_min_points\\(\\K\\d+", "#", NULL},
};

static const char *const shared_sizes[] = {"nexternal", "nincoming", "max_particles",  "maxamps",  "maxflow",
                                           "maxproc",   "maxsproc",  "lmaxconfigs",    "n_max_cl", "n_max_cg",
                                           "warp_size", "nb_warp",   "vecsize_memmax", NULL};
static const char *const own_sizes[] = {"ncomb", "ngraphs", "ndiags", NULL};

#define TABLES                                                                                               \
    "(?:idup|mothup|icolup|mapconfig|iforest|sprop|tprid|tstrategy|gforcebw|nqcd|isym|nsym|perms|confsub|"   \
    "mirrorprocs|icolamp|nhel|iden|nb_spin_state|fake_id)\\b"

static const char *const card_files[] = {"run_card.inc", "param_card.inc", "bias.inc", NULL};

static GRegex *compiled(GRegex **place, const char *pattern)
{
    if (!*place)
        *place = g_regex_new(pattern, G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    return *place;
}

static gboolean lists(const char *list, const char *word)
{
    g_auto(GStrv) patterns = g_strsplit(list, " ", -1);
    gboolean found = FALSE;
    for (char **pattern = patterns; *pattern; pattern++)
        found |= g_pattern_match_simple(*pattern, word);
    return found;
}

char *forms_name(const char *name)
{
    static GRegex *numbered;
    return g_regex_replace_literal(compiled(&numbered, "^(?:" FAMILIES ")\\K\\d+(?=(?:_vec|_multi)?$)"), name,
                                   -1, 0, "#", 0, NULL);
}

/* Empty if it has none. */
static char *number_of(const scope *unit)
{
    const char *digits = unit->name + strcspn(unit->name, G_CSET_DIGITS);
    return g_strndup(digits, strspn(digits, G_CSET_DIGITS));
}

char *forms_without_number(const scope *of, const char *text)
{
    g_autofree char *number = number_of(of);
    if (!*number)
        return g_strdup(text);
    g_autofree char *pattern = g_strconcat("\\b(?:" FAMILIES ")\\K", number, "(?=(?:_vec|_multi)?\\b)", NULL);
    g_autoptr(GRegex) own = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    return g_regex_replace_literal(own, text, -1, 0, "#", 0, NULL);
}

typedef struct fitting {
    scope *unit;
    const char *mark, *blocks;
} fitting;

static gboolean keeps_to_blocks(const fitting *self, const char *text)
{
    gsize length;
    for (const char *end = text + strlen(text); (text = action_next_name(text, end, &length));
         text += length) {
        const declared_name *name = scope_name(self->unit, text, length);
        if (name->block && !lists(self->blocks, name->block))
            return FALSE;
    }
    return TRUE;
}

static gboolean put_mark(const GMatchInfo *match, GString *result, gpointer data)
{
    const fitting *self = data;
    g_autofree char *part = g_match_info_fetch(match, 0), *own = g_match_info_fetch_named(match, "own");
    g_autofree char *number = number_of(self->unit);
    const gboolean fits =
        (!own || g_str_equal(own, *number ? number : "1")) && (!self->blocks || keeps_to_blocks(self, part));
    g_string_append(result, fits ? self->mark : part);
    return FALSE;
}

char *forms_apply(scope *of, const char *actions)
{
    static GRegex *patterns[G_N_ELEMENTS(forms)];
    g_autofree char *name = forms_name(of->name);
    char *text = g_strdup(actions);
    for (gsize i = 0; i < G_N_ELEMENTS(forms); i++) {
        fitting state = {of, forms[i].mark, forms[i].blocks};
        char *fitted = lists(forms[i].routines, name)
                           ? g_regex_replace_eval(compiled(&patterns[i], forms[i].pattern), text, -1, 0, 0,
                                                  put_mark, &state, NULL)
                           : NULL;
        if (fitted) {
            g_free(text);
            text = fitted;
        }
    }
    return text;
}

/* What Fortran writes for a number, a truth value or a text. */
static gboolean is_literal(const char *text)
{
    static GRegex *literal;
    return g_regex_match(
        compiled(&literal, "^(?:[-+]?[\\d.]+(?:[deq][-+]?\\d+)?(?:_\\d+)?|\\.true\\.|\\.false\\.|'[^']*')$"),
        text, 0, NULL);
}

gboolean forms_has_constant(const declared_name *constant)
{
    return (g_strv_contains(own_sizes, constant->name) || g_str_equal(constant->name, "limhel") ||
            (g_strv_contains(shared_sizes, constant->name) && !constant->is_own_constant)) &&
           (is_literal(constant->constant) || g_str_equal(constant->constant, "${ncomb}"));
}

gboolean forms_has_bounds(const declared_name *array)
{
    return array->bounds && ((g_str_equal(array->name, "icolamp") &&
                              !array->bounds[strspn(array->bounds, "(,)" G_CSET_DIGITS)]) ||
                             (array->block && forms_is_model_block(array->block)));
}

/* For identical particles with different polarisations, MadGraph writes the integer IDEN as a real. */
gboolean forms_has_data(const char *data)
{
    static GRegex *table;
    return g_regex_match(
        compiled(&table, "^\\(?" TABLES "[^/]*/(?:[-+]?\\d++(?:\\.0)?,?|\\.true\\.,?|\\.false\\.,?)++/$"),
        data, 0, NULL);
}

gboolean forms_is_table(const declared_name *array)
{
    static GRegex *table;
    return g_regex_match(compiled(&table, "^" TABLES), array->name, 0, NULL);
}

gboolean forms_is_card_value(const action *statement)
{
    const char *slash = strrchr(statement->source->where.file, '/');
    return !*statement->keyword && !statement->condition && !statement->source->label && slash &&
           g_strv_contains(card_files, slash + 1) && is_literal(source_find(statement->rest, '=') + 1);
}

gboolean forms_is_model_block(const char *block)
{
    static const char *const blocks[] = {"strong",      "weak",          "rscale",   "masses",
                                         "widths",      "couplings",     "params_r", "params_c",
                                         "model_scale", "to_updateloop", NULL};
    return g_strv_contains(blocks, block + (g_str_has_prefix(block, "mp_") ? strlen("mp_") : 0));
}
