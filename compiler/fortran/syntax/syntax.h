/* A parsed Fortran routine, and the values that its variables take when it is run on unknowns. */
#ifndef MADWARP_COMPILER_FORTRAN_SYNTAX_SYNTAX_H
#define MADWARP_COMPILER_FORTRAN_SYNTAX_SYNTAX_H

#include "compiler/fortran/form.h"
#include "compiler/fortran/syntax/source.h"
#include "compiler/scalar.h"

/* Arithmetic takes the later type of its operands. TYPE_NONE marks a value that was never set. */
typedef enum value_type {
    TYPE_NONE,
    TYPE_LOGICAL,
    TYPE_INTEGER,
    TYPE_REAL,
    TYPE_COMPLEX,
    TYPE_CHARACTER
} value_type;

/* Integers are always known. Reals, complex numbers and logicals are expressions, or else forms. */
typedef struct value {
    guint8 type;
    guint8 single; /* REAL*4, which only constants may be */
    guint8 is_form;
    guint8 is_spoilt;      /* it is unset because two branches set it differently */
    guint8 is_event_index; /* it is IVEC, which picks an event's entry of an array of couplings */
    union {
        gint64 integer;
        complex_scalar number;
        const form *form;
    };
} value;

typedef enum operator_kind {
    OPERATOR_EQUIVALENT,
    OPERATOR_INEQUIVALENT,
    OPERATOR_OR,
    OPERATOR_AND,
    OPERATOR_EQUAL,
    OPERATOR_UNEQUAL,
    OPERATOR_LESS,
    OPERATOR_AT_MOST,
    OPERATOR_GREATER,
    OPERATOR_AT_LEAST,
    OPERATOR_PLUS,
    OPERATOR_MINUS,
    OPERATOR_TIMES,
    OPERATOR_OVER,
    OPERATOR_POWER
} operator_kind;

typedef enum expression_kind {
    EXPRESSION_LITERAL,
    EXPRESSION_NAME,
    EXPRESSION_APPLY, /* an array element or a function call */
    EXPRESSION_CHAIN, /* parts joined by operators, from left to right */
    EXPRESSION_NEGATE,
    EXPRESSION_NOT,
    EXPRESSION_PAIR, /* a complex constant */
    EXPRESSION_TEXT,
    EXPRESSION_COMPONENT, /* of a derived type */
    EXPRESSION_RANGE      /* the subscript from:to, or the bound "*" */
} expression_kind;

typedef struct expression {
    expression_kind kind;
    operator_kind joined_by; /* to the part before it in a chain */
    value literal;
    const char *text; /* what stands between quotes, or a component's name with its % */
    struct symbol *symbol;
    struct expression *parts, *next;
    const struct expression *from, *to; /* NULL where the array's own bound holds */
} expression;

enum { MOST_DIMENSIONS = 7 };

typedef struct symbol {
    const char *name;
    struct unit *unit;
    value_type type;
    guint bytes;       /* of one element */
    gboolean is_typed; /* by a declaration */
    gboolean is_dummy, is_external;
    gboolean is_saved, has_data;
    gboolean is_sealed;         /* the routine may pass it on, but not use or set it */
    const expression *constant; /* of a PARAMETER */
    gboolean is_being_defined;
    const char *common; /* its block, if it is in one */
    struct symbol *previous_in_common;
    gboolean has_offset;
    gint64 offset; /* in its block, in bytes */

    guint rank;
    const expression *lower_bounds[MOST_DIMENSIONS], *upper_bounds[MOST_DIMENSIONS];
    gboolean has_shape;
    gint64 lower[MOST_DIMENSIONS], extent[MOST_DIMENSIONS]; /* a last extent may be -1, for unknown */

    value *cells;
    gint64 cell_count;
    gboolean is_bound; /* its cells belong to a caller */
} symbol;

typedef enum statement_kind {
    STATEMENT_UNKNOWN, /* refused, if it is ever reached */
    STATEMENT_ASSIGN,
    STATEMENT_CALL,
    STATEMENT_IF,
    STATEMENT_DO,
    STATEMENT_WHILE,
    STATEMENT_GO_TO,
    STATEMENT_CONTINUE,
    STATEMENT_EXIT,
    STATEMENT_CYCLE,
    STATEMENT_RETURN
} statement_kind;

typedef struct statement {
    statement_kind kind;
    const char *text;
    location where;
    int label, destination;
    const expression *target; /* what is assigned, called or counted */
    const expression *source; /* its value; a condition; or a list of start, end and step */
    struct statement *body, *otherwise, *next;
    const char *refusal;
} statement;

typedef struct declared_type {
    value_type type;
    guint bytes;
} declared_type;

typedef struct unit {
    const char *name;
    location where;
    GHashTable *symbols;
    GPtrArray *dummies;
    GHashTable *commons; /* from a block's name to its last symbol */
    GPtrArray *data;     /* its DATA statements, as source_statement */
    statement *body;
    declared_type implicit['z' - 'a' + 1]; /* by first letter; TYPE_NONE where Fortran's own rule holds */
    gboolean saves_all;
    guint call_count;
} unit;

/* A place in one statement's text. */
typedef struct parser {
    scalar_graph *graph;
    unit *unit;
    const char *next;
    location where;
    int depth;
} parser;

/* expression.c */
gboolean parser_accept(parser *self, const char *text);
void parser_expect(parser *self, const char *text);
void parser_expect_end(parser *self);
_Noreturn void parser_refuse(parser *self);
void symbol_imply_type(symbol *variable);
symbol *parse_symbol(parser *self);
expression *parse_primary(parser *self);
expression *parse_expression(parser *self);
expression *parse_expressions(parser *self);

/* declaration.c. The second returns FALSE, and changes nothing, if the statement is no declaration. */
void parse_heading(parser *self);
gboolean parse_declaration(parser *self, const source_statement *source);

/* statement.c. INCLUDE paths start from the folder of the routine's own file. */
unit *parse_unit(scalar_graph *graph, const source_routine *routine);

#endif
