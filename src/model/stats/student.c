#include "model/stats/student.h"

#include <assert.h>
#include <math.h>

/* From here on, the normal distribution stands in. */
enum { NEARLY_NORMAL = 400 };

/* For whole degrees of freedom the integral is a finite series in the cosine of an angle. Rounding
 * the degrees down can only overstate the chance. */
double student_p(double t, double freedom)
{
    assert(freedom >= 1);
    if (freedom >= NEARLY_NORMAL)
        return erfc(fabs(t) / M_SQRT2);
    const int degrees = (int)freedom;
    const double angle = atan(fabs(t) / sqrt(degrees));
    const double cosine = cos(angle);
    double sum = 0;
    double term = degrees % 2 ? cosine : 1;
    for (int power = degrees % 2; power <= degrees - 2; power += 2) {
        sum += term;
        term *= cosine * cosine * (power + 1) / (power + 2);
    }
    const double within = degrees % 2 ? (angle + sin(angle) * sum) * M_2_PI : sin(angle) * sum;
    return fmax(1 - within, 0);
}

double student_critical(double freedom)
{
    enum { HALVINGS = 30, ABOVE_ALL = 16 };
    double low = 0;
    double high = ABOVE_ALL;
    for (int i = 0; i < HALVINGS; i++) {
        const double middle = (low + high) / 2;
        *(student_p(middle, freedom) > SIGNIFICANCE ? &low : &high) = middle;
    }
    return high;
}
