#pragma once

#include <halation/error.h>
#include <halation/load.h>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "scene/validate.h"
#include "support/scratch.h"

namespace halation::gltf_test {

template <class T>
std::string bytes_of(const std::vector<T>& values) {
    return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

inline std::string word(size_t value) { return bytes_of<uint32_t>({uint32_t(value)}); }

// Pads nothing, so that tests choose the alignment.
inline std::string glb_of(const std::string& json, const std::string& binary) {
    const std::string chunks =
        word(json.size()) + "JSON" + json + word(binary.size()) + std::string("BIN\0", 4) + binary;
    return "glTF" + word(2) + word(12 + chunks.size()) + chunks;
}

// A small model in the making. Views and accessors are numbered from 0 in the order added.
struct Model {
    std::string binary;
    std::vector<std::string> views;
    std::vector<std::string> accessors;
    std::string primitives = R"({"attributes": {"POSITION": 0}})";
    std::string nodes = R"({"mesh": 0})";
    std::string buffer;  // Further members of the buffer, each after a comma.
    std::string more;    // Further top-level members, each after a comma.

    template <class T>
    size_t view(const std::vector<T>& values, size_t stride = 0) {
        views.push_back(fmt::format(R"({{"buffer": 0, "byteOffset": {}, "byteLength": {}{}}})", binary.size(),
                                    values.size() * sizeof(T),
                                    stride == 0 ? "" : fmt::format(R"(, "byteStride": {})", stride)));
        binary += bytes_of(values);
        return views.size() - 1;
    }

    // With `components` of 1 a SCALAR, else a VEC.
    template <class T>
    void accessor(int component_type, int components, const std::vector<T>& values, bool normalized = false) {
        accessors.push_back(fmt::format(
            R"({{"bufferView": {}, "componentType": {}, "count": {}, "type": "{}", "normalized": {}}})",
            view(values), component_type, values.size() / components,
            components == 1 ? "SCALAR" : fmt::format("VEC{}", components), normalized));
    }
    void floats(int components, const std::vector<float>& values) { accessor(5126, components, values); }
    void indices(const std::vector<uint32_t>& values) { accessor(5125, 1, values); }

    [[nodiscard]] std::string json() const {
        return fmt::format(
            R"({{"asset": {{"version": "2.0"}}, "buffers": [{{"byteLength": {}{}}}], "bufferViews": [{}],
                               "accessors": [{}], "meshes": [{{"name": "part", "primitives": [{}]}}], "nodes": [{}]{}}})",
            binary.size(), buffer, fmt::join(views, ","), fmt::join(accessors, ","), primitives, nodes, more);
    }
    [[nodiscard]] std::string glb() const { return glb_of(json(), binary); }
};

inline Model triangle() {
    Model model;
    model.floats(3, {0, 0, 0, 1, 0, 0, 0, 2, 0});
    return model;
}

// Vertex i is at (i, 0, 0).
inline Model row_of_vertices(size_t count) {
    std::vector<float> coordinates(3 * count);
    for (size_t i = 0; i < count; ++i) coordinates[3 * i] = float(i);
    Model model;
    model.floats(3, coordinates);
    return model;
}

inline std::string replaced(std::string text, std::string_view old_part, std::string_view new_part) {
    return text.replace(text.find(old_part), old_part.size(), new_part);
}

class Gltf : public testing::Test {
protected:
    // Whatever loads must also be valid.
    Scene read(const std::string& content) {
        Scene scene = load(scratch.write("model.glb", content));
        EXPECT_NO_THROW(validate(scene));
        return scene;
    }
    Scene read(const Model& model) { return read(model.glb()); }

    std::string error_of(const auto& model) {
        try {
            read(model);
        } catch (const FileError& error) {
            return error.what();
        }
        return "no error";
    }

    Scratch scratch;
};

}  // namespace halation::gltf_test
