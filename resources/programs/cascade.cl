// A cascade: the source adopts, and so does every vertex of which a share of the in-neighbours have. The value is the
// step in which it did. The state of an arc counts the times that word was sent along it.

#pragma spectau gather in
#pragma spectau reduce sum
#pragma spectau edgestate
#pragma spectau uses scatter settled
#pragma spectau param vertex source
#pragma spectau param real share 0.1

typedef struct {
    real when;
} Vertex;
typedef real Gather;

Gather identity(void)
{
    return 0;
}

int init(Ctx c, uint id, Vertex* v)
{
    v->when = id == c->source ? 0 : INFINITY;
    return id == c->source ? SIGNAL : 0;
}

Gather gather(Ctx c, const Vertex* self, const Vertex* other, const Edge* e)
{
    return e->state;
}

int apply(Ctx c, uint id, Vertex* v, Gather g)
{
    if (g < c->share * in_degree(c, id))
        return 0;
    v->when = c->step + 1;
    return SIGNAL;
}

bool scatter(Ctx c, const Vertex* self, const Vertex* other, Edge* e)
{
    e->state += 1;
    return true;
}

bool settled(const Vertex* v)
{
    return v->when < INFINITY;
}

real value(const Vertex* v)
{
    return v->when;
}
