/* The routines of madevent that madwarp takes over at link time. Define the macros that you need, then
 * include this file; it undefines them all.
 *
 * MADWARP_HOOK(name, reach, feature): the hooks archive defines name_, which every caller then gets, and the
 * host's own routine stays callable as madwarp_stock_name. With ACROSS_FILES only callers in other files
 * matter. With WITHIN_FILE calls from the routine's own file matter too, and the feature is off if they
 * cannot be redirected. A routine that is not a known one keeps its name and its callers, since its arguments
 * may be others. A directory may lack a routine: declare madwarp_stock_name weak in that case.
 *
 * MADWARP_HOOK_SYMBOL(name, symbol, reach, feature): the same for a routine of a module.
 *
 * MADWARP_WRAP(symbol): a shared library's function, taken over by the linker's --wrap.
 *
 * MADWARP_LOCAL(routine, variable): a SAVEd variable in the file that defines `routine`. If the name is
 * unique there, madwarp_host_block_find() knows it as "routine.variable".
 *
 * MADWARP_MEMBER(block, member): a member of a COMMON block whose place differs between releases. If a
 * routine uses it, madwarp_host_block_find() knows it as "block.member".
 *
 * Each SMATRIXn and SMATRIXn_MULTI is hooked too, by the table that the link step writes. */
#ifndef MADWARP_HOOK_SYMBOL
#define MADWARP_HOOK_SYMBOL(name, symbol, reach, feature)
#endif
#ifndef MADWARP_WRAP
#define MADWARP_WRAP(symbol)
#endif
#ifndef MADWARP_LOCAL
#define MADWARP_LOCAL(routine, variable)
#endif
#ifndef MADWARP_MEMBER
#define MADWARP_MEMBER(block, member)
#endif
#define MADWARP_HOOK(name, reach, feature) MADWARP_HOOK_SYMBOL(name, #name "_", reach, feature)

MADWARP_HOOK(sample_full, ACROSS_FILES, batches)
MADWARP_HOOK(x_to_f_arg, ACROSS_FILES, batches)
MADWARP_HOOK(passcuts, ACROSS_FILES, batches)
MADWARP_HOOK(dsig, ACROSS_FILES, batches)
MADWARP_HOOK(rewgt, ACROSS_FILES, batches)
MADWARP_HOOK(custom_bias, ACROSS_FILES, batches)
MADWARP_HOOK(unwgt, ACROSS_FILES, batches)
MADWARP_HOOK(reset_cumulative_variable, ACROSS_FILES, batches)
MADWARP_HOOK(xran1, ACROSS_FILES, batches)

MADWARP_LOCAL(dsig, nfact)
MADWARP_LOCAL(dsig, symconf)
MADWARP_LOCAL(dsig, sumwgt)
MADWARP_LOCAL(dsig, numevts)

MADWARP_MEMBER(to_scale, ickkw)
MADWARP_MEMBER(to_pdf, pdlabel)
MADWARP_MEMBER(to_pdf, pdsublabel)
MADWARP_MEMBER(to_min_max_cuts, maxjetflavor)

MADWARP_HOOK(write_event, ACROSS_FILES, events)
MADWARP_HOOK(read_event, ACROSS_FILES, events)
MADWARP_HOOK(store_events, WITHIN_FILE, events)
MADWARP_HOOK(sample_put_point, WITHIN_FILE, events)
MADWARP_HOOK(pdg2pdf, ACROSS_FILES, pdf)
MADWARP_HOOK(nnevolvepdf, ACROSS_FILES, pdf)
MADWARP_HOOK(readpdfset, WITHIN_FILE, pdf_file)
MADWARP_HOOK(sample_get_x, ACROSS_FILES, variables)
MADWARP_HOOK(untranspole, ACROSS_FILES, variables)
MADWARP_HOOK(ranmar, WITHIN_FILE, random)
MADWARP_HOOK_SYMBOL(ds_dim_index, "__discretesampler_MOD_ds_dim_index_with_force", ACROSS_FILES, discrete)
MADWARP_HOOK_SYMBOL(ds_get_dim_status, "__discretesampler_MOD_ds_get_dim_status", ACROSS_FILES, discrete)
MADWARP_HOOK_SYMBOL(ds_add_entry, "__discretesampler_MOD_ds_add_entry_with_binintid", ACROSS_FILES, discrete)
MADWARP_HOOK_SYMBOL(ds_get_point, "__discretesampler_MOD_ds_get_point_with_integerbinid", ACROSS_FILES,
                    discrete)
MADWARP_HOOK(cluster, ACROSS_FILES, clustering)
MADWARP_HOOK(gen_mom, ACROSS_FILES, sampling)

/* If DSIG's calls of DSIGPROC cannot be redirected, only the choice of subprocess stays stock's. */
MADWARP_HOOK(dsigproc, ACROSS_FILES, sampling)
MADWARP_LOCAL(passcuts, idup)

/* For the counters, whichever stand-ins are on. */
MADWARP_HOOK(setclscales, ACROSS_FILES, clustering)
MADWARP_HOOK(update_as_param, ACROSS_FILES, clustering)
MADWARP_HOOK(none_pass, ACROSS_FILES, variables)

/* For `pdf`: LHAPDF::PDF::xfxQ2(int, double, double). */
MADWARP_WRAP(_ZNK6LHAPDF3PDF5xfxQ2Eidd)

/* For `formats`: every call that a READ or WRITE can make. */
MADWARP_WRAP(_gfortran_st_write)
MADWARP_WRAP(_gfortran_st_write_done)
MADWARP_WRAP(_gfortran_st_read)
MADWARP_WRAP(_gfortran_st_read_done)
MADWARP_WRAP(_gfortran_transfer_derived)
MADWARP_WRAP(_gfortran_transfer_integer)
MADWARP_WRAP(_gfortran_transfer_integer_write)
MADWARP_WRAP(_gfortran_transfer_real)
MADWARP_WRAP(_gfortran_transfer_real_write)
MADWARP_WRAP(_gfortran_transfer_real128)
MADWARP_WRAP(_gfortran_transfer_real128_write)
MADWARP_WRAP(_gfortran_transfer_complex)
MADWARP_WRAP(_gfortran_transfer_complex_write)
MADWARP_WRAP(_gfortran_transfer_complex128)
MADWARP_WRAP(_gfortran_transfer_complex128_write)
MADWARP_WRAP(_gfortran_transfer_logical)
MADWARP_WRAP(_gfortran_transfer_logical_write)
MADWARP_WRAP(_gfortran_transfer_character)
MADWARP_WRAP(_gfortran_transfer_character_write)
MADWARP_WRAP(_gfortran_transfer_character_wide)
MADWARP_WRAP(_gfortran_transfer_character_wide_write)
MADWARP_WRAP(_gfortran_transfer_array)
MADWARP_WRAP(_gfortran_transfer_array_write)

#undef MADWARP_HOOK
#undef MADWARP_HOOK_SYMBOL
#undef MADWARP_WRAP
#undef MADWARP_LOCAL
#undef MADWARP_MEMBER
