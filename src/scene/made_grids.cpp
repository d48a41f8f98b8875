// Clouds, flames and smoke that need no file. Each is made in a box about the origin, 2 long.
#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "core/parallel.h"
#include "core/sampling.h"
#include "scene/media.h"

namespace halation {
namespace {

// Three independent numbers from -1 to 1.
Vec3f random_offset(uint32_t key) {
    const uint32_t bits = scalar::hash(key);
    return Vec3f(bits & 1023, bits >> 10 & 1023, bits >> 20 & 1023) / 511.5f - 1.f;
}

// Those at the points of the integer lattice, blended smoothly, in several octaves.
Vec3f swirl(Vec3f point, int octaves, uint32_t seed) {
    Vec3f sum(0);
    float amplitude = 1;
    for (int octave = 0; octave < octaves; ++octave, amplitude *= 0.5f, point = point * 2.17f + 5.3f) {
        const glm::ivec3 cell(floor(point));
        const Vec3f blend = glm::smoothstep(0.f, 1.f, point - Vec3f(cell));
        const uint32_t first =
            uint32_t(cell.x + 311 * cell.y + 96'137 * cell.z) + scalar::hash(seed + octave);
        const auto edge = [&](uint32_t key) {
            return mix(random_offset(key), random_offset(key + 1), blend.x);
        };
        const auto face = [&](uint32_t key) { return mix(edge(key), edge(key + 311), blend.y); };
        sum += amplitude * mix(face(first), face(first + 96'137), blend.z);
    }
    return sum;
}

class GridCanvas {
public:
    GridCanvas(const Vec3f& half_size, int resolution, int channels, float background)
        : half_size_(half_size), size_(half_size * float(resolution)) {
        grid = {{size_.x, size_.y, size_.z},
                channels,
                std::vector(size_t(size_.x) * size_.y * size_.z * channels, background)};
    }

    // Calls visit(position, its first value) for the cells of one slice that are within a box.
    void paint(int z, const Box3f& box, const auto& visit) {
        const glm::ivec3 low = cell_at(box.min), high = cell_at(box.max);
        if (z < low.z || z > high.z) return;
        for (int y = low.y; y <= high.y; ++y) {
            for (int x = low.x; x <= high.x; ++x)
                visit(((Vec3f(x, y, z) + 0.5f) / Vec3f(size_) * 2.f - 1.f) * half_size_,
                      &grid.values[((size_t(z) * size_.y + y) * size_.x + x) * grid.channels]);
        }
    }

    void paint_all(const auto& visit) {
        parallel_for(size_.z, [&](size_t z) { paint(int(z), {-half_size_, half_size_}, visit); });
    }

    // It falls to 0 at the sides, so that the box never shows.
    [[nodiscard]] float margin(const Vec3f& position) const {
        const Vec3f inside = glm::smoothstep(0.01f, 0.08f, half_size_ - abs(position));
        return inside.x * inside.y * inside.z;
    }

    VoxelGrid grid;

private:
    [[nodiscard]] glm::ivec3 cell_at(const Vec3f& position) const {
        return clamp(glm::ivec3((position / half_size_ + 1.f) / 2.f * Vec3f(size_)), glm::ivec3(0),
                     size_ - 1);
    }

    Vec3f half_size_;
    glm::ivec3 size_;
};

struct Puff {
    Vec3f center;
    float radius;
};

// A heap of balls, each with smaller ones on it, three times over.
std::vector<Puff> heap_puffs(uint32_t seed) {
    uint32_t key = scalar::hash(seed + 1);
    std::vector<Puff> puffs;
    for (int i = 0; i < 14; ++i) {
        const Vec3f jitter = random_offset(++key);
        const float along = (float(i) - 6.5f) / 6.5f, tall = 1 - along * along;
        puffs.push_back(
            {{0.66f * along, -0.3f + tall * tall * (i % 2 == 0 ? 0.02f : 0.26f + 0.12f * jitter.y),
              0.3f * jitter.z * (i % 2 == 0 ? 1 : 0.4f)},
             0.13f + tall * (0.1f + 0.03f * jitter.x)});
    }
    for (size_t first = 0, generation = 0; generation < 3; ++generation) {
        for (const size_t end = puffs.size(); first < end; ++first) {
            for (int i = 0; i < 9; ++i) {
                const Puff parent = puffs[first];
                const Vec3f outwards = normalize(random_offset(++key) + Vec3f(0, 0.3f, 0));
                puffs.push_back({parent.center + outwards * (0.85f * parent.radius),
                                 parent.radius * (0.42f + 0.12f * random_offset(++key).x)});
            }
        }
    }
    return puffs;
}

VoxelGrid cumulus_grid(uint32_t seed, int resolution) {
    constexpr float halo = 0.03f;
    GridCanvas canvas({1, 0.5f, 0.75f}, resolution, 1, -halo);
    const std::vector<Puff> puffs = heap_puffs(seed);
    // First, how deep each cell lies in any ball.
    parallel_for(canvas.grid.size[2], [&](size_t z) {
        for (const Puff& puff : puffs) {
            canvas.paint(int(z), {puff.center - (puff.radius + halo), puff.center + (puff.radius + halo)},
                         [&](const Vec3f& position, float* depth) {
                             *depth = std::max(*depth, puff.radius - distance(position, puff.center));
                         });
        }
    });
    canvas.paint_all([&](const Vec3f& position, float* value) {
        const float depth = std::exchange(*value, 0.f);
        if (depth <= -halo) return;
        const Vec3f noise = swirl(position * 7.f, 3, seed);
        *value = glm::smoothstep(-0.005f, 0.025f, depth + 0.014f * noise.x) *
                 glm::smoothstep(-0.42f, -0.28f, position.y + 0.04f * noise.y) * canvas.margin(position);
    });
    return std::move(canvas.grid);
}

VoxelGrid flame_grid(uint32_t seed, int resolution) {
    GridCanvas canvas({0.5f, 1, 0.5f}, resolution, 3, 0);
    canvas.paint_all([&](const Vec3f& position, float* color) {
        const float height = position.y + 1;
        if (height > 1.4f) return;
        const Vec3f bent = position + swirl(position * Vec3f(7, 3, 7), 3, seed) * Vec3f(1, 2.5f, 1) *
                                          (0.03f + 0.11f * height);
        const float fuel = 1 - length(Vec2f(bent.x, bent.z)) / 0.36f - 0.85f * (bent.y + 1) * (bent.y + 1);
        // It burns in a sheet, where fuel meets air, and cools from yellow to red as it rises.
        const float sheet =
            glm::smoothstep(0.f, 0.08f, fuel) * (1 - 0.85f * glm::smoothstep(0.1f, 0.35f, fuel));
        const float heat = std::clamp(1 - 0.8f * height, 0.f, 1.f);
        color[0] = sheet * (0.3f + 0.7f * heat) * canvas.margin(position);
        color[1] = color[0] * (0.08f + 0.34f * heat * heat);
        color[2] = color[0] * 0.06f * heat * heat * heat;
    });
    return std::move(canvas.grid);
}

VoxelGrid plume_grid(uint32_t seed, int resolution) {
    GridCanvas canvas({0.5f, 1, 0.5f}, resolution, 1, 0);
    canvas.paint_all([&](const Vec3f& position, float* value) {
        const float height = (position.y + 1) / 2;
        const Vec3f bent = position + swirl(position * 4.5f, 4, seed + 7) * (0.04f + 0.2f * height);
        const float within = 1 - length(Vec2f(bent.x, bent.z)) / (0.12f + 0.16f * height);
        *value = glm::smoothstep(0.f, 0.3f, within) * glm::smoothstep(0.f, 0.5f, height) *
                 (1 - glm::smoothstep(0.1f, 0.95f, bent.y)) * canvas.margin(position);
    });
    return std::move(canvas.grid);
}

}  // namespace

VoxelGrid make_grid(GridKind kind, uint32_t seed, int resolution) {
    if (resolution < 8 || resolution > limits::made_grid_side)
        throw std::invalid_argument(
            fmt::format("resolution must be from 8 to {}, not {}", limits::made_grid_side, resolution));
    switch (kind) {
        case GridKind::cloud: return cumulus_grid(seed, resolution);
        case GridKind::flame: return flame_grid(seed, resolution);
        case GridKind::smoke: return plume_grid(seed, resolution);
    }
    throw std::invalid_argument("there is no such kind of grid");
}

}  // namespace halation
