#pragma once

#include "io/arrays/variables.h"
#include "io/helper/stored.h"
#include "io/helper/wire.h"

namespace spectau::io {

/// A file that a library opens in the helper, because a damaged one can make that library crash or hang.
///
/// Such a format has a reader in two halves. The half in app/helper answers questions with the plain data of stored.h;
/// app/helper/reading.cpp lists the questions. The half in this layer asks them, and makes the dataset.
class GuardedFile {
public:
    /// Within readGuarded(), all who ask about its input share one helper.
    [[nodiscard]] static std::shared_ptr<GuardedFile> of(const Input& input);

    explicit GuardedFile(const Input& input);

    /// Throws what the other half throws, InputError if it crashes or hangs, and Cancelled on request.
    template <typename Answer>
    [[nodiscard]] Answer ask(const std::string& question, const std::string& argument = {}) const
    {
        std::optional<Answer> answer = wire::unpacked<Answer>(exchange(question, argument));
        if (!answer)
            refuseAsDamaged();
        return std::move(*answer);
    }

    /// These copy nothing.
    [[nodiscard]] system::Bytes bytesOf(const StoredArray& stored) const;
    [[nodiscard]] Array arrayOf(const StoredArray& stored) const;

private:
    [[noreturn]] static void refuseAsDamaged();
    [[nodiscard]] std::optional<system::Packet> exchange(const std::string& question,
                                                         const std::string& argument) const;

    system::Bytes m_bytes;
    std::stop_token m_stop;
    std::unique_ptr<system::ChildProcess> m_helper;
};

/// The variables with which the helper answers that question.
[[nodiscard]] Variables guardedVariables(const Input& input, const std::string& question);

} // namespace spectau::io
