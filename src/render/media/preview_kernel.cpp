// Marches one ray for each pixel through all the media at once, front to back (Max 1995, "Optical Models for
// Direct Volume Rendering"). Light that changes slowly is worked out beforehand, on a lattice in each volume.
#include "render/media/cast_shadows.h"

namespace halation::HALATION_TARGET {
namespace {

class LightLattice {
public:
    LightLattice(const StageMedium& volume, const RoughLight& light, int longest) {
        Vec3f sides(0);
        for (const Vec4f& row : volume.to_stage) sides += Vec3f(row) * Vec3f(row);
        size_ = max(glm::ivec3(sqrt(sides / std::max({sides.x, sides.y, sides.z})) * float(longest)), 4);
        const int count = size_.x * size_.y * size_.z;
        nodes_.resize(count + size_.x + lane_count + 1);  // Those past the end get no weight.
        if (volume.thickness == 0 || volume.color == Vec3f(0)) return;
        parallel_ranges(count, 1024, [&](size_t begin, size_t end) {
            const FlushDenormals flush_denormals;
            for (int first = int(begin); first < int(end); first += lane_count) {
                const Float node = to_float(lane_index() + first),
                            row = floor((node + 0.5f) / float(size_.x)),
                            slice = floor((row + 0.5f) / float(size_.y));
                const Float3 point =
                    Float3{node - row * float(size_.x), row - slice * float(size_.y), slice} *
                    splat(1.f / Vec3f(size_ - 1));
                // Not on the very sides, which often lie in a floor or a wall.
                const Float3 within = mix(splat(0.5f), point, 0.998f);
                store_interleaved(light.smooth_light(volume, affine_of(volume.to_stage).point(within)),
                                  &nodes_[first].x);
            }
        });
    }

    [[nodiscard]] HALATION_INLINE Float4 at(Float3 point) const {
        const LatticePoint place(point * splat(Vec3f(size_ - 1)), size_);
        const auto slice = [&](Int node) {
            const Gather corner(node << 2);
            const auto row = [&](int offset) {
                return mix(corner(&nodes_[offset].x), corner(&nodes_[offset + 1].x), place.blend.x);
            };
            return mix(row(0), row(size_.x), place.blend.y);
        };
        return mix(slice(place.node), slice(place.node + place.deeper), place.blend.z);
    }

private:
    glm::ivec3 size_;
    std::vector<Vec4f> nodes_;
};

// For some rows of the picture.
class MediaMarcher {
public:
    MediaMarcher(const MediaPreview& preview, const RoughLight& light, std::span<const LightLattice> lattices,
                 const LinearImage& light_left)
        : preview_(preview),
          light_(light),
          lattices_(lattices),
          light_left_(light_left),
          rays_(camera_rays(preview.view)),
          sky_(preview.stage.environment.data()) {}

    HALATION_LOOP void draw(const PixelRun& run) {
        const auto [ray, far, stretch] = layer_sightline(rays_, run.column + 0.5f, run.row + 0.5f);
        Stops stops{.count = int(preview_.sample_depths.size())};
        for (int i = 0; i < stops.count; ++i) {
            const Float depth = run.read(preview_.sample_depths[i]).x;
            stops.hit[i] = select(depth > 0.f, Float(1.f), Float(0.f));
            stops.distance[i] = select(depth > 0.f, (depth - rays_.near) * stretch, far);
        }
        // Jimenez's interleaved gradient noise turns bands into fine grain.
        const auto fraction = [](Float v) { return v - floor(v); };
        const Float jitter =
            fraction(52.9829189f * fraction(0.06711056f * run.column + 0.00583715f * run.row));
        const Veil veil = march(ray, stops, jitter);

        const Float3 shade = light_left_.pixels.empty() ? splat(1.f) : xyz(run.read(light_left_));
        Negative& picture = preview_.picture;
        const Float4 surfaces = run.read(picture.light);
        const Float grey = smallest(veil.through), open = 1.f - surfaces.w;
        Float3 light = veil.light + xyz(surfaces) * shade * veil.to_surfaces;
        // As in the path tracer, the background shows through as much as it does in every channel.
        if (sky_.texels && any(largest(veil.through) > grey))
            light += sky_radiance(sky_, ray.direction) * (veil.through - splat(grey)) * open;
        run.write(picture.light, with_w(light, 1.f - open * grey));
        if (!picture.unlit.pixels.empty())
            run.write(picture.unlit, with_w(xyz(run.read(picture.unlit)) * veil.to_surfaces,
                                            run.read(picture.unlit).w * smallest(veil.to_surfaces)));
    }

private:
    // Where the samples of each pixel end.
    struct Stops {
        int count;
        Float distance[MediaPreview::most_samples], hit[MediaPreview::most_samples];
    };

