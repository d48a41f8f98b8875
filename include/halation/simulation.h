#pragma once

// Bodies in motion. docs/simulation.md explains them. Pictures, `info` and `posed` need none of this: given a
// time, they simulate by themselves.
#include <halation/body.h>
#include <halation/job.h>

#include <memory>

namespace halation {

/// One body at one time, in the world, in SI units.
struct BodyState {
    std::string name;
    std::string_view kind;  ///< As a scene file spells it.
    uint32_t node = 0;      ///< The one that has the body.
    int id = 0;             ///< Of the object that it is, or is a piece of; otherwise 0.

    // Of a rigid body.
    Mat4d transform{1};  ///< From its object's space.
    Vec3d center{0};     ///< Of mass.
    Vec3d velocity{0};
    Vec3d spin{0};  ///< In radians a second.

    // Of the others: the points that are simulated, which need not be the vertices that are drawn.
    std::vector<Vec3d> points;
    std::vector<Vec3f> velocities;
    double cell = 0;  ///< The side of a fluid's cells.
};

struct SimulationFiles {
    std::vector<std::filesystem::path> files;
    std::vector<std::string> warnings;  ///< What the format could not hold.
    bool stopped = false;               ///< By `on_progress`.
};

/// A scene's bodies, going forwards. On one build and processor, they have the same bits at any thread count,
/// however the time is divided into calls. It serves one caller at a time.
class Simulation {
public:
    /// The rest of the scene plays `animation`. It begins at 0, or at the end of the file that use_simulation
    /// gave the scene. Throws std::invalid_argument for a scene that makes no sense, and Error for one that
    /// has no body, or a body that cannot be simulated.
    explicit Simulation(Scene scene, uint32_t animation = 0);
    Simulation(Simulation&&) noexcept;
    Simulation& operator=(Simulation&&) noexcept;
    ~Simulation();

    static constexpr double tick = 1.0 / 120;  ///< In seconds.

    /// A whole number of ticks.
    [[nodiscard]] double time() const;

    /// What is left over of a tick counts towards the next call. Returns false if it was stopped. Throws
    /// Error past an hour; and if a body blows up, which leaves all as it was a few ticks before at most.
    bool step(double seconds = tick, const OnProgress& on_progress = {});

    [[nodiscard]] size_t body_count() const;
    /// Now. They are in the order of their nodes.
    [[nodiscard]] BodyState body(size_t index) const;
    /// Now: a liquid's "distance", "pressure" and "velocity", once it has taken a step; or smoke's "density",
    /// "temperature" and "velocity". They share their bounds. Other bodies have none.
    [[nodiscard]] std::vector<FluidGrid> grids(size_t index) const;

    /// As halation::posed: now, or at an earlier time.
    [[nodiscard]] Scene posed(std::optional<double> seconds = {});

    /// Writes what a SimulateJob would, and throws where that reports an error. The duration is by default
    /// the time so far; a longer one steps on.
    SimulationFiles save(const std::filesystem::path& output, const RenderOptions& options = {},
                         const OnProgress& on_progress = {});

private:
    struct State;
    std::unique_ptr<State> state_;
};

/// From now on, the scene's bodies take their motion from a .sim file, and are simulated only past its end.
/// Whatever needs them throws FileError if the file is damaged, or was saved with other physics. Throws Error
/// if the scene has no body.
void use_simulation(Scene& scene, const std::filesystem::path& file);

/// An animation's duration. But bodies move for as long as their video would last, even in a scene without
/// animations.
[[nodiscard]] double playing_time(const Scene& scene, uint32_t animation);

/// A scene's motion to files: what `halation simulate` does.
struct SimulateJob {
    std::filesystem::path input;  ///< Or "-", for `in`.
    /// An animated .glb; a .glb, .obj, .ply, .stl or .npz for each frame, if it holds "{frame}"; an .npz of
    /// the end; or a .sim, which is continued if it is there already. "{name}" stands for the input's name.
    std::filesystem::path output;
    /// Of these, `time`, `animation`, `duration`, `fps` and `threads` count, with the scene's settings.
    RenderOptions options;
    /// A .sim file to keep the simulation in, and to go on from if it is there. It refuses other physics.
    std::filesystem::path checkpoint;
    LoadOptions load;
    std::string input_format;  ///< Of the scene in `in`; see load_stream.
    std::FILE* in = nullptr;
    /// Stopping keeps the frames so far, an animation's as NAME.partial.glb. So does a body that blows up.
    OnProgress on_progress;
    bool strict = false;         ///< Any warning fails the job.
    bool skip_existing = false;  ///< Leave the numbered files that are there already.
};

struct SimulateReport : Report {
    double seconds = 0;  ///< How far the simulation got.
    double reused = 0;   ///< How much of that came from a .sim file.
};

/// Throws std::invalid_argument, before any work, if the job makes no sense. Other failures are reported.
[[nodiscard]] SimulateReport run(const SimulateJob& job);

}  // namespace halation
