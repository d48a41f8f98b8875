#pragma once

#include <string_view>

namespace halation {

// The extensions of files that assimp reads, and that are nearly always whole models.
inline constexpr std::string_view assimp_models[] = {
    ".3ds",     ".ac",  ".ac3d",   ".acc", ".amf", ".ase",  ".b3d", ".blend", ".cob", ".dae", ".dxf", ".fbx",
    ".hmp",     ".ifc", ".ifczip", ".iqm", ".lwo", ".lws",  ".lxo", ".md2",   ".md3", ".mdc", ".ndo", ".nff",
    ".md5mesh", ".pmx", ".ms3d",   ".q3o", ".q3s", ".ogex", ".sib", ".x",     ".x3d", ".xgl", ".zae", ".zgl"};

// Those that are as often something else or a side file, or that assimp seldom manages. They are tried only
// when named.
inline constexpr std::string_view assimp_maybe_models[] = {
    ".3d",  ".ask", ".assbin", ".bsp", ".bvh", ".enff", ".irr", ".irrmesh", ".mdl", ".mesh",
    ".pk3", ".prj", ".raw",    ".scn", ".smd", ".ter",  ".uc",  ".vta",     ".xml"};

}  // namespace halation
