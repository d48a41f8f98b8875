// The part of glTF that the benchmark workloads use, flattened for the peer drivers.
#pragma once

#include <chrono>
#include <cstring>
#include <stdexcept>
#include <string>
#include <vector>

#include <tiny_gltf.h>
#include <glm/glm.hpp>
#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/type_ptr.hpp>

inline double now() {
    return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

inline glm::vec3 to_vec3(const std::vector<double>& v, float fallback) {
    return v.size() >= 3 ? glm::vec3(v[0], v[1], v[2]) : glm::vec3(fallback);
}

struct Primitive {
    std::vector<glm::vec3> positions, normals;
    std::vector<glm::vec2> uvs;
    std::vector<glm::vec4> tangents;
    std::vector<uint32_t> indices;
    tinygltf::Material material;
};

struct Instance {
    size_t primitive;
    glm::mat4 world;
};

struct Light {
    glm::vec4 position;  // With w = 0, the direction towards the light.
    glm::vec3 intensity;
};

class Scene {
public:
    tinygltf::Model model;
    std::vector<Primitive> primitives;
    std::vector<Instance> instances;
    std::vector<Light> lights;
    tinygltf::PerspectiveCamera lens;
    glm::mat4 camera{1};

    explicit Scene(const std::string& path) {
        std::string error, warning;
        if (!tinygltf::TinyGLTF().LoadBinaryFromFile(&model, &error, &warning, path))
            throw std::runtime_error(error);
        for (const auto& mesh : model.meshes) {
            first_primitive_.push_back(primitives.size());
            for (const auto& p : mesh.primitives)
                primitives.push_back({attribute<glm::vec3>(p, "POSITION"), attribute<glm::vec3>(p, "NORMAL"),
                                      attribute<glm::vec2>(p, "TEXCOORD_0"),
                                      attribute<glm::vec4>(p, "TANGENT"), read<uint32_t>(p.indices),
                                      model.materials.at(p.material)});
        }
        for (int node : model.scenes.at(0).nodes) visit(model.nodes.at(node), glm::mat4(1));
        if (lens.yfov <= 0) throw std::runtime_error("the file has no perspective camera");
    }

private:
    std::vector<size_t> first_primitive_;

    // Floats are copied; narrow indices are zero-extended.
    template <class T>
    std::vector<T> read(int index) const {
        const auto& accessor = model.accessors.at(index);
        const auto& view = model.bufferViews.at(accessor.bufferView);
        const auto* data = model.buffers.at(view.buffer).data.data() + view.byteOffset + accessor.byteOffset;
        const size_t stride = accessor.ByteStride(view);
        std::vector<T> values(accessor.count, T(0));
        for (size_t i = 0; i < values.size(); ++i)
            std::memcpy(&values[i], data + i * stride, std::min(stride, sizeof(T)));
        return values;
    }

    template <class T>
    std::vector<T> attribute(const tinygltf::Primitive& p, const char* name) const {
        return p.attributes.contains(name) ? read<T>(p.attributes.at(name)) : std::vector<T>();
    }

    void visit(const tinygltf::Node& node, glm::mat4 world) {
        if (!node.matrix.empty()) world *= glm::mat4(glm::make_mat4(node.matrix.data()));
        world = glm::translate(world, to_vec3(node.translation, 0));
        if (!node.rotation.empty())
            world *= glm::mat4_cast(glm::quat(float(node.rotation[3]), to_vec3(node.rotation, 0)));
        world = glm::scale(world, to_vec3(node.scale, 1));

        if (node.mesh >= 0)
            for (size_t i = 0; i < model.meshes.at(node.mesh).primitives.size(); ++i)
                instances.push_back({first_primitive_[node.mesh] + i, world});
        if (node.camera >= 0) {
            lens = model.cameras.at(node.camera).perspective;
            camera = world;
        }
        if (auto found = node.extensions.find("KHR_lights_punctual"); found != node.extensions.end()) {
            const auto& light = model.lights.at(found->second.Get("light").GetNumberAsInt());
            lights.push_back({light.type == "directional" ? glm::normalize(world[2]) : world[3],
                              to_vec3(light.color, 1) * float(light.intensity)});
        }
        for (int child : node.children) visit(model.nodes.at(child), world);
    }
};
