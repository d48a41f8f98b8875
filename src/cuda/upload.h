#pragma once

#include "cuda/mirror.h"

namespace halation {

// Throws Error, which names it, if the stage has something that a device cannot trace.
void check_device_can_trace(const Stage& stage);

// All of the frame but its BVH.
[[nodiscard]] DeviceFrame upload_frame(const TraceFrame& frame, Mirror& mirror);

}  // namespace halation
