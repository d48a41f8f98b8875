#include "formats/scene_file/cameras.h"

#include <cmath>

#include "formats/scene_file/fixtures.h"
#include "formats/scene_file/optics.h"
#include "formats/scene_file/tracks.h"

namespace halation::scene_file {
namespace {

struct CameraDraft {
    SceneCamera camera;
    Aim aim{.target = Vec3d(0)};
    Action action;
    std::vector<Setting> optics;
};

void declare_camera(Keys& key, CameraDraft& draft) {
    SceneCamera& camera = draft.camera;
    key("name", camera.name, any_text, "For `--camera`.");
    if (std::optional<Vec3d> eye;
        key("eye", eye, point, "Where it is. For automatic framing, give no camera."))
        draft.aim.position = *eye;
    key("target", *draft.aim.target, point, "What it looks at.");
    key("up", draft.aim.up, direction, "Towards the top of the picture.");
    key("fov", camera.fov, Number{0.01, 179}, "The vertical field of view, in degrees.");
    key("ortho", camera.ortho, flag, "Project without perspective.");
    std::optional<double> height;
    if (key("height", height, positive,
            "Of the view without perspective, in scene units. Default: what `fov` spans at the target.") &&
        !camera.ortho)
        key.find("height")->fail("height needs ortho = true");
    key("aspect", camera.aspect, amount,
        "The shot's width over its height. A narrower picture shows more height, rather than crop it.");
    key("near", camera.near, amount, "Nothing closer is drawn.");
    key("far", camera.far, positive, "Nor anything farther.");
    key("animate", draft.action, ActionForm{camera_animation, draft.action}, "See [animation](#animation).");
    declare_optics(key, camera, draft.optics);
    if (draft.action.has("fov") && (key.has("focal_length") || key.has("lens")))
        draft.action.place.fail("fov cannot be animated beside a focal_length or a lens");
    draft.action.start_from(key, camera_keyframe);
    if (!draft.action.first("translation")) key.require({"eye"});
    draft.aim.start_from(draft.action, key.has("eye"), key.has("target"));
    if (!key.finish()) return;
    key.exclude({"height", "fov"});
    if (camera.ortho && draft.aim.target)
        camera.height =
            2 * distance(draft.aim.position, *draft.aim.target) * std::tan(glm::radians(camera.fov) / 2);
    camera.height = height.value_or(camera.height);
    if (draft.aim.target == draft.aim.position) key.table().fail("eye and target must differ");
}
constexpr TableOf<CameraDraft> camera_table{"camera", declare_camera};

Scene read_cameras(const Given& given) {
    Scene all;
    for (const Member& member : members_of(given)) {
        const Given table = given.item(*member.value);
        CameraDraft draft{.camera = {.name = std::string(member.name)}};
        camera_table.read_into(table, draft);
        for (const Setting& setting : draft.optics)
            all.settings.push_back(for_camera(setting, all.cameras.size()));
        all.cameras.push_back(mounted(draft.camera, draft.aim.transform(), table, all));
        Animation animation;
        add_aimed_motion(animation, draft.action, draft.aim, all.cameras.back().node);
        for (const char* property : {"fov", "height"})
            add_track(animation, draft.action, {Subject::camera, uint32_t(all.cameras.size() - 1), property});
        play(std::move(animation), draft.action, all.animations);
    }
    return all;
}

}  // namespace

constinit const Custom<Scene> cameras_form{
    read_cameras, [](Reference& reference) { return members_type(camera_table.type(reference)); }};

}  // namespace halation::scene_file
