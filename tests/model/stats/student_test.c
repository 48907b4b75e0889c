#include "base/memory.h"
#include "model/stats/student.h"
#include "support/test.h"

#include <math.h>

static const struct {
    double freedom, critical;
} quantiles[] = {{1, 12.706}, {2, 4.303},  {3, 3.182},   {4, 2.776},       {7, 2.365},
                 {8, 2.306},  {30, 2.042}, {120, 1.980}, {INFINITY, 1.960}};

TEST_EACH(critical_values_are_those_of_the_tables, COUNT_OF(quantiles))
{
    ck_assert_double_eq_tol(student_critical(quantiles[_i].freedom), quantiles[_i].critical, 1e-3);
}

TEST(small_chances_are_right_too)
{
    ck_assert_double_eq_tol(student_p(5.041, 8), 0.001, 1e-6);
    ck_assert_double_eq_tol(student_p(-6.869, 5), 0.001, 1e-6);
    ck_assert_double_eq(student_p(0, 5), 1);
}
