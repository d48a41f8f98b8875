#pragma once

#include <halation/image.h>

namespace halation {

// The exposure, in stops, for a picture drawn at 0 on a transparent background. It is 0 unless the picture is
// burnt out, or, if `may_brighten`, black.
[[nodiscard]] double meter(const LinearImage& image, bool may_brighten);

}  // namespace halation
