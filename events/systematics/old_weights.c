/* A word of either option is `all`, a name, or one of Python's regular expressions for the start of a name.
 */
#include "events/systematics/old_weights.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* Into POSIX's extended form. False for what the two do not share, such as (?...) or a count in braces. */
static bool translate(const char *word, madwarp_buffer *out)
{
    bool is_in_set = false, may_repeat = false;
    for (const char *at = word; *at; at++) {
        const bool repeats = !is_in_set && strchr("*+?", *at);
        if (*at == '{' || (repeats && !may_repeat) || (is_in_set && strchr("[\\", *at)))
            return false;
        may_repeat = !repeats && !strchr("(|^$", *at);
        is_in_set = *at == '[' || (is_in_set && *at != ']');
        if (*at != '\\')
            madwarp_buffer_add(out, at, 1);
        else if (*++at == 'd' || *at == 'w')
            madwarp_buffer_add_string(out, *at == 'd' ? "[0-9]" : "[A-Za-z0-9_]");
        else if (ispunct((unsigned char)*at))
            madwarp_buffer_format(out, strchr(".[\\()*+?{|^$", *at) ? "\\%c" : "%c", *at);
        else
            return false;
    }
    return true;
}

static int open_list(madwarp_name_list *list, const madwarp_options *options, madwarp_option option,
                     madwarp_error *error)
{
    madwarp_buffer pattern = {0};
    bool is_valid = true;
    list->names = &options->values[option];
    for (size_t index = 0; index < list->names->count; index++)
        if (strpbrk(list->names->items[index], "*?.([+\\")) {
            madwarp_buffer_add_string(&pattern, pattern.length ? "|" : "^(");
            is_valid &= translate(list->names->items[index], &pattern);
        }
    if (is_valid && pattern.length) {
        madwarp_buffer_add_string(&pattern, ")");
        is_valid = list->has_pattern = regcomp(&list->pattern, pattern.text, REG_EXTENDED | REG_NOSUB) == 0;
    }
    madwarp_buffer_free(&pattern);
    return is_valid
               ? 0
               : madwarp_error_set(error, "--%s has a regular expression that madwarp does not understand",
                                   madwarp_option_name(option));
}

int madwarp_weight_filter_open(madwarp_weight_filter *filter, const madwarp_options *options,
                               madwarp_error *error)
{
    if (open_list(&filter->kept, options, MADWARP_KEEP_WGTS, error) != 0)
        return -1;
    return open_list(&filter->removed, options, MADWARP_REMOVE_WGTS, error);
}

void madwarp_weight_filter_close(madwarp_weight_filter *filter)
{
    if (filter->kept.has_pattern)
        regfree(&filter->kept.pattern);
    if (filter->removed.has_pattern)
        regfree(&filter->removed.pattern);
}

static bool is_listed(const madwarp_name_list *list, const char *name)
{
    return madwarp_texts_have(list->names, "all") || madwarp_texts_have(list->names, name) ||
           (list->has_pattern && regexec(&list->pattern, name, 0, NULL, 0) == 0);
}

bool madwarp_weight_is_kept(const madwarp_weight_filter *filter, const char *name)
{
    return is_listed(&filter->kept, name) || !is_listed(&filter->removed, name);
}

void madwarp_verdicts_free(madwarp_verdicts *verdicts)
{
    madwarp_texts_free(&verdicts->names);
    free(verdicts->is_kept);
}

static bool are_judged(const madwarp_verdicts *verdicts, const madwarp_event *event)
{
    bool are_same = verdicts->names.count == event->weight_count;
    for (size_t index = 0; are_same && index < event->weight_count; index++) {
        const madwarp_span name = event->weights[index].name;
        const char *judged = verdicts->names.items[index];
        are_same = strlen(judged) == madwarp_span_length(name) && madwarp_span_starts_with(name, judged);
    }
    return are_same;
}

static int judge(const madwarp_weight_filter *self, const madwarp_texts *taken, madwarp_verdicts *verdicts,
                 const madwarp_event *event, madwarp_error *error)
{
    madwarp_verdicts_free(verdicts);
    verdicts->is_kept = madwarp_allocate(event->weight_count, sizeof(bool));
    for (size_t index = 0; index < event->weight_count; index++) {
        const char *name = madwarp_texts_add(&verdicts->names, event->weights[index].name);
        const madwarp_texts earlier = {verdicts->names.items, index, 0};
        verdicts->is_kept[index] = madwarp_weight_is_kept(self, name);
        if (verdicts->is_kept[index] &&
            (madwarp_texts_have(&earlier, name) || madwarp_texts_have(taken, name))) {
            madwarp_error_set(error, "two of its weights would be named `%s`; see --remove_wgts", name);
            madwarp_texts_free(&verdicts->names);
            return -1;
        }
    }
    return 0;
}

int madwarp_filter_weights(const madwarp_weight_filter *filter, const madwarp_texts *taken,
                           madwarp_verdicts *verdicts, madwarp_event *event, madwarp_error *error)
{
    if (!are_judged(verdicts, event) && judge(filter, taken, verdicts, event, error) != 0)
        return -1;
    event->weight_count = 0;
    for (size_t index = 0; index < verdicts->names.count; index++)
        if (verdicts->is_kept[index])
            event->weights[event->weight_count++] = event->weights[index];
    return 0;
}
