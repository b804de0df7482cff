// PageRank. Weights, loops and repeated edges count. The rank of vertices with no way out is spread as the jump is,
// so the sum stays 1. With a source, both go there alone.

#pragma spectau gather in
#pragma spectau reduce sum
#pragma spectau linear
#pragma spectau uses total done
#pragma spectau param real damping 0.85
#pragma spectau param real tolerance 1e-8
#pragma spectau param int source -1

typedef struct {
    real share; // What one unit of out-weight carries.
    real rank;
    real change;
} Vertex;
typedef real Gather;

Gather identity(void)
{
    return 0;
}

int setRank(Ctx c, uint id, Vertex* v, real rank)
{
    const real weight = out_weight(c, id);
    v->share = weight > 0 ? rank / weight : 0;
    v->change = fabs(rank - v->rank);
    v->rank = rank;
    return STAY;
}

int init(Ctx c, uint id, Vertex* v)
{
    return setRank(c, id, v, 1.0 / c->n);
}

Gather gather(Ctx c, const Vertex* self, const Vertex* other, const Edge* e)
{
    return other->share * e->weight;
}

int apply(Ctx c, uint id, Vertex* v, Gather g)
{
    const real landing = c->source < 0 ? 1.0 / c->n : id == c->source;
    return setRank(c, id, v, c->damping * g + (1 - c->damping + c->damping * c->total.x) * landing);
}

// x is the dangling rank, and y the change in this step.
real4 total(Ctx c, uint id, const Vertex* v)
{
    return (real4)(out_weight(c, id) > 0 ? 0 : v->rank, v->change, 0, 0);
}

bool done(Ctx c)
{
    return c->total.y < c->tolerance;
}

real value(const Vertex* v)
{
    return v->rank;
}
