// The ways to write a colour.
#include <halation/spectrum_file.h>

#include <fmt/format.h>

#include <algorithm>

#include "color/difference.h"
#include "color/srgb.h"
#include "color/words.h"
#include "core/files.h"
#include "formats/scene_file/description.h"
#include "formats/text.h"

namespace halation::scene_file {
namespace {

constexpr Number temperature{Kelvin::least, Kelvin::most};

// One of the first three is set.
struct ColorDraft {
    std::optional<Vec3d> linear;
    std::optional<double> kelvin;
    std::filesystem::path spectrum;
    std::string column;
};

struct SpaceForm {
    ColorSpace space;
    Number first, others;
    std::string_view help;

    [[nodiscard]] Numbers numbers() const {
        return {channels_of(space), first.low == others.low && first.high == others.high ? first : number,
                false};
    }
    [[nodiscard]] Type type(const Reference& /*unused*/) const { return numbers().type(); }
    [[nodiscard]] Vec3d read(const Given& given) const {
        const Vec4d values = numbers().read(given);
        if (!first.accepts({values.x})) given.must_be(fmt::format("{}, then two more", first.type().words));
        if (!others.accepts({values.y}) || !others.accepts({values.z}))
            given.must_be(fmt::format("3 numbers, the second and third each {}", others.type().words));
        if (space == ColorSpace::xyy && values.y == 0) given.must_be("3 numbers whose y is above 0");
        return Vec3d(convert_color(values, space, ColorSpace::linear));
    }
};

constexpr Number opponent{-1e4, 1e4}, color_difference{-0.5, 0.5};
constexpr SpaceForm space_forms[]{
    {ColorSpace::srgb, share, share, "As a display takes them."},
    {ColorSpace::linear, amount, amount, "The same as a plain list."},
    {ColorSpace::xyz, amount, amount, "CIE 1931. White has a Y of 1."},
    {ColorSpace::xyy, share, amount, "The chromaticity x and y, then Y."},
    {ColorSpace::lab, {0, 1e4}, opponent, "CIE 1976, under D65. White has an L of 100."},
    {ColorSpace::luv, {0, 1e4}, opponent, "Likewise."},
    {ColorSpace::hsv, {-720, 720}, share, "A hue in degrees, then two numbers from 0 to 1."},
    {ColorSpace::hsl, {-720, 720}, share, "Likewise."},
    {ColorSpace::cmy, share, share, "1 - `srgb`."},
    {ColorSpace::cmyk, share, share, "With no printer's profile."},
    {ColorSpace::ypbpr, share, color_difference, "With BT.601's weights. Pb and Pr run from -0.5 to 0.5."},
    {ColorSpace::ypbpr709, share, color_difference, "With BT.709's."}};

std::string read_column(const Given& given) {
    return given.as<double>() != nullptr ? text_of(given.value) : Words::read(given);
}

Type column_type(Reference& /*unused*/) { return either({Words::type(), whole(1, 1024).type()}); }

bool names_a_color(const SceneEntry& entry) {
    return entry.key == "kelvin" || entry.key == "spectrum" ||
           std::ranges::count(color_space_names, entry.key) > 0;
}

void declare_color(Keys& key, ColorDraft& draft) {
    for (const SpaceForm& form : space_forms)
        key(color_space_names[size_t(form.space)], draft.linear, form, form.help);
    key("kelvin", draft.kelvin, temperature, R"(A black body's glow. Short form: "2700K".)");
    key("spectrum", draft.spectrum, asset,
        R"(A [table of wavelengths](color.md#spectra). Short form: "NAME.csv".)");
    key("column", draft.column, Custom<std::string>{read_column, column_type},
        "If that has several columns of values: the heading of one, or its number.");
    if (!key.finish()) return;
    if (std::ranges::count_if(*key.table().as<SceneValue::Table>(), names_a_color) != 1)
        key.table().fail("a colour needs just one space, kelvin or spectrum, as in { lab = [50, 20, -30] }");
    if (key.has("column") && !key.has("spectrum")) key.table().fail("column needs a spectrum");
}
constexpr TableOf<ColorDraft> color_table{"color", declare_color};

std::optional<double> kelvin_in(std::string_view text) {
    if (!text.ends_with('K') && !text.ends_with('k')) return std::nullopt;
    return parse_number(text.substr(0, text.find_last_not_of("Kk ") + 1));
}

bool names_a_spectrum(std::string_view text) { return extension_of(text) == ".csv"; }

// From anything but plain numbers.
std::optional<ColorDraft> color_draft(const Given& given) {
    if (given.as<SceneValue::Table>() != nullptr) return color_table.read(given);
    const auto* text = given.as<std::string>();
    if (text == nullptr) return std::nullopt;
    if (const auto linear = linear_color_in(*text)) return ColorDraft{.linear = linear};
    if (const auto kelvin = kelvin_in(*text))
        return ColorDraft{.kelvin = temperature.read({{*kelvin, given.value.line}, "kelvin", given.scope})};
    if (names_a_spectrum(*text)) return ColorDraft{.spectrum = Path::read(given)};
    return std::nullopt;
}

// Its linear colour, and its efficacy if it glows. Each is read once.
Vec4d spectrum_color(const ColorDraft& draft, bool glows, const Given& given) {
    auto& known = given.scope.library.spectra;
    const std::string recipe = fmt::format("{} {:?} {}", glows, draft.column, draft.spectrum.string());
    if (const auto found = known.find(recipe); found != known.end()) return found->second;
    return known[recipe] = at(given.place(), [&] {
               const SpectrumKind kind = glows ? SpectrumKind::emission : SpectrumKind::reflectance;
               const Spectrum spectrum = load_spectrum(draft.spectrum, kind, draft.column);
               const Vec3d xyz = xyz_of(spectrum, kind);
               return Vec4d(convert_color(glows ? xyz / xyz.y : xyz, ColorSpace::xyz, ColorSpace::linear),
                            glows ? efficacy_of(spectrum) : 0);
           });
}

// Whoever wrote the numbers could choose others, so is told if they had to change noticeably.
Vec3d fitted_color(const Vec3d& linear, double high, bool is_measured, const Given& given) {
    constexpr double slack = 1.05;  // Paper with a brightener is lighter than a perfect white.
    const double luminance = luminance_of(linear);
    if (!(luminance <= high * slack)) {
        given.fail(fmt::format("{} has a luminance of {:.3g}, but can have {:g} at most", given.name,
                               luminance, high));
    }
    const Vec3d fitted = fit_to_gamut(linear, high);
    if (fitted == linear || is_measured) return fitted;
    const double scale = std::max(luminance, 1.0);
    if (const double change = ciede2000(to_lab(linear / scale), to_lab(fitted / scale)); change > 1) {
        const std::string place = given.place().words();
        given.scope.library.source.warn(
            fmt::format("{}{}{} is outside the sRGB gamut, and was made greyer, by {:.1f} CIEDE2000", place,
                        place.empty() ? "" : ": ", given.name, change));
    }
    return fitted;
}

}  // namespace

bool is_color_table(const SceneValue& value) {
    const auto* table = std::get_if<SceneValue::Table>(&value.content);
    const auto belongs = [](const SceneEntry& entry) {
        return names_a_color(entry) || entry.key == "column";
    };
    return table != nullptr && !table->empty() && std::ranges::all_of(*table, belongs);
}

bool is_color_text(std::string_view text) {
    return looks_like_color(text) || kelvin_in(text) || names_a_spectrum(text);
}

Vec3d Color::read(const Given& given) const {
    const Vector<3> linear{{0, high}, true};
    const auto* list = given.as<SceneValue::List>();
    const auto accepts = [&](const SceneValue& item) { return linear.each.accepts(item); };
    if (accepts(given.value) || (list != nullptr && list->size() == 3 && std::ranges::all_of(*list, accepts)))
        return linear.read(given);
    const std::optional<ColorDraft> draft = color_draft(given);
    if (!draft)
        given.must_be(R"("#RRGGBB", "2700K", "NAME.csv", a table such as { lab = [50, 20, -30] }, )" +
                      linear.type().words);
    if (draft->linear) return fitted_color(*draft->linear, high, false, given);
    if (!draft->kelvin) return fitted_color(Vec3d(spectrum_color(*draft, glows, given)), high, true, given);
    const Vec3d glow = color_of(Kelvin{*draft->kelvin});
    return glows ? glow : glow / std::max({glow.r, glow.g, glow.b});
}

std::optional<double> Color::efficacy(const Given& given) {
    const std::optional<ColorDraft> draft = color_draft(given);
    if (!draft || draft->linear) return std::nullopt;
    return draft->kelvin ? efficacy_of(Kelvin{*draft->kelvin}) : spectrum_color(*draft, true, given).w;
}

Type Color::type(Reference& reference) const {
    const Type text{
        "",
        R"({"type": "string", "pattern": "^#?([0-9a-fA-F]{3}){1,2}$|^(white|black)$|[0-9] ?[Kk]$|[.](csv|CSV)$"})"};
    return {"a colour",
            either({Vector<3>{{0, high}, true}.type(), text, color_table.type(reference)}).schema};
}

}  // namespace halation::scene_file
