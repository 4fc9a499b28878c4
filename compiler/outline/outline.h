/* The outline of a routine: a digest that tells it from every other, and all that it can touch or call. It
 * is read from the source of any routine, and errs towards more. */
#ifndef MADWARP_COMPILER_OUTLINE_OUTLINE_H
#define MADWARP_COMPILER_OUTLINE_OUTLINE_H

#include "compiler/outline/meaning/meaning.h"
#include "compiler/outline/scope.h"

typedef enum outline_trait {
    TRAIT_OPAQUE = 1 << 0, /* it is not understood in full, so it may do anything to what it names */
    TRAIT_PRINTS = 1 << 1, /* on standard output or error, and then goes on */
    TRAIT_USES_FILES = 1 << 2,
    TRAIT_KEEPS_STATE = 1 << 3,   /* it sets a saved variable */
    TRAIT_KEEPS_FIRST = 1 << 4,   /* the same, but only in a block that runs in the first call alone */
    TRAIT_FIRST_VARIES = 1 << 5,  /* that block uses an argument, or a routine that is no intrinsic */
    TRAIT_FEEDS_BACK = 1 << 6,    /* it reads a variable in COMMON, and sets it afterwards */
    TRAIT_CALLS_UNNAMED = 1 << 7, /* it calls a dummy argument, or C code by its binding */
    TRAIT_FUNCTION = 1 << 8,
    TRAIT_MODULE = 1 << 9,
    TRAIT_LARGE_ARRAY = 1 << 10, /* it may set a local array that is too large for the stack, and so lasts */
} outline_trait;

/* Each list is sorted. An *access* names a member of a COMMON block as "block layout place name", where the
 * layout is a digest of all the members' types and bounds. The place is an offset in bytes where plain
 * numbers give that, and otherwise # and the member's number. A whole block is "block * 0 *". */
typedef enum outline_list {
    LIST_ENTRIES,     /* its other names */
    LIST_CALLS,       /* routines and modules, and the intrinsics that are not pure */
    LIST_HANDS_ON,    /* those of them that it passes as arguments */
    LIST_READS,       /* accesses */
    LIST_FIRST_READS, /* those in a block that runs once */
    LIST_WRITES,
    LIST_PASSES,    /* "callee place target": the target is "argument N", "saved", "first" or an access */
    LIST_CONSTANTS, /* "name=value", for each PARAMETER that it uses */
    LIST_COUNT
} outline_list;

typedef struct outline {
    char *name;
    char *file; /* of its heading */
    /* Both leave out comments, spacing and the declarations of names that it does not use. The form is the
     * same for every process, model and card; the exact digest only for every card. */
    char *form, *exact;
    guint traits, argument_count;
    guint sum_properties;      /* of SMATRIXn: a set of sum_property */
    guint64 written_arguments; /* bit N - 1 for the Nth; the last bit stands for all from there on */
    GStrv lists[LIST_COUNT];
} outline;

void outline_free(outline *self);

/* Adds the outline of each unit in a file to an array. `text` is NULL, or stands for the file's contents.
 * Returns FALSE, and adds none, if it cannot be read as fixed-form Fortran. */
gboolean outline_file(const char *path, const char *text, const source_dialect *dialect, GPtrArray *outlines);

/* One outline, named after it, for a whole file in another language: its digests are those of its bytes. NULL
 * if it cannot be read. */
outline *outline_foreign_file(const char *path);
/* The same for code whose source is not at hand, which has no digests. */
outline *outline_unreadable(const char *name);
gboolean outline_is_foreign(const outline *self);

/* As a group of a key file. Loading returns NULL if the group is not one that was saved. */
void outline_save(const outline *self, GKeyFile *file, const char *group);
outline *outline_load(GKeyFile *file, const char *group);

/* The scope of a routine that source_index() found. */
scope *outline_scope(workspace *space, const source_routine *routine);

/* Its name and its exact digest, with a blank between. */
char *outline_source(workspace *space, const source_routine *routine);

/* known.c. Whether a digest by form is that of a routine of a MadGraph release that madwarp knows. */
gboolean known_has(const char *form);
char *known_form(scope *of, guint *sum_properties);
gboolean known_routine(workspace *space, const source_routine *routine);

/* effects.c. Fills in the traits, the written arguments and all lists but the constants. */
void effects_find(scope *of, outline *result);

/* digest.c. The text whose digest is taken. `constants` is NULL, or gets the PARAMETERs that it uses. */
char *digest_text(scope *of, gboolean by_form, GHashTable *constants);
char *digest_of(const char *text, gssize length);
/* Takes over a set of strings. */
GStrv digest_sorted(GHashTable *set);

/* forms.c: the parts of MadGraph's routines that follow the process, the model or the cards. */
char *forms_apply(scope *of, const char *actions);
gboolean forms_has_constant(const declared_name *constant);
gboolean forms_has_bounds(const declared_name *array);
gboolean forms_has_data(const char *data);
gboolean forms_is_table(const declared_name *array);
gboolean forms_is_card_value(const action *statement);
gboolean forms_is_model_block(const char *block);
/* With # in place of the routine's own number, in names such as SMATRIX2. */
char *forms_without_number(const scope *of, const char *text);
/* A name with # in place of the number of a subprocess: dsig#_vec. Any other name stays as it is. */
char *forms_name(const char *name);

#endif
