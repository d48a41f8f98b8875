// Every render option, in every renderer and every kind of work, must change the result or be named in a
// warning or an error. Only those of quality or speed may do neither.
#include <halation/halation.h>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <set>

#include "support/scenes.h"

namespace halation {
namespace {

using Flags = std::map<std::string, std::string>;
using Names = std::set<std::string>;

struct OptionTrial {
    std::string value;
    Flags beside = {};  // What it needs to have an effect. It is tried without them too.
    // For an option of quality or speed: the only renderers in whose stills it must show.
    std::optional<Names> tunes = {};
};

const std::map<std::string, OptionTrial>& option_trials() {
    static const Flags wide_open{{"f-number", "0.05"}, {"aperture-samples", "3"}};
    static const Names nothing, path{"path"}, radiosity{"radiosity"},
        sampled{"raster", "whitted", "radiosity"};
    static const std::map<std::string, OptionTrial> trials{
        {"renderer", {"whitted", {}, Names{"raster", "path", "radiosity"}}},
        {"size", {"20"}},
        {"aa", {"none", {}, sampled}},
        {"aa-samples", {"2", {}, sampled}},
        {"visibility", {"painter"}},
        {"lod", {"50", {}, Names{"raster", "whitted", "path"}}},
        {"background", {"#FF0000"}},
        {"layers", {"normal"}},
        {"boxes", {"true"}},
        {"show", {"ball"}},
        {"hide", {"ball"}},
        {"camera", {"auto"}},
        {"view", {"top"}},
        {"ortho", {"true"}},
        {"eye", {"3,2,1"}},
        {"target", {"1,0,0"}},
        {"fov", {"60"}},
        {"up", {"z"}},
        {"panorama", {"true"}},
        {"focal-length", {"20"}},
        {"sensor", {"24x16", {{"focal-length", "30"}}}},
        {"f-number", {"0.05", {{"aperture-samples", "3"}}}},
        {"focus", {"1", wide_open}},
        {"iso", {"100", {{"f-number", "1"}, {"shutter", "0.5"}}}},
        {"blades", {"3", wide_open}},
        {"lens", {HALATION_EXAMPLES "/parts/double-gauss.csv", {}}},
        {"aperture-samples", {"2", wide_open, sampled}},
        {"light-field", {"3"}},
        {"time", {"0.7"}},
        {"animation", {"1", {{"time", "0.5"}}}},
        {"duration", {"0.3"}},
        {"fps", {"15"}},
        {"loop", {"on", {{"time", "1.5"}}}},
        {"turntable", {"true"}},
        {"shutter", {"0.5", {{"time", "0.2"}}}},
        {"env", {"1,0,0"}},
        {"env-intensity", {"2"}},
        {"env-rotation", {"90"}},
        {"probe", {"0,1,0", {}, sampled}},
        {"exposure", {"1"}},
        {"tonemap", {"aces"}},
        {"white-balance", {"3000"}},
        {"shadows", {"off"}},
        {"ground", {"true"}},
        {"shadow-size", {"16", {}, Names{"raster"}}},
        {"shading", {"flat"}},
        {"outlines", {"true"}},
        {"wireframe", {"over"}},
        {"point-size", {"9"}},
        {"line-width", {"5"}},
        {"texture-filter", {"nearest"}},
        {"diagnostic", {"barycentrics"}},
        {"bounces", {"0", {}, Names{"whitted", "path", "radiosity"}}},
        {"accel", {"kd", {}, nothing}},
        {"device", {"cuda", {}, sampled}},
        {"spp", {"3", {}, path}},
        {"seed", {"1", {}, Names{"path", "radiosity"}}},
        {"denoise", {"builtin", {}, path}},
        {"adaptive", {"off", {}, nothing}},
        {"filter", {"box", {}, path}},
        {"light", {"direct"}},
        {"time-limit", {"100", {}, nothing}},
        {"checkpoint", {"", {}, sampled}},
        {"patches", {"900", {}, radiosity}},
        {"patch-rays", {"64", {}, radiosity}},
        {"solver", {"shooting", {}, nothing}},
        {"iterations", {"1"}},
        {"show-patches", {"true"}},
        {"threads", {"1", {}, nothing}},
        {"repeat", {"2", {}, nothing}}};
    return trials;
}

// Something for each option to work on.
Scene option_scene() {
    Scene scene;
    add_to_scene(scene, R"(
        camera = { eye = [0, 1.5, 4], target = [0, 0.5, 0] }
        light = { kind = "sun", direction = [-1, -2, -1], lux = 2 }
        render.env = "studio"
        [[object]]
        name = "floor"
        shape = "plane"
        size = 2
        backdrop = false
        material.color_texture = { file = "parts/checker.png", scale = 9 }
        [[object]]
        name = "ball"
        shape = "sphere"
        resolution = 8
        subdivide = 1
        material = { metallic = 1, roughness = 0.1 }
        animate = [{ time = 0, position = [0, 0.5, 0] }, { time = 1, position = [0.8, 0.5, 0] }]
        [[object]]
        shape = "box"
        size = [1.6, 0.5, 0.3]
        position = [0, 0.4, 0.2]
        rotation = [0, 30, 10])",
                 {.asset_root = HALATION_EXAMPLES});
    scene.settings.clear();
    add_object(
        scene,
        {.positions = {{-0.6, 1, 0}, {0.6, 1.2, 0}, {-0.7, 0.8, 0.8}}, .lines = {{0, 1}}, .points = {2}},
        lambert({1, 0, 0}));
    Animation other = scene.animations.front();
    for (double& value : other.tracks.front().values) value *= 0.5;
    scene.animations.push_back(other);
    return scene;
}

struct Outcome {
    std::string result, said;
    bool refused = false;

