/* Student's t distribution. Degrees of freedom are at least 1, and may be INFINITY. */
#ifndef MODEL_STATS_STUDENT_H
#define MODEL_STATS_STUDENT_H

/* The chance that noise passes a test. */
#define SIGNIFICANCE 0.05

/* The chance of a value at least this far from zero, on either side. */
double student_p(double t, double freedom);
/* The distance from zero whose chance is SIGNIFICANCE. */
double student_critical(double freedom);

#endif
