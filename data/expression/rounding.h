/* Division and rounding as R does them, in plain doubles. */
#ifndef PAP_EXPRESSION_ROUNDING_H
#define PAP_EXPRESSION_ROUNDING_H

/* R's %% and %/%: the remainder has the sign of the divisor. */
double pap_floored_remainder(double x, double divisor);
double pap_floored_quotient(double x, double divisor);

/* R's round: the nearer of the two neighbours with that many decimals; of equals, the even one. */
double pap_round_to_digits(double x, double digits);

/* (sum + error) / count, rounded once, so that the mean of equal values is that value. */
double pap_precise_quotient(double sum, double error, double count);

#endif
