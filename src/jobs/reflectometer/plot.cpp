// Two charts side by side: the lobes in the plane of incidence, and the albedo by angle.
#include <halation/color.h>
#include <halation/error.h>
#include <halation/reflectometer.h>

#include <fmt/format.h>

#include <algorithm>

namespace halation::reflectometer {
namespace {

const Vec2d lobes_center{330, 370}, albedo_origin{700, 370}, albedo_size{270, 280};
constexpr double lobes_radius = 280;
constexpr std::array lobe_inks{"#1b6ca8", "#2a9d6f", "#e08a1e", "#b5397d"};
constexpr std::array channel_inks{"#d23c3c", "#2f9e44", "#3565d4"};
constexpr std::string_view grid_ink = "#d5d8dc", text_ink = "#333";

class Drawing {
public:
    void line(const std::vector<Vec2d>& points, std::string_view ink, double width = 1, bool dashed = false) {
        svg += fmt::format(R"(<polyline stroke="{}" stroke-width="{}"{} points=")", ink, width,
                           dashed ? R"( stroke-dasharray="5 4")" : "");
        for (const Vec2d& point : points) svg += fmt::format("{:.1f},{:.1f} ", point.x, point.y);
        svg += "\"/>\n";
    }

    void text(Vec2d at, std::string_view words, std::string_view ink = text_ink, int size = 12) {
        svg += fmt::format(R"(<text x="{:.1f}" y="{:.1f}" fill="{}" font-size="{}">)", at.x, at.y, ink, size);
        for (const char letter : printable(words))
            svg += letter == '<'   ? "&lt;"
                   : letter == '>' ? "&gt;"
                   : letter == '&' ? "&amp;"
                                   : std::string(1, letter);
        svg += "</text>\n";
    }

    std::string svg;
};

// The eye is on the left.
Vec2d polar_point(double degrees, double share) {
    const double angle = glm::radians(degrees);
    return lobes_center - Vec2d(std::sin(angle), std::cos(angle)) * (lobes_radius * share);
}

void draw_lobes(const Reflectance& found, Drawing& drawing) {
    double peak = 1;
    for (const std::vector<Vec3f>& lobe : found.lobes) {
        for (const Vec3f& value : lobe) peak = std::max(peak, luminance_of(value));
    }
    const int lowest = -3, decades = int(std::ceil(std::log10(std::min(peak, 1e9)))) - lowest;
    for (int ring = 1; ring <= decades; ++ring) {
        std::vector<Vec2d> arc;
        for (int degrees = -90; degrees <= 90; degrees += 3)
            arc.push_back(polar_point(degrees, double(ring) / decades));
        drawing.line(arc, grid_ink);
        drawing.text(arc.front() + Vec2d(0, 16), fmt::format("{:g}", std::pow(10.0, lowest + ring)));
    }
    for (int degrees = -90; degrees <= 90; degrees += 30) {
        drawing.line({lobes_center, polar_point(degrees, 1)}, grid_ink);
        drawing.text(polar_point(degrees, 1.06) + Vec2d(0, 2), fmt::format("{}°", std::abs(degrees)));
    }
    for (size_t i = 0; i < found.lobes.size(); ++i) {
        const std::vector<Vec3f>& lobe = found.lobes[i];
        const std::string_view ink = lobe_inks[i % lobe_inks.size()];
        std::vector<Vec2d> curve(lobe.size());
        for (size_t step = 0; step < lobe.size(); ++step) {
            const double share = (std::log10(std::max(luminance_of(lobe[step]), 1e-30)) - lowest) / decades;
            curve[step] =
                polar_point(90 - 180 * double(step) / double(lobe.size() - 1), std::clamp(share, 0.0, 1.0));
        }
        drawing.line({lobes_center, polar_point(found.lobe_angles.at(i), 1)}, ink, 1, true);
        drawing.line(curve, ink, 2);
        drawing.text({60, 70 + 17 * double(i)}, fmt::format("eye at {:g}°", found.lobe_angles[i]), ink);
    }
    drawing.text(lobes_center + Vec2d(0, 40), "Luminance of the BRDF, per steradian, by the light's angle");
}

void draw_albedo(const Reflectance& found, Drawing& drawing) {
    const double top = std::max(std::ceil(found.energy - 0.05), 1.0);
    const auto place = [&](double degrees, double share) {
        return albedo_origin + albedo_size * Vec2d(degrees / 90, -share / top);
    };
    for (int degrees = 0; degrees <= 90; degrees += 30) {
        drawing.line({place(degrees, 0), place(degrees, top)}, grid_ink);
        drawing.text(place(degrees, 0) + Vec2d(0, 16), fmt::format("{}°", degrees));
    }
    for (int step = 0; step <= 5; ++step) {
        drawing.line({place(0, top * step / 5), place(90, top * step / 5)}, grid_ink);
        drawing.text(place(0, top * step / 5) + Vec2d(-16, 4), fmt::format("{:g}", top * step / 5));
    }
    const bool transmits = std::ranges::count(found.transmitted, Vec3d(0)) < std::ssize(found.transmitted);
    for (int i = 0; i < (transmits ? 6 : 3); ++i) {
        std::vector<Vec2d> curve(found.angles.size());
        for (size_t step = 0; step < curve.size(); ++step)
            curve[step] =
                place(found.angles[step], (i < 3 ? found.reflected : found.transmitted).at(step)[i % 3]);
        drawing.line(curve, channel_inks[i % 3], 2, i >= 3);
    }
    drawing.text(place(45, 0) + Vec2d(0, 40), transmits
                                                  ? "Reflected, and transmitted (dashed), by the eye's angle"
                                                  : "Albedo, by the eye's angle");
}

}  // namespace
}  // namespace halation::reflectometer

namespace halation {

std::string plot(const Reflectance& reflectance) {
    reflectometer::Drawing drawing;
    drawing.text({500, 28}, reflectance.name, reflectometer::text_ink, 17);
    drawing.text({500, 48}, fmt::format("energy at most {:.3f}, reciprocity error {:.2f}%",
                                        reflectance.energy, 100 * reflectance.reciprocity_error));
    draw_lobes(reflectance, drawing);
    draw_albedo(reflectance, drawing);
    return R"(<svg xmlns="http://www.w3.org/2000/svg" width="1000" height="430" viewBox="0 0 1000 430" )"
           R"(font-family="sans-serif" text-anchor="middle" fill="none" stroke-linejoin="round">)"
           "\n"
           R"(<rect width="1000" height="430" fill="#fff"/>)"
           "\n" +
           drawing.svg + "</svg>\n";
}

}  // namespace halation
