/* The quantities of a --together take every combination of their values. Each other one varies alone. */
#include "events/systematics/variations.h"

#include <stdlib.h>

enum { MOST_VARIATIONS = 100000 };

static const madwarp_variation UNVARIED = {1, 1, 1, MADWARP_OWN_SCALE, MADWARP_OWN_PDF};

/* The values of each quantity. Those of the PDF are places. */
typedef struct value_lists {
    double *values[MADWARP_QUANTITIES];
    size_t counts[MADWARP_QUANTITIES];
} value_lists;

const madwarp_pdf_set *madwarp_whole_set(const madwarp_variations *variations, int id)
{
    for (size_t index = variations->whole_set_count; index--;)
        if (variations->whole_sets[index]->first_id == id)
            return variations->whole_sets[index];
    return NULL;
}

static void add_pdf(madwarp_variations *self, madwarp_pdf_member member)
{
    self->pdfs = madwarp_grow(self->pdfs, &self->pdf_capacity, self->pdf_count + 1, sizeof member);
    self->pdfs[self->pdf_count++] = member;
}

/* `word` is `errorset`, `central`, or a set's name or number, which @MEMBER may follow. */
static int add_pdfs(madwarp_variations *self, const char *word, int own_id, madwarp_pdf_library *library,
                    madwarp_error *error)
{
    const char *mark = strrchr(word, '@');
    char *name = madwarp_span_copy(mark ? (madwarp_span){word, mark} : madwarp_span_of(word));
    const bool is_central = strcmp(word, "central") == 0,
               is_own = is_central || strcmp(word, "errorset") == 0;
    int number = 0, id = own_id, status;
    madwarp_pdf_member member = {0};
    if (mark && (!madwarp_is_integer(mark + 1, &number) || number < 0))
        status = madwarp_error_set(error, "--pdf=%s has no member's number after the @", word);
    else if (is_own || (madwarp_is_integer(name, &id) && !__builtin_add_overflow(id, number, &id)))
        status = madwarp_pdf_by_id(library, id, &member, error);
    else
        status = madwarp_pdf_by_name(library, name, number, &member, error);
    free(name);
    if (status != 0 || !member.set)
        return -1;
    if (mark || is_central) {
        add_pdf(self, member);
        return 0;
    }
    self->whole_sets[self->whole_set_count++] = member.set;
    for (member.number = 0; member.number < member.set->size; member.number++)
        add_pdf(self, member);
    return 0;
}

static int list_pdfs(madwarp_variations *self, value_lists *lists, const madwarp_texts *words,
                     const madwarp_origin *origin, madwarp_pdf_library *library, madwarp_error *error)
{
    self->whole_sets = (const madwarp_pdf_set **)madwarp_allocate(words->count, sizeof(void *));
    if (madwarp_pdf_by_id(library, origin->pdf_id, &self->own_pdf, error) != 0)
        return -1;
    if (!madwarp_has_proton_beam(origin))
        add_pdf(self, self->own_pdf);
    for (size_t index = 0; madwarp_has_proton_beam(origin) && index < words->count; index++)
        if (add_pdfs(self, words->items[index], origin->pdf_id, library, error) != 0)
            return -1;

    /* Only its first mention is the events' own PDF. A second one gets a weight like any other. */
    double *places = lists->values[MADWARP_PDF] = madwarp_allocate(self->pdf_count, sizeof *places);
    lists->counts[MADWARP_PDF] = self->pdf_count;
    bool has_own = false;
    for (size_t place = 0; place < self->pdf_count; place++) {
        const bool is_own = !has_own && madwarp_pdf_id(self->pdfs[place]) == origin->pdf_id;
        if (is_own)
            self->own_pdf = self->pdfs[place];
        has_own |= is_own;
        places[place] = is_own ? MADWARP_OWN_PDF : (double)place;
    }
    return 0;
}

static int list_numbers(value_lists *lists, madwarp_option quantity, const madwarp_texts *words,
                        madwarp_error *error)
{
    double *values = lists->values[quantity] = madwarp_allocate(words->count, sizeof *values);
    lists->counts[quantity] = words->count;
    for (size_t index = 0; index < words->count; index++) {
        const char *word = words->items[index];
        const double value = madwarp_is_real(word, &values[index]) ? values[index] : NAN;
        if (quantity != MADWARP_DYN && !(value > 0))
            return madwarp_error_set(error, "--%s takes positive numbers, not `%s`",
                                     madwarp_option_name(quantity), word);
        if (quantity == MADWARP_DYN && value != MADWARP_OWN_SCALE &&
            !(value >= 1 && value <= MADWARP_DYNAMICAL_SCALES && value == floor(value)))
            return madwarp_error_set(error, "--dyn takes -1, 1, 2, 3 and 4, not `%s`", word);
    }
    return 0;
}

