// The terms of the Allan-family statistics, for many averaging factors in one launch.
//
// A task asks for `count` terms of the KIND, at i = first, first + stride, ..., each formed from samples `lag` apart:
//
//   FIRST, SECOND, THIRD  the square of that difference of a
//   THIRD_OF_PAIRS        the same of a + b, a sum kept in two doubles; a third difference of prefix sums gives MDEV
//   ENDS                  the square of (a[i + reach] - a[i + reach - lag]) - (a[i + lag] - a[i]), a term of Theo1
//
// The squares are summed. With gaps a term is left out if it is NaN, or if
// breaks[i + reach] differs from breaks[i].
//
// Numbers: needs fp64, because picosecond noise can sit on an offset of a second. Neighbours are subtracted first,
//          which is exact when they are close.
// Checked: against the plain definitions, in tests/compute/analyses/clock/deviations_test.cpp.

enum { FIRST = 1, SECOND, THIRD, THIRD_OF_PAIRS, ENDS };

typedef struct {
    ulong first, count, stride, lag, reach;
} Task;

// The term of any kind but ENDS. `at(x, j)` gives the sample of x that is j lags on.
#define THIRD_DIFFERENCE(at, x) ((at(x, 3) - at(x, 0)) - 3 * (at(x, 2) - at(x, 1)))
#define TERM(at, a, b)                                                                                                 \
    (KIND == FIRST    ? at(a, 1) - at(a, 0)                                                                            \
     : KIND == SECOND ? (at(a, 2) - at(a, 1)) - (at(a, 1) - at(a, 0))                                                  \
     : KIND == THIRD  ? THIRD_DIFFERENCE(at, a)                                                                        \
                      : THIRD_DIFFERENCE(at, a) + THIRD_DIFFERENCE(at, b))

// Defines `name`, which gives the term at a and b: one for double, or several adjacent ones for a vector type.
#define DEFINE_TERM(name, Type, at)                                                                                    \
    INLINE Type name(global const double* a, global const double* b, ulong lag)                                        \
    {                                                                                                                  \
        return KIND == ENDS ? (at(b, 0) - at(b - lag, 0)) - (at(a, 1) - at(a, 0)) : TERM(at, a, b);                    \
    }

#define SAMPLE_AT(x, j) (x)[(j) * lag]
DEFINE_TERM(termAt, double, SAMPLE_AT)

// Adds term `index` of a task to sum.x, and counts it in sum.y.
INLINE double2 withTerm(double2 sum, int hasGaps, Task task, ulong index, global const double* a,
                        global const double* b, global const uint* breaks)
{
    const ulong i = task.first + index * task.stride;
    const double term = termAt(a + i, b + i + (KIND == ENDS ? task.reach : 0), task.lag);
    if (hasGaps && (breaks[i + task.reach] != breaks[i] || term != term))
        return sum;
    return (double2)(sum.x + term * term, sum.y + 1);
}
