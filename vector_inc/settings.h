/* The user's settings, and where each came from. Sources are applied in rising priority: the built-in
 * defaults, a directory's defaults, the run_card, the environment. Jobs and the command share this code. */
#ifndef MADWARP_VECTOR_INC_SETTINGS_H
#define MADWARP_VECTOR_INC_SETTINGS_H

#include "madwarp.h"
#include "vector_inc/features.h"

#include <stdbool.h>

typedef enum madwarp_key {
    MADWARP_KEY_WARP_SIZE,
    MADWARP_KEY_NB_WARP,
    MADWARP_KEY_BACKEND,
    MADWARP_KEY_PRECISION,
    MADWARP_KEY_SAMPLING,
    MADWARP_KEY_DRIVER,
    MADWARP_KEY_FALLBACK,
    MADWARP_KEY_STANDINS,
    MADWARP_KEY_COUNT
} madwarp_key;

typedef struct madwarp_setting {
    char value[128]; /* in its usual spelling; "auto" for a count that the backend chooses */
    char origin[48]; /* "default", "run_card line 12", "MADWARP_BACKEND" */
} madwarp_setting;

typedef struct madwarp_settings {
    madwarp_setting of[MADWARP_KEY_COUNT];
    bool gridpack, nhel;      /* the run_card's own keys of those names */
    bool has_second_strategy; /* its sde_strategy is 2 */
} madwarp_settings;

/* The key's first name in a run_card. */
const char *madwarp_settings_name(madwarp_key key);

void madwarp_settings_init(madwarp_settings *settings);

/* Accepts `text` in any letter case, with or without quotes. */
int madwarp_settings_set(madwarp_settings *settings, madwarp_key key, const char *text, const char *origin,
                         madwarp_error *error);
int madwarp_settings_read_card(madwarp_settings *settings, const char *path, madwarp_error *error);
int madwarp_settings_read_environment(madwarp_settings *settings, madwarp_error *error);

/* Refuses a misspelt environment variable, as reading the environment does. */
int madwarp_settings_check_variables(madwarp_error *error);

/* Refuses values that are valid but that this release, or this version of MadGraph, cannot honour. */
int madwarp_settings_check(const madwarp_settings *settings, bool has_vector_loop, madwarp_error *error);

bool madwarp_settings_is(const madwarp_settings *settings, madwarp_key key, const char *value);

/* Whether madwarp_standins leaves the feature on. */
bool madwarp_settings_wants(const madwarp_settings *settings, madwarp_feature feature);

/* The same for a step of the launch: "build", "combine", "systematics", "reweight" or "gridpack". */
bool madwarp_settings_wants_step(const madwarp_settings *settings, const char *step);

/* That of the matrix elements, which the Fortran computes in double whatever is asked for. */
const char *madwarp_settings_precision(const madwarp_settings *settings);

/* The value of warp_size or nb_warp, or 0 if the backend chooses. */
long madwarp_settings_count(const madwarp_settings *settings, madwarp_key key);

#endif
