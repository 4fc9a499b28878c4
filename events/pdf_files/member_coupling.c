/* A member's strong coupling, from its metadata. */
#include "events/pdf_files/member_file.h"

#include <stdio.h>
#include <strings.h>

static int parse_table(const madwarp_metadata *metadata, madwarp_coupling *self, madwarp_error *error)
{
    self->q2.count = madwarp_metadata_list(metadata, "AlphaS_Qs", &self->q2.knots);
    for (size_t knot = 0; knot < self->q2.count; knot++)
        self->q2.knots[knot] *= self->q2.knots[knot];
    if (madwarp_metadata_list(metadata, "AlphaS_Vals", &self->values) != self->q2.count ||
        !madwarp_axis_complete(&self->q2, true))
        return madwarp_error_set(error, "its AlphaS_Qs and AlphaS_Vals are no table in rising order");
    return 0;
}

/* From the first kind of key that is there for all six quarks. */
static bool find_thresholds(const madwarp_metadata *metadata, double *thresholds)
{
    static const char *const KINDS[] = {"AlphaS_Threshold", "Threshold", "AlphaS_M", "M"};
    static const char *const QUARKS[] = {"Down", "Up", "Strange", "Charm", "Bottom", "Top"};
    for (size_t kind = 0; kind < sizeof KINDS / sizeof *KINDS; kind++) {
        bool has_all = true;
        for (int quark = 0; quark < MADWARP_QUARKS; quark++) {
            char key[32];
            snprintf(key, sizeof key, "%s%s", KINDS[kind], QUARKS[quark]);
            thresholds[quark + 1] = madwarp_metadata_number(metadata, key, NAN);
            has_all &= !isnan(thresholds[quark + 1]);
        }
        if (has_all)
            return true;
    }
    return false;
}

static int parse_expansion(const madwarp_metadata *metadata, madwarp_coupling *self, madwarp_error *error)
{
    const char *scheme = madwarp_metadata_text(metadata, "AlphaS_FlavorScheme",
                                               madwarp_metadata_text(metadata, "FlavorScheme", ""));
    const char *flavours = madwarp_metadata_text(metadata, "AlphaS_NumFlavors",
                                                 madwarp_metadata_text(metadata, "NumFlavors", "5"));
    self->has_fixed_flavours = strcasecmp(scheme, "fixed") == 0;
    self->lambdas[3] = madwarp_metadata_number(metadata, "AlphaS_Lambda3", 0);
    self->lambdas[4] = madwarp_metadata_number(metadata, "AlphaS_Lambda4", 0);
    self->lambdas[5] = madwarp_metadata_number(metadata, "AlphaS_Lambda5", 0);
    const bool is_known_scheme = self->has_fixed_flavours || !*scheme || strcasecmp(scheme, "variable") == 0;
    if (!is_known_scheme || !(self->lambdas[3] + self->lambdas[4] + self->lambdas[5] > 0) ||
        !find_thresholds(metadata, self->thresholds) || !madwarp_is_integer(flavours, &self->most_flavours) ||
        self->most_flavours < 0 || self->most_flavours > MADWARP_QUARKS ||
        !madwarp_is_integer(madwarp_metadata_text(metadata, "AlphaS_OrderQCD", "4"), &self->loops) ||
        self->loops < 1)
        return madwarp_error_set(
            error, "its analytic alpha_s lacks a Lambda, a scheme, the quarks' masses or an order");
    return 0;
}

int madwarp_coupling_parse(const madwarp_metadata *metadata, madwarp_coupling *coupling, madwarp_error *error)
{
    const char *type = madwarp_metadata_text(metadata, "AlphaS_Type", "");
    if (strcasecmp(type, "ipol") == 0)
        return parse_table(metadata, coupling, error);
    if (strcasecmp(type, "analytic") == 0)
        return parse_expansion(metadata, coupling, error);
    return madwarp_error_set(error, "its AlphaS_Type is `%s`, and madwarp has only ipol and analytic", type);
}
