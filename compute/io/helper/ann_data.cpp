#include "io/helper/ann_data.h"

#include "base/cancellation.h"
#include "io/helper/helper.h"
#include "io/helper/wire.h"

namespace spectau::io {

void writeAnnData(const AnnData& data, const Output& output)
{
    const std::unique_ptr<system::ChildProcess> helper = startHelper(writingRole, output.stop);
    const system::Channel channel = helper->channel();
    std::optional<system::Bytes> content;
    if (channel.send(wire::packed(data)))
        content = wire::unpacked<system::Bytes>(channel.receive([&] { throwIfStopped(output.stop); }));
    if (!content)
        throw OutputError("{} could not be put together, perhaps for lack of memory", output.path.filename().string());
    system::writeFile(output.path, content->view);
}

} // namespace spectau::io
