#include "jobs/sheet.h"

#include "color/srgb.h"
#include "jobs/lettering.h"
#include "jobs/option_text.h"

namespace halation {
namespace {

// The strips are opaque, so that labels can be read on any page.
constexpr Rgba8 strip_color{48, 48, 48, 255};

int columns_for(size_t count) { return int(count <= 3 ? count : (count + 1) / 2); }
int strip_height(Size cell) { return std::max(16, std::min(cell.width, cell.height) / 14); }

void store(Rgba8 color, Rgba8& pixel) { pixel = color; }
void store(Rgba8 color, Vec4f& pixel) {
    pixel = Vec4d(srgb_to_linear(color.r / 255.0), srgb_to_linear(color.g / 255.0),
                  srgb_to_linear(color.b / 255.0), color.a / 255.0);
}

Rgba8 empty_cell_color(const RenderOptions& options) {
    if (const auto* color = std::get_if<Rgba8>(&options.background)) return *color;
    return std::get<Background>(options.background) == Background::env ? strip_color : Rgba8();
}

template <class Pixel>
void paste_label(NamedView view, Size strip, int left, int top, Image<Pixel>& sheet) {
    const Image<float> coverage = lettering(Text<NamedView>::print(view), strip.width, strip.height);
    for (int y = 0; y < strip.height; ++y) {
        for (int x = 0; x < strip.width; ++x) {
            const auto grey = uint8_t(std::lerp(float(strip_color.g), 255.f, coverage.at(x, y)));
            store({grey, grey, grey, 255}, sheet.at(left + x, top + y));
        }
    }
}

template <class Pixel>
Image<Pixel> lay_out(std::span<const Frame> frames, Image<Pixel> Frame::* image,
                     std::span<const NamedView> views, const RenderOptions& options) {
    if ((frames.front().*image).pixels.empty()) return {};
    const Size cell = options.size, strip{cell.width, strip_height(cell)},
               size = sheet_size(cell, frames.size());
    Image<Pixel> sheet(size.width, size.height);
    Pixel empty{};
    store(empty_cell_color(options), empty);
    std::ranges::fill(sheet.pixels, empty);
    const int columns = columns_for(frames.size());
    for (int i = 0; i < std::ssize(frames); ++i) {
        const int left = i % columns * cell.width, top = i / columns * (cell.height + strip.height);
        for (int y = 0; y < cell.height; ++y)
            std::copy_n(&(frames[i].*image).at(0, y), cell.width, &sheet.at(left, top + y));
        paste_label(views[i], strip, left, top + cell.height, sheet);
    }
    return sheet;
}

}  // namespace

Size sheet_size(Size cell, size_t count) {
    const int columns = columns_for(count), rows = (int(count) + columns - 1) / columns;
    return {columns * cell.width, rows * (cell.height + strip_height(cell))};
}

Frame contact_sheet(std::span<const Frame> frames, std::span<const NamedView> views,
                    const RenderOptions& options) {
    Frame sheet;
    sheet.color = lay_out(frames, &Frame::color, views, options);
    sheet.linear = lay_out(frames, &Frame::linear, views, options);
    sheet.stopped = frames.back().stopped;
    return sheet;
}

}  // namespace halation
