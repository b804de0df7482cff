// What the k-means kernels share.
//
// Layout:  a point is `padded` floats, a multiple of WIDTH, with 0 for padding and for missing cells. With HAS_GAPS
//          `padded` more follow: 1 where the cell is observed, else 0. So distances run over observed cells, and a sum
//          of points holds its own counts.
//          A particle is a set of k centres. It is stored as panels of PANEL centres, then as k rows of `padded`.
//          A panel is depth + 1 rows: with them, score = point . column + last row = |point - centre|^2 - |point|^2.
//          Unused columns score too high to win.
//          A cluster's totals are the sum of its points, their count, their squared distances, and what those would
//          grow by if the cluster were removed. A 0 fills the last vector.
// Checked: against serial loops, in tests/compute/analyses/cluster/assigner_test.cpp.

#define TILE_VECTORS 2
#define PITCH(padded) (HAS_GAPS ? 2 * (padded) : (padded))
#define TOTALS(padded) (PITCH(padded) + 4)

typedef struct {
    ulong padded, depth, k;
    ulong panelFloats; // Of all of one particle's panels.
    ulong particles;
} Layout;

typedef struct {
    uint label;
    float distance; // Squared, to the nearest centre.
    float margin;   // How much farther the second nearest is.
} Nearest;

typedef struct {
    uint label;
    float best, second;
} Scores;

// Of one round of seeding, in draws.cl.
typedef struct {
    int lane;        // Of the candidate that was taken.
    int isExhausted; // Every point now lies on a centre.
} Choice;

INLINE global const float* particleAt(global const float* particles, Layout layout, ulong particle)
{
    return particles + particle * (layout.panelFloats + layout.k * layout.padded);
}

INLINE global const float* panelColumn(global const float* particle, Layout layout, ulong centre)
{
    return particle + centre / PANEL * (layout.depth + 1) * PANEL + centre % PANEL;
}

INLINE float distanceTo(global const float* point, global const float* centre, ulong padded)
{
    floatv squares = 0;
    for (ulong j = 0; j < padded; j += WIDTH) {
        floatv difference = loadAligned(point + j) - loadAligned(centre + j);
        if (HAS_GAPS)
            difference *= loadAligned(point + padded + j);
        squares += difference * difference;
    }
    return sumv(squares);
}

// Scores cancel when norms dwarf distances. So the winner's distance is taken again by differences, and if the
// runner-up is within the scores' rounding, all distances are. Ties go to the lowest index.
INLINE Nearest confirmed(global const float* point, global const float* particle, Layout layout, uint label, float best,
                         float second)
{
    global const float* centres = particle + layout.panelFloats;
    Nearest nearest = {label, distanceTo(point, centres + label * layout.padded, layout.padded), second - best};
    if (nearest.margin > 4e-6f * (fabs(nearest.distance - best) + nearest.distance))
        return nearest;

    best = second = INFINITY;
    for (uint c = 0; c < layout.k; ++c) {
        const float distance = distanceTo(point, centres + c * layout.padded, layout.padded);
        second = MIN(second, MAX(best, distance));
        nearest.label = distance < best ? c : nearest.label;
        best = MIN(best, distance);
    }
    nearest.distance = best;
    nearest.margin = second - best;
    return nearest;
}