    void keep(const auto& values) {
        const auto bytes = std::as_bytes(std::span(values));
        result.append(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    }
    void hear(const std::vector<std::string>& warnings) {
        for (const std::string& warning : warnings) said += warning + '\n';
    }
    void take(const Frame& frame) {
        keep(frame.color.pixels), hear(frame.warnings);
        result += fmt::format("{} {}", frame.layers.size(), frame.boxes.size());
    }
};

struct Work {
    std::string name;
    Flags flags;
    std::function<void(const Scene&, const RenderOptions&, Outcome&)> run;
    Names excused = {};  // It has a use for these, but not in this scene.
};

RenderOptions options_from(const Flags& flags) {
    static const std::vector<OptionInfo> all = describe_options();
    RenderOptions options;
    for (const auto& [name, text] : flags)
        std::ranges::find(all, name, &OptionInfo::name)->set(options, text);
    return options;
}

Flags overlaid(Flags below, const Flags& above) {
    for (const auto& [name, text] : above) below[name] = text;
    return below;
}

class OptionTester {
public:
    OptionTester(Scene scene, Work work) : scene_(std::move(scene)), work_(std::move(work)) {}

    // `shows_quality` says whether an option that tunes these renderers must show.
    void try_all(const std::function<bool(const Names&)>& shows_quality) {
        ASSERT_FALSE(outcome_of(work_.flags).refused) << work_.name << ": " << outcome_of(work_.flags).said;
        for (const auto& [name, trial] : option_trials()) {
            if ((trial.tunes && !shows_quality(*trial.tunes)) || work_.excused.contains(name)) continue;
            try_one(name, trial.value, trial.beside);
            if (!trial.beside.empty()) try_one(name, trial.value, {});
        }
    }

private:
    void try_one(const std::string& name, const std::string& value, const Flags& beside) {
        const Flags others = overlaid(work_.flags, beside);
        const Outcome& without = outcome_of(others);
        if (without.refused) return;
        const Outcome& with =
            outcome_of(overlaid(others, {{name, value.empty() ? (scratch_ / name).string() : value}}));
        const bool is_named = with.said != without.said && with.said.find(name) != std::string::npos;
        EXPECT_TRUE(is_named || (!with.refused && with.result != without.result))
            << name << " in " << work_.name << ", beside " << testing::PrintToString(others) << ": "
            << with.said;
    }

