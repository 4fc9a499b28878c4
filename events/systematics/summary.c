/* MadGraph's scans and HTML pages read these lines, so they are MadGraph's to the letter. */
#include "events/systematics/summary.h"

#include "events/systematics/python_format.h"
#include "physics/pdf_sets/uncertainty.h"

#include <stdlib.h>

static const char RULE[] = "#***************************************************************************\n";

typedef struct summary {
    madwarp_buffer *out;
    const madwarp_variations *variations;
    const madwarp_origin *origin;
    const double *cross_sections;
} summary;

/* As in MadGraph, one whose values are all negative counts as empty. */
typedef struct envelope {
    double high, low;
} envelope;

static const envelope EMPTY = {0, INFINITY};

static void widen(envelope *range, bool takes_part, double value)
{
    if (takes_part)
        *range = (envelope){fmax(range->high, value), fmin(range->low, value)};
}

static void print_shifts(madwarp_buffer *out, double above, double below, double central)
{
    madwarp_buffer_format(out, " +%2.3g%% -%2.3g%%", above / central * 100, below / central * 100);
}

static void print_envelope(const summary *self, const char *title, envelope range)
{
    const double central = self->cross_sections[0];
    if (range.high == 0)
        return;
    madwarp_buffer_format(self->out, "#     %s variation:", title);
    print_shifts(self->out, range.high - central, central - range.low, central);
    madwarp_buffer_add_string(self->out, "\n");
}

static bool has_own_choice(const summary *self, const madwarp_variation *item)
{
    return item->dyn == MADWARP_OWN_SCALE || item->dyn == self->origin->dynamical_scale;
}

static void print_scale_envelopes(const summary *self)
{
    envelope scale = EMPTY, emission = EMPTY, scheme = EMPTY;
    for (size_t index = 0; index < self->variations->count; index++) {
        const madwarp_variation *item = &self->variations->items[index];
        const double value = self->cross_sections[index];
        if (item->pdf != MADWARP_OWN_PDF)
            continue;
        widen(&scale, has_own_choice(self, item) && !madwarp_has_unit_factors(item), value);
        widen(&emission, has_own_choice(self, item) && item->mur == 1 && item->muf == 1 && item->alps != 1,
              value);
        widen(&scheme, madwarp_has_unit_factors(item), value);
    }
    print_envelope(self, "scale", scale);
    print_envelope(self, "emission scale", emission);
    if (scheme.high != self->cross_sections[0] || scheme.low != self->cross_sections[0])
        print_envelope(self, "central scheme", scheme);
}

/* The whole set to whose uncertainty the variation contributes, or NULL. */
static const madwarp_pdf_set *set_of(const summary *self, size_t index)
{
    const madwarp_variation *item = &self->variations->items[index];
    if (!madwarp_has_unit_factors(item) || !has_own_choice(self, item))
        return NULL;
    return madwarp_whole_set(self->variations, madwarp_pdf_of(self->variations, item).set->first_id);
}

static bool find_uncertainty(const summary *self, const madwarp_pdf_set *set, madwarp_uncertainty *result)
{
    double *values = madwarp_allocate((size_t)set->size, sizeof *values);
    for (size_t index = 0; index < self->variations->count; index++) {
        const int number = madwarp_pdf_of(self->variations, &self->variations->items[index]).number;
        if (set_of(self, index) == set && number < set->size)
            values[number] = self->cross_sections[index];
    }
    const double confidence = madwarp_metadata_number(&set->metadata, "ErrorConfLevel", 0);
    const bool is_defined =
        madwarp_pdf_uncertainty(set->error_type, confidence, values, (size_t)set->size, result);
    free(values);
    return is_defined;
}

