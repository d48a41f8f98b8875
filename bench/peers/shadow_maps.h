// The shadow maps of a scene's one light, as bench/shadow_maps.cpp lists them.
#pragma once

#include <fstream>

#include "scene.h"

struct ShadowMap {
    static constexpr int first_texture_unit = 3;

    int width, height;
    glm::mat4 to_texels;  // And to a depth that falls from 1 to 0.
    GLuint framebuffer;

    [[nodiscard]] glm::mat4 to_clip() const {
        return glm::scale(glm::translate(glm::mat4(1), {-1, -1, 1}), {2.f / width, 2.f / height, -2}) *
               to_texels;
    }

    void attach(GLuint program, size_t index) const {
        const auto uniform = [&](const char* name) {
            return glGetUniformLocation(program, (name + std::to_string(index)).c_str());
        };
        glUniform1i(uniform("map"), first_texture_unit + index);
        glUniformMatrix4fv(uniform("to_map"), 1, GL_FALSE, glm::value_ptr(to_texels));
        glUniform2f(uniform("map_size"), width, height);
    }
};

inline std::vector<ShadowMap> read_shadow_maps(const char* path) {
    std::ifstream file(path);
    std::vector<ShadowMap> maps;
    for (ShadowMap map{}; file >> map.width >> map.height; maps.push_back(map)) {
        for (int i = 0; i < 16; ++i) file >> map.to_texels[i / 4][i % 4];
        GLuint depths;
        glGenTextures(1, &depths);
        glActiveTexture(GL_TEXTURE0 + ShadowMap::first_texture_unit + maps.size());
        glBindTexture(GL_TEXTURE_2D, depths);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT32F, map.width, map.height, 0, GL_DEPTH_COMPONENT,
                     GL_FLOAT, nullptr);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
        glGenFramebuffers(1, &map.framebuffer);
        glBindFramebuffer(GL_FRAMEBUFFER, map.framebuffer);
        glFramebufferTexture(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, depths, 0);
        glDrawBuffer(GL_NONE);
    }
    glActiveTexture(GL_TEXTURE0);
    if (maps.empty()) throw std::runtime_error("no shadow maps");
    return maps;
}

// GLSL that declares the maps, and defines LOOK_UP_SHADOWS to ask the first one that holds the point.
inline std::string shadow_source(size_t count) {
    std::string declarations, look_up;
    for (size_t i = 0; i < count; ++i) {
        const auto numbered = [i](std::string text) {
            std::ranges::replace(text, '#', char('0' + i));
            return text;
        };
        declarations +=
            numbered("uniform sampler2DShadow map#; uniform mat4 to_map#; uniform vec2 map_size#;");
        look_up += numbered(" if (lit < 0.0) lit = lit_share(map#, to_map#, map_size#);");
    }
    return "\n" + declarations + "\n#define LOOK_UP_SHADOWS" + look_up + "\n";
}
