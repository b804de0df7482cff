// The forces of ForceAtlas2 on each vertex: repulsion by Barnes-Hut, attraction along its edges, and gravity.
//
// Layout:  `bodies` are the vertices in the order of the tree's leaves, so adjacent items walk much the same nodes.
//          `nodes` are in pre-order, and each names the first after its subtree, so the walk needs no stack.
// Launch:  any grid, over the bodies from `first` on.
// Checked: against all pairs in double precision, in tests/compute/analyses/graph/forces_test.cpp.

// As in compute/analyses/graph/quadtree.h.
typedef struct {
    float x, y, mass;
    uint vertex, root;
} Body;

typedef struct {
    float x, y, mass, squaredSide;
    uint after, firstBody, bodies;
} Node;

INLINE float2 repulsionOf(float2 away, float mass)
{
    const float squared = away.x * away.x + away.y * away.y;
    return squared > 1e-20f ? away * (mass / squared) : (float2)(0);
}

kernel void findForces(global const Body* bodies, global const Node* nodes, global const float* places,
                       global const uint* offsets, global const uint* neighbours, global const float* weights,
                       ulong first, ulong count, float scaling, float squaredTheta, int isLinLog, global float* forces)
{
    FOR_EACH(i, count) {
        const Body body = bodies[first + i];
        const float2 here = (float2)(body.x, body.y);
        float2 push = 0;
        for (uint at = body.root, end = nodes[at].after; at < end;) {
            const Node node = nodes[at];
            const float2 away = here - (float2)(node.x, node.y);
            const bool holdsSelf = first + i - node.firstBody < node.bodies;
            if (!holdsSelf && node.squaredSide < squaredTheta * (away.x * away.x + away.y * away.y)) {
                push += repulsionOf(away, node.mass);
                at = node.after;
                continue;
            }
            if (node.after == ++at)
                for (uint b = node.firstBody; b < node.firstBody + node.bodies; ++b)
                    push += repulsionOf(here - (float2)(bodies[b].x, bodies[b].y), bodies[b].mass);
        }

        float2 pull = 0;
        for (uint arc = offsets[body.vertex]; arc < offsets[body.vertex + 1]; ++arc) {
            const float2 towards = ((global const float2*)places)[neighbours[arc]] - here;
            float strength = weights[arc];
            if (isLinLog) {
                const float gap = sqrt(towards.x * towards.x + towards.y * towards.y);
                strength *= gap > 1e-4f ? log(1 + gap) / gap : 1;
            }
            pull += strength * towards;
        }
        const float radius = sqrt(here.x * here.x + here.y * here.y);
        vstore2(body.mass * (scaling * push - here / MAX(radius, 1e-6f)) + pull, i, forces);
    }
}
