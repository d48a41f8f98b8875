// energy OUT.svg: plots what each integrator does to the energy of an undamped spring, which should keep it.
#include <halation/integrators.h>

#include <algorithm>
#include <fstream>
#include <iostream>

namespace {

using namespace halation;

constexpr double step_length = 0.25;  // In radians of the spring's swing.
constexpr int steps = 100, columns = 4;
constexpr int panel_width = 240, panel_height = 170, left = 78, top = 30, width = 150, height = 110;

std::vector<double> energies(Integrator method) {
    const auto spring = [](double /*time*/, double position, double /*velocity*/) { return -position; };
    ode::Phase<double> y{.position = 1, .velocity = 0};
    std::vector<double> all;
    for (int i = 0; i <= steps; ++i) {
        all.push_back(y.position * y.position + y.velocity * y.velocity);
        y = ode::step(method, spring, i * step_length, y, step_length);
    }
    return all;
}

// Each has a scale of its own, and a dashed line at the true energy.
void plot(std::ostream& svg, int index) {
    const std::vector<double> energy = energies(Integrator(index));
    const auto [low, high] = std::ranges::minmax(energy);
    const auto y_of = [&, low = low, high = high](double value) {
        return height * (high - value) / (high - low);
    };
    svg << "<g transform='translate(" << index % columns * panel_width + left << ' '
        << index / columns * panel_height + top << ")'>\n"
        << "<text y='-12' font-weight='bold'>" << integrator_names[index] << "</text>\n"
        << "<rect width='" << width << "' height='" << height << "' fill='#f1f3f6'/>\n"
        << "<path d='M0 " << y_of(1) << "h" << width << "' stroke='#555' stroke-dasharray='4'/>\n";
    for (const double value : {low, high}) {
        svg << "<text x='-6' y='" << y_of(value) + 4 << "' text-anchor='end'>" << value << "</text>\n";
    }
    svg << "<polyline fill='none' stroke='#d1495b' stroke-width='2' points='";
    for (int i = 0; i <= steps; ++i) svg << double(width) * i / steps << ',' << y_of(energy[i]) << ' ';
    svg << "'/>\n</g>\n";
}

}  // namespace

int main(int argc, char** argv) try {
    if (argc != 2) throw std::invalid_argument("usage: energy OUT.svg");
    std::ofstream svg(argv[1]);

    svg << "<svg xmlns='http://www.w3.org/2000/svg' width='" << columns * panel_width << "' height='"
        << 2 * panel_height << "' font-family='sans-serif' font-size='12'>\n"
        << "<rect width='100%' height='100%' fill='white'/>\n";
    for (int i = 0; i < std::ssize(integrator_names); ++i) plot(svg, i);
    if (!(svg << "</svg>\n").flush()) throw std::runtime_error("the plot cannot be written");
    return 0;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