    struct Veil {
        Float3 light = splat(0.f);
        Float3 through = splat(1.f), to_surfaces = splat(1.f);  // All the way, and as far as the surfaces.
    };

    struct Traverse {
        const StageMedium* volume;
        const LightLattice* lattice;
        Chord chord;
        Float step;
    };

    // Lists the volumes that the rays meet.
    HALATION_INLINE void find_traverses(const Ray& ray, Float far) {
        traverses_.clear();
        for (const StageMedium& volume : volumes_of(preview_.media)) {
            Chord chord = chord_of(volume, ray, 0.f, far);
            if (!any(chord.exists())) continue;
            const Float length = chord.exit - chord.entry;
            Float step = length / (volume.interior.corners ? 96.f : 48.f);
            if (volume.emission_grid.pairs) {  // About a cell.
                const Float3 cells =
                    chord.ray.direction * splat(Vec3f(max(volume.grid.size, volume.emission_grid.size)));
                step = clamp(fast_rsqrt(dot(cells, cells)), length / 200.f, step);
            }
            // In a thick one, the first step would be all that shows, and its jitter with it.
            if (!volume.blocks && volume.rate > 0)
                step = clamp(Float(0.15f / volume.rate), length / 600.f, step);
            chord.entry = select(chord.exists(), chord.entry, Float(INFINITY));
            traverses_.push_back({&volume, &lattices_[&volume - preview_.media.volumes], chord, step});
        }
    }

    // Where a step that starts here must end, for one volume's sake.
    static HALATION_INLINE Float end_of_step(const Traverse& traverse, Float distance) {
        const auto& [volume, lattice, chord, step] = traverse;
        Float end = distance + max(step, distance * 1e-6f);
        if (volume->grid.pairs && volume->emission_grid.pairs == volume->grid.pairs) {  // Over empty blocks.
            const Float3 counts = splat(Vec3f(volume->block_counts)), at = chord.at(end) * counts;
            const Float3 block = each(at, [](Float v) { return floor(v); }),
                         inverse = slab_inverse(chord.ray.direction * counts);
            const Float left = smallest((block + splat(0.5f) - at) * inverse +
                                        each(inverse, [](Float v) { return 0.5f * abs(v); }));
            const Mask empty =
                block_at(*volume, block).y == 0.f && block_around(*volume, chord.at(distance)).y == 0.f;
            end += select(empty, max(left, 0.f), Float(0.f));
        }
        return select(distance < chord.entry, chord.entry,
                      select(distance < chord.exit, min(end, chord.exit), Float(INFINITY)));
    }

