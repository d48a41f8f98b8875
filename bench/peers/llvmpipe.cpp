// Draws a raster workload with OpenGL 3.3 on surfaceless EGL and prints the median ms per frame.
// A frame is: any shadow maps, frustum culling, front-to-back sorting, instanced draws, MSAA resolve and
// read-back.
#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/glcorearb.h>
#include <stb/stb_image_write.h>

#include <algorithm>
#include <cstdio>
#include <map>
#include <tuple>

#include "scene.h"
#include "shaders.h"
#include "shadow_maps.h"

namespace {

struct Transform {
    glm::mat4 world;
    glm::mat3 normal;
};

struct Drawable {
    GLuint vertex_array, program, textures[3];
    glm::vec3 centre, extent;
};

void create_context() {
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, nullptr);
    const EGLint attributes[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 3, EGL_NONE};
    if (!eglInitialize(display, nullptr, nullptr) || !eglBindAPI(EGL_OPENGL_API) ||
        !eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE,
                        eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes)) ||
        !glGetString(GL_VERSION))
        throw std::runtime_error("no OpenGL 3.3 context");
}

GLuint create_framebuffer(int width, int height, int samples) {
    GLuint framebuffer, storage[2];
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glGenRenderbuffers(2, storage);
    for (int depth : {0, 1}) {
        glBindRenderbuffer(GL_RENDERBUFFER, storage[depth]);
        glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples > 1 ? samples : 0,
                                         depth ? GL_DEPTH_COMPONENT32F : GL_SRGB8_ALPHA8, width, height);
        glFramebufferRenderbuffer(GL_FRAMEBUFFER, depth ? GL_DEPTH_ATTACHMENT : GL_COLOR_ATTACHMENT0,
                                  GL_RENDERBUFFER, storage[depth]);
    }
    if (glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE)
        throw std::runtime_error("no framebuffer");
    return framebuffer;
}

GLuint create_program(const std::string& defines, const char* vertex, const char* fragment) {
    const GLuint program = glCreateProgram();
    for (GLenum stage : {GL_VERTEX_SHADER, GL_FRAGMENT_SHADER}) {
        const char* parts[] = {"#version 330 core\n", defines.c_str(),
                               stage == GL_VERTEX_SHADER ? vertex : fragment};
        const GLuint shader = glCreateShader(stage);
        glShaderSource(shader, 3, parts, nullptr);
        glCompileShader(shader);
        glAttachShader(program, shader);
    }
    glLinkProgram(program);
    GLint linked;
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    if (!linked) throw std::runtime_error("the shaders do not link");
    glUseProgram(program);
    glUniform1i(glGetUniformLocation(program, "metal_rough_map"), 1);
    glUniform1i(glGetUniformLocation(program, "normal_map"), 2);
    return program;
}

template <class T>
GLuint create_buffer(GLenum target, const std::vector<T>& values) {
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBuffer(target, buffer);
    glBufferData(target, values.size() * sizeof(T), values.data(), GL_STATIC_DRAW);
    return buffer;
}

template <class T>
void upload_attribute(GLuint location, const std::vector<T>& values) {
    if (values.empty()) return;
    create_buffer(GL_ARRAY_BUFFER, values);
    glVertexAttribPointer(location, T::length(), GL_FLOAT, GL_FALSE, 0, nullptr);
    glEnableVertexAttribArray(location);
}

class Renderer {
public:
    Renderer(const Scene& scene, float aspect, std::vector<ShadowMap> maps)
        : scene_(scene),
          maps_(std::move(maps)),
          caster_program_(create_program("", caster_source, "void main() {}")) {
        // Y is flipped so that rows are read back top first.
        view_projection_ =
            glm::scale(glm::mat4(1), {1, -1, 1}) *
            glm::perspective<float>(scene_.lens.yfov, aspect, scene_.lens.znear, scene_.lens.zfar) *
            glm::inverse(scene_.camera);
        for (const auto& primitive : scene_.primitives) drawables_.push_back(upload(primitive));
        instance_buffer_ = create_buffer(GL_ARRAY_BUFFER, std::vector<Transform>());
        glFrontFace(GL_CW);
        glEnable(GL_DEPTH_TEST);
        glEnable(GL_FRAMEBUFFER_SRGB);
    }

    void draw_shadow_maps() const {
        glUseProgram(caster_program_);
        glDisable(GL_CULL_FACE);
        glEnable(GL_POLYGON_OFFSET_FILL);
        glPolygonOffset(3, 8);
        for (const ShadowMap& map : maps_) {
            glBindFramebuffer(GL_FRAMEBUFFER, map.framebuffer);
            glViewport(0, 0, map.width, map.height);
            glUniformMatrix4fv(glGetUniformLocation(caster_program_, "view_projection"), 1, GL_FALSE,
                               glm::value_ptr(map.to_clip()));
            draw(map.to_clip(), false);
        }
        glDisable(GL_POLYGON_OFFSET_FILL);
    }

