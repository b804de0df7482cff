// Exact non-negative least squares for each row of a factor, by the active-set method of Lawson and Hanson on the
// Gram matrix. With `sumsToOne` the row also lies on the simplex.
//
// At most MOST_ACTIVE components are in one row's mixture. They are few in practice, however large a library is.
//
// Launch:  any grid.
// Checked: against a search of all subsets, in tests/ntf/unmixing_test.cpp.

#define MOST_ACTIVE (PADDED < 32 ? PADDED : 32)

typedef struct {
    int count;
    int members[MOST_ACTIVE];
    double amounts[MOST_ACTIVE];
} Mixture;

// Solves L Lᵀ x = x, for the lower triangle L packed row by row.
INLINE void substitute(const double* triangle, int count, double* x)
{
    for (int i = 0; i < count; ++i) {
        for (int j = 0; j < i; ++j)
            x[i] -= triangle[i * (i + 1) / 2 + j] * x[j];
        x[i] /= triangle[i * (i + 3) / 2];
    }
    for (int i = count - 1; i >= 0; --i) {
        for (int j = i + 1; j < count; ++j)
            x[i] -= triangle[j * (j + 1) / 2 + i] * x[j];
        x[i] /= triangle[i * (i + 3) / 2];
    }
}

// The best amounts of the members, of any sign. Returns the multiplier of the constraint on their sum.
static double solveMembers(const Mixture* mixture, global const double* target, global const double* gram,
                           int sumsToOne, double* best)
{
    double triangle[MOST_ACTIVE * (MOST_ACTIVE + 1) / 2], ones[MOST_ACTIVE];
    for (int i = 0; i < mixture->count; ++i) {
        global const double* row = gram + mixture->members[i] * PADDED;
        for (int j = 0; j <= i; ++j) {
            double value = row[mixture->members[j]];
            for (int k = 0; k < j; ++k)
                value -= triangle[i * (i + 1) / 2 + k] * triangle[j * (j + 1) / 2 + k];
            // A spectrum that repeats others would leave no pivot.
            triangle[i * (i + 1) / 2 + j] =
                j < i ? value / triangle[j * (j + 3) / 2] : sqrt(HIGHER(value, 1e-12 * row[mixture->members[i]] + 1e-60));
        }
        best[i] = target[mixture->members[i]];
        ones[i] = 1;
    }
    substitute(triangle, mixture->count, best);
    if (!sumsToOne)
        return 0;
    substitute(triangle, mixture->count, ones);
    double excess = -1, weight = 0;
    for (int i = 0; i < mixture->count; ++i) {
        excess += best[i];
        weight += ones[i];
    }
    for (int i = 0; i < mixture->count; ++i)
        best[i] -= excess / weight * ones[i];
    return excess / weight;
}

// Moves towards the best amounts, and drops each member that reaches zero on the way.
static double settle(Mixture* mixture, global const double* target, global const double* gram, int sumsToOne)
{
    for (double best[MOST_ACTIVE];;) {
        const double multiplier = solveMembers(mixture, target, gram, sumsToOne, best);
        double step = 1;
        int leaving = -1;
        for (int i = 0; i < mixture->count; ++i) {
            if (best[i] < 0 && mixture->amounts[i] <= step * (mixture->amounts[i] - best[i])) {
                step = mixture->amounts[i] / (mixture->amounts[i] - best[i]);
                leaving = i;
            }
        }
        for (int i = 0; i < mixture->count; ++i)
            mixture->amounts[i] += step * (best[i] - mixture->amounts[i]);
        if (leaving < 0)
            return multiplier;
        --mixture->count;
        mixture->members[leaving] = mixture->members[mixture->count];
        mixture->amounts[leaving] = mixture->amounts[mixture->count];
    }
}

kernel void solveAmounts(global float* factor, global float* twin, ulong rows, ulong rank, global const double* product,
                         global const double* gram, int sumsToOne)
{
    FOR_EACH(i, rows) {
        global const double* target = product + i * PADDED;
        Mixture mixture;
        mixture.count = 0;
        double multiplier = 0;
        for (int round = 0; round < 4 * MOST_ACTIVE && mixture.count < MOST_ACTIVE; ++round) {
            // The component that would lower the error fastest joins. On the simplex the first joins in any case.
            int joining = -1;
            double steepest = sumsToOne && round == 0 ? -INFINITY : 0;
            for (int r = 0; r < rank; ++r) {
                double slope = target[r] - multiplier - 1e-9 * fabs(target[r]);
                bool isMember = false;
                for (int j = 0; j < mixture.count; ++j) {
                    slope -= gram[r * PADDED + mixture.members[j]] * mixture.amounts[j];
                    isMember |= mixture.members[j] == r;
                }
                if (!isMember && slope > steepest) {
                    steepest = slope;
                    joining = r;
                }
            }
            if (joining < 0)
                break;
            mixture.members[mixture.count] = joining;
            mixture.amounts[mixture.count++] = 0;
            multiplier = settle(&mixture, target, gram, sumsToOne);
        }
        for (int r = 0; r < rank; ++r)
            factor[i * PADDED + r] = twin[i * PADDED + r] = FLOOR;
        for (int j = 0; j < mixture.count; ++j)
            factor[i * PADDED + mixture.members[j]] = twin[i * PADDED + mixture.members[j]] = HIGHER(mixture.amounts[j], FLOOR);
    }
}
