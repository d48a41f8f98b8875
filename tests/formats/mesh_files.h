#pragma once

#include <halation/error.h>
#include <halation/load.h>

#include <gmock/gmock.h>

#include <algorithm>
#include <bit>
#include <random>

#include "scene/validate.h"
#include "support/scratch.h"

// What the tests of the OBJ, PLY and STL readers share.
namespace halation {

class MeshFileTest : public testing::Test {
protected:
    explicit MeshFileTest(std::string name) : name_(std::move(name)) {}

    Scene read(std::string_view content) {
        Scene scene = load(scratch.write(name_, content));
        validate(scene);
        return scene;
    }

    std::string refusal(std::string_view content) {
        try {
            read(content);
        } catch (const FileError& error) {
            return error.what();
        }
        return "accepted";
    }

    // Each must give a valid scene or a FileError; any other exception fails the test.
    // Returns how many of the truncations were accepted.
    size_t try_damaged_copies(const std::string& content) { return try_damaged_copies(name_, content); }

    size_t try_damaged_copies(const std::string& name, const std::string& content) {
        const auto accepts = [&](std::string_view damaged) {
            scratch.write(name, damaged);
            try {
                validate(load(scratch / name_));
                return true;
            } catch (const FileError&) {
                return false;
            }
        };
        EXPECT_TRUE(accepts(content));
        std::mt19937 random(11);
        constexpr std::string_view meaningful = "0199-./\\#e \n\r";
        for (int trial = 0; trial < 500; ++trial) {
            std::string mutant = content;
            for (int change = 0; change <= trial % 3; ++change) {
                const char byte =
                    random() % 3 == 0 ? char(random()) : meaningful[random() % meaningful.size()];
                mutant[random() % mutant.size()] = byte;
            }
            accepts(mutant);
        }
        size_t accepted = 0;
        for (size_t size = 0; size < content.size(); ++size)
            accepted += accepts(content.substr(0, size)) ? 1 : 0;
        return accepted;
    }

    Scratch scratch;

private:
    std::string name_;
};

template <class T>
std::string bytes_of(std::initializer_list<T> values, std::endian order = std::endian::little) {
    std::string result;
    for (const T value : values) {
        auto bytes = std::bit_cast<std::array<char, sizeof(T)>>(value);
        if (order != std::endian::native) std::ranges::reverse(bytes);
        result.append(bytes.begin(), bytes.end());
    }
    return result;
}

// The value at each corner of each triangle, which does not depend on how vertices are numbered.
template <class T>
std::vector<T> at_corners(const Mesh& mesh, const std::vector<T>& values) {
    std::vector<T> result;
    for (const Triangle& triangle : mesh.triangles) {
        for (const uint32_t vertex : triangle) result.push_back(values.at(vertex));
    }
    return result;
}

template <class T>
std::vector<T> at_line_ends(const Mesh& mesh, const std::vector<T>& values) {
    std::vector<T> result;
    for (const auto& [from, to] : mesh.lines) result.insert(result.end(), {values.at(from), values.at(to)});
    return result;
}

inline std::string in_utf16(std::string_view latin1, std::endian order = std::endian::little) {
    std::string result = bytes_of<uint16_t>({0xFEFF}, order);
    for (const char c : latin1) result += bytes_of<uint16_t>({uint8_t(c)}, order);
    return result;
}

inline std::vector<Vec3f> corner_positions(const Scene& scene, size_t mesh = 0) {
    return at_corners(scene.meshes.at(mesh), scene.meshes.at(mesh).positions);
}

inline std::vector<Vec3f> unit_triangle() { return {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}; }

inline auto warns_of(const std::string& words) {
    return testing::Field(&Scene::warnings, testing::Contains(testing::HasSubstr(words)));
}

}  // namespace halation
