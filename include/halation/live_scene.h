#pragma once

#include <halation/render.h>

#include <memory>
#include <span>

namespace halation {

/// Where all of a scene was at one moment, for optical flow. It does not change when the scene does.
struct Snapshot;

/// A path-traced picture whose samples are taken in parts, by any number of processes, and then merged.
/// Sampling is not adaptive.
struct SampleShards {
    std::filesystem::path picture;  ///< The parts' files are named after it.
    int count = 1;
    /// From 1: that part is taken, or finished, and the frame's images are left blank. Without it, all the
    /// parts are read and make the frame.
    std::optional<int> index;

    [[nodiscard]] std::filesystem::path file(int shard) const;
};

/// One picture to take.
struct Shot {
    /// It replaces the options' size and camera. Without it they choose the view.
    std::optional<Camera> camera;
    /// The flow layer leads to this pose, seen from this camera. Each that is missing stays as it is.
    std::shared_ptr<const Snapshot> flow_pose;
    std::optional<Camera> flow_camera;
    /// An earlier Frame::exposure, for `auto` to keep, so that a sequence does not flicker. Of several shots,
    /// the first one's counts.
    std::optional<double> metered_exposure;
    /// For a picture that improves while someone watches. The path tracer keeps its samples, and the next
    /// such shot adds to them if it differs only in a higher `spp`, or in how it is developed. Progress is
    /// reported eight times as often, and the callback may throw to abandon the shot at once.
    bool progressive = false;
    /// Of several shots, this one counts for the exposure, but is not drawn.
    bool skip = false;
    std::optional<SampleShards> shards;
};

/// What a ray meets first, from either side, whatever its material.
struct RayHit {
    double distance = std::numeric_limits<double>::infinity();  ///< In scene units; infinite for a miss.
    int32_t id = 0, triangle = -1;                              ///< As in the layers.
    Vec3d position{0};
    Vec3f normal{0};       ///< Of the face's front.
    Vec2f barycentric{0};  ///< The weights of the triangle's second and third vertices.
};

/// A scene that stays prepared from one picture to the next. Moving an object, or its vertices, redoes only
/// that object. Like a standard container, it serves one caller at a time.
///
/// Every call throws std::invalid_argument for arguments that make no sense, and then has changed nothing.
class LiveScene {
public:
    explicit LiveScene(Scene scene = {});
    LiveScene(LiveScene&&) noexcept;
    LiveScene& operator=(LiveScene&&) noexcept;
    ~LiveScene();

    [[nodiscard]] const Scene& scene() const;

    /// Poses the scene by one of its animations; without a moment it is at rest. scene() stays as it is, and
    /// whatever the animation drives overrides it.
    void set_time(const std::optional<Moment>& moment);
    [[nodiscard]] const std::optional<Moment>& time() const;

    void set_transform(uint32_t node, const Mat4d& transform);
    void set_visible(uint32_t node, bool visible);
    /// As many as before, from `origin`. Without `normals`, any that it had are dropped, and found anew.
    void set_vertices(uint32_t mesh, std::span<const Vec3f> positions, std::span<const Vec3f> normals = {},
                      const Vec3d& origin = Vec3d(0));
    /// For the next frame of a simulation. Only the grids that are new are prepared again.
    void set_medium(uint32_t material, std::shared_ptr<const Medium> medium);
    /// For any other change, up to the next call. The next picture checks the scene and prepares it again,
    /// though images that are still the same stay decoded.
    [[nodiscard]] Scene& edit();

    /// As halation::render.
    [[nodiscard]] Frame render(const Shot& shot = {}, const RenderOptions& options = {},
                               Pixels pixels = Pixels::color, const OnProgress& on_progress = {});

    /// Takes the shots side by side, with one exposure. `on_frame` gets each in order, on the caller's
    /// thread. `on_progress` is also called between frames; if it stops the work, later frames are not made.
    void render(std::span<const Shot> shots, const RenderOptions& options, Pixels pixels,
                const std::function<void(size_t index, Frame frame)>& on_frame,
                const OnProgress& on_progress = {});

    [[nodiscard]] std::shared_ptr<const Snapshot> snapshot();

    /// Directions may have any length but 0. Points and lines are not hit.
    [[nodiscard]] std::vector<RayHit> cast(std::span<const Vec3d> origins, std::span<const Vec3d> directions);

private:
    friend struct Backstage;
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace halation
