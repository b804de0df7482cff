// Shortest paths from the source: the least sum of weights along out-arcs. Weights may be negative.

#pragma spectau gather in
#pragma spectau reduce min
#pragma spectau monotone
#pragma spectau uses priority
#pragma spectau param vertex source

typedef struct {
    real distance;
} Vertex;
typedef real Gather;

Gather identity(void)
{
    return INFINITY;
}

int init(Ctx c, uint id, Vertex* v)
{
    v->distance = id == c->source ? 0 : INFINITY;
    return id == c->source ? SIGNAL : 0;
}

Gather gather(Ctx c, const Vertex* self, const Vertex* other, const Edge* e)
{
    return other->distance + e->weight;
}

int apply(Ctx c, uint id, Vertex* v, Gather g)
{
    if (g >= v->distance)
        return 0;
    v->distance = g;
    return SIGNAL;
}

// Near vertices go first, so that few are improved twice.
real priority(const Vertex* v)
{
    return v->distance;
}

real value(const Vertex* v)
{
    return v->distance;
}
