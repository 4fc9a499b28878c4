/* The parts of madwarp, other than kernels, that rely on how madevent works inside. Define
 * MADWARP_FEATURE(name, cost), then include this file. cli/trust has the rule by which each is on. The cost
 * is that of doing without it alone, in a job of p p > t t~ j.
 *
 * After the first two come the stand-ins, which madwarp_standins switches by these names. */

MADWARP_FEATURE(batches, "jobs take about twice as long")
MADWARP_FEATURE(sampling, "jobs take about 15% longer")

MADWARP_FEATURE(events, "jobs take about 3 times as long")
MADWARP_FEATURE(formats, "jobs take about 30% longer")
MADWARP_FEATURE(pdf, "jobs take about twice as long")
MADWARP_FEATURE(pdf_file, "short jobs take about 50% longer")
MADWARP_FEATURE(variables, "jobs take about 20% longer")
MADWARP_FEATURE(random, "jobs take a few percent longer")
MADWARP_FEATURE(discrete, "jobs take about 15% longer")
MADWARP_FEATURE(cuts, "jobs take a few percent longer")
MADWARP_FEATURE(clustering, "jobs take about 10% longer")
MADWARP_FEATURE(helicities, "each job makes about 25 more calls in Fortran")
