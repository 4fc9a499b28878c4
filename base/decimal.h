/* Numbers to text and back, with exactly the results of gfortran's edit descriptors and of strtod(). */
#ifndef MADWARP_BASE_DECIMAL_H
#define MADWARP_BASE_DECIMAL_H

enum { MADWARP_MOST_DECIMALS = 15 };

/* Each fills `width` characters, with asterisks if the number does not fit, and returns their end. There are
 * from 1 to MADWARP_MOST_DECIMALS decimals; Fw.d also takes 0. */
char *madwarp_put_integer(char *out, int width, int value);
char *madwarp_put_fixed(char *out, int width, int decimals, double value);

/* Ew.dEe, or Ew.d if `exponent_digits` is 0. */
char *madwarp_put_exponent(char *out, int width, int decimals, int exponent_digits, double value);

/* printf's "%.De" of a finite number, with fewer than MADWARP_MOST_DECIMALS decimals. Returns its end. */
char *madwarp_put_scientific(char *out, int decimals, double value);

/* The number that reading back Ew.d gives. */
double madwarp_round_to_digits(double value, int digits);

/* Reads a number in C's syntax, and moves *text past it. *text stays if there is none. */
double madwarp_parse_real(const char **text);

#endif
