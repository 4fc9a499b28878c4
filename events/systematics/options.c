/* Options come from the command, or from a run_card. */
#define _GNU_SOURCE
#include "events/systematics/options.h"

#include "base/text.h"
#include "events/systematics/header.h"

#include <limits.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *name, *fallback;
} OPTIONS[MADWARP_OPTIONS] = {
    [MADWARP_MUR] = {"mur", "0.5,1,2"},
    [MADWARP_MUF] = {"muf", "0.5,1,2"},
    [MADWARP_ALPS] = {"alps", "1"},
    [MADWARP_DYN] = {"dyn", "-1,1,2,3,4"},
    [MADWARP_PDF] = {"pdf", "errorset"},
    [MADWARP_TOGETHER] = {"together", "mur,muf,dyn"},
    [MADWARP_REMOVE_WGTS] = {"remove_wgts", NULL},
    [MADWARP_KEEP_WGTS] = {"keep_wgts", NULL},
    [MADWARP_START_ID] = {"start_id", NULL},
    [MADWARP_WEIGHT_FORMAT] = {"weight_format", NULL},
    [MADWARP_WEIGHT_INFO] = {"weight_info", NULL},
    [MADWARP_START_EVENT] = {"start_event", NULL},
    [MADWARP_STOP_EVENT] = {"stop_event", NULL},
    [MADWARP_WRITE_BANNER] = {"write_banner", "false"},
    [MADWARP_ONLY_BEAM] = {"only_beam", NULL},
    [MADWARP_ION_SCALING] = {"ion_scaling", "true"},
    [MADWARP_FROM_CARD] = {"from_card", NULL},
    [MADWARP_RESULT] = {"result", NULL},
    [MADWARP_LHAPDF_CONFIG] = {"lhapdf_config", "lhapdf-config"},
    [MADWARP_NB_CORE] = {"nb_core", NULL},
};

const char *madwarp_option_name(madwarp_option option)
{
    return OPTIONS[option].name;
}

const char *madwarp_option_text(const madwarp_options *options, madwarp_option option, const char *fallback)
{
    return options->values[option].count ? options->values[option].items[0] : fallback;
}

static void add_values(madwarp_options *self, madwarp_option option, const char *text)
{
    madwarp_texts *values = &self->values[option];
    /* These are given once, or the last one holds. */
    if (option >= MADWARP_START_EVENT)
        madwarp_texts_free(values);
    if (option == MADWARP_WEIGHT_FORMAT || option == MADWARP_WEIGHT_INFO)
        madwarp_texts_add(values, (madwarp_span){text, text + strcspn(text, ",")});
    else if (option == MADWARP_TOGETHER || option >= MADWARP_START_EVENT)
        madwarp_texts_add(values, madwarp_span_of(text));
    else
        madwarp_texts_split(values, text, ",");
}

int madwarp_options_add(madwarp_options *options, const char *argument, madwarp_error *error)
{
    const char *name = argument + strspn(argument, "-"), *equals = strchrnul(name, '=');
    const size_t length = (size_t)(equals - name);
    madwarp_option option = 0;
    while (option < MADWARP_OPTIONS &&
           (strncmp(OPTIONS[option].name, name, length) != 0 || OPTIONS[option].name[length]))
        option++;
    if (option == MADWARP_OPTIONS)
        return madwarp_error_set(error, "`%s` is no option of systematics", argument);
    char *copy = madwarp_span_copy(madwarp_span_of(*equals                       ? equals + 1
                                                   : option == MADWARP_FROM_CARD ? "internal"
                                                                                 : ""));
    const char *value = madwarp_text_unquote(madwarp_text_trim(copy));
    const bool has_value = value[strspn(value, ", \t")] != '\0';
    if (has_value)
        add_values(options, option, value);
    free(copy);
    return has_value
               ? 0
               : madwarp_error_set(error, "--%s needs a value, after an equals sign", OPTIONS[option].name);
}

/* A list is in brackets or not, and its items end at a blank or a comma that is not in quotes. */
static int add_listed(madwarp_options *self, const char *list, madwarp_error *error)
{
    const char *at = list, *end = list + strlen(list);
    if (*at == '[' && end[-1] == ']')
        at++, end--;
    int status = 0;
    for (; status == 0 && at < end; at++) {
        const char *start = at;
        for (char quote = 0; at < end && (quote || !strchr(", \t", *at)); at++)
            if (*at == quote || (!quote && (*at == '\'' || *at == '"')))
                quote = quote ? '\0' : *at;
        char *item = madwarp_span_copy((madwarp_span){start, at});
        const char *argument = madwarp_text_unquote(item);
        status = *argument ? madwarp_options_add(self, argument, error) : 0;
        free(item);
    }
    return status;
}

/* Each set may be followed by the number of its members that are wanted. Without && between the sets, a
 * number above 500 is the next set. */
