#pragma once

#include <string_view>

namespace halation {

// The extensions of files that assimp reads, and that are nearly always whole models.
inline constexpr std::string_view assimp_models[] = {
    ".3ds", ".ac",   ".ac3d", ".acc", ".amf",    ".ase", ".b3d",     ".blend", ".cob",  ".dae",
    ".dxf", ".fbx",  ".hmp",  ".ifc", ".ifczip", ".iqm", ".irr",     ".lwo",   ".lws",  ".irrmesh",
    ".lxo", ".md2",  ".md3",  ".mdc", ".ndo",    ".nff", ".md5mesh", ".pmx",   ".ms3d", ".q3o",
    ".q3s", ".ogex", ".sib",  ".x",   ".x3d",    ".xgl", ".zae",     ".zgl"};

}  // namespace halation
