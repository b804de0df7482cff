#pragma once

#include "analyses/ntf/sweeper.h"
#include "base/random.h"

namespace spectau::ntf {

/// A CP model with one component taken from where the others can best stand in for it, and started anew where the data
/// most exceed the model. `passedOver` components that are missed still less are left alone.
[[nodiscard]] Factors withComponentMoved(Factors factors, std::size_t passedOver, const Array& values,
                                         const Problem& problem, Random& random);

} // namespace spectau::ntf
