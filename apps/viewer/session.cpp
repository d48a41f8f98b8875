#include "session.h"

#include <halation/compose.h>
#include <halation/image_bytes.h>
#include <halation/simulation.h>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "layer_picture.h"
#include "pivot.h"

namespace halation::viewer {
namespace {

using Json = nlohmann::json;

std::string line_of(const Json& json) {
    return json.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n";
}

Json to_json(const Vec3d& v) { return {v.x, v.y, v.z}; }

LoadOptions load_options(Flags flags) {
    return {take(flags, "asset-root").value_or(""), take(flags, "variant").value_or("")};
}

Json describe_scene(const Model& model, const RenderOptions& options) {
    const Scene& scene = model.live.scene();
    const Mat3d frame = upright(options.up.value_or(scene.up));
    Json json{{"triangles", model.facts.triangles},
              {"points", model.facts.points},
              {"lines", model.facts.lines},
              {"attributes", model.facts.attributes},
              {"diameter", length(model.facts.bounds.size())},
              {"axes", {to_json(frame[0]), to_json(frame[1]), to_json(frame[2])}},
              {"warnings", scene.warnings},
              {"cameras", Json::array()},
              {"animations", Json::array()}};
    for (const SceneCamera& camera : scene.cameras) json["cameras"].push_back(camera.name);
    for (uint32_t i = 0; i < scene.animations.size(); ++i)
        json["animations"].push_back(
            {{"name", scene.animations[i].name}, {"duration", playing_time(scene, i)}});
    if (const double seconds = playing_time(scene, 0); scene.animations.empty() && seconds > 0)
        json["animations"].push_back({{"name", "Simulation"}, {"duration", seconds}, {"implied", true}});
    return json;
}

// The camera in the terms of --eye, --target and --fov, for an orbit to start from.
Json describe_camera(const Model& model, const Drawn& drawn) {
    const Camera& view = drawn.frame.camera;
    const Vec3d eye = view.opengl_camera_to_world[3], back = view.opengl_camera_to_world[2];
    const double distance = pivot_distance(drawn, model.facts.bounds);
    const double slope = view.size.height / (2 * view.focal_length.y) / (view.ortho ? distance : 1);
    return {{"target", to_json(eye - back * distance)},
            {"back", to_json(back)},
            {"right", to_json(view.opengl_camera_to_world[0])},
            {"distance", distance},
            {"slope", slope},
            {"ortho", view.ortho},
            {"framed", !drawn.options.eye && !drawn.by_file_camera}};
}

// Another run would meter this view, and not the one that the viewer did.
Flags with_metering(Flags flags, const Drawn& drawn) {
    const auto set = [&](const char* name, double value) {
        flags.erase(name);
        flags.emplace(name, fmt::format("{}", value));
    };
    if (is_metered(drawn.options)) set("exposure", drawn.frame.exposure + 0.0);
    if (float(drawn.frame.env_intensity) != float(drawn.options.env_intensity))
        set("env-intensity", drawn.frame.env_intensity);
    return flags;
}

}  // namespace

Session::Session(const std::filesystem::path& file, Flags flags)
    : file_(file), start_(std::move(flags)), model_(file, load_options(start_), options_of(start_)) {}

std::string Session::describe(Flags query) {
    model_.refresh();
    const WatchedModel::Edition edition = model_.current();
    if (take(query, "edition") == std::to_string(edition.number)) return {};

    const RenderOptions options = with_settings(edition.model->live.scene(), options_of(start_));
    Json json = describe_scene(*edition.model, options);
    json.update({{"name", file_.filename().string()},
                 {"edition", edition.number},
                 {"error", edition.error},
                 {"offered", offered_options}});
    for (const OptionInfo& option : all_options()) {
        json["options"][option.name] = {{"group", option.group},
                                        {"syntax", option.syntax},
                                        {"help", option.help},
                                        {"start", option.get(options)},
                                        {"given", start_.contains(option.name)}};
    }
    return line_of(json);
}

std::string Session::picture(Flags query) {
    const Wish wish = read_wish(std::move(query));
    const std::shared_ptr<Model> model = model_.current().model;
    std::optional<Drawn> drawn = easel_.draw(*model, wish);
    if (!drawn) return {};

    // The easel is free again, so the next picture is drawn while this one is encoded and sent.
    Frame& frame = drawn->frame;
    if (wish.flags.contains("layers"))
        frame.color =
            layer_picture(frame.layers.front(), *std::ranges::find(frame.layers, "id", &Layer::name),
                          wish.draft_scale ? wish.backdrop : Rgba8());
    const Json facts{{"camera", describe_camera(*model, *drawn)},
                     {"exposure", frame.exposure},
                     {"metered", is_metered(drawn->options)},
                     {"envIntensity", frame.env_intensity},
                     {"samples", drawn->samples},
                     {"wantedSamples", drawn->options.spp},
                     {"finished", drawn->finished},
                     {"ms", frame.ms.prepare + frame.ms.render},
                     {"renderMs", frame.ms.render},
                     {"warnings", frame.warnings},
                     {"command", render_command(file_, with_metering(wish.flags, *drawn))}};
    return line_of(facts) + (wish.draft_scale ? encode_draft(frame.color) : encode(frame.color, "png"));
}

std::string Session::depth(Flags query) {
    const Vec2d place(take_number(query, "x", 0, 1).value_or(0.5),
                      take_number(query, "y", 0, 1).value_or(0.5));
    query.erase("layers");
    query.emplace("layers", "depth");
    const std::optional<Drawn> drawn = easel_.draw(*model_.current().model, read_wish(std::move(query)));
    const std::optional<double> depth = drawn ? depth_around(drawn->frame, place, 3) : std::nullopt;
    return depth ? line_of(*depth) : "";
}

std::string Session::framing(Flags query) {
    const std::shared_ptr<Model> model = model_.current().model;
    return line_of(
        describe_camera(*model, easel_.frame_animation(*model, read_wish(std::move(query)).flags)));
}

Wish Session::read_wish(Flags query) const {
    Wish wish{.metered_exposure = take_number(query, "metered", -64, 64),
              .draft_scale = take_number(query, "draft", 0.01, 1),
              .jagged = take(query, "jagged") == "true",
              .samples = int(take_number(query, "samples", 0, 1e7).value_or(0)),
              .urgent = take(query, "urgent").has_value()};
    const RenderOptions behind = options_of({{"background", take(query, "backdrop").value_or("#FFFFFF")}});
    if (const auto* color = std::get_if<Rgba8>(&behind.background)) wish.backdrop = *color;
    wish.flags = merge(start_, query);
    return wish;
}

}  // namespace halation::viewer