    HALATION_LOOP Veil march(const Ray& ray, const Stops& stops, Float jitter) {
        Float far = 0.f, hits = 0.f;
        for (int i = 0; i < stops.count; ++i) far = max(far, stops.distance[i]), hits += stops.hit[i];
        find_traverses(ray, far);
        Veil veil;
        for (Float distance = 0.f;;) {
            Float end = INFINITY;
            for (const Traverse& traverse : traverses_) end = min(end, end_of_step(traverse, distance));
            const Mask going = end < INFINITY && largest(veil.through) > 2e-4f;
            if (!any(going)) break;
            const Float length = select(going, end - distance, Float(0.f)),
                        middle = distance + length * jitter;
            Float3 density = splat(0.f), source = splat(0.f);
            for (const auto& [volume, lattice, chord, step] : traverses_) {
                const Mask within = going && chord.entry <= distance && distance < chord.exit;
                if (!any(within)) continue;
                const Float3 point = chord.at(middle);
                if (volume->emission != Vec3f(0)) source += emission_at(*volume, point, within);
                const Float amount = amount_at(*volume, point, within);
                density += splat(volume->density) * amount;
                if (!any(amount > 0.f) || volume->color == Vec3f(0)) continue;
                const Float4 smooth = lattice->at(point);
                const Float3 sharp = light_.sharp_light(*volume, ray.origin + ray.direction * middle,
                                                        ray.direction, amount > 0.f);
                source += splat(volume->density * volume->color) * (xyz(smooth) + sharp * smooth.w) * amount;
            }
            if (any(largest(density + source) > 0.f))
                add_step(density * length, source * length, distance, length, stops, hits, veil);
            distance = select(going, end, distance);
        }
        return veil;
    }

    // The medium is taken to be even along it. Each sample counts as far as it gets.
    static HALATION_INLINE void add_step(Float3 depth, Float3 source, Float distance, Float length,
                                         const Stops& stops, Float hits, Veil& veil) {
        Float seen = 0.f, before_surfaces = 0.f;
        for (int i = 0; i < stops.count; ++i) {
            const Float share = saturate((stops.distance[i] - distance) / length);
            seen += share, before_surfaces += share * stops.hit[i];
        }
        // (1 - exp(-x)) / x.
        const Float3 escaping = each(depth, [](Float x) {
            return select(x < 0.01f, 1.f - x * (0.5f - x / 6.f), (1.f - power_of_two(x * -1.44269504f)) / x);
        });
        const Float3 stopped = veil.through * depth * escaping;
        veil.light += veil.through * source * escaping * (seen / float(stops.count));
        veil.to_surfaces =
            veil.to_surfaces - stopped * select(hits > 0.f, before_surfaces / hits, Float(1.f));
        veil.to_surfaces = each(veil.to_surfaces, [](Float x) { return max(x, 0.f); });
        veil.through = each(veil.through - stopped, [](Float x) { return max(x, 0.f); });
    }

    const MediaPreview& preview_;
    const RoughLight& light_;
    std::span<const LightLattice> lattices_;
    const LinearImage& light_left_;  // On surfaces. Empty if all of it is.
    const RayGrid rays_;
    const StageEnvironment sky_;
    std::vector<Traverse> traverses_;
};

}  // namespace

void preview_media(const MediaPreview& preview) {
    const RoughLight light(preview);
    // Many volumes are each small in the picture.
    const int longest =
        std::max(int(light.lattice_side / std::sqrt(std::max(preview.media.count / 4.0, 1.0))), 4);
    std::vector<LightLattice> lattices;
    for (const StageMedium& volume : volumes_of(preview.media)) lattices.emplace_back(volume, light, longest);
    const LinearImage left = preview.casts_shadows ? light_left_on_surfaces(preview, light) : LinearImage();
    if (preview.ground) shade_the_ground(preview, light, *preview.ground);
    parallel_ranges(preview.view.height, 4, [&](size_t top, size_t bottom) {
        const FlushDenormals flush_denormals;
        MediaMarcher marcher(preview, light, lattices, left);
        for (int y = int(top); y < int(bottom); ++y) {
            for (int x = 0; x < preview.view.width; x += lane_count) marcher.draw({preview.view, x, y});
        }
    });
}

}  // namespace halation::HALATION_TARGET
