#include "trace/embree.h"

#include <fmt/core.h>
#include <halation/error.h>

#if HALATION_EMBREE_VERSION == 3
#include <embree3/rtcore.h>
#else
#include <embree4/rtcore.h>
#endif

#include "core/instruction_sets.h"

namespace halation {
namespace {

constexpr size_t packet_size = 16;

template <auto release>
struct Release {
    void operator()(auto* handle) const { release(handle); }
};
using DeviceHandle = std::unique_ptr<RTCDeviceTy, Release<rtcReleaseDevice>>;
using SceneHandle = std::unique_ptr<RTCSceneTy, Release<rtcReleaseScene>>;

// Within a copy, both the ray and the normal are in the original's space.
void reject_backs(const RTCFilterFunctionNArguments* found) {
    RTCRayN* rays = found->ray;
    RTCHitN* hits = found->hit;
    for (unsigned i = 0, n = found->N; i < n; ++i) {
        if (found->valid[i] == 0) continue;
        const Vec3f direction(RTCRayN_dir_x(rays, n, i), RTCRayN_dir_y(rays, n, i),
                              RTCRayN_dir_z(rays, n, i));
        const Vec3f normal(RTCHitN_Ng_x(hits, n, i), RTCHitN_Ng_y(hits, n, i), RTCHitN_Ng_z(hits, n, i));
        if (dot(direction, normal) >= 0) found->valid[i] = 0;
    }
}

#if HALATION_EMBREE_VERSION == 3
constexpr RTCSceneFlags filter_flag = RTC_SCENE_FLAG_CONTEXT_FILTER_FUNCTION;

void intersect(const int* valid, RTCScene scene, Query query, RTCRayHit16& packet) {
    RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    if (query == Query::coherent) context.flags = RTC_INTERSECT_CONTEXT_FLAG_COHERENT;
    if (query == Query::fronts_only) context.filter = reject_backs;
    rtcIntersect16(valid, scene, &context, &packet);
}

void occlude(const int* valid, RTCScene scene, RTCRay16& packet) {
    RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    rtcOccluded16(valid, scene, &context, &packet);
}
#else
constexpr RTCSceneFlags filter_flag = RTC_SCENE_FLAG_FILTER_FUNCTION_IN_ARGUMENTS;

void intersect(const int* valid, RTCScene scene, Query query, RTCRayHit16& packet) {
    RTCIntersectArguments arguments;
    rtcInitIntersectArguments(&arguments);
    if (query == Query::coherent) arguments.flags = RTC_RAY_QUERY_FLAG_COHERENT;
    if (query == Query::fronts_only) {
        arguments.flags = RTC_RAY_QUERY_FLAG_INVOKE_ARGUMENT_FILTER;
        arguments.filter = reject_backs;
    }
    rtcIntersect16(valid, scene, &packet, &arguments);
}

void occlude(const int* valid, RTCScene scene, RTCRay16& packet) { rtcOccluded16(valid, scene, &packet); }
#endif

// Fills the packet with the rays from `first` on, and returns how many there were.
size_t pack(const Rays& rays, size_t first, RTCRay16& packet, int* valid) {
    const size_t count = std::min(packet_size, rays.count - first);
    std::fill_n(valid, packet_size, 0);
    std::fill_n(packet.mask, packet_size, ~0u);
    for (size_t i = 0; i < count; ++i) {
        const Vec4f origin = rays.origins[first + i], direction = rays.directions[first + i];
        packet.org_x[i] = origin.x;
        packet.org_y[i] = origin.y;
        packet.org_z[i] = origin.z;
        packet.tnear[i] = origin.w;
        packet.dir_x[i] = direction.x;
        packet.dir_y[i] = direction.y;
        packet.dir_z[i] = direction.z;
        packet.tfar[i] = direction.w;
        valid[i] = can_hit(origin, direction) ? -1 : 0;
    }
    return count;
}

class Embree final : public Accelerator {
public:
    // A device that is told no thread count takes that of the loop or with_threads() that it is made in.
    Embree(const Stage& stage, Assembly assembly)
        : assembly_(std::move(assembly)),
          device_(rtcNewDevice(is_allowed("avx512") ? nullptr
                               : is_allowed("avx2") ? "max_isa=avx2"
                                                    : "max_isa=sse4.2")) {
        check();
        std::vector<SceneHandle> originals;
        for (const Soup& soup : assembly_.originals) {
            originals.push_back(scene_with(soup));
            commit(originals.back().get());
        }
        scene_ = scene_with(assembly_.flat);
        for (const Copy& copy : assembly_.copies) {
            add_copy(originals[copy.original].get(), stage.instances[copy.instance]);
        }
        commit(scene_.get());
    }