static void add_syscalc_pdfs(madwarp_options *self, const char *text)
{
    const int most_members = strstr(text, "&&") ? 10000 : 500;
    madwarp_texts *pdfs = &self->values[MADWARP_PDF], sets = {0};
    madwarp_texts_split(&sets, text, "&");
    for (size_t set = 0; set < sets.count; set++) {
        madwarp_texts words = {0};
        madwarp_texts_split(&words, sets.items[set], " \t");
        for (size_t word = 0; word < words.count; word++) {
            int count;
            if (word + 1 == words.count || !madwarp_is_integer(words.items[word + 1], &count) ||
                count > most_members) {
                madwarp_texts_add(pdfs, madwarp_span_of(words.items[word]));
                continue;
            }
            for (int member = 0; member < count; member++) {
                madwarp_buffer name = {0};
                madwarp_buffer_format(&name, "%s@%d", words.items[word], member);
                madwarp_texts_add(pdfs, madwarp_span_of(name.text));
                madwarp_buffer_free(&name);
            }
            word++;
        }
        madwarp_texts_free(&words);
    }
    madwarp_texts_free(&sets);
    if (!pdfs->count)
        add_values(self, MADWARP_PDF, "central");
}

/* Older cards have the parameters of SysCalc. */
static void follow_syscalc(madwarp_options *self, const madwarp_run_card *card)
{
    for (madwarp_option option = 0; option <= MADWARP_TOGETHER; option++)
        madwarp_texts_free(&self->values[option]);
    const char *factors = madwarp_run_card_text(card, "sys_scalefact", "0.5 1 2"),
               *emission_factors = madwarp_run_card_text(card, "sys_alpsfact", "None");
    madwarp_texts_split(&self->values[MADWARP_MUR], factors, " \t");
    madwarp_texts_split(&self->values[MADWARP_MUF], factors, " \t");
    if (strcmp(emission_factors, "None") != 0)
        madwarp_texts_split(&self->values[MADWARP_ALPS], emission_factors, " \t");
    add_values(self, MADWARP_TOGETHER, "mur,muf,alps,dyn");
    add_syscalc_pdfs(self, madwarp_run_card_text(card, "sys_pdf", "errorset"));
}

/* As in MadGraph, the card's systematics_arguments replace all others that bear on the weights. */
static int follow_card(madwarp_options *self, const char *path, const char *header, madwarp_error *error)
{
    const bool is_internal = strcmp(path, "internal") == 0;
    madwarp_buffer text = {0};
    madwarp_run_card card = {0};
    int status = is_internal ? 0 : madwarp_buffer_load(&text, path, error);
    if (status == 0)
        madwarp_run_card_parse(&card, is_internal ? madwarp_header_section(header, "MGRunCard")
                                                  : madwarp_span_of(text.text));
    if (status == 0 && !card.names.count)
        status = madwarp_error_set(error, "%s is no run_card", path);
    const char *arguments = madwarp_run_card_text(&card, "systematics_arguments", NULL);
    for (madwarp_option option = 0; arguments && option < MADWARP_FROM_CARD; option++)
        madwarp_texts_free(&self->values[option]);
    if (arguments)
        status = add_listed(self, arguments, error);
    else
        follow_syscalc(self, &card);
    madwarp_run_card_free(&card);
    madwarp_buffer_free(&text);
    return status;
}

/* Leaves *value as it is if the option is not given. */
static bool take_integer(const madwarp_options *self, madwarp_option option, int least, int most, int *value,
                         madwarp_error *error)
{
    const char *text = madwarp_option_text(self, option, NULL);
    if (!text || (madwarp_is_integer(text, value) && *value >= least && *value <= most))
        return true;
    madwarp_error_set(error, "--%s takes a whole number from %d to %d, not `%s`", OPTIONS[option].name, least,
                      most, text);
    return false;
}

static int available_cores(void)
{
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

int madwarp_options_complete(madwarp_options *options, const char *header, madwarp_error *error)
{
    enum { MOST_THREADS = 4096, LARGEST_ID = 1000000000 };
    const char *card = madwarp_option_text(options, MADWARP_FROM_CARD, NULL);
    if (card && follow_card(options, card, header, error) != 0)
        return -1;
    for (madwarp_option option = 0; option < MADWARP_OPTIONS; option++)
        if (!options->values[option].count && OPTIONS[option].fallback)
            add_values(options, option, OPTIONS[option].fallback);

    options->stop_event = INT_MAX;
    options->threads = available_cores();
    if (!take_integer(options, MADWARP_START_ID, -LARGEST_ID, LARGEST_ID, &options->start_id, error) ||
        !take_integer(options, MADWARP_START_EVENT, 0, INT_MAX - 1, &options->start_event, error) ||
        !take_integer(options, MADWARP_STOP_EVENT, options->start_event + 1, INT_MAX, &options->stop_event,
                      error) ||
        !take_integer(options, MADWARP_NB_CORE, 1, MOST_THREADS, &options->threads, error))
        return -1;
    if (!madwarp_is_logical(madwarp_option_text(options, MADWARP_WRITE_BANNER, ""), &options->writes_banner))
        return madwarp_error_set(error, "--write_banner takes True or False");
    bool scales_ions = false;
    if (strcmp(madwarp_option_text(options, MADWARP_ONLY_BEAM, "0"), "0") != 0 ||
        !madwarp_is_logical(madwarp_option_text(options, MADWARP_ION_SCALING, ""), &scales_ions) ||
        !scales_ions)
        return madwarp_error_set(error, "--only_beam and --ion_scaling take only their defaults, 0 and True");
    return 0;
}

void madwarp_options_free(madwarp_options *options)
{
    for (madwarp_option option = 0; option < MADWARP_OPTIONS; option++)
        madwarp_texts_free(&options->values[option]);
}
