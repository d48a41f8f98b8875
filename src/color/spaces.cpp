// From any space to any other, by way of those between them in the tree.
#include "color/spaces.h"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "core/parallel.h"

namespace halation {
namespace {

// A block goes through all its steps while it is in the nearest cache.
constexpr size_t colors_in_block = 256, colors_in_task = 64 * colors_in_block;

template <class T>
class ColorRoute {
public:
    ColorRoute(const ColorTree<T>& tree, const ColorConversion& conversion)
        : in_channels_(channels_of(conversion.source)),
          out_channels_(channels_of(conversion.target)),
          alpha_(conversion.alpha ? 1 : 0) {
        add_steps(tree, conversion.source, conversion.target);
    }

    [[nodiscard]] size_t in_stride() const { return in_channels_ + alpha_; }
    [[nodiscard]] size_t out_stride() const { return out_channels_ + alpha_; }

    template <class In>
    void convert(const In* in, T* out, size_t begin, size_t end) const {
        while (begin < end) {
            const size_t left = end - begin;
            const size_t count =
                std::min(colors_in_block, left < color_group ? left : left - left % color_group);
            convert_block(in + begin * in_stride(), out + begin * out_stride(), count);
            begin += count;
        }
    }

private:
    static bool is_within(const ColorTree<T>& tree, ColorSpace space, ColorSpace branch) {
        return space == branch ||
               (space != ColorSpace::linear && is_within(tree, tree[size_t(space)].parent, branch));
    }

    void add_steps(const ColorTree<T>& tree, ColorSpace source, ColorSpace target) {
        for (; !is_within(tree, target, source); source = tree[size_t(source)].parent)
            steps_[step_count_++] = tree[size_t(source)].to_parent;
        if (source == target) return;
        add_steps(tree, source, tree[size_t(target)].parent);
        steps_[step_count_++] = tree[size_t(target)].from_parent;
    }

    static T value_of(T value) { return value; }
    static T value_of(uint8_t byte) { return T(byte) / 255; }

    template <class From>
    static void copy_channels(const From* from, size_t from_stride, T* to, size_t to_stride, size_t count) {
        const size_t channels = std::min(from_stride, to_stride);
        if (from_stride == to_stride) {
            for (size_t i = 0; i < count * channels; ++i) to[i] = value_of(from[i]);
            return;
        }
        for (size_t i = 0; i < count; ++i, from += from_stride, to += to_stride) {
            to[0] = value_of(from[0]), to[1] = value_of(from[1]), to[2] = value_of(from[2]);
            if (channels == 4) to[3] = value_of(from[3]);
        }
    }

    // The steps work on the caller's own memory where that has the form that they need.
    template <class In>
    void convert_block(const In* in, T* out, size_t count) const {
        alignas(64) T buffers[2][4 * colors_in_block];
        const size_t padded = (count + color_group - 1) / color_group * color_group;
        const bool is_plain = alpha_ == 0 && padded == count && step_count_ > 0;
        const T* from = buffers[1];
        if constexpr (std::same_as<In, T>) from = is_plain ? in : from;
        if (from == buffers[1]) {
            copy_channels(in, in_stride(), buffers[1], in_channels_, count);
            std::fill(buffers[1] + count * in_channels_, buffers[1] + padded * in_channels_, T(0));
        }
        for (size_t i = 0; i < step_count_; ++i) {
            T* to = is_plain && i + 1 == step_count_ ? out : buffers[i % 2];
            steps_[i](from, to, padded);
            from = to;
        }
        if (is_plain) return;
        copy_channels(from, out_channels_, out, out_stride(), count);
        for (size_t i = 0; i < count * alpha_; ++i)
            out[i * out_stride() + out_channels_] = value_of(in[i * in_stride() + in_channels_]);
    }

    size_t in_channels_, out_channels_, alpha_;
    std::array<ColorStep<T>, 4> steps_{};  // As from hsv to lab.
    size_t step_count_ = 0;
};

template <class Vector>
Vector converted_color(const Vector& color, ColorSpace source, ColorSpace target) {
    const size_t in = channels_of(source), out = channels_of(target);
    if (std::max(in, out) > size_t(Vector::length())) throw std::invalid_argument("cmyk needs four channels");
    Vector result(0);
    convert_colors(std::span(&color.x, in), std::span(&result.x, out), {source, target});
    return result;
}

}  // namespace

template <class In, class T>
void convert_along(const ColorTree<T>& tree, std::span<const In> in, std::span<T> out,
                   const ColorConversion& conversion) {
    const ColorRoute<T> route(tree, conversion);
    const size_t count = in.size() / route.in_stride();
    if (in.size() != count * route.in_stride() || out.size() != count * route.out_stride()) {
        throw std::invalid_argument(
            fmt::format("colours of {} values become colours of {}, so {} values cannot become {}",
                        route.in_stride(), route.out_stride(), in.size(), out.size()));
    }
    const auto convert = [&](size_t begin, size_t end) { route.convert(in.data(), out.data(), begin, end); };
    count <= colors_in_task ? convert(0, count) : parallel_ranges(count, colors_in_task, convert);
}

template void convert_along(const ColorTree<float>&, std::span<const float>, std::span<float>,
                            const ColorConversion&);
template void convert_along(const ColorTree<double>&, std::span<const double>, std::span<double>,
                            const ColorConversion&);

void convert_colors(std::span<const float> in, std::span<float> out, const ColorConversion& conversion) {
    convert_along(fastest<ColorKernels>().floats, in, out, conversion);
}

void convert_colors(std::span<const double> in, std::span<double> out, const ColorConversion& conversion) {
    convert_along(fastest<ColorKernels>().doubles, in, out, conversion);
}

void convert_colors(std::span<const uint8_t> in, std::span<float> out, const ColorConversion& conversion) {
    convert_along(fastest<ColorKernels>().floats, in, out, conversion);
}

Vec3d convert_color(const Vec3d& color, ColorSpace source, ColorSpace target) {
    return converted_color(color, source, target);
}

Vec3f convert_color(const Vec3f& color, ColorSpace source, ColorSpace target) {
    return converted_color(color, source, target);
}

Vec4d convert_color(const Vec4d& color, ColorSpace source, ColorSpace target) {
    return converted_color(color, source, target);
}

}  // namespace halation
