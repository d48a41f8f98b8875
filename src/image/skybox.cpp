// Where each of a skybox's images goes. Seen from inside, all are upright and none is mirrored, but programs
// disagree on the rest. To the right of `front`, LearnOpenGL has `right`, and Unity and Quake have `left`.
// Quake also turns the top and the bottom. The names give a first guess, and the seams have the last word.
#include "image/skybox.h"

#include <halation/error.h>

#include <fmt/format.h>

#include <algorithm>

#include "core/files.h"
#include "core/limits.h"
#include "core/parallel.h"
#include "image/file_types.h"

namespace halation {
namespace {

using Faces = std::array<CubeFace, 6>;
enum Face : uint8_t { right, left, top, bottom, front, back };

constexpr int largest_side = limits::image_side / 2;  // Lanes index the cube's words with 31 bits.

// Bytes stay bytes for now, which saves much time and memory.
CubeFace read_face(const std::filesystem::path& file) {
    const Buffer<std::byte> bytes = read_file(file);
    const auto checked = [&](auto image) {
        if (image.width != image.height || image.width > largest_side) {
            throw Error(
                fmt::format("is {} x {} pixels, but a skybox's faces must be square, and at most {} wide",
                            image.width, image.height, largest_side));
        }
        check_image_size(image.width, image.height, sizeof(Vec4f), {as_image_bytes(std::span(bytes))},
                         any_number);
        return CubeFace{std::move(image)};
    };
    return naming(file, [&] {
        return holds_floats(bytes) ? checked(decode_linear_image(bytes)) : checked(decode_image(bytes).image);
    });
}

Faces read_faces(const SkyboxFiles& files) {
    Faces faces;
    parallel_jobs(faces.size(), [&](size_t i) { faces[i] = read_face(files.faces[i]); });
    for (size_t i = 1; i < faces.size(); ++i) {
        if (faces[i].side() == faces[0].side()) continue;
        throw FileError(files.faces[i],
                        fmt::format("is {} pixels wide, but {} is {}; a skybox's faces must be equal",
                                    faces[i].side(), files.faces[0].filename().string(), faces[0].side()));
    }
    return faces;
}

// From 0 to 1, so that a sun does not outweigh everything. The point is on the cube, whose side is 2.
Vec3f tone_at(const CubeFace& face, const Vec3d& point) {
    const Vec3d seen = point * face.axes;
    const int side = face.side();
    const auto index = [side](double at) { return std::clamp(int((at + 1) / 2 * side), 0, side - 1); };
    const Vec3f light = face.light_at(index(seen.x), index(-seen.y));
    return 1.f - 1.f / (1.f + sqrt(light));
}

// How much a face differs from some others, along the edges that it shares with them.
double mismatch(const CubeFace& face, const Faces& faces, std::initializer_list<Face> others) {
    constexpr int points = 256;
    double sum = 0;
    for (const Face other : others) {
        const Vec3d middle = -face.axes[2] - faces[other].axes[2],
                    along = cross(face.axes[2], faces[other].axes[2]);
        for (int i = 0; i < points; ++i) {
            const Vec3d point = middle + along * ((2.0 * i + 1) / points - 1);
            sum += distance(tone_at(face, point), tone_at(faces[other], point));
        }
    }
    return sum;
}

// Leaves the faces as arrange(choice) has them for the choice with the least mismatch, which it returns.
// Choice 0 stays unless another is clearly better.
void choose(int count, const auto& arrange) {
    int best = 0;
    double least = 0.75 * arrange(0);
    for (int choice = 1; choice < count; ++choice) {
        if (const double found = arrange(choice); found < least) best = choice, least = found;
    }
    arrange(best);
}

}  // namespace

CubeMap load_skybox(const SkyboxFiles& files) {
    Faces faces = read_faces(files);
    // OpenGL's cube is left-handed. As in three.js, X gives way: pz is at +Z, and px at -X.
    const int ahead = files.naming == SkyboxFiles::Naming::axes ? 2 : 0;
    const bool quake = files.naming == SkyboxFiles::Naming::quake;
    faces[front].axes = face_axes(ahead), faces[back].axes = face_axes(ahead + 2);
    choose(2, [&](int swapped) {
        const int turn = 2 * swapped + (quake ? 3 : 1);
        faces[right].axes = face_axes(ahead + turn), faces[left].axes = face_axes(ahead - turn);
        return mismatch(faces[right], faces, {front, back}) + mismatch(faces[left], faces, {front, back});
    });
    for (const Face lid : {top, bottom}) {
        choose(4, [&](int turn) {
            faces[lid].axes = face_axes(ahead + turn + (quake ? 3 : 0), lid == top ? 1 : -1);
            return mismatch(faces[lid], faces, {right, left, front, back});
        });
    }
    return make_cube_map(std::move(faces));
}

}  // namespace halation
