#pragma once

#include "errors.h"
#include "pipeline/recipe.h"
#include "spectau.h"

#include <deque>

/// A record in the plain forms of spectau.h. It holds nothing of the caller's memory.
struct spectau_result {
    spectau_result(spectau::pipeline::AnalysisRecord computed, const spectau::capi::Wording& wording);

    spectau::pipeline::AnalysisRecord record;
    std::string json;
    std::vector<spectau_fact> fields;
    std::vector<spectau_table> tables;
    std::vector<spectau_array> arrays;
    std::vector<std::string> warnings;
    std::vector<std::string> assumptions;

private:
    [[nodiscard]] spectau_column columnOf(const std::string& name, const spectau::Labels& labels, bool mayBeNumbers);
    void addTable(const spectau::ResultTable& shown);

    // What the plain forms point into. A deque never moves what it holds.
    std::deque<std::string> m_names;
    std::deque<std::vector<double>> m_numbers;
    std::deque<std::vector<std::string>> m_texts;
    std::deque<std::vector<const char*>> m_pointers;
    std::deque<std::vector<spectau_column>> m_columns;
};
