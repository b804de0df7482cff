// The terms of the Allan-family statistics, for many averaging factors in one launch.
//
// A task asks for `count` terms, at i = first, first + stride, ..., each formed from samples `lag` apart:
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
// Checked: against the plain definitions, in tests/stability/deviations_test.cpp.

enum { FIRST = 1, SECOND, THIRD, THIRD_OF_PAIRS, ENDS };

typedef struct {
    ulong first, count, stride, lag, reach;
} Task;

#define THIRD_DIFFERENCE(load, x) ((load(x + 3 * lag) - load(x)) - 3 * (load(x + 2 * lag) - load(x + lag)))

// Defines `name`, which gives the term at a and b: one for double, or several adjacent ones for a vector type.
#define DEFINE_TERM(name, Type, load)                                                                                  \
    INLINE Type name(int kind, global const double* a, global const double* b, ulong lag)                              \
    {                                                                                                                  \
        if (kind == FIRST)                                                                                             \
            return load(a + lag) - load(a);                                                                            \
        if (kind == SECOND)                                                                                            \
            return (load(a + 2 * lag) - load(a + lag)) - (load(a + lag) - load(a));                                    \
        if (kind == ENDS)                                                                                              \
            return (load(b) - load(b - lag)) - (load(a + lag) - load(a));                                              \
        if (kind == THIRD)                                                                                             \
            return THIRD_DIFFERENCE(load, a);                                                                          \
        return THIRD_DIFFERENCE(load, a) + THIRD_DIFFERENCE(load, b);                                                  \
    }

#define loadOne(pointer) (*(pointer))
DEFINE_TERM(termAt, double, loadOne)

// Adds term `index` of a task to sum.x, and counts it in sum.y.
INLINE double2 withTerm(double2 sum, int kind, int hasGaps, Task task, ulong index, global const double* a,
                        global const double* b, global const uint* breaks)
{
    const ulong i = task.first + index * task.stride;
    const double term = termAt(kind, a + i, b + i + (kind == ENDS ? task.reach : 0), task.lag);
    if (hasGaps && (breaks[i + task.reach] != breaks[i] || term != term))
        return sum;
    return (double2)(sum.x + term * term, sum.y + 1);
}
