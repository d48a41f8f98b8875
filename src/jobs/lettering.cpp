#include "jobs/lettering.h"

#include <algorithm>
#include <map>
#include <vector>

namespace halation {
namespace {

constexpr float letter_width = 6, letter_height = 8, gap = 3, pen_radius = 0.55f;

struct Stroke {
    Vec2f from, to;
};

// Each pair of digits is a point, right and down; the pen lifts at a space.
std::string_view path_of(char letter) {
    const std::map<char, std::string_view> paths{{'a', "083068 1555"},
                                                 {'b', "04004051534404085867655444"},
                                                 {'c', "61502011030517285867"},
                                                 {'e', "60000868 0444"},
                                                 {'f', "600008 0444"},
                                                 {'g', "615020110305172858676434"},
                                                 {'h', "0008 6068 0464"},
                                                 {'i', "1050 3038 1858"},
                                                 {'k', "0008 6005 2468"},
                                                 {'l', "000868"},
                                                 {'m', "0800356068"},
                                                 {'n', "08006860"},
                                                 {'o', "20405163655748281705031120"},
                                                 {'p', "08005061635404"},
                                                 {'r', "08005061635404 3468"},
                                                 {'s', "615010010314546567581807"},
                                                 {'t', "0060 3038"}};
    return paths.at(letter);
}

std::vector<Stroke> strokes_of(std::string_view word) {
    std::vector<Stroke> strokes;
    for (size_t i = 0; i < word.size(); ++i) {
        const std::string_view path = path_of(word[i]);
        const auto point = [&](size_t at) {
            return Vec2f(path[at] - '0', path[at + 1] - '0') + Vec2f(float(i) * (letter_width + gap), 0);
        };
        for (size_t at = 0; at + 2 < path.size(); at += path[at + 2] == ' ' ? 3 : 2) {
            if (path[at + 2] != ' ') strokes.push_back({point(at), point(at + 2)});
        }
    }
    return strokes;
}

float distance_to(const Stroke& stroke, Vec2f point) {
    const Vec2f along = stroke.to - stroke.from;
    const float share = std::clamp(dot(point - stroke.from, along) / dot(along, along), 0.f, 1.f);
    return length(point - stroke.from - along * share);
}

}  // namespace

Image<float> lettering(std::string_view word, int width, int height) {
    const Vec2f size(float(word.size()) * (letter_width + gap) - gap, letter_height);
    const float scale = std::min(0.5f * float(height) / size.y, 0.9f * float(width) / size.x);
    const Vec2f corner = (Vec2f(width, height) - size * scale) / 2.f;
    const float reach = pen_radius * scale + 0.5f;

    Image<float> coverage(width, height);
    std::ranges::fill(coverage.pixels, 0.f);
    for (const auto& [from, to] : strokes_of(word)) {
        const Stroke placed{corner + from * scale, corner + to * scale};
        const glm::ivec2 low = max(min(placed.from, placed.to) - reach, 0.f),
                         high = min(max(placed.from, placed.to) + reach + 1.f, Vec2f(width, height));
        for (int y = low.y; y < high.y; ++y) {
            for (int x = low.x; x < high.x; ++x) {
                float& covered = coverage.at(x, y);
                covered = std::clamp(reach - distance_to(placed, Vec2f(x, y) + 0.5f), covered, 1.f);
            }
        }
    }
    return coverage;
}

}  // namespace halation