    void closest(const Rays& rays, Query query, Hit* hits) const override {
        RTCRayHit16 packet{};
        alignas(64) int valid[packet_size];
        for (size_t first = 0; first < rays.count; first += packet_size) {
            const size_t count = pack(rays, first, packet.ray, valid);
            std::fill_n(packet.hit.geomID, packet_size, RTC_INVALID_GEOMETRY_ID);
            intersect(valid, scene_.get(), query, packet);
            for (size_t i = 0; i < count; ++i) hits[first + i] = unpack(packet, i);
        }
    }

    void blocked(const Rays& rays, uint8_t* blocked) const override {
        RTCRay16 packet{};
        alignas(64) int valid[packet_size];
        for (size_t first = 0; first < rays.count; first += packet_size) {
            const size_t count = pack(rays, first, packet, valid);
            occlude(valid, scene_.get(), packet);
            for (size_t i = 0; i < count; ++i) blocked[first + i] = valid[i] & int(packet.tfar[i] < 0);
        }
    }

private:
    void check() const {
        const RTCError error = rtcGetDeviceError(device_.get());
        if (error == RTC_ERROR_OUT_OF_MEMORY) throw std::bad_alloc();
        if (error != RTC_ERROR_NONE) throw Error(fmt::format("Embree failed with error {}", int(error)));
    }

    void commit(RTCScene scene) const {
        rtcCommitScene(scene);
        check();
    }

    // Geometries are numbered in turn: the soup is 0, and copies count from 1.
    static void attach(RTCScene scene, RTCGeometry geometry) {
        rtcCommitGeometry(geometry);
        rtcAttachGeometry(scene, geometry);
        rtcReleaseGeometry(geometry);
    }

    SceneHandle scene_with(const Soup& soup) const {
        SceneHandle scene(rtcNewScene(device_.get()));
        // NOLINTNEXTLINE(clang-analyzer-optin.core.EnumCastOutOfRange): they are bit flags.
        rtcSetSceneFlags(scene.get(), RTCSceneFlags(int(RTC_SCENE_FLAG_ROBUST) | int(filter_flag)));
        RTCGeometry geometry = rtcNewGeometry(device_.get(), RTC_GEOMETRY_TYPE_TRIANGLE);
        rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3,
                                   soup.positions.data(), 0, sizeof(Vec3f), soup.positions.size());
        rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3,
                                   soup.triangles.data(), 0, sizeof(Triangle), soup.triangles.size());
        attach(scene.get(), geometry);
        return scene;
    }

    void add_copy(RTCScene original, const StageInstance& instance) {
        RTCGeometry geometry = rtcNewGeometry(device_.get(), RTC_GEOMETRY_TYPE_INSTANCE);
        rtcSetGeometryInstancedScene(geometry, original);
        rtcSetGeometryTransform(geometry, 0, RTC_FORMAT_FLOAT3X4_ROW_MAJOR, instance.to_stage);
        attach(scene_.get(), geometry);
    }

    Hit unpack(const RTCRayHit16& packet, size_t i) const {
        const auto& [ray, hit] = packet;
        if (hit.geomID[i] == RTC_INVALID_GEOMETRY_ID) return {};
        Vec3f direction(ray.dir_x[i], ray.dir_y[i], ray.dir_z[i]);
        Soup::Source source;
        if (hit.instID[0][i] == RTC_INVALID_GEOMETRY_ID) {
            source = assembly_.flat.sources[hit.primID[i]];
        } else {
            const Copy& copy = assembly_.copies[hit.instID[0][i] - 1];
            source = {copy.instance, assembly_.originals[copy.original].sources[hit.primID[i]].triangle};
            direction = copy.to_original * Vec4f(direction, 0);
        }
        const Vec3f normal(hit.Ng_x[i], hit.Ng_y[i], hit.Ng_z[i]);
        return {source.instance, source.triangle, ray.tfar[i], dot(direction, normal) < 0};
    }

    Assembly assembly_;
    DeviceHandle device_;
    SceneHandle scene_;
};

}  // namespace

std::unique_ptr<Accelerator> make_embree(const Stage& stage, Assembly assembly) {
    return std::make_unique<Embree>(stage, std::move(assembly));
}

}  // namespace halation
