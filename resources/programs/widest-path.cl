// The widest path from the source: of all paths, the one whose lightest edge is heaviest.

#pragma spectau gather in
#pragma spectau reduce max
#pragma spectau monotone
#pragma spectau param vertex source

typedef struct {
    real width;
} Vertex;
typedef real Gather;

Gather identity(void)
{
    return 0;
}

int init(Ctx c, uint id, Vertex* v)
{
    v->width = id == c->source ? INFINITY : 0;
    return id == c->source ? SIGNAL : 0;
}

// A path is as wide as its narrowest part.
Gather gather(Ctx c, const Vertex* self, const Vertex* other, const Edge* e)
{
    return other->width < e->weight ? other->width : e->weight;
}

int apply(Ctx c, uint id, Vertex* v, Gather g)
{
    if (g <= v->width)
        return 0;
    v->width = g;
    return SIGNAL;
}

real value(const Vertex* v)
{
    return v->width;
}
