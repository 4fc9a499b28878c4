/* The routines of madevent that madwarp takes over at link time. Define the macros that you need, then
 * include this file; it undefines them all.
 *
 * MADWARP_HOOK(name, reach, feature): the hooks archive defines name_, which every caller then gets, and the
 * host's own routine stays callable as madwarp_stock_name. With ACROSS_FILES only callers in other files
 * matter. With WITHIN_FILE calls from the routine's own file matter too, and the feature is off if they
 * cannot be redirected. A directory may lack a routine: declare madwarp_stock_name weak in that case.
 *
 * MADWARP_HOOK_SYMBOL(name, symbol, reach, feature): the same for a routine of a module.
 *
 * MADWARP_WRAP(symbol): a shared library's function, taken over by the linker's --wrap.
 *
 * MADWARP_LOCAL(routine, variable): a SAVEd variable in the file that defines `routine`. If the name is
 * unique there, madwarp_host_block_find() knows it as "routine.variable".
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
#define MADWARP_HOOK(name, reach, feature) MADWARP_HOOK_SYMBOL(name, #name "_", reach, feature)

MADWARP_HOOK(sample_full, ACROSS_FILES, run_ahead)
MADWARP_HOOK(x_to_f_arg, ACROSS_FILES, run_ahead)
MADWARP_HOOK(passcuts, ACROSS_FILES, run_ahead)
MADWARP_HOOK(dsig, ACROSS_FILES, run_ahead)
MADWARP_HOOK(rewgt, ACROSS_FILES, run_ahead)
MADWARP_HOOK(custom_bias, ACROSS_FILES, run_ahead)
MADWARP_HOOK(unwgt, ACROSS_FILES, run_ahead)
MADWARP_HOOK(reset_cumulative_variable, ACROSS_FILES, run_ahead)
MADWARP_HOOK(xran1, ACROSS_FILES, run_ahead)

MADWARP_LOCAL(dsig, nfact)
MADWARP_LOCAL(dsig, symconf)
MADWARP_LOCAL(dsig, sumwgt)
MADWARP_LOCAL(dsig, numevts)

#undef MADWARP_HOOK
#undef MADWARP_HOOK_SYMBOL
#undef MADWARP_WRAP
#undef MADWARP_LOCAL
