#pragma once

// Small scenes for tests to render.
#include <halation/halation.h>

#include <array>
#include <cmath>
#include <map>
#include <numbers>
#include <random>

#include "support/scratch.h"

namespace halation {

inline constexpr std::array renderers{Renderer::raster, Renderer::whitted, Renderer::path};

inline uint32_t add_object(Scene& scene, Mesh mesh, const Material& material,
                           const Mat4d& transform = Mat4d(1)) {
    mesh.material = scene.materials.size();
    scene.materials.push_back(material);
    scene.nodes.push_back({"", std::nullopt, transform, {uint32_t(scene.meshes.size())}});
    scene.meshes.push_back(std::move(mesh));
    return scene.nodes.size() - 1;
}

inline Scene scene_of(Mesh mesh, const Material& material, const Mat4d& transform = Mat4d(1)) {
    Scene scene;
    add_object(scene, std::move(mesh), material, transform);
    return scene;
}

inline void add_light(Scene& scene, Light light, const Vec3d& position, const Vec3d& target = Vec3d(0)) {
    light.node = scene.nodes.size();
    scene.nodes.push_back({"", std::nullopt, look_at(position, target, {0, 1, 0}), {}});
    scene.lights.push_back(light);
}

inline Texture add_texture(Scene& scene, const ColorImage& image) {
    const Scratch scratch;
    save(image, scratch / "texture.png");
    const Buffer<std::byte> bytes = read_file(scratch / "texture.png");
    scene.images.push_back({"texture.png", {bytes.begin(), bytes.end()}});
    return {.image = uint32_t(scene.images.size() - 1)};
}

inline ColorImage image_of(int width, std::initializer_list<Rgba8> pixels) {
    ColorImage image(width, int(pixels.size()) / width);
    image.pixels = pixels;
    return image;
}

// From -1 to 1 in X and Y, facing +Z, with an image upright on it.
inline Mesh square_mesh() {
    Mesh mesh;
    mesh.positions = {{-1, -1, 0}, {1, -1, 0}, {1, 1, 0}, {-1, 1, 0}};
    mesh.uv_sets = {{{0, 1}, {1, 1}, {1, 0}, {0, 0}}};
    mesh.triangles = {{0, 1, 2}, {0, 2, 3}};
    return mesh;
}

inline Mesh square_with_tangents() {
    Mesh mesh = square_mesh();
    mesh.normals.assign(4, {0, 0, 1});
    mesh.tangents.assign(4, {1, 0, 0, 1});
    return mesh;
}

// A closed, convex unit sphere of 8 * 4^subdivisions triangles.
inline Mesh sphere_mesh(int subdivisions) {
    Mesh mesh;
    mesh.positions = {{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}};
    mesh.triangles = {{0, 2, 4}, {2, 1, 4}, {1, 3, 4}, {3, 0, 4}, {2, 0, 5}, {1, 2, 5}, {3, 1, 5}, {0, 3, 5}};
    for (int step = 0; step < subdivisions; ++step) {
        std::map<std::pair<uint32_t, uint32_t>, uint32_t> middles;
        const auto middle = [&](uint32_t a, uint32_t b) {
            const auto [entry, is_new] = middles.emplace(std::minmax(a, b), mesh.positions.size());
            if (is_new) mesh.positions.push_back(normalize(mesh.positions[a] + mesh.positions[b]));
            return entry->second;
        };
        std::vector<Triangle> finer;
        for (const auto [a, b, c] : mesh.triangles) {
            const uint32_t ab = middle(a, b), bc = middle(b, c), ca = middle(c, a);
            finer.insert(finer.end(), {{a, ab, ca}, {ab, b, bc}, {ca, bc, c}, {ab, bc, ca}});
        }
        mesh.triangles = finer;
    }
    mesh.normals = mesh.positions;
    mesh.uv_sets.resize(1);
    for (const Vec3f& position : mesh.positions) mesh.uv_sets[0].emplace_back(position);
    return mesh;
}

inline Material unlit(const Vec3f& color, float alpha = 1) {
    Material material;
    material.color = color;
    material.alpha = alpha;
    material.alpha_mode = alpha < 1 ? AlphaMode::blend : AlphaMode::opaque;
    material.unlit = true;
    return material;
}

inline Material lambert(const Vec3f& color) {
    Material material;
    material.color = color;
    material.specular = 0;
    return material;
}

// Looks at the origin from +Z, so that square_mesh() just fills a square picture. Nothing alters its light.
inline RenderOptions plain_options(int size) {
    RenderOptions options;
    options.size = {size, size};
    options.eye = Vec3d(0, 0, 1);
    options.target = Vec3d(0);
    options.fov = 90;
    options.env = Sky::none;
    options.exposure = 0.0;
    options.tonemap = Tonemap::none;
    options.aa = Antialiasing::none;
    return options;
}

inline LinearImage linear(const Scene& scene, const RenderOptions& options) {
    return render(scene, options, Pixels::linear).linear;
}

// Unbiased, and seen as plain_options has it.
inline RenderOptions path_options(int size, int spp) {
    RenderOptions options = plain_options(size);
    options.renderer = Renderer::path;
    options.spp = spp;
    options.denoise = Denoise::off;
    options.adaptive = Switch::off;
    options.filter = Filter::box;
    return options;
}

inline Vec4f center_of(const LinearImage& image) { return image.at(image.width / 2, image.height / 2); }

inline Vec4d mean_of(const LinearImage& image) {
    Vec4d sum(0);
    for (const Vec4f& pixel : image.pixels) sum += pixel;
    return sum / double(image.pixels.size());
}

template <int N, class T>
double largest_difference(const glm::vec<N, T>& a, const glm::vec<N, T>& b) {
    double largest = 0;
    for (int i = 0; i < N; ++i) {
        const double difference = std::abs(a[i] - b[i]);
        if (!(difference <= largest)) largest = std::isnan(difference) ? INFINITY : difference;
    }
    return largest;
}

inline double largest_difference(const LinearImage& a, const LinearImage& b) {
    double largest = 0;
    for (size_t i = 0; i < a.pixels.size(); ++i)
        largest = std::max(largest, largest_difference(a.pixels[i], b.pixels.at(i)));
    return largest;
}

class Random {
public:
    explicit Random(unsigned seed) : engine_(seed) {}

