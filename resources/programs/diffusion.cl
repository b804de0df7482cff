// Diffusion of a column over the network, as a random walk with restart. In each step a vertex hands its heat to its
// out-neighbours, in proportion to the weights, and gets back a share of the value that it started with. One with no
// way out keeps its heat, so the sum stays that of the column. An empty cell gives no heat.
//
// Heat gathers at hubs. So a 1 for each filled cell is diffused too, and `mean` is the ratio of the two: the weighted
// mean of the values that reach a vertex, in the column's own unit. Far from any value both are tiny, so each
// vertex's mass must settle by itself.

#pragma spectau gather in
#pragma spectau reduce sum
#pragma spectau linear
#pragma spectau uses total done
#pragma spectau column data
#pragma spectau output mean initial
#pragma spectau param real restart 0.5
#pragma spectau param real tolerance 1e-8

#define LEAST_MASS 1e-30f // With less, no value has reached the vertex.

typedef struct {
    real heat, mass; // Of the values, and of the ones.
    real perWeight;  // The share of them that one unit of out-weight carries.
    real heatChange, massChange;
    real mean, initial;
} Vertex;
typedef real4 Gather; // Heat in x, and mass in y.

Gather identity(void)
{
    return 0;
}

int setHeat(Vertex* v, real heat, real mass)
{
    v->heatChange = fabs(heat - v->heat);
    v->massChange = fabs(mass - v->mass);
    v->heat = heat;
    v->mass = mass;
    v->mean = mass > LEAST_MASS ? heat / mass : NAN;
    return STAY;
}

int init(Ctx c, uint id, Vertex* v)
{
    v->initial = column_data(c, id);
    v->perWeight = out_weight(c, id) > 0 ? 1 / out_weight(c, id) : 0;
    return isnan(v->initial) ? setHeat(v, 0, 0) : setHeat(v, v->initial, 1);
}

Gather gather(Ctx c, const Vertex* self, const Vertex* other, const Edge* e)
{
    return (real4)(other->heat, other->mass, 0, 0) * (other->perWeight * e->weight);
}

int apply(Ctx c, uint id, Vertex* v, Gather g)
{
    if (v->perWeight == 0)
        g += (real4)(v->heat, v->mass, 0, 0);
    g *= 1 - c->restart;
    return isnan(v->initial) ? setHeat(v, g.x, g.y) : setHeat(v, g.x + c->restart * v->initial, g.y + c->restart);
}

real4 total(Ctx c, uint id, const Vertex* v)
{
    const bool isUnsettled = v->massChange > 100 * c->tolerance * fmax(v->mass, (real)LEAST_MASS);
    return (real4)(v->heatChange, fabs(v->heat), isUnsettled, 0);
}

bool done(Ctx c)
{
    return c->total.x <= c->tolerance * c->total.y && c->total.z == 0;
}

real value(const Vertex* v)
{
    return v->heat;
}
