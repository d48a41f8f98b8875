// bench_cloth SCENE SECONDS [POINTS]: simulates a scene, whose first body is a cloth. Prints its points, the
// milliseconds that its steps took, and the worst stretch and number of crossings at 24 frames a second.
// POINTS gets those frames' places as floats, and POINTS.triangles the indices.
#include <halation/load.h>

#include <fmt/format.h>

#include <chrono>
#include <fstream>

#include "core/parallel.h"
#include "simulate/cloth/crossings.h"
#include "simulate/cloth/fabric.h"
#include "simulate/run.h"

using namespace halation;
using namespace halation::simulate;

int main(int argc, char** argv) {
    with_threads(getenv("T") ? atoi(getenv("T")) : 0, [&] {
        const Scene scene = load(argv[1]);
        Run run(scene, 0);
        const cloth::Fabric fabric = cloth::fabric_of(run.world().bodies[0], run.world());
        std::vector<Line> edges;
        for (const auto& stick : fabric.sticks) edges.push_back(stick.points);
        double total = 0, worst = 0;
        size_t crossed = 0;
        auto last = clock();
        double part = 0, pworst = 0;
        while (run.ticks() < atof(argv[2]) * 120) {
            last = clock();
            run.step();
            part += (clock() - last) / 1000.0;
            const auto& p = run.states()[0].points;
            double low = 0, speed = 0, y = 1e9;
            for (const auto& s : fabric.sticks) {
                double e = distance(p[s.points[0]], p[s.points[1]]) / s.values[0] - 1;
                pworst = std::max(pworst, e), low = std::min(low, e);
            }
            if (run.ticks() % (argc > 3 ? atoi(argv[3]) : 20)) continue;
            for (auto& v : run.states()[0].velocities) speed = std::max<double>(speed, length(v));
            for (auto& v : p) y = std::min<double>(y, v.y);
            auto cs = cloth::find_crossings(p, edges, fabric.triangles);
            size_t c = cs.size();
            if (c && crossed < 1)
                for (auto [e, t] : cs) {
                    auto& T = fabric.triangles[t];
                    auto a = edges[e][0], b = edges[e][1];
                    Vec3f n = normalize(cross(p[T[1]] - p[T[0]], p[T[2]] - p[T[0]]));
                    auto& v = run.states()[0].velocities;
                    fmt::print(
                        "X t {:.3f} rest {:.1f} heights {:.2f} {:.2f} y {:.2f} v {:.2f} {:.2f} ids {} {} | "
                        "{} {} {}\n",
                        run.ticks() / 120., distance(fabric.points[a], fabric.points[T[0]]) / fabric.spacing,
                        dot(p[a] - p[T[0]], n) / fabric.spacing, dot(p[b] - p[T[0]], n) / fabric.spacing,
                        p[a].y / fabric.spacing, length(v[a]), length(v[T[0]]), a, b, T[0], T[1], T[2]);
                }
            fmt::print(
                "t {:.2f} ms {:.0f} stretch {:.2f}% shrink {:.1f}% cross {} speed {:.3f} y {:.4f} last "
                "{:.4f}\n",
                run.ticks() / 120.0, part, 100 * pworst, 100 * low, c, speed, y,
                run.states().back().center.y);
            total += part, part = 0, worst = std::max(worst, pworst), pworst = 0,
                           crossed = std::max(crossed, c);
        }
        fmt::print("{} points {:.0f} ms worst {:.2f}% crossed {}\n", fabric.points.size(), total, 100 * worst,
                   crossed);
    });
}
