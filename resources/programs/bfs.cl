// Breadth-first search: the number of hops from the source along out-arcs.

#pragma spectau gather in
#pragma spectau reduce any
#pragma spectau monotone
#pragma spectau uses settled
#pragma spectau param vertex source

#define UNREACHED UINT_MAX

typedef struct {
    uint depth;
} Vertex;
typedef uint Gather;

Gather identity(void)
{
    return UNREACHED;
}

int init(Ctx c, uint id, Vertex* v)
{
    v->depth = id == c->source ? 0 : UNREACHED;
    return id == c->source ? SIGNAL : 0;
}

Gather gather(Ctx c, const Vertex* self, const Vertex* other, const Edge* e)
{
    return other->depth == UNREACHED ? UNREACHED : other->depth + 1;
}

int apply(Ctx c, uint id, Vertex* v, Gather g)
{
    if (g >= v->depth)
        return 0;
    v->depth = g;
    return SIGNAL;
}

bool settled(const Vertex* v)
{
    return v->depth != UNREACHED;
}

real value(const Vertex* v)
{
    return v->depth == UNREACHED ? INFINITY : (real)v->depth;
}
