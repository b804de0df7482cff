#pragma once

namespace spectau::test {

/// A user's vertex program whose Gather has 20 reals. In one step each vertex gets 20 times the weight that comes in.
inline constexpr const char* wideProgram = R"(
#pragma spectau reduce custom
typedef struct { real value; } Vertex;
typedef struct { real sums[20]; } Gather;
Gather identity(void) { const Gather none = {{0}}; return none; }
Gather combine(Gather a, Gather b) { for (int i = 0; i < 20; ++i) a.sums[i] += b.sums[i]; return a; }
int init(Ctx c, uint id, Vertex* v) { return STAY; }
Gather gather(Ctx c, const Vertex* self, const Vertex* other, const Edge* e)
{
    Gather g;
    for (int i = 0; i < 20; ++i) g.sums[i] = e->weight;
    return g;
}
int apply(Ctx c, uint id, Vertex* v, Gather g) { for (int i = 0; i < 20; ++i) v->value += g.sums[i]; return SIGNAL; }
real value(const Vertex* v) { return v->value; })";

} // namespace spectau::test
