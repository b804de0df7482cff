#pragma once

#include "io/helper/helper.h"

namespace spectau::helper {

/// Takes one io::AnnData, and answers with the bytes of its file; or with nothing, if that fails.
void serveWriting(const system::Channel& parent);

} // namespace spectau::helper
