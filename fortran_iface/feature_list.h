/* The parts of madwarp that rely on how madevent works inside. Define MADWARP_FEATURE(name, files), then
 * include this file. `files` are those whose behaviour the feature relies on, with spaces between: paths from
 * the top of the directory, in which P stands for the P directory and * for any text. While all that exist
 * are in known_sources.h the feature is trusted. Otherwise a short job with it must give the events of one
 * without.
 *
 * The first is the driver. The others are stand-ins, which madwarp_standins switches by these names. */

MADWARP_FEATURE(run_ahead,
                "Source/dsample.f Source/DiscreteSampler.f Source/ranmar.f P/auto_dsig*.f P/genps.f "
                "P/cuts.f P/setscales.f P/dummy_fct.f P/myamp.f P/cluster.f P/reweight.f P/unwgt.f "
                "P/addmothers.f")

MADWARP_FEATURE(events, "Source/dsample.f Source/rw_events.f P/unwgt.f P/addmothers.f")
MADWARP_FEATURE(formats, "")
MADWARP_FEATURE(pdf,
                "Source/PDF/pdg2pdf*.f Source/PDF/pdf.f Source/PDF/NNPDFDriver.f Source/PDF/PhotonFlux.f "
                "Source/PDF/Ctq6Pdf.f Source/PDF/pdf_lhapdf62.cc")
MADWARP_FEATURE(pdf_file, "Source/PDF/NNPDFDriver.f Source/PDF/opendata.f")
MADWARP_FEATURE(variables, "Source/dsample.f Source/transpole.f")
MADWARP_FEATURE(random, "Source/ranmar.f")
MADWARP_FEATURE(discrete, "Source/DiscreteSampler.f")
MADWARP_FEATURE(cuts, "Source/kin_functions.f P/auto_dsig*.f P/cuts.f P/dummy_fct.f P/setscales.f P/myamp.f "
                      "P/cluster.f P/reweight.f")
MADWARP_FEATURE(clustering, "Source/kin_functions.f P/cluster.f P/reweight.f P/addmothers.f")
MADWARP_FEATURE(helicities, "")
