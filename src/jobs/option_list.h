#pragma once

// The render options: their names, help and ranges. options.cpp reads them, and option_checks.cpp checks
// them.
#include "core/limits.h"
#include "jobs/option_info.h"

namespace halation::option_list {

void for_each_time_option(const auto& declare) {
    using O = RenderOptions;
    declare(&O::time,
            {"Time",
             "time",
             "S",
             "The moment of the animation that a still shows, or at which a sequence starts. Default: the "
             "rest pose for a still, and 0 for a sequence.",
             {0, 1e9}});
    declare(&O::animation, {"Time", "animation", "NAME|INDEX",
                            "One of the file's animations, counted from 0. Default: the first."});
    declare(&O::duration,
            {"Time",
             "duration",
             "S",
             "Of a sequence, which has duration x fps frames. Default: until the animation ends, or 4 "
             "if there is none.",
             {0.001, 1e9}});
    declare(&O::fps,
            {"Time", "fps", "N", "Frames a second, such as 24, 29.97 or 30000/1001.", {0.01, 10000}});
    declare(&O::loop,
            {"Time",
             "loop",
             "",
             "Whether the animation starts again at its end, or holds its last pose. The bare flag means "
             "on. Default: on for a turntable, else off.",
             {},
             "on"});
    declare(&O::turntable,
            {"Time", "turntable", "", "Turn the model once about the up axis in the course of a sequence."});
    declare(&O::shutter, {"Time",
                          "shutter",
                          "S",
                          "How long the shutter stays open, as 1/60. The path tracer blurs what moves "
                          "meanwhile. With iso it also sets the exposure, in every renderer.",
                          {0, 1e6}});
}

void for_each_lens_option(const auto& declare) {
    using O = RenderOptions;
    declare(&O::focal_length, {"Lens",
                               "focal-length",
                               "MM",
                               "In place of fov: with the sensor, it gives the field of view.",
                               {0.2, 100000}});
    declare(&O::sensor, {"Lens",
                         "sensor",
                         "WxH",
                         "In millimetres. Its height spans the picture's; if it is given and size is not, "
                         "the picture takes its shape.",
                         {0.1, 1000}});
    declare(&O::f_number, {"Lens",
                           "f-number",
                           "N|off",
                           "The focal length over the aperture's diameter, for depth of field. The scene is "
                           "taken to be in metres. Default: a pinhole, or lens wide open.",
                           {0.01, 1000}});
    declare(&O::focus, {"Lens",
                        "focus",
                        "DISTANCE|NAME|infinity|auto",
                        "What is sharp: a distance along the camera's axis, or an object, named as for show "
                        "and followed through a sequence. Default: auto, the middle of the picture.",
                        {1e-6, 1e30}});
    declare(&O::iso, {"Lens",
                      "iso",
                      "N|off",
                      "Expose as a camera would, by this, f-number and shutter. It turns auto off, and a "
                      "number for exposure then adds to it.",
                      {0.01, 1e9}});
    declare(&O::blades, {"Lens",
                         "blades",
                         "N",
                         "Make the aperture a polygon of the same area. Default: 0, which is round.",
                         {0, 32}});
    declare(&O::lens, {"Lens", "lens", "",
                       "Trace rays through a real lens, from its prescription: a CSV table or pbrt's .dat. "
                       "off sets aside a scene file's."});
    declare(&O::aperture_samples, {"Lens",
                                   "aperture-samples",
                                   "N",
                                   "The pictures that make up depth of field, in all but the path tracer. "
                                   "Default: as the blur needs, up to 256.",
                                   {1, 4096}});
    declare(&O::light_field, {"Lens",
                              "light-field",
                              "",
                              "Write a grid of this many views across the aperture to one .npz file, for "
                              "halation refocus; 5 serves well. f-number is then 2 by default.",
                              {2, 33}});
}

void for_each_light_option(const auto& declare) {
    using O = RenderOptions;
    declare(&O::env,
            {"Light",
             "env",
             "R,G,B",
             "The light around the model, to which its own lights add: built in, one colour or grey in "
             "nits, an equirectangular .hdr or .exr, or a skybox: a folder of six faces, or their "
             "name with {face} in it.",
             {0, 1e12}});
    declare(&O::env_intensity,
            {"Light", "env-intensity", "FACTOR", "Multiplies the light of env.", {0, 1e12}});
    declare(&O::env_rotation,
            {"Light", "env-rotation", "DEG", "Turns env about the up axis, counter-clockwise from above."});
    declare(&O::probe, {"Light", "probe", "X,Y,Z|NAME",
                        "Draw a cube map of the scene for surfaces to reflect: from a point, for all of "
                        "them, or from the middle of an object, named as for show, for that alone. The ray "
                        "tracers use their rays where they can."});
    declare(&O::exposure, {"Light",
                           "exposure",
                           "STOPS",
                           "At 0, one nit is pixel value 1; auto stays there unless the picture would be "
                           "burnt out or black. Default: auto, but 0 for linear outputs.",
                           {-64, 64}});
    declare(&O::tonemap, {"Light", "tonemap", "",
                          "How bright light is fitted to the display; neutral is Khronos PBR Neutral. Linear "
                          "outputs have none."});
    declare(&O::white_balance,
            {"Light", "white-balance", "KELVIN|R,G,B|#RRGGBB",
             "The light that is to look white: a temperature, such as 3200, or a linear or "
             "sRGB colour. It applies to linear outputs too."});
    declare(&O::shadows, {"Light", "shadows", "",
                          "The rasterizer's come from shadow maps, with soft ones from env; Whitted's from "
                          "rays. The path tracer always has them."});
    declare(&O::ground,
            {"Light", "ground", "", "Catch the model's shadow on an unseen floor, in the alpha channel."});
    declare(&O::shadow_size,
            {"Light",
             "shadow-size",
             "TEXELS",
             "The longest side of a shadow map. Default: about a texel for each pixel, up to 2048.",
             {16, 8192}});
}

void for_each_texture_option(const auto& declare) {
    using O = RenderOptions;
    declare(
        &O::texture_filter,
        {"Textures and diagnostics", "texture-filter", "",
         "The first three read the finest level, and so sparkle in the distance. Trilinear blends two mip "
         "levels; anisotropic also keeps slanted surfaces sharp."});
    declare(&O::diagnostic, {"Textures and diagnostics", "diagnostic", "",
                             "Draw false colours instead of light: the level that the filter reads, how many "
                             "faces cover each pixel, the "
                             "weights of a triangle's corners, a checker on the UVs, or the lights' shadow "
                             "maps. off sets aside a scene file's."});
}

void for_each_line_option(const auto& declare) {
    using O = RenderOptions;
    declare(&O::shading, {"Style", "shading", "",
                          "Physically based; colours as they are; or a classic model, worked out for each "
                          "face, vertex or pixel."});
    declare(&O::outlines, {"Style", "outlines", "", "Draw dark lines on sharp and open edges."});
    declare(&O::wireframe,
            {"Style",
             "wireframe",
             "",
             "Draw every polygon's edges, over the surfaces or alone. The bare flag means over.",
             {},
             "over"});
    declare(&O::point_size, {"Style",
                             "point-size",
                             "PIXELS",
                             "The width of points. Default: sized to their density.",
                             {0.1, 256}});
    declare(&O::line_width,
            {"Style", "line-width", "PIXELS", "The width of lines, outlines and wireframes.", {0.1, 256}});
}

void for_each_tracing_option(const auto& declare) {
    using O = RenderOptions;
    declare(&O::bounces,
            {"Ray tracing",
             "bounces",
             "N",
             "How often light may scatter after it first does; 0 is emitted and direct light only.",
             {0, 1000}});
    declare(&O::accel, {"Ray tracing", "accel", "", "The structure that finds what rays hit."});
    declare(&O::device, {"Path tracing", "device", "",
                         "Where paths are traced. cuda needs an NVIDIA GPU, and a build with CUDA."});
    declare(&O::spp, {"Path tracing", "spp", "N", "Samples in each pixel, at most.", {1, 1e7}});
    declare(&O::seed, {"Path tracing", "seed", "N", "Picks the random numbers.", {0, 1e9}});
    declare(&O::denoise, {"Path tracing", "denoise", "",
                          "auto is Open Image Denoise where it is installed, else the built-in filter."});
    declare(&O::adaptive,
            {"Path tracing", "adaptive", "",
             "Stop early where noise is faint. With this and denoise off, the estimate is unbiased."});
    declare(&O::filter, {"Path tracing", "filter", "", "How samples are spread over a pixel."});
    declare(&O::light, {"Path tracing",
                        "light",
                        "N",
                        "Show one part of the light alone; a number is the light of that further bounce.",
                        {1, 1000}});

    declare(&O::time_limit, {"Path tracing",
                             "time-limit",
                             "S",
                             "Stop sampling after about this many seconds, though not before 16 samples.",
                             {0, 1e9}});
    declare(&O::checkpoint, {.group = "Path tracing",
                             .name = "checkpoint",
                             .help = "Keep the samples in this file, and go on from it if it is there.",
                             .writes = true});
}

void for_each_radiosity_option(const auto& declare) {
    using O = RenderOptions;
    declare(&O::patches, {"Radiosity",
                          "patches",
                          "N",
                          "Split the surfaces into about this many, counting both sides. Default: as the "
                          "light needs, with up to 20,000 splits.",
                          {1, 4e6}});
    declare(&O::patch_rays, {"Radiosity",
                             "patch-rays",
                             "N",
                             "From a patch of middling size, for its form factors and its direct light.",
                             {32, 65536}});
    declare(&O::solver,
            {"Radiosity", "solver", "",
             "How the equations are solved. All end at the same light; direct takes up to 3,000 patches."});
    declare(&O::iterations,
            {"Radiosity",
             "iterations",
             "N",
             "Stop the solver early; 1 is the direct light alone. Default: until the light settles.",
             {1, 100000}});
    declare(&O::show_patches,
            {"Radiosity", "show-patches", "", "Draw each patch in its own even light, with its border."});
}

void for_each_camera_option(const auto& declare) {
    using O = RenderOptions;
    declare(&O::camera, {"Camera", "camera", "auto|INDEX|NAME",
                         "One of the file's cameras, counted from 0; auto is a tightly framed three-quarter "
                         "view. Default: the file's first, else auto."});
    declare(&O::view,
            {"Camera", "view", "",
             "Look from this side, framed automatically. The program also takes a list, such as front,top, "
             "or all: one labelled sheet, or a file for each if the output's name holds {view}."});
    declare(&O::ortho, {"Camera", "ortho", "",
                        "Project without perspective, framed automatically. With eye, target and fov, it "
                        "shows what that angle "
                        "spans at the target."});
    declare(&O::eye, {"Camera", "eye", "X,Y,Z", "Where the camera is, in the file's coordinates."});
    declare(&O::target, {"Camera", "target", "X,Y,Z", "What it looks at. Default: the middle of the model."});
    declare(&O::fov, {"Camera",
                      "fov",
                      "DEG",
                      "Vertical field of view. Default: the file camera's, else 30.",
                      {0.01, 179}});
    declare(&O::up, {"Camera", "up", "",
                     "The axis that points up. It turns the camera and the sky. Default: by format."});
    declare(&O::panorama,
            {"Camera", "panorama", "",
             "Look all round from the camera's place, or from the middle of the model, in the layout that "
             "env reads. A square size gets twice the width, and background is env by default."});
}

// Every option is declared here, once; its type and default are its member's. The flags, their help, the
// checks and docs/options.md all follow from this.
void for_each_option(const auto& declare) {
    using O = RenderOptions;
    declare(&O::renderer,
            {"Picture", "renderer", "",
             "The quick rasterizer; Whitted's ray tracer, with mirrors and glass; the path tracer, with all "
             "light; or radiosity, whose matte light serves any number of views."});
    declare(&O::size,
            {"Picture", "size", "", "In pixels; one number gives a square.", {1, limits::image_side}});
    declare(&O::aa,
            {"Picture", "aa", "",
             "Antialiasing for raster and whitted: msaa shades a triangle once in a pixel, ssaa shades "
             "every sample, fxaa blurs along edges, and taa reuses a sequence's earlier frames."});
    declare(&O::aa_samples,
            {"Picture",
             "aa-samples",
             "N",
             "In each pixel: 2, 4 or 8 for msaa, and any number for ssaa and taa. Default: 4, 16 and 8.",
             {1, 256}});
    declare(&O::visibility,
            {"Picture", "visibility", "",
             "How the rasterizer hides surfaces: by each sample's depth, or by painting whole "
             "triangles from far to near, which fails where they cross."});
    declare(&O::lod, {"Picture",
                      "lod",
                      "PIXELS",
                      "Draw distant objects with fewer triangles, which stray by about this much at most. "
                      "Default: all in full.",
                      {0.01, 100}});
    declare(&O::background, {"Picture", "background", "",
                             "What lies behind the model. A colour, which may also be white or black, comes "
                             "back exactly. Transparent is light "
                             "grey in a format without alpha."});

    declare(&O::layers, {"Layers", "layers", "NAME,...",
                         "Exact values at each pixel's centre: depth, distance, position, normal, uv, "
                         "albedo, id, triangle, flow, or a vertex attribute's name."});
    declare(&O::boxes, {"Layers", "boxes", "",
                        "Report each object's box in the picture, and the share of it that is not hidden."});

    declare(&O::show, {"Parts", "show", "PATTERN",
                       "Draw only these objects or groups, and what is in them: a name, with * and ? as "
                       "wildcards, or an id. halation info lists them. May be repeated."});
    declare(&O::hide,
            {"Parts", "hide", "PATTERN", "Leave these out, even if show names them. May be repeated."});

    for_each_camera_option(declare);
    for_each_lens_option(declare);
    for_each_time_option(declare);
    for_each_light_option(declare);
    for_each_line_option(declare);
    for_each_texture_option(declare);
    for_each_tracing_option(declare);
    for_each_radiosity_option(declare);

    declare(&O::threads, {"Speed",
                          "threads",
                          "N",
                          "0 is one for each core. The picture is the same for any number.",
                          {0, 1024}});
    declare(
        &O::repeat,
        {"Speed", "repeat", "N", "Draw the frame this many times, and report the median time.", {1, 100000}});
}

}  // namespace halation::option_list
