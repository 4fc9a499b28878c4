/* All that is done before the first event. The PDFs come last, since they take time. */
#include "events/systematics/systematics.h"

#include <stdlib.h>

int madwarp_systematics_prepare(madwarp_systematics *self, const char *path, const char *header,
                                madwarp_error *error)
{
    madwarp_options *options = &self->options;
    madwarp_error cause;
    self->path = path;
    if (madwarp_origin_read(&self->origin, header, &cause) != 0)
        return madwarp_error_set(error, "%s: %s", path, cause.message);
    if (madwarp_options_complete(options, header, error) != 0 ||
        madwarp_weight_filter_open(&self->filter, options, error) != 0 ||
        madwarp_pdf_library_open(&self->library, madwarp_option_text(options, MADWARP_LHAPDF_CONFIG, ""),
                                 error) != 0 ||
        madwarp_variations_make(&self->variations, options, &self->origin, &self->library, error) != 0 ||
        madwarp_declare_weights(&self->declarations, header, &self->variations, options, &self->filter,
                                error) != 0)
        return -1;
    self->cross_sections = madwarp_allocate(self->variations.count, sizeof(double));
    return madwarp_weigher_make(&self->weigher, &self->variations, &self->origin, &self->library,
                                options->threads, error);
}

void madwarp_systematics_free(madwarp_systematics *self)
{
    free(self->cross_sections);
    madwarp_weigher_free(&self->weigher);
    madwarp_declarations_free(&self->declarations);
    madwarp_weight_filter_close(&self->filter);
    madwarp_variations_free(&self->variations);
    madwarp_pdf_library_close(&self->library);
    madwarp_options_free(&self->options);
}
