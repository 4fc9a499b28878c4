/* A parameter that the run_card leaves out has MadGraph's default. */
#include "events/systematics/origin.h"

#include <stdio.h>
#include <strings.h>

enum { PROTON = 2212 };

static double beam_number(const madwarp_run_card *card, const char *stem, int beam, double fallback)
{
    char name[32];
    snprintf(name, sizeof name, "%s%d", stem, beam + 1);
    return madwarp_run_card_number(card, name, fallback);
}

static const char *label_of(const madwarp_run_card *card, int beam)
{
    return madwarp_run_card_text(card, "pdlabel",
                                 madwarp_run_card_text(card, beam ? "pdlabel2" : "pdlabel1", "nn23lo1"));
}

/* 0 if LHAPDF has no such set. */
static int id_of(const madwarp_run_card *card, const char *label)
{
    static const struct {
        const char *label;
        int id;
    } BUILT_IN[] = {{"cteq6_m", 10000}, {"cteq6_l", 10041},  {"cteq6l1", 10042},
                    {"nn23lo", 246800}, {"nn23lo1", 247000}, {"nn23nlo", 244800}};
    for (size_t index = 0; index < sizeof BUILT_IN / sizeof *BUILT_IN; index++)
        if (strcasecmp(label, BUILT_IN[index].label) == 0)
            return BUILT_IN[index].id;
    int id;
    const char *lhaid = madwarp_run_card_text(card, "lhaid", "230000");
    return strcasecmp(label, "lhapdf") == 0 && madwarp_is_integer(lhaid, &id) ? id : 0;
}

/* Before MadGraph 3, a beam's type alone asked for equivalent photons. Since then its label must say `iww`.
 */
static int read_pdf(madwarp_origin *self, const madwarp_run_card *card, bool is_before_3,
                    madwarp_error *error)
{
    for (int beam = 0; beam < 2; beam++) {
        const double type = fabs(beam_number(card, "lpp", beam, 1));
        const char *label = label_of(card, beam);
        const int id = id_of(card, label);
        if (type == 1 && id && (!self->pdf_id || id == self->pdf_id))
            self->pdf_id = id;
        else if (type == 1 || (type != 0 && !is_before_3 && strcasecmp(label, "iww") != 0))
            return madwarp_error_set(error, "madwarp does not vary beam %d, with lpp %g and the PDF `%s`",
                                     beam + 1, type, label);
    }
    return self->pdf_id ? 0 : madwarp_error_set(error, "neither of its beams has a PDF of LHAPDF's");
}

static int read_beams(madwarp_origin *self, const madwarp_run_card *card, const char *header,
                      madwarp_error *error)
{
    madwarp_span init = madwarp_header_section(header, "init");
    for (int beam = 0; beam < 2; beam++) {
        int code;
        if (!init.start || !madwarp_take_integer(&init, &code))
            return madwarp_error_set(error, "its <init> block does not name the beams");
        self->beams[beam] =
            (madwarp_beam){(code == PROTON) - (code == -PROTON), beam_number(card, "nb_proton", beam, 1),
                           beam_number(card, "nb_neutron", beam, 0)};
    }
    return 0;
}

static int read_coupling(madwarp_card_coupling *coupling, const char *header, madwarp_error *error)
{
    const madwarp_span card = madwarp_header_section(header, "slha");
    const double bottom = madwarp_param_card_number(card, "mass", 5, 0),
                 charm = madwarp_param_card_number(card, "mass", 4, 0);
    *coupling = (madwarp_card_coupling){.at_z = madwarp_param_card_number(card, "sminputs", 3, 0.13),
                                        .z_mass = madwarp_param_card_number(card, "mass", 23, 91.188),
                                        .bottom_mass = bottom == 0 ? 4.7 : bottom,
                                        .charm_mass = charm == 0 ? 1.4 : charm};
    if (card.start && coupling->at_z > 0 && coupling->z_mass > 0 && coupling->bottom_mass > 0 &&
        coupling->charm_mass > 0)
        return 0;
    return madwarp_error_set(error, "it has no proton beam, and no param_card that gives alpha_s");
}

static int read_card(madwarp_origin *self, const madwarp_run_card *card, const char *header,
                     madwarp_error *error)
{
    bool has_history = false;
    if (!card->names.count)
        return madwarp_error_set(error, "its header has no run_card of MadGraph's");
    if (madwarp_run_card_text(card, "req_acc_fo", NULL))
        return madwarp_error_set(error, "its events are NLO, and madwarp varies only those of leading order");
    if (!madwarp_is_logical(madwarp_run_card_text(card, "use_syst", "true"), &has_history) || !has_history)
        return madwarp_error_set(error,
                                 "its events were generated without use_syst, so they lack their scales");

    const madwarp_span version = madwarp_header_section(header, "MGVersion");
    const bool is_before_3 = version.start && version.start[strspn(version.start, "# \t\n")] == '2';
    const bool is_rescaled = !is_before_3 && madwarp_run_card_number(card, "scalefact", 1) != 1;
    const char *norm = madwarp_run_card_text(card, "event_norm", "average");
    self->dynamical_scale = is_rescaled ? -1 : madwarp_run_card_number(card, "dynamical_scale_choice", -1);
    self->is_fxfx = madwarp_run_card_number(card, "ickkw", 0) == 3;
    self->weights_average_to_cross_section = strcasecmp(norm, "sum") != 0 && strcasecmp(norm, "unity") != 0;
    if (read_pdf(self, card, is_before_3, error) != 0 || read_beams(self, card, header, error) != 0)
        return -1;
    return madwarp_has_proton_beam(self) ? 0 : read_coupling(&self->coupling, header, error);
}

int madwarp_origin_read(madwarp_origin *origin, const char *header, madwarp_error *error)
{
    madwarp_run_card card = {0};
    madwarp_run_card_parse(&card, madwarp_header_section(header, "MGRunCard"));
    *origin = (madwarp_origin){0};
    const int status = read_card(origin, &card, header, error);
    madwarp_run_card_free(&card);
    return status;
}
