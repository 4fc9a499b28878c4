/* All that is done before the first event. The PDFs come last, since they take time. */
#include "events/systematics/systematics.h"

#include <stdlib.h>

int madwarp_systematics_prepare(madwarp_systematics *systematics, const char *path, const char *header,
                                madwarp_error *error)
{
    madwarp_options *options = &systematics->options;
    madwarp_error cause;
    systematics->path = path;
    if (madwarp_origin_read(&systematics->origin, header, &cause) != 0)
        return madwarp_error_set(error, "%s: %s", path, cause.message);
    if (madwarp_options_complete(options, header, error) != 0 ||
        madwarp_weight_filter_open(&systematics->filter, options, error) != 0 ||
        madwarp_pdf_library_open(&systematics->library,
                                 madwarp_option_text(options, MADWARP_LHAPDF_CONFIG, ""), error) != 0 ||
        madwarp_variations_make(&systematics->variations, options, &systematics->origin,
                                &systematics->library, error) != 0 ||
        madwarp_declare_weights(&systematics->declarations, header, &systematics->variations, options,
                                &systematics->filter, error) != 0)
        return -1;
    systematics->cross_sections = madwarp_allocate(systematics->variations.count, sizeof(double));
    return madwarp_weigher_make(&systematics->weigher, &systematics->variations, &systematics->origin,
                                &systematics->library, options->threads, error);
}

void madwarp_systematics_free(madwarp_systematics *systematics)
{
    free(systematics->cross_sections);
    madwarp_weigher_free(&systematics->weigher);
    madwarp_declarations_free(&systematics->declarations);
    madwarp_weight_filter_close(&systematics->filter);
    madwarp_variations_free(&systematics->variations);
    madwarp_pdf_library_close(&systematics->library);
    madwarp_options_free(&systematics->options);
}
