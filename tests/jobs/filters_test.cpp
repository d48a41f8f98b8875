// The texture filters and the diagnostic views.
#include "color/srgb.h"
#include "support/scenes.h"

namespace halation {
namespace {

using enum TextureFilter;

constexpr std::array all_filters{nearest, bilinear, bicubic, trilinear, anisotropic};

// The image, which is the alpha too if `as_alpha`, on square_mesh() with its coordinates from `low` to
// `high`.
Scene poster(const ColorImage& image, float low, float high, Wrap wrap = Wrap::repeat,
             bool as_alpha = false) {
    Scene scene = scene_of(square_mesh(), unlit(Vec3f(1)));
    Texture texture = add_texture(scene, image);
    texture.uv_transform = {high - low, 0, 0, high - low, low, low};
    texture.wrap_u = texture.wrap_v = wrap;
    Material& material = scene.materials[0];
    (as_alpha ? material.alpha_texture : material.color_texture) = texture;
    if (as_alpha) material.alpha_mode = AlphaMode::blend;
    return scene;
}

RenderOptions filtered(TextureFilter filter, int size, Renderer renderer = Renderer::raster) {
    RenderOptions options = renderer == Renderer::path ? path_options(size, 64) : plain_options(size);
    options.texture_filter = filter, options.renderer = renderer;
    return options;
}

// A picture of value(u, v) in linear light.
ColorImage grey_image(int side, const auto& value) {
    ColorImage image(side, side);
    for (int y = 0; y < side; ++y) {
        for (int x = 0; x < side; ++x) {
            const auto byte =
                uint8_t(std::lround(255 * linear_to_srgb(value((x + 0.5) / side, (y + 0.5) / side))));
            image.at(x, y) = {byte, byte, byte, 255};
        }
    }
    return image;
}

LinearImage reduced(const LinearImage& large, int times) {
    LinearImage small(large.width / times, large.height / times);
    std::ranges::fill(small.pixels, Vec4f(0));
    for (int y = 0; y < large.height; ++y) {
        for (int x = 0; x < large.width; ++x)
            small.at(x / times, y / times) += large.at(x, y) / float(times * times);
    }
    return small;
}

double rms_difference(const LinearImage& a, const LinearImage& b) {
    double sum = 0;
    for (size_t i = 0; i < a.pixels.size(); ++i) sum += std::pow(a.pixels[i].g - b.pixels.at(i).g, 2);
    return std::sqrt(sum / double(a.pixels.size()));
}

TEST(TextureFilters, GiveHandWorkedValuesAcrossAStep) {
    const Rgba8 black{0, 0, 0, 255}, white{255, 255, 255, 255};
    const Scene scene = poster(image_of(4, {black, black, white, white}), 0, 1);
    // Pixel 3 of 8 is a quarter of the way from texel 1 to texel 2, where the cubic's weights are
    // (-9, 111, 29, -3) / 128. Pixel 2 undershoots.
    for (const Renderer renderer : {Renderer::raster, Renderer::whitted}) {
        const auto at = [&](TextureFilter filter, int x) {
            return linear(scene, filtered(filter, 8, renderer)).at(x, 3).g;
        };
        EXPECT_NEAR(at(nearest, 3), 0, 1e-5);
        EXPECT_NEAR(at(nearest, 4), 1, 1e-5);
        EXPECT_NEAR(at(bilinear, 3), 0.25, 1e-5);
        EXPECT_NEAR(at(bicubic, 3), 26 / 128.0, 1e-5);
        EXPECT_EQ(at(bicubic, 2), 0);
    }
}

// The weight of a texel at this distance.
double kernel(TextureFilter filter, double distance) {
    const double d = std::abs(distance);
    if (filter == nearest) return d < 0.5 ? 1 : 0;
    if (filter != bicubic) return std::max(1 - d, 0.0);
    return d < 1 ? (1.5 * d - 2.5) * d * d + 1 : d < 2 ? ((-0.5 * d + 2.5) * d - 4) * d + 2 : 0;
}

// As OpenGL defines it, on texels' indices.
int wrapped(int index, int size, Wrap wrap) {
    if (wrap == Wrap::clamp) return std::clamp(index, 0, size - 1);
    const int twice = (index % (2 * size) + 2 * size) % (2 * size);
    return twice < size ? twice : wrap == Wrap::repeat ? twice - size : 2 * size - 1 - twice;
}

Vec4d convolve(const ColorImage& image, TextureFilter filter, Wrap wrap, Vec2d uv) {
    const Vec2d at = uv * Vec2d(image.width, image.height) - 0.5;
    Vec4d sum(0);
    for (int y = int(at.y) - 3; y <= int(at.y) + 3; ++y) {
        for (int x = int(at.x) - 3; x <= int(at.x) + 3; ++x) {
            const auto [r, g, b, a] = image.at(wrapped(x, image.width, wrap), wrapped(y, image.height, wrap));
            sum += kernel(filter, at.x - x) * kernel(filter, at.y - y) *
                   Vec4d(srgb_to_linear(r / 255.0), srgb_to_linear(g / 255.0), srgb_to_linear(b / 255.0),
                         a / 255.0);
        }
    }
    return clamp(sum, 0.0, 1.0);
}

TEST(TextureFilters, MagnifyColourAndAlphaAsTheirKernelsDoInEveryWrapMode) {
    constexpr int size = 24;
    constexpr float low = -1.27f, high = 2.13f;
    for (const ColorImage& image : {Random(1).image(5, 3), Random(2).image(1, 2)}) {
        for (const Wrap wrap : {Wrap::repeat, Wrap::clamp, Wrap::mirror}) {
            const Scene painted = poster(image, low, high, wrap),
                        veiled = poster(image, low, high, wrap, true);
            for (const TextureFilter filter : all_filters) {
                const LinearImage color = linear(painted, filtered(filter, size)),
                                  alpha = linear(veiled, filtered(filter, size));
                double worst = 0;
                for (int i = 0; i < size * size; ++i) {
                    const Vec2d uv = mix(Vec2d(low), Vec2d(high), (Vec2d(i % size, i / size) + 0.5) / 24.0);
                    worst =
                        std::max(worst, largest_difference(Vec4d(Vec3f(color.pixels[i]), alpha.pixels[i].a),
                                                           convolve(image, filter, wrap, uv)));
                }
                EXPECT_LT(worst, 2e-3) << image.width << ' ' << int(wrap) << ' ' << int(filter);
            }
        }
    }
}

TEST(TextureFilters, ServeEveryKindOfMap) {
    Scene scene = scene_of(square_with_tangents(), {.metallic = 1, .roughness = 1});
    const Texture noise = add_texture(scene, Random(3).image(4, 4));
    add_light(scene, {.kind = LightKind::sun}, {0.1, 0.2, 1});
    for (const auto slot :
         {&Material::color_texture, &Material::roughness_texture, &Material::normal_texture}) {
        Scene mapped = scene;
        mapped.materials[0].*slot = noise;
        const auto seen = [&](TextureFilter filter) {
            RenderOptions options = filtered(filter, 16);
            options.shadows = Switch::off;
            return linear(mapped, options);
        };
        EXPECT_LT(rms_difference(seen(bilinear), seen(trilinear)), 1e-5);
        const LinearImage blocks = seen(nearest);
        mapped.materials[0].*slot = Texture{.pixelated = true};
        EXPECT_LT(rms_difference(blocks, seen(trilinear)), 1e-5);
        EXPECT_GT(rms_difference(blocks, seen(bilinear)), 1e-3);
    }
}

TEST(TextureFilters, RankInMagnificationByTheOrderOfTheirKernels) {
    const auto waves = [](double u, double v) {
        constexpr double turn = 2 * std::numbers::pi;
        return 0.5 + 0.2 * std::sin(turn * (2 * u + v)) + 0.2 * std::cos(turn * (u - 2 * v));
    };
    const LinearImage truth =
        reduced(linear(poster(grey_image(256, waves), 0, 1), filtered(nearest, 256)), 4);
    const Scene coarse = poster(grey_image(12, waves), 0, 1);
    const auto error = [&](TextureFilter f) {
        return rms_difference(linear(coarse, filtered(f, 64)), truth);
    };
    EXPECT_LT(error(bilinear), error(nearest) / 2);
    EXPECT_LT(error(bicubic), error(bilinear) / 3);
    EXPECT_NEAR(error(trilinear), error(bilinear), 1e-5);
    EXPECT_NEAR(error(anisotropic), error(bilinear), 1e-5);
}

TEST(TextureFilters, RankOnADistantFloorByHowWellTheyFitAPixel) {
    // Blocks of noise at two scales, turned so that a footprint's long axis lies along neither u nor v.
    const ColorImage noise = Random(4).image(64, 64);
    const ColorImage image = grey_image(64, [&](double u, double v) {
        return (noise.at(int(u * 64), int(v * 64)).r + noise.at(int(u * 16), int(v * 16)).g) / 510.0;
    });
    Scene scene = poster(image, 0, 24);
    scene.nodes[0].transform = rotation({0, 0, 1}, 0.5) * scaling(Vec3d(12));
    int spp = 64;
    const auto seen = [&](TextureFilter filter, int size, Renderer renderer = Renderer::raster) {
        RenderOptions options = filtered(filter, size, renderer);
        options.eye = Vec3d(0, -8, 1), options.up = Axis::z, options.fov = 5, options.spp = spp;
        return linear(scene, options);
    };
    const LinearImage truth = reduced(seen(bilinear, 32 * 16), 16);
    const auto error = [&](TextureFilter filter, Renderer renderer = Renderer::raster) {
        return rms_difference(seen(filter, 32, renderer), truth);
    };
    EXPECT_LT(error(bilinear), error(nearest));
    EXPECT_LT(error(bilinear), error(bicubic));  // The sharper kernel lets more alias.
    EXPECT_LT(error(trilinear), error(bilinear));
    EXPECT_LT(error(anisotropic), error(trilinear) / 2);
    EXPECT_LT(error(anisotropic, Renderer::whitted), error(trilinear, Renderer::whitted) / 2);
    // The path tracer's samples do the filtering, and probes only stand in for those that it lacks.
    EXPECT_LT(error(trilinear, Renderer::path), error(anisotropic));
    spp = 4;
    EXPECT_LT(error(anisotropic, Renderer::path), error(trilinear, Renderer::path));
}

ColorImage diagnosed(const Scene& scene, Diagnostic diagnostic, RenderOptions options) {
    options.diagnostic = diagnostic;
    // None of these may change a colour.
    options.exposure = 3.0, options.tonemap = Tonemap::aces, options.aa = Antialiasing::msaa;
    const Frame frame = render(scene, options);
    EXPECT_EQ(frame.warnings, (std::vector<std::string>{"exposure does nothing beside diagnostic",
                                                        "tonemap does nothing beside diagnostic"}));
    return frame.color;
}

// As docs/techniques.md gives it.
Rgba8 scale_color(int step) {
    constexpr std::array colors{0x203090, 0x2080e0, 0x20c0c0, 0x30b040, 0xf0e020, 0xf09020,
                                0xe03020, 0x901040, 0xa040c0, 0xf0a0e0, 0xffffff};
    const int color = colors.at(std::min(step, 10));
    return {uint8_t(color >> 16), uint8_t(color >> 8), uint8_t(color), 255};
}

TEST(Diagnostics, MipLevelIsTheLogarithmOfTheTexelsInAPixel) {
    Scene scene = poster(Random(5).image(64, 64), 0, 1);
    // Of a picture whose pixels each span `across` by `down` texels.
    const auto level = [&](TextureFilter filter, float across, float down) {
        scene.materials[0].color_texture->uv_transform = {across / 8, 0, 0, down / 8, 0, 0};
        return diagnosed(scene, Diagnostic::mip_level, filtered(filter, 8)).at(2, 5);
    };
    EXPECT_EQ(level(trilinear, 0.3f, 0.3f), scale_color(0));
    EXPECT_EQ(level(trilinear, 2, 16), scale_color(4));
    EXPECT_EQ(level(trilinear, 1000, 1), scale_color(6));  // The last.
    EXPECT_EQ(level(anisotropic, 2, 16), scale_color(1));
    EXPECT_EQ(level(anisotropic, 128, 2), scale_color(3));  // Sixteen probes are the most.
    for (const TextureFilter filter : {nearest, bilinear, bicubic})
        EXPECT_EQ(level(filter, 8, 8), scale_color(0));
    EXPECT_NEAR(level(trilinear, std::sqrt(2.f), 1).g, (0x30 + 0x80) / 2.0, 1);
    EXPECT_THROW(diagnosed(scene, Diagnostic::mip_level, path_options(8, 1)), std::invalid_argument);
    EXPECT_EQ(diagnosed(scene_of(square_mesh(), {}), Diagnostic::mip_level, plain_options(8)).at(2, 5),
              (Rgba8{128, 128, 128, 255}));
}

// The weights of the corners where a pixel's ray, as plain_options has it, meets a triangle's plane, by
// Cramer's rule. They are all negative behind the eye. The last value is positive on the front.
Vec4d meeting(const Mesh& mesh, const Triangle& triangle, int x, int y, int size) {
    const Vec3d ray(2 * (x + 0.5) / size - 1, 1 - 2 * (y + 0.5) / size, -1);
    const auto corner = [&](int i) { return Vec3d(mesh.positions[triangle[i]]) - Vec3d(0, 0, 1); };
    const Mat3d corners(corner(0), corner(1), corner(2));
    const Vec3d weights = inverse(corners) * ray;
    return {weights / std::abs(weights.x + weights.y + weights.z), -determinant(corners)};
}

TEST(Diagnostics, OverdrawCountsTheFacesThatARayThroughThePixelMeets) {
    constexpr int size = 132;  // More than one tile.
    Random random(6);
    Mesh mesh;
    for (uint32_t i = 0; i < 40; ++i) {  // Small and large, and some reach behind the eye.
        const Vec3d middle = random.point(1.5) - Vec3d(0, 0, 1.5);
        for (int k = 0; k < 3; ++k) mesh.positions.emplace_back(middle + random.point(i % 2 == 0 ? 3 : 0.2));
        mesh.triangles.push_back({3 * i, 3 * i + 1, 3 * i + 2});
    }
    for (const bool double_sided : {true, false}) {
        Material material;
        material.double_sided = double_sided;
        const ColorImage picture = diagnosed(scene_of(mesh, material), Diagnostic::overdraw,
                                             double_sided ? plain_options(size) : path_options(size, 1));
        int wrong = 0, deepest = 0;
        for (int i = 0; i < size * size; i += 5) {
            int count = 0;
            for (const Triangle& triangle : mesh.triangles) {
                const Vec4d met = meeting(mesh, triangle, i % size, i / size, size);
                count += std::min({met.x, met.y, met.z}) > 0 && (double_sided || met.w > 0) ? 1 : 0;
            }
            wrong += picture.pixels[i] == (count == 0 ? Rgba8() : scale_color(count)) ? 0 : 1;
            deepest = std::max(deepest, count);
        }
        EXPECT_LT(wrong, 10) << double_sided;  // Vertices are snapped, which moves edges a little.
        EXPECT_GE(deepest, 4);
    }
}

TEST(Diagnostics, BarycentricsAreTheCornersWeightsInSpace) {
    Mesh mesh;
    mesh.positions = {{-1, -1, 0}, {3, -2, -3}, {0, 1.5, -1}};
    mesh.triangles = {{0, 1, 2}};
    for (const Renderer renderer : {Renderer::raster, Renderer::whitted, Renderer::path}) {
        const ColorImage picture =
            diagnosed(scene_of(mesh, {}), Diagnostic::barycentrics, filtered(trilinear, 16, renderer));
        for (int i = 0; i < 16 * 16; ++i) {
            const Vec3d weights = meeting(mesh, mesh.triangles[0], i % 16, i / 16, 16);
            const auto [r, g, b, a] = picture.pixels[i];
            const double least = std::min({weights.x, weights.y, weights.z});
            if (std::abs(least) < 1e-3) continue;
            EXPECT_LT(largest_difference(Vec4d(r, g, b, a), least > 0 ? 255.0 * Vec4d(weights, 1) : Vec4d(0)),
                      0.51);
        }
    }
}

TEST(Diagnostics, TheUvCheckerNeedsCoordinatesButNoTexture) {
    Scene scene = scene_of(square_mesh(), {});
    const ColorImage picture = diagnosed(scene, Diagnostic::uv_checker, plain_options(256));
    for (int i = 0; i < 64; ++i) {
        const int u = i % 8, v = i / 8, dim = 1 + (u + v) % 2;
        const Rgba8 cell{uint8_t((80 + 24 * u) / dim), uint8_t((80 + 24 * v) / dim), uint8_t(200 / dim), 255};
        const auto shade = uint8_t(dim == 2 ? 255 : 0);
        const Rgba8 letter{shade, shade, shade, 255};
        const auto at = [&](int x, int y) { return picture.at(32 * u + x, 32 * v + y); };
        // Of the corners of an upright F, only the bottom right is empty.
        EXPECT_EQ((std::array{at(1, 1), at(10, 8), at(21, 8), at(10, 23), at(21, 23)}),
                  (std::array{cell, letter, letter, letter, cell}));
    }
    scene.meshes[0].uv_sets.clear();
    EXPECT_EQ(diagnosed(scene, Diagnostic::uv_checker, plain_options(8)).at(3, 3), (Rgba8{255, 0, 255, 255}));
}

}  // namespace
}  // namespace halation