    const Outcome& outcome_of(const Flags& flags) {
        const auto [entry, is_new] = outcomes_.try_emplace(flags);
        try {
            if (is_new) work_.run(scene_, options_from(flags), entry->second);
        } catch (const std::exception& error) {
            entry->second = {.said = error.what(), .refused = true};
        }
        return entry->second;
    }

    Scene scene_;
    Work work_;
    Scratch scratch_;
    std::map<Flags, Outcome> outcomes_;
};

const Flags& quick_flags() {
    static const Flags flags{{"size", "16"},     {"exposure", "0"},  {"spp", "2"},
                             {"denoise", "off"}, {"patches", "100"}, {"patch-rays", "32"}};
    return flags;
}

void take_still(const Scene& scene, const RenderOptions& options, Outcome& outcome) {
    outcome.take(render(scene, options));
}

void take_sequence(const Scene& scene, const RenderOptions& options, Outcome& outcome) {
    LiveScene live(scene);
    render_frames(live, options, Pixels::color,
                  [&](size_t /*number*/, const Frame& frame) { outcome.take(frame); });
}

void take_dataset(const Scene& scene, const RenderOptions& options, Outcome& outcome) {
    const Scratch scratch;
    LiveScene live(scene);
    const auto cameras = sphere_cameras(scene, {.count = 1, .hemisphere = true}, options);
    const Dataset done = render_dataset(live, cameras, scratch.folder(), options);
    for (const auto& file : done.files) outcome.keep(read_file(file));
    outcome.hear(done.warnings);
}

void take_light_field(const Scene& scene, const RenderOptions& options, Outcome& outcome) {
    LiveScene live(scene);
    const LightField field = render_light_field(live, options);
    outcome.result = encode(field), outcome.hear(field.warnings);
}

TEST(EveryOption, HasATrial) {
    Names declared, tried;
    for (const OptionInfo& option : describe_options()) declared.insert(option.name);
    for (const auto& [name, trial] : option_trials()) tried.insert(name);
    EXPECT_EQ(tried, declared);
}

class EveryOptionIn : public testing::TestWithParam<std::string> {};

TEST_P(EveryOptionIn, PicturesShowsOrIsNamed) {
    const std::string& renderer = GetParam();
    const std::vector<Work> works{
        {"a still", {}, take_still},
        {"a blurred still", {{"time", "0.1"}, {"shutter", "0.2"}}, take_still, {"duration", "fps", "loop"}},
        {"a sequence", {{"duration", "0.2"}, {"fps", "10"}}, take_sequence, {"loop"}},
        {"a dataset", {}, take_dataset},
        {"a light field", {{"light-field", "2"}}, take_light_field}};
    for (Work work : works) {
        if (work.flags.contains("shutter") && renderer != "path") continue;
        work.flags = overlaid(overlaid(quick_flags(), {{"renderer", renderer}}), work.flags);
        OptionTester(option_scene(), work).try_all([&](const Names& tuned) {
            return work.name == "a still" && tuned.contains(renderer);
        });
    }
}

INSTANTIATE_TEST_SUITE_P(Renderers, EveryOptionIn, testing::Values("raster", "whitted", "path", "radiosity"),
                         [](const auto& test) { return test.param; });

TEST(EveryOption, MeansTheSameInASceneFile) {
    const Scene plain = option_scene();
    for (const auto& [name, trial] : option_trials()) {
        if (name == "device" || name == "checkpoint") continue;
        const Flags flags = overlaid(overlaid(quick_flags(), trial.beside), {{name, trial.value}});
        Scene scene = plain;
        for (const auto& [key, text] : flags) scene.settings.push_back({key, text});
        const RenderOptions by_flags = with_settings(plain, options_from(flags));
        try {
            check(by_flags);
        } catch (const std::invalid_argument&) {
            EXPECT_ANY_THROW(check(with_settings(scene))) << name;
            continue;
        }
        const RenderOptions by_file = with_settings(scene);
        for (const OptionInfo& option : describe_options())
            EXPECT_EQ(option.get(by_file), option.get(by_flags)) << name;
    }
}

void take_bake(const Scene& scene, const RenderOptions& options, Outcome& outcome) {
    const Baked baked = bake(scene, {.into = BakeInto::vertices, .render = options});
    for (const Mesh& mesh : baked.scene.meshes) outcome.keep(mesh.colors);
    outcome.hear(baked.warnings);
}

void take_view_factors(const Scene& scene, const RenderOptions& options, Outcome& outcome) {
    const ViewFactors found = view_factors(scene, {.tolerance = 0.1, .render = options});
    outcome.keep(found.factors), outcome.hear(found.warnings);
}

void take_irradiance(const Scene& scene, const RenderOptions& options, Outcome& outcome) {
    const std::array sensors{Sensor{{0.9, 0.1, -0.2}}};
    const SensorLight light = irradiance(scene, sensors, {64, options});
    outcome.keep(light.rgb), outcome.hear(light.warnings);
}

void take_motion(const Scene& scene, const RenderOptions& options, Outcome& outcome) {
    const Scratch scratch;
    const SimulationFiles saved = Simulation(scene).save(scratch / "motion.glb", options);
    outcome.keep(read_file(saved.files.at(0))), outcome.hear(saved.warnings);
}

TEST(EveryOption, ShowsOrIsNamedInWorkWithoutAPicture) {
    const auto never = [](const Names& /*tuned*/) { return false; };
    const Flags coarse{{"patches", "50"}, {"patch-rays", "32"}};
    const Names of_metering{"size", "camera",       "view",   "ortho", "eye",      "target",
                            "fov",  "focal-length", "sensor", "lens",  "f-number", "shutter"};
    for (const Work& work :
         {Work{"a bake", overlaid(coarse, {{"spp", "2"}, {"exposure", "0"}}), take_bake, of_metering},
          Work{"view factors", {}, take_view_factors}, Work{"irradiance", coarse, take_irradiance}})
        OptionTester(option_scene(), work).try_all(never);

    Scene falling;
    add_to_scene(falling, R"(object = { shape = "box", body = "rigid" })");
    // Simulation's constructor takes the animation.
    OptionTester(falling, {"a simulation", {{"duration", "0.1"}}, take_motion, {"animation"}}).try_all(never);
}

// The trials cannot show this, since the filter also changes a blurred picture's noise.
TEST(BlurredPictures, KeepTheirTextureFilter) {
    Scene scene = scene_of(square_mesh(), unlit(Vec3f(1)));
    scene.materials[0].color_texture =
        add_texture(scene, image_of(2, {{0, 0, 0, 255}, {255, 255, 255, 255}}));
    scene.animations.emplace_back();
    RenderOptions options = path_options(8, 4);
    options.time = 0, options.shutter = 1, options.texture_filter = TextureFilter::nearest;
    EXPECT_EQ(linear(scene, options).at(3, 4).g, 0);
    options.texture_filter = TextureFilter::trilinear;
    EXPECT_GT(linear(scene, options).at(3, 4).g, 0.1);
}

TEST(IdleOptions, AreNamedBesideTheOnesThatIdleThem) {
    const Scene scene = option_scene();
    const std::vector<std::pair<Flags, std::string>> cases{
        {{{"env", "none"}, {"env-intensity", "2"}}, "env-intensity"},
        {{{"env", "none"}, {"env-rotation", "9"}}, "env-rotation"},
        {{{"shading", "unlit"}, {"exposure", "1"}}, "exposure"},
        {{{"diagnostic", "overdraw"}, {"ground", "true"}}, "ground"},
        {{{"renderer", "whitted"}, {"shading", "phong"}, {"probe", "ball"}}, "probe"},
        {{{"camera", "auto"}, {"focal-length", "50"}, {"focus", "2"}}, "focus"}};
    for (const auto& [flags, name] : cases) {
        EXPECT_THAT(render(scene, options_from(overlaid(quick_flags(), flags))).warnings,
                    testing::ElementsAre(testing::HasSubstr(name)));
    }
    const RenderOptions filmic = options_from(overlaid(quick_flags(), {{"tonemap", "aces"}}));
    EXPECT_THAT(render(scene, filmic, Pixels::linear).warnings,
                testing::ElementsAre("tonemap does nothing in a linear output"));
    EXPECT_THAT(render(scene, filmic).warnings, testing::IsEmpty());
}

}  // namespace
}  // namespace halation
