#pragma once

#include <halation/image.h>
#include <halation/layer.h>

namespace halation::viewer {

// A layer in colours that make it readable. Where `ids` shows no object, the picture is `background`.
[[nodiscard]] ColorImage layer_picture(const Layer& layer, const Layer& ids, Rgba8 background);

}  // namespace halation::viewer