    double between(double low, double high) { return std::uniform_real_distribution(low, high)(engine_); }
    Vec3d point(double reach) {
        return Vec3d{between(-reach, reach), between(-reach, reach), between(-reach, reach)};
    }
    Vec3f color() { return point(0.5) + 0.5; }
    Mat4d turn() {
        const double angle = between(0, 6);  // Compilers differ in the order of arguments.
        return rotation(point(1), angle);
    }
    std::mt19937& engine() { return engine_; }

    ColorImage image(int width, int height) {
        ColorImage noise(width, height);
        for (Rgba8& pixel : noise.pixels) pixel = std::bit_cast<Rgba8>(uint32_t(engine_()));
        return noise;
    }

private:
    std::mt19937 engine_;
};

// Something of everything: every kind of map, light and alpha, on triangles large, small and clipped.
inline Scene busy_scene() {
    Random random(1);
    Scene scene;
    const Texture noise = add_texture(scene, random.image(16, 16)),
                  odd_noise = add_texture(scene, random.image(13, 5));
    for (int i = 0; i < 40; ++i) {
        Material material;
        material.color = random.color();
        material.metallic = i % 3 == 0 ? 1 : 0;
        material.roughness = float(random.between(0.3, 1));
        material.alpha_mode = i % 5 == 1   ? AlphaMode::mask
                              : i % 5 == 2 ? AlphaMode::blend
                                           : AlphaMode::opaque;
        if (i % 2 == 0) material.color_texture = noise;
        if (i % 4 == 0) material.normal_texture = odd_noise;
        if (i % 6 == 0) material.metallic_texture = material.occlusion_texture = odd_noise;
        if (i % 7 == 0) material.sheen_color = random.color(), material.sheen_roughness = 0.5f;
        if (i % 8 == 3) material.clearcoat = 1, material.clearcoat_roughness = 0.4f, material.iridescence = 1;
        if (i % 8 == 4) material.anisotropy = 0.6f;
        if (i % 16 == 7) material.transmission = 1;
        material.alpha_texture = noise;
        add_object(scene, sphere_mesh(i % 5), material,
                   translation(random.point(1.5)) * random.turn() * scaling(Vec3d(0.3)));
    }
    add_object(scene, square_mesh(), {},
               translation({0, -2, 0}) * rotation({1, 0, 0}, -1.5) * scaling(Vec3d(50)));
    add_light(scene, {.kind = LightKind::sun}, {1, 2, 1});
    add_light(scene, {.kind = LightKind::point, .intensity = 5}, {-2, 2, 3});
    add_light(scene, {.kind = LightKind::spot, .intensity = 9}, {3, 0, 3});
    return scene;
}

}  // namespace halation
