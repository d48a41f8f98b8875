#include "formats/scene_file/textures.h"

#include <fmt/format.h>

#include <algorithm>

#include <halation/spelling.h>
#include "core/limits.h"
#include "formats/text.h"
#include "scene/properties.h"

namespace halation::scene_file {
namespace {

constexpr std::string_view wraps[]{"repeat", "clamp", "mirror"};

uint32_t read_image(const Given& given) {
    (void)Path::read(given);  // A missing file is an error here, where in a model it is a warning.
    Source& source = given.scope.library.source;
    const std::optional<uint32_t> image = source.add_image(Words::read(given), given.scope.folder);
    if (!image) given.fail(fmt::format("cannot read the image {}", in_quotes(Words::read(given))));
    return *image;
}

// Textures that ask for the same picture share it.
uint32_t add_picture(const Given& camera, const Vec2d& size) {
    Library& library = camera.scope.library;
    std::vector<EncodedImage>& images = library.source.scene.images;
    const auto [entry, is_new] = library.pictures.try_emplace({Words::read(camera), int(size.x), int(size.y)},
                                                              uint32_t(images.size()), camera.place());
    if (is_new) {
        images.push_back({fmt::format("camera {}", in_quotes(Words::read(camera))),
                          {},
                          CameraPicture{0, int(size.x), int(size.y)}});
    }
    return entry->second.first;
}

void declare_texture(Keys& key, Texture& texture) {
    Vec2d scale(1), offset(0), size(CameraPicture().width, CameraPicture().height);
    double degrees = 0;
    key("file", texture.image, image_form, "The image.");
    if (std::string name; key.opens(key(
            "camera", name, any_text, "In place of `file`: the name of a camera, whose picture it shows."))) {
        key("size", size, Vector<2>{whole(1, limits::image_side), true},
            "With `camera`: that picture's width and height, in pixels.");
        if (key.has("camera")) texture.image = add_picture(*key.find("camera"), size);
    }
    key("scale", scale, Vector<2>{number, true}, "How many times it repeats along U and V.");
    key("rotation", degrees, number, "Then turns the coordinates by so many degrees.");
    key("offset", offset, Vector<2>(), "Then shifts them.");
    if (key.has("camera")) texture.wrap_u = texture.wrap_v = Wrap::clamp;
    if (key("wrap", texture.wrap_u, Choice<Wrap>{wraps},
            R"(What lies beyond the image's edges; "clamp" with `camera`.)"))
        texture.wrap_v = texture.wrap_u;
    key("wrap_u", texture.wrap_u, Choice<Wrap>{wraps}, "The same, to the left and right only.");
    key("wrap_v", texture.wrap_v, Choice<Wrap>{wraps}, "Above and below only.");
    key("pixelated", texture.pixelated, flag, "Magnify by the nearest texel.");
    key("uv_set", texture.uv_set, whole(0, 7), "Which of the mesh's sets of coordinates it uses.");
    key.exclude({"file", "camera"});
    key.require({"file", "camera"});
    texture.uv_transform = put_together(UvTransformParts{offset, glm::radians(degrees), scale});
}

void declare_stored_texture(Keys& key, Texture& texture) {
    if (const std::optional<Given> camera = key.find("camera"))
        camera->fail("a camera's picture cannot be a bump map or a light map");
    declare_texture(key, texture);
}

}  // namespace

constinit const Custom<uint32_t> image_form{read_image, [](Reference& /*unused*/) { return Path::type(); }};

constinit const OrNone<Texture> texture_form{{"texture", declare_texture, true}},
    stored_texture_form{{"texture", declare_stored_texture, true}};

void find_pictured_cameras(Library& library, std::span<const SceneCamera> more) {
    Scene& scene = library.source.scene;
    std::vector<std::string_view> names;
    for (const std::span<const SceneCamera> cameras : {std::span<const SceneCamera>(scene.cameras), more}) {
        for (const SceneCamera& camera : cameras) names.push_back(camera.name);
    }
    for (const auto& [request, use] : library.pictures) {
        const std::string& name = std::get<std::string>(request);
        const auto newest = std::ranges::find(names.rbegin(), names.rend(), name);
        if (newest == names.rend())
            use.second.fail(fmt::format("there is no camera {}{}", in_quotes(name), suggestion(name, names)));
        scene.images[use.first].picture->camera = uint32_t(names.rend() - newest - 1);
    }
}

}  // namespace halation::scene_file
