#pragma once

#include "geometry/field/data.h"
#include "geometry/mesher/contour.h"

namespace halation::mesher {

// Gives the contour of a field its shapes' texture coordinates, and splits vertices where those jump.
void add_uvs(const FieldData& field, Contour& contour);

}  // namespace halation::mesher
