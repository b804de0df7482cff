// AnnData's h5ad, which the helper writes, since only it has the HDF5 library.
#pragma once

#include "io/helper/stored.h"
#include "io/writer.h"

namespace spectau::io {

struct AnnData {
    /// Of the cells, or of the genes.
    struct Frame {
        struct Categories {
            std::vector<std::string> names;
            std::vector<std::uint32_t> of; ///< All bits are set for none.

            void serialize(auto& archive) { archive(names, of); }
        };

        std::vector<std::string> ids;
        std::vector<std::pair<std::string, Categories>> categories = {};
        std::vector<std::pair<std::string, std::vector<double>>> numbers = {};

        void serialize(auto& archive) { archive(ids, categories, numbers); }
    };

    StoredSparse values; ///< Cells by genes.
    Frame cells, genes;
    std::map<std::string, std::vector<double>> embeddings; ///< x and y of each cell in turn.

    void serialize(auto& archive) { archive(values, cells, genes, embeddings); }
};

/// Throws OutputError.
void writeAnnData(const AnnData& data, const Output& output);

} // namespace spectau::io