static void print_pdf_uncertainties(const summary *self)
{
    const madwarp_pdf_set *own =
        madwarp_whole_set(self->variations, madwarp_pdf_id(self->variations->own_pdf));
    madwarp_uncertainty found;
    if (own && find_uncertainty(self, own, &found)) {
        madwarp_buffer_add_string(self->out, "# PDF variation:");
        print_shifts(self->out, found.plus, found.minus, self->cross_sections[0]);
        madwarp_buffer_add_string(self->out, "\n");
    } else if (own) {
        madwarp_buffer_add_string(self->out, "# PDF variation: missing combination\n");
    }
    madwarp_buffer_add_string(self->out, "#\n");
    madwarp_texts done = {0};
    for (size_t index = 0; index < self->variations->count; index++) {
        const madwarp_pdf_set *set = set_of(self, index);
        if (!set || set == own || madwarp_texts_have(&done, set->name))
            continue;
        madwarp_texts_add(&done, madwarp_span_of(set->name));
        if (!find_uncertainty(self, set, &found))
            continue;
        madwarp_buffer_format(self->out, "#PDF %s: %g", set->name, found.central);
        print_shifts(self->out, found.plus, found.minus, self->cross_sections[0]);
        madwarp_buffer_add_string(self->out, "\n");
    }
    madwarp_texts_free(&done);
}

static void print_scheme(const summary *self, int dyn)
{
    static const char *const FORMULAS[MADWARP_DYNAMICAL_SCALES] = {
        "\\sum ET", "\\sum\\sqrt{m^2+pt^2}", "0.5 \\sum\\sqrt{m^2+pt^2}", "\\sqrt{\\hat s}"};
    envelope range = EMPTY;
    double central = 0;
    for (size_t index = 0; index < self->variations->count; index++) {
        const madwarp_variation *item = &self->variations->items[index];
        if (item->pdf != MADWARP_OWN_PDF || item->dyn != dyn)
            continue;
        widen(&range, !madwarp_has_unit_factors(item), self->cross_sections[index]);
        central = madwarp_has_unit_factors(item) ? self->cross_sections[index] : central;
    }
    if (central == 0)
        return;
    madwarp_buffer_format(self->out, "# dynamical scheme # %d : %g", dyn, central);
    if (range.high != 0)
        print_shifts(self->out, range.high - central, central - range.low, central);
    madwarp_buffer_format(self->out, " # %s\n", FORMULAS[dyn - 1]);
}

static void print_schemes(const summary *self)
{
    bool is_done[MADWARP_DYNAMICAL_SCALES + 1] = {0};
    for (size_t index = 0; index < self->variations->count; index++) {
        const madwarp_variation *item = &self->variations->items[index];
        if (item->pdf == MADWARP_OWN_PDF && item->dyn != MADWARP_OWN_SCALE && !is_done[item->dyn]) {
            is_done[item->dyn] = true;
            print_scheme(self, item->dyn);
        }
    }
}

void madwarp_print_uncertainties(madwarp_buffer *out, const madwarp_variations *variations,
                                 const madwarp_origin *origin, const double *cross_sections)
{
    const summary self = {out, variations, origin, cross_sections};
    madwarp_buffer_format(out, "%s#\n# original cross-section: %s\n", RULE,
                          madwarp_python_real(cross_sections[0]).text);
    print_scale_envelopes(&self);
    print_pdf_uncertainties(&self);
    print_schemes(&self);
    /* Of the members that are no part of a whole set, MadGraph repeats one only if it is the table's last
     * line. */
    const size_t last = variations->count - 1;
    const madwarp_variation *item = &variations->items[last];
    if (madwarp_has_unit_factors(item) && has_own_choice(&self, item) && !set_of(&self, last))
        madwarp_buffer_format(out, "# PDF %d : %s\n", madwarp_pdf_id(madwarp_pdf_of(variations, item)),
                              madwarp_python_real(cross_sections[last]).text);
    madwarp_buffer_add_string(out, RULE);
}

void madwarp_print_cross_sections(madwarp_buffer *out, const madwarp_variations *variations,
                                  const double *cross_sections)
{
    madwarp_buffer_add_string(out, "# mur\t\tmuf\t\talpsfact\tdynamical_scale\tpdf\t\tcross-section\n");
    for (size_t index = 0; index < variations->count; index++) {
        const madwarp_variation *item = &variations->items[index];
        madwarp_buffer_format(out, "%s\t\t%s\t\t%s\t\t%d\t\t%d\t\t%s\n", madwarp_python_real(item->mur).text,
                              madwarp_python_real(item->muf).text, madwarp_python_real(item->alps).text,
                              item->dyn, madwarp_pdf_id(madwarp_pdf_of(variations, item)),
                              madwarp_python_real(cross_sections[index]).text);
    }
    madwarp_buffer_add_string(out, "\n");
}
