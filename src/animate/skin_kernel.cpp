// Linear blend skinning, as in the glTF 2.0 specification, section 3.7.3, with one vertex in each lane.
#include <algorithm>

#include "animate/kernels.h"
#include "core/lane_vectors.h"

namespace halation::HALATION_TARGET {
namespace {

// A Gather takes four words, and so reads a little past the last vertex that it is for.
struct Batch {
    const Influence* influences;
    Vec3f *positions, *normals;
    Vec4f* tangents;
};

template <class T>
T* from(std::span<T> values, size_t first) {
    return values.empty() ? nullptr : &values[first];
}

HALATION_INLINE void add_joint(Affine& blend, const JointRows* joints, Float joint_bits, Float weight) {
    if (all(weight == 0.f)) return;
    const Gather words(bits_of(joint_bits) * 12);
    const auto* rows = reinterpret_cast<const float*>(joints);
    blend = {blend.x + words(rows) * weight, blend.y + words(rows + 4) * weight,
             blend.z + words(rows + 8) * weight};
}

HALATION_INLINE Affine blend_joints(const JointRows* joints, const Influence* influences, int each) {
    const Float4 zero{0.f, 0.f, 0.f, 0.f};
    Affine blend{zero, zero, zero};
    const Gather words(lane_index() * (2 * each));
    for (int i = 0; i < each; i += 2) {
        const Float4 two = words(reinterpret_cast<const float*>(influences + i));
        add_joint(blend, joints, two.x, two.y);
        if (i + 1 < each) add_joint(blend, joints, two.z, two.w);
    }
    return blend;
}

HALATION_INLINE Float3 load_vectors(const Vec3f* vectors) {
    return xyz(Gather(lane_index() * 3)(reinterpret_cast<const float*>(vectors)));
}

HALATION_INLINE void store_vectors(Float3 vectors, Vec3f* to) {
    float words[4 * lane_count];
    store_interleaved(with_w(vectors, 0.f), words);
    for (int lane = 0; lane < lane_count; ++lane) memcpy(&to[lane], &words[4 * lane], sizeof(Vec3f));
}

HALATION_INLINE Float3 unit_or_zero(Float3 vector) {
    const Float size = sqrt(dot(vector, vector));
    const Mask has_direction = size > 0.f && size <= std::numeric_limits<float>::max();
    return select(has_direction, vector * (1.f / select(has_direction, size, Float(1.f))), splat(0.f));
}

HALATION_LOOP void skin_batch(const Skinning& job, int each, const Batch& batch) {
    const Affine blend = blend_joints(job.joints.data(), batch.influences, each);
    if (batch.positions)
        store_vectors(blend.point(load_vectors(batch.positions) - splat(job.pivot)), batch.positions);

    // The cofactors are the inverse transpose times the determinant, and need no division.
    const Float3 x = xyz(blend.x), y = xyz(blend.y), z = xyz(blend.z);
    const Float handedness = select(dot(x, cross(y, z)) < 0.f, Float(-1.f), Float(1.f));
    if (batch.normals) {
        const Float3 n = load_vectors(batch.normals) * handedness;
        store_vectors(unit_or_zero({dot(cross(y, z), n), dot(cross(z, x), n), dot(cross(x, y), n)}),
                      batch.normals);
    }
    if (batch.tangents) {
        auto* words = reinterpret_cast<float*>(batch.tangents);
        const Float4 tangent = Gather(lane_index() * 4)(words);
        store_interleaved(with_w(unit_or_zero(blend.vector(xyz(tangent))), tangent.w * handedness), words);
    }
}

// The last vertices are skinned in copies that have room to spare.
void skin_rest(const Skinning& job, size_t each, size_t first) {
    const auto padded = [&]<class T>(std::span<T> values, size_t width) {
        std::vector<std::remove_const_t<T>> copy;
        if (values.empty()) return copy;
        copy.resize((lane_count + 1) * width);
        std::ranges::copy(values.subspan(first * width), copy.begin());
        return copy;
    };
    const auto influences = padded(job.influences, each);
    auto positions = padded(job.positions, 1), normals = padded(job.normals, 1);
    auto tangents = padded(job.tangents, 1);
    skin_batch(job, int(each),
               {influences.data(), from(std::span(positions), 0), from(std::span(normals), 0),
                from(std::span(tangents), 0)});
    const auto copy_back = [&](const auto& copy, auto values) {
        if (!values.empty()) std::copy_n(copy.begin(), job.count - first, &values[first]);
    };
    copy_back(positions, job.positions), copy_back(normals, job.normals), copy_back(tangents, job.tangents);
}

void skin(const Skinning& job) {
    if (job.count == 0) return;
    const size_t each = job.influences.size() / job.count;
    size_t i = 0;
    for (; i + lane_count < job.count; i += lane_count)
        skin_batch(
            job, int(each),
            {&job.influences[i * each], from(job.positions, i), from(job.normals, i), from(job.tangents, i)});
    skin_rest(job, each, i);
}

}  // namespace

extern "C" const AnimateKernels HALATION_TABLE{skin};

}  // namespace halation::HALATION_TARGET
