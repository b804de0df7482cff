#pragma once

// The types behind OpenCL's handles, so that headers can hold them without including OpenCL.
struct _cl_context;
struct _cl_device_id;
struct _cl_kernel;
struct _cl_mem;
struct _cl_program;

namespace spectau::device {
class BufferResidency;
struct Allocation;
} // namespace spectau::device
