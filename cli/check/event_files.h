/* Compares the event files of two jobs. */
#ifndef MADWARP_CLI_CHECK_EVENT_FILES_H
#define MADWARP_CLI_CHECK_EVENT_FILES_H

/* NULL if two LHE texts have the same events: equal words and integers, and reals that agree to 1e-6.
 * Otherwise says how they differ, or that there are none. */
char *event_files_difference(const char *first, const char *second);

/* The same for all that the jobs in two folders have written, such as the files of a user's own. */
char *job_files_difference(const char *first, const char *second);

#endif
