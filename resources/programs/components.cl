// Weakly connected components: each vertex ends with the smallest key in its component.
//
// The key is the row, scrambled one to one. Along a path whose rows rise, plain rows would change every vertex in
// every step; scrambled ones change each only about log n times.

#pragma spectau gather both
#pragma spectau reduce min
#pragma spectau monotone
#pragma spectau uses scatter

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
    v->key = id * 2654435761u;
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

bool scatter(Ctx c, const Vertex* self, const Vertex* other, Edge* e)
{
    return self->key < other->key;
}

real value(const Vertex* v)
{
    return v->key;
}
