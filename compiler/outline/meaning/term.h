/* Values as terms over a routine's inputs. Terms that are equal by a few laws of arithmetic and logic are one
 * object, so that A*B and B*A, or IF (X) and IF (.NOT.X) with its branches swapped, cannot be told apart. */
#ifndef MADWARP_COMPILER_OUTLINE_MEANING_TERM_H
#define MADWARP_COMPILER_OUTLINE_MEANING_TERM_H

#include "compiler/workspace.h"

/* Their numbers go into the digests in known_routines.h. */
typedef enum term_kind {
    TERM_NUMBER, /* a logical is 0 or 1 */
    TERM_INPUT,  /* an argument, a member of a COMMON block, a size or a text, as its label says */
    TERM_LIST,
    TERM_FUNCTION, /* of its parts alone */
    TERM_CONVERT,
    TERM_NEGATE,
    TERM_INVERSE,
    TERM_SUM,
    TERM_PRODUCT,
    TERM_EQUAL,
    TERM_LESS,
    TERM_NOT,
    TERM_AND,
    TERM_SELECT,  /* condition, then, otherwise */
    TERM_LOAD,    /* array, subscripts */
    TERM_STORE,   /* array, subscripts, value */
    TERM_FILL,    /* array, first and last subscript, value */
    TERM_UNIFORM, /* bounds, and the value of every element */
    TERM_COUNTER, /* of a loop: its depth as the number, then its first value, its last and its step */
    TERM_CARRIED, /* a variable from one turn of a loop, or one call, to the next: first value, and counter */
    TERM_FINAL,   /* what a carried variable is after its loop */
    TERM_EFFECT,  /* a call or a message, which follows its first part */
    TERM_RESULT   /* what an effect returns, or leaves in the variable that the label names */
} term_kind;

/* How a term's value is stored. Arithmetic takes the later type of its operands. */
typedef enum term_type { TERM_OTHER, TERM_LOGICAL, TERM_INTEGER, TERM_SINGLE, TERM_DOUBLE } term_type;

typedef struct term {
    term_kind kind;
    term_type type;
    const char *label; /* interned, or NULL */
    double number;
    guint count;
    const struct term *const *parts;

    const struct term *next; /* of a carried variable: its value after the turn */
    guint order;             /* a hash that does not depend on names, by which operands are sorted */
    guint loops;             /* bit N: it may change from turn to turn of the loop at depth N */
    location where;          /* of the statement that first made it */
} term;

typedef struct term_pool {
    workspace *space;
    memo *known;
    location where;
} term_pool;

/* The term with the pattern's kind, type, label, number and parts. No law is applied. */
const term *term_make(term_pool *pool, term pattern);
#define TERM_PARTS(...)                                                                                      \
    .parts = (const term *const[]){__VA_ARGS__},                                                             \
    .count = sizeof((const term *const[]){__VA_ARGS__}) / sizeof(const term *)

const term *term_number(term_pool *pool, term_type type, double number);
gboolean term_is(const term *self, double number);
const term *term_input(term_pool *pool, term_type type, const char *label);
const term *term_list(term_pool *pool, const char *label, const GPtrArray *parts);

const term *term_convert(term_pool *pool, term_type type, const term *a);
const term *term_negate(term_pool *pool, const term *a);
const term *term_add(term_pool *pool, const term *a, const term *b);
const term *term_multiply(term_pool *pool, const term *a, const term *b);
const term *term_divide(term_pool *pool, const term *a, const term *b);

const term *term_equal(term_pool *pool, const term *a, const term *b);
const term *term_less(term_pool *pool, const term *a, const term *b);
const term *term_at_most(term_pool *pool, const term *a, const term *b);
const term *term_not(term_pool *pool, const term *a);
const term *term_and(term_pool *pool, const term *a, const term *b);
const term *term_or(term_pool *pool, const term *a, const term *b);
const term *term_select(term_pool *pool, const term *condition, const term *then, const term *otherwise);

const term *term_load(term_pool *pool, const term *array, const term *subscripts);
const term *term_store(term_pool *pool, const term *array, const term *subscripts, const term *value);

/* Each is a variable of its own, whose `next` the caller sets. */
term *term_carry(term_pool *pool, const char *label, const term *first, const term *counter);

/* All that a term depends on, itself first, each once, in an order that follows from its structure alone. */
GPtrArray *term_reach(workspace *space, const term *root);
/* Equal texts mean equal values. */
char *term_print(workspace *space, const term *root);

#endif
