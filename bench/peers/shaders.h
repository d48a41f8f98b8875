// glTF's metallic-roughness material in GLSL. The driver defines the capitalised names for each material.
#pragma once

inline constexpr const char* vertex_source = R"(
layout(location = 0) in vec3 a_position;
layout(location = 1) in vec3 a_normal;
layout(location = 2) in vec2 a_uv;
layout(location = 3) in vec4 a_tangent;
layout(location = 4) in mat4 a_world;
layout(location = 8) in mat3 a_normal_matrix;
uniform mat4 view_projection;
out vec3 position, normal;
out vec2 uv;
out vec4 tangent;
void main() {
    position = (a_world * vec4(a_position, 1)).xyz;
    normal = a_normal_matrix * a_normal;
    uv = a_uv;
    tangent = vec4(mat3(a_world) * a_tangent.xyz, a_tangent.w);
    gl_Position = view_projection * vec4(position, 1);
})";

// For drawing a shadow map, which has only depths.
inline constexpr const char* caster_source = R"(
layout(location = 0) in vec3 a_position;
layout(location = 4) in mat4 a_world;
uniform mat4 view_projection;
void main() { gl_Position = view_projection * (a_world * vec4(a_position, 1)); })";

inline constexpr const char* fragment_source = R"(
in vec3 position, normal;
in vec2 uv;
in vec4 tangent;
out vec4 color;
uniform sampler2D base_map, metal_rough_map, normal_map;
uniform vec3 eye, base_factor;
uniform vec2 rough_metal_factor;
const float PI = 3.14159265;
vec3 base, n, v;
float metal, a2, nv;

// The mean of 3 x 3 texels, in four filtered comparisons; negative outside the map.
float lit_share(sampler2DShadow map, mat4 to_texels, vec2 size) {
    vec4 clip = to_texels * vec4(position, 1);
    vec3 p = clip.xyz / clip.w - vec3(0.5, 0.5, 0);
    if (any(lessThan(p.xy, vec2(1))) || any(greaterThanEqual(p.xy, size - 2.0))) return -1.0;
    vec2 f = fract(p.xy), low = 2.0 - f, high = 1.0 + f;
    vec2 a = (p.xy - f - 0.5 + 1.0 / low) / size, b = (p.xy - f + 1.5 + f / high) / size;
    float z = 1.0 - p.z;
    return (low.y * (low.x * texture(map, vec3(a, z)) + high.x * texture(map, vec3(b.x, a.y, z))) +
            high.y * (low.x * texture(map, vec3(a.x, b.y, z)) + high.x * texture(map, vec3(b, z)))) / 9.0;
}

vec3 shade(vec4 light, vec3 intensity) {
    vec3 l = light.xyz;
    if (light.w != 0.0) {
        l -= position;
        float inverse_distance = inversesqrt(dot(l, l));
        l *= inverse_distance;
        intensity *= inverse_distance * inverse_distance;
    }
    vec3 h = normalize(l + v);
    float nl = max(dot(n, l), 0.0), nh = max(dot(n, h), 0.0), x = 1.0 - dot(v, h);
    float d = nh * nh * (a2 - 1.0) + 1.0;
    float g = nl * sqrt(nv * nv * (1.0 - a2) + a2) + nv * sqrt(nl * nl * (1.0 - a2) + a2);
    float specular = 0.5 * a2 / (d * d * g);
    vec3 fresnel = mix(mix(vec3(0.04), base, metal), vec3(1), (x * x) * (x * x) * x);
    return mix(base * (1.0 - metal), vec3(specular), fresnel) * intensity * (nl / PI);
}

void main() {
    base = base_factor;
    vec2 rough_metal = rough_metal_factor;
    n = normalize(normal);
    if (DOUBLE_SIDED && !gl_FrontFacing) n = -n;
    if (BASE_MAP) base *= texture(base_map, uv).rgb;
    if (METAL_ROUGH_MAP) rough_metal *= texture(metal_rough_map, uv).gb;
    if (NORMAL_MAP) {
        vec3 t = normalize(tangent.xyz);
        n = normalize(mat3(t, cross(n, t) * tangent.w, n) * (texture(normal_map, uv).xyz * 2.0 - 1.0));
    }
    float alpha = max(rough_metal.x * rough_metal.x, 1e-3);
    a2 = alpha * alpha;
    metal = rough_metal.y;
    v = normalize(eye - position);
    nv = max(dot(n, v), 1e-4);
    float lit = -1.0;
    LOOK_UP_SHADOWS
    color = vec4((vec3(0) SUM_OF_LIGHTS) * abs(lit), 1);
})";
