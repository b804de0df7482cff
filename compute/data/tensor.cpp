#include "data/tensor.h"

namespace spectau {

Tensor Tensor::of(const Array& array)
{
    Tensor tensor{.stored = array, .values = array, .isImage = array.shape().size() == 3};
    if (tensor.isImage)
        tensor.axes = {{"Row"}, {"Column"}, {"Band"}};
    for (std::size_t axis = tensor.axes.size(); axis < array.shape().size(); ++axis)
        tensor.axes.push_back({"Mode " + std::to_string(axis + 1) + " index"});
    return tensor;
}

ImageFrame Tensor::imageFrame() const
{
    return frame ? *frame : ImageFrame(values.shape()[0], values.shape()[1]);
}

} // namespace spectau
