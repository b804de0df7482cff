// Weakly connected components: each vertex ends with the first row of its component.

#pragma spectau gather both
#pragma spectau reduce min
#pragma spectau flood

typedef struct {
    uint key;
} Vertex;
typedef uint Gather;

Gather identity(void)
{
    return UINT_MAX;
}

int init(Ctx c, uint id, Vertex* v)
{
    v->key = id;
    return SIGNAL;
}

Gather gather(Ctx c, const Vertex* self, const Vertex* other, const Edge* e)
{
    return other->key;
}

int apply(Ctx c, uint id, Vertex* v, Gather g)
{
    if (g >= v->key)
        return 0;
    v->key = g;
    return SIGNAL;
}

real value(const Vertex* v)
{
    return v->key;
}
