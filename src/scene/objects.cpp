#include "scene/objects.h"

namespace halation {

Objects::Objects(const Scene& scene) : id_of_node(scene.nodes.size()) {
    std::vector<bool> claims_children(scene.nodes.size());
    for (uint32_t i = 0; i < scene.nodes.size(); ++i) {
        const Node& node = scene.nodes[i];
        const bool is_piece = node.parent && claims_children[*node.parent];
        claims_children[i] = is_piece || node.one_object;
        if (is_piece) {
            id_of_node[i] = id_of_node[*node.parent];
        } else if (node.one_object || !node.meshes.empty()) {
            nodes.push_back(i);
            id_of_node[i] = int32_t(nodes.size());
        }
    }
}

}  // namespace halation
