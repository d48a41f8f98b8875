#pragma once

#include "formats/scene_file/description.h"

namespace halation::scene_file {

// A file's objects, or a group's.
extern const Custom<std::vector<const Object*>> objects_form;

// Makes the names of these objects, and of those in their groups, known before any is read.
void find_object_names(const Given& objects);

// Works out its depth, and fails if that is too great.
[[nodiscard]] Content group_content(GroupContent group, const Place& place);

// In document.cpp: another scene file, which is read once.
[[nodiscard]] const Content* include(const std::filesystem::path& file, const Given& given);

}  // namespace halation::scene_file
