// Eigenvector centrality, over in-arcs. Each step multiplies by A + shift I, since A alone would swing for ever on a
// bipartite graph, and divides by the last sum. The sum tends to the eigenvalue plus the shift.

#pragma spectau gather in
#pragma spectau reduce sum
#pragma spectau linear
#pragma spectau uses total done
#pragma spectau param real shift 1
#pragma spectau param real tolerance 1e-8

typedef struct {
    real score;
    real change;
} Vertex;
typedef real Gather;

Gather identity(void)
{
    return 0;
}

int init(Ctx c, uint id, Vertex* v)
{
    v->score = v->change = 1;
    return STAY;
}

Gather gather(Ctx c, const Vertex* self, const Vertex* other, const Edge* e)
{
    return other->score * e->weight;
}

int apply(Ctx c, uint id, Vertex* v, Gather g)
{
    const real score = (g + c->shift * v->score) / c->total.x;
    v->change = fabs(score - v->score);
    v->score = score;
    return STAY;
}

real4 total(Ctx c, uint id, const Vertex* v)
{
    return (real4)(v->score, v->change, 0, 0);
}

bool done(Ctx c)
{
    return c->total.y < c->tolerance * c->total.x;
}

real value(const Vertex* v)
{
    return v->score;
}
