#pragma once

#include "formats/scene_file/stock.h"

namespace halation::scene_file {

// How often its arrays repeat it.
[[nodiscard]] double copy_count(const Object& object);

// Whether they can be Node::copies, rather than a node each.
[[nodiscard]] bool copies_share_a_node(const Object& object);

// Arrays, groups and files within each other multiply. This fails at the first object that would pass a
// limit.
void check_totals(const Content& document, const Stock& stock);

}  // namespace halation::scene_file