static void insert(madwarp_variations *self, size_t place, madwarp_variation item)
{
    self->items = madwarp_grow(self->items, &self->capacity, self->count + 1, sizeof item);
    memmove(self->items + place + 1, self->items + place, (self->count++ - place) * sizeof item);
    self->items[place] = item;
}

static madwarp_variation with_value(madwarp_variation item, madwarp_option quantity, double value)
{
    if (quantity == MADWARP_DYN || quantity == MADWARP_PDF)
        *(quantity == MADWARP_DYN ? &item.dyn : &item.pdf) = (int)value;
    else
        *(quantity == MADWARP_MUR ? &item.mur : quantity == MADWARP_MUF ? &item.muf : &item.alps) = value;
    return item;
}

/* The last quantity changes fastest. */
static void add_combinations(madwarp_variations *self, const value_lists *lists,
                             const madwarp_option *quantities, size_t count, madwarp_variation item)
{
    if (!count && !(madwarp_has_own_scales(&item) && item.pdf == MADWARP_OWN_PDF))
        insert(self, self->count, item);
    for (size_t index = 0; count && index < lists->counts[*quantities] && self->count <= MOST_VARIATIONS;
         index++)
        add_combinations(self, lists, quantities + 1, count - 1,
                         with_value(item, *quantities, lists->values[*quantities][index]));
}

static int add_together(madwarp_variations *self, const value_lists *lists, const char *text, bool *is_done,
                        madwarp_error *error)
{
    madwarp_texts names = {0};
    madwarp_texts_split(&names, text, ",");
    const size_t count = names.count;
    madwarp_option quantities[MADWARP_QUANTITIES];
    size_t known = 0;
    for (size_t index = 0; index < count && count <= MADWARP_QUANTITIES; index++)
        for (madwarp_option quantity = 0; quantity < MADWARP_QUANTITIES; quantity++)
            if (strcmp(names.items[index], madwarp_option_name(quantity)) == 0)
                is_done[quantities[known++] = quantity] = true;
    madwarp_texts_free(&names);
    if (known != count)
        return madwarp_error_set(error, "--together takes some of mur, muf, alps, dyn and pdf, not `%s`",
                                 text);
    add_combinations(self, lists, quantities, count, UNVARIED);
    return 0;
}

/* The events' own weight is written once, so that the group of its set is whole. */
static void complete_own_set(madwarp_variations *self)
{
    for (size_t place = 1; place < self->count; place++) {
        const madwarp_variation *item = &self->items[place];
        if (madwarp_has_own_scales(item) &&
            madwarp_pdf_id(madwarp_pdf_of(self, item)) == madwarp_pdf_id(self->own_pdf) + 1) {
            insert(self, place, UNVARIED);
            return;
        }
    }
}

static int add_all(madwarp_variations *self, const value_lists *lists, const madwarp_texts *together,
                   madwarp_error *error)
{
    bool is_done[MADWARP_QUANTITIES] = {0};
    insert(self, 0, UNVARIED);
    for (size_t index = 0; index < together->count; index++)
        if (add_together(self, lists, together->items[index], is_done, error) != 0)
            return -1;
    for (madwarp_option quantity = 0; quantity < MADWARP_QUANTITIES; quantity++)
        if (!is_done[quantity])
            add_combinations(self, lists, &quantity, 1, UNVARIED);
    if (self->count > MOST_VARIATIONS)
        return madwarp_error_set(error, "the options ask for more than %d weights an event", MOST_VARIATIONS);
    complete_own_set(self);
    return 0;
}

int madwarp_variations_make(madwarp_variations *variations, const madwarp_options *options,
                            const madwarp_origin *origin, madwarp_pdf_library *library, madwarp_error *error)
{
    value_lists lists = {0};
    int status = 0;
    for (madwarp_option quantity = 0; status == 0 && quantity < MADWARP_PDF; quantity++)
        status = list_numbers(&lists, quantity, &options->values[quantity], error);
    if (status == 0 && origin->is_fxfx) {
        lists.counts[MADWARP_DYN] = 1;
        lists.values[MADWARP_DYN][0] = MADWARP_OWN_SCALE;
    }
    if (status == 0)
        status = list_pdfs(variations, &lists, &options->values[MADWARP_PDF], origin, library, error);
    if (status == 0)
        status = add_all(variations, &lists, &options->values[MADWARP_TOGETHER], error);
    for (madwarp_option quantity = 0; quantity < MADWARP_QUANTITIES; quantity++)
        free(lists.values[quantity]);
    return status;
}

void madwarp_variations_free(madwarp_variations *variations)
{
    free(variations->items);
    free(variations->pdfs);
    free((void *)variations->whole_sets);
}