    void draw_picture() const { draw(view_projection_, true); }

private:
    void draw(const glm::mat4& to_clip, bool shaded) const {
        const auto visible = cull_and_sort(to_clip);
        std::vector<Transform> transforms;
        transforms.reserve(visible.size());
        for (const Visible& v : visible)
            transforms.push_back({*v.world, glm::transpose(glm::inverse(glm::mat3(*v.world)))});
        glBufferData(GL_ARRAY_BUFFER, transforms.size() * sizeof(Transform), transforms.data(),
                     GL_STREAM_DRAW);
        glClearColor(0, 0, 0, 1);
        glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
        for (size_t first = 0, end = 0; first < visible.size(); first = end) {
            while (end < visible.size() && visible[end].primitive == visible[first].primitive) ++end;
            if (shaded) use_material(visible[first].primitive);
            draw_instances(visible[first].primitive, first, end - first);
        }
    }

    struct Visible {
        int depth_band;
        size_t primitive;
        float depth;
        const glm::mat4* world;
    };

    const Scene& scene_;
    const std::vector<ShadowMap> maps_;
    const GLuint caster_program_;
    glm::mat4 view_projection_;
    std::vector<Drawable> drawables_;
    std::map<std::string, GLuint> programs_;
    std::map<int, GLuint> textures_;
    GLuint instance_buffer_;

    GLuint texture(int index, GLenum format) {
        if (index < 0) return 0;
        GLuint& name = textures_[index];
        if (name) return name;
        const auto& image = scene_.model.images.at(scene_.model.textures.at(index).source);
        glGenTextures(1, &name);
        glBindTexture(GL_TEXTURE_2D, name);
        glTexImage2D(GL_TEXTURE_2D, 0, format, image.width, image.height, 0, GL_RGBA, image.pixel_type,
                     image.image.data());
        glGenerateMipmap(GL_TEXTURE_2D);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
        return name;
    }

    // One program per set of material features, with the lights unrolled as constants.
    GLuint program(const tinygltf::Material& m) {
        const auto flag = [](const std::string& name, bool on) {
            return "#define " + name + (on ? " true\n" : " false\n");
        };
        const auto list = [](glm::vec3 v) {
            return std::to_string(v.x) + "," + std::to_string(v.y) + "," + std::to_string(v.z);
        };
        std::string defines =
            flag("BASE_MAP", m.pbrMetallicRoughness.baseColorTexture.index >= 0) +
            flag("METAL_ROUGH_MAP", m.pbrMetallicRoughness.metallicRoughnessTexture.index >= 0) +
            flag("NORMAL_MAP", m.normalTexture.index >= 0) + flag("DOUBLE_SIDED", m.doubleSided) +
            "#define SUM_OF_LIGHTS";
        for (const Light& l : scene_.lights)
            defines += " + shade(vec4(" + list(l.position) + (l.position.w ? ",1" : ",0") + "), vec3(" +
                       list(l.intensity) + "))";
        defines += shadow_source(maps_.size());
        GLuint& name = programs_[defines];
        if (name) return name;
        name = create_program(defines, vertex_source, fragment_source);
        for (size_t i = 0; i < maps_.size(); ++i) maps_[i].attach(name, i);
        glUniformMatrix4fv(glGetUniformLocation(name, "view_projection"), 1, GL_FALSE,
                           glm::value_ptr(view_projection_));
        glUniform3fv(glGetUniformLocation(name, "eye"), 1, glm::value_ptr(scene_.camera[3]));
        return name;
    }

    Drawable upload(const Primitive& p) {
        GLuint vertex_array;
        glGenVertexArrays(1, &vertex_array);
        glBindVertexArray(vertex_array);
        upload_attribute(0, p.positions);
        upload_attribute(1, p.normals);
        upload_attribute(2, p.uvs);
        upload_attribute(3, p.tangents);
        create_buffer(GL_ELEMENT_ARRAY_BUFFER, p.indices);
        for (GLuint location = 4; location < 11; ++location) {
            glEnableVertexAttribArray(location);
            glVertexAttribDivisor(location, 1);
        }
        glm::vec3 lo(INFINITY), hi(-INFINITY);
        for (glm::vec3 v : p.positions) lo = glm::min(lo, v), hi = glm::max(hi, v);
        const auto& pbr = p.material.pbrMetallicRoughness;
        return {vertex_array,
                program(p.material),
                {texture(pbr.baseColorTexture.index, GL_SRGB8_ALPHA8),
                 texture(pbr.metallicRoughnessTexture.index, GL_RGBA8),
                 texture(p.material.normalTexture.index, GL_RGBA8)},
                (lo + hi) / 2.f,
                (hi - lo) / 2.f};
    }

