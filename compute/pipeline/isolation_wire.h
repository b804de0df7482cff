#pragma once

#include "analyses/common/progress.h"
#include "analyses/common/result.h"
#include "device/group/device_group.h"
#include "io/arrays/npy.h"
#include "io/helper/wire.h"
#include "io/writers.h"

/// How the input and the result of an isolated analysis are packed. Each function names all the members of its
/// structure, so that it stops compiling when one is added.
namespace cereal {

inline void save(BinaryOutputArchive& archive, const spectau::Labels& labels)
{
    archive(labels.toVector());
}

inline void load(BinaryInputArchive& archive, spectau::Labels& labels)
{
    std::vector<std::string> texts;
    archive(texts);
    labels = std::move(texts);
}

inline void save(BinaryOutputArchive& archive, const spectau::Array& array)
{
    archive(spectau::system::ownedBytes(spectau::io::npyOf(array)));
}

inline void load(BinaryInputArchive& archive, spectau::Array& array)
{
    spectau::system::Bytes bytes;
    archive(bytes);
    array = spectau::io::npyArray(bytes);
}

void serialize(auto& archive, spectau::Annotation& annotation)
{
    auto& [name, values] = annotation;
    archive(name, values);
}

void serialize(auto& archive, spectau::EdgeTypes& types)
{
    auto& [names, of] = types;
    archive(names, of);
}

void serialize(auto& archive, spectau::Edges& edges)
{
    auto& [from, to, weights, attributes, types, weightKind, areWeightsChosen] = edges;
    archive(from, to, weights, attributes, types, weightKind, areWeightsChosen);
}

void serialize(auto& archive, spectau::TensorAxis& axis)
{
    auto& [name, quantity, unit, coordinates, widths, labels] = axis;
    archive(name, quantity, unit, coordinates, widths, labels);
}

void serialize(auto& archive, spectau::Table& table)
{
    auto& [idName, ids, names, values, rowAnnotations, columnAnnotations, geneAxis, bands, valueKind] = table;
    archive(idName, ids, names, values, rowAnnotations, columnAnnotations, geneAxis, bands, valueKind);
}

void serialize(auto& archive, spectau::SummaryField& field)
{
    auto& [key, label, value, unit] = field;
    archive(key, label, value, unit);
}

void serialize(auto& archive, spectau::device::DeviceOptions& options)
{
    auto& [device, split, kernels, megabytes, shares] = options;
    archive(device, split, kernels, megabytes, shares);
}

void serialize(auto& archive, spectau::Progress& progress)
{
    auto& [fraction, text, measure, mayEndEarly, components] = progress;
    archive(fraction, text, measure, mayEndEarly, components);
}

void serialize(auto& archive, spectau::ResultTable& shown)
{
    auto& [name, title, table, headings, shownIds, holdsWholeNumbers, isPrinted] = shown;
    archive(name, title, table, headings, shownIds, holdsWholeNumbers, isPrinted);
}

void serialize(auto& archive, spectau::ResultArray& array)
{
    auto& [name, values] = array;
    archive(name, values);
}

void serialize(auto& archive, spectau::Timings& seconds)
{
    auto& [loading, compiling, computing, predicted] = seconds;
    archive(loading, compiling, computing, predicted);
}

void serialize(auto& archive, spectau::Result& result)
{
    auto& [summary, tables, arrays, warnings, devices, seconds, isPartial, version, names, stepSeconds] = result;
    archive(summary, tables, arrays, warnings, devices, seconds, isPartial, version, names, stepSeconds);
}

} // namespace cereal