    // Orders by the far end of each box, in bands of depth so that neighbours can share a draw.
    std::vector<Visible> cull_and_sort(const glm::mat4& to_clip) const {
        std::vector<Visible> visible;
        for (const Instance& instance : scene_.instances) {
            const Drawable& d = drawables_[instance.primitive];
            const glm::mat4 rows = glm::transpose(to_clip * instance.world);
            const auto reach = [&](glm::vec4 plane) {
                return glm::dot(plane, glm::vec4(d.centre, 1)) +
                       glm::dot(glm::abs(glm::vec3(plane)), d.extent);
            };
            bool inside = true;
            for (int axis : {0, 1, 2})
                inside = inside && reach(rows[3] + rows[axis]) > 0 && reach(rows[3] - rows[axis]) > 0;
            const float depth = reach(rows[3]);
            if (inside)
                visible.push_back({int(8 * std::log2(depth)), instance.primitive, depth, &instance.world});
        }
        std::ranges::sort(visible, [](const Visible& a, const Visible& b) {
            return std::tie(a.depth_band, a.primitive, a.depth) <
                   std::tie(b.depth_band, b.primitive, b.depth);
        });
        return visible;
    }

    void use_material(size_t primitive) const {
        const Drawable& d = drawables_[primitive];
        const Primitive& p = scene_.primitives[primitive];
        const auto& pbr = p.material.pbrMetallicRoughness;
        glUseProgram(d.program);
        glUniform3fv(glGetUniformLocation(d.program, "base_factor"), 1,
                     glm::value_ptr(to_vec3(pbr.baseColorFactor, 1)));
        glUniform2f(glGetUniformLocation(d.program, "rough_metal_factor"), pbr.roughnessFactor,
                    pbr.metallicFactor);
        for (int unit : {0, 1, 2}) {
            glActiveTexture(GL_TEXTURE0 + unit);
            glBindTexture(GL_TEXTURE_2D, d.textures[unit]);
        }
        (p.material.doubleSided ? glDisable : glEnable)(GL_CULL_FACE);
    }

    void draw_instances(size_t primitive, size_t first, size_t count) const {
        glBindVertexArray(drawables_[primitive].vertex_array);
        glBindBuffer(GL_ARRAY_BUFFER, instance_buffer_);
        size_t offset = first * sizeof(Transform);
        for (GLuint location = 4; location < 11; ++location) {
            const int floats = location < 8 ? 4 : 3;
            glVertexAttribPointer(location, floats, GL_FLOAT, GL_FALSE, sizeof(Transform),
                                  reinterpret_cast<void*>(offset));  // NOLINT(performance-no-int-to-ptr)
            offset += floats * sizeof(float);
        }
        glDrawElementsInstanced(GL_TRIANGLES, scene_.primitives[primitive].indices.size(), GL_UNSIGNED_INT,
                                nullptr, count);
    }
};

}  // namespace

int main(int argc, char** argv) try {
    if (argc != 7 && argc != 8)
        throw std::runtime_error(
            "usage: llvmpipe FILE.glb WIDTH HEIGHT SAMPLES(1|4) FRAMES OUT.png [SHADOW_MAPS]");
    const int width = std::stoi(argv[2]), height = std::stoi(argv[3]), samples = std::stoi(argv[4]),
              frames = std::stoi(argv[5]);
    if (std::min({width, height, frames}) < 1 || (samples != 1 && samples != 4))
        throw std::runtime_error("bad size, samples or frames");
    const Scene scene(argv[1]);
    create_context();
    std::printf("%s, %s\n", glGetString(GL_RENDERER), glGetString(GL_VERSION));

    const GLuint resolved = create_framebuffer(width, height, 1);
    const GLuint target = samples > 1 ? create_framebuffer(width, height, samples) : resolved;
    const Renderer renderer(scene, float(width) / height,
                            argc == 8 ? read_shadow_maps(argv[7]) : std::vector<ShadowMap>());
    std::vector<uint32_t> pixels(size_t(width) * height);
    const auto frame_ms = [&] {
        const double start = now();
        if (argc == 8) renderer.draw_shadow_maps();
        glBindFramebuffer(GL_FRAMEBUFFER, target);
        glViewport(0, 0, width, height);
        renderer.draw_picture();
        if (target != resolved) {
            glBindFramebuffer(GL_DRAW_FRAMEBUFFER, resolved);
            glBlitFramebuffer(0, 0, width, height, 0, 0, width, height, GL_COLOR_BUFFER_BIT, GL_NEAREST);
            glBindFramebuffer(GL_READ_FRAMEBUFFER, resolved);
        }
        glReadPixels(0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, pixels.data());
        return (now() - start) * 1e3;
    };

    std::printf("warm-up frame, not counted: %.1f ms\n", frame_ms());
    std::vector<double> times(frames);
    std::ranges::generate(times, frame_ms);
    std::ranges::sort(times);
    if (glGetError() != GL_NO_ERROR) throw std::runtime_error("OpenGL reported an error");
    if (!stbi_write_png(argv[6], width, height, 4, pixels.data(), 0))
        throw std::runtime_error("cannot write the image");
    std::printf("%.3f\n", times[frames / 2]);
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
