// Open Image Denoise 2, loaded at run time. Linking conda-forge's build would replace the process's oneTBB
// and libstdc++ with its own; loaded late, it uses those that are already there.
#include <dlfcn.h>
#include <fmt/format.h>
#include <halation/error.h>

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/parallel.h"
#include "render/denoise.h"
#include "stage/brightness.h"

namespace halation {
namespace {

// From OpenImageDenoise/oidn.h.
using Handle = void*;
constexpr int cpu_device = 1, float3_format = 3;

struct Oidn {
    Handle (*new_device)(int type);
    void (*set_device_int)(Handle, const char* name, int value);
    void (*commit_device)(Handle);
    int (*get_device_error)(Handle, const char** message);
    void (*release_device)(Handle);
    Handle (*new_filter)(Handle device, const char* type);
    void (*set_filter_image)(Handle, const char* name, void* pixels, int format, size_t width, size_t height,
                             size_t offset, size_t pixel_stride, size_t row_stride);
    void (*set_filter_int)(Handle, const char* name, int value);
    void (*set_filter_float)(Handle, const char* name, float value);
    void (*commit_filter)(Handle);
    void (*execute_filter)(Handle);
    void (*release_filter)(Handle);
};

std::optional<Oidn> find_functions(void* library) {
    const auto find = [&]<class Function>(Function*& function, const char* name) {
        function = reinterpret_cast<Function*>(dlsym(library, name));
        return function != nullptr;
    };
    Oidn oidn{};
    const bool complete =
        find(oidn.new_device, "oidnNewDevice") && find(oidn.set_device_int, "oidnSetDeviceInt") &&
        find(oidn.commit_device, "oidnCommitDevice") && find(oidn.get_device_error, "oidnGetDeviceError") &&
        find(oidn.release_device, "oidnReleaseDevice") && find(oidn.new_filter, "oidnNewFilter") &&
        find(oidn.set_filter_image, "oidnSetSharedFilterImage") &&
        find(oidn.set_filter_int, "oidnSetFilterInt") && find(oidn.set_filter_float, "oidnSetFilterFloat") &&
        find(oidn.commit_filter, "oidnCommitFilter") && find(oidn.execute_filter, "oidnExecuteFilter") &&
        find(oidn.release_filter, "oidnReleaseFilter");
    return complete ? std::optional(oidn) : std::nullopt;
}

std::vector<std::string> places_to_look() {
    const std::string name = "libOpenImageDenoise.so.2";
    std::vector places{name};
    if (const char* file = std::getenv("HALATION_OIDN")) places.emplace_back(file);
    if (const char* prefix = std::getenv("CONDA_PREFIX"))
        places.push_back(fmt::format("{}/lib/{}", prefix, name));
    return places;
}

struct Search {
    std::optional<Oidn> found;
    std::string failures;
};

// The library is never closed, since its threads outlive its devices.
const Search& search() {
    static const Search result = [] {
        std::string failures;
        for (const std::string& place : places_to_look()) {
            void* library = dlopen(place.c_str(), RTLD_NOW | RTLD_LOCAL);
            if (const auto oidn = library ? find_functions(library) : std::nullopt) return Search{oidn, ""};
            failures += fmt::format("{}{}", failures.empty() ? "" : "; ", dlerror());
        }
        return Search{std::nullopt, failures};
    }();
    return result;
}

using Owned = std::unique_ptr<void, void (*)(Handle)>;

// Without a device, this is about the attempt to make one.
void check(const Oidn& oidn, Handle device) {
    const char* message = nullptr;
    if (oidn.get_device_error(device, &message) != 0)
        throw Error(fmt::format("Open Image Denoise failed: {}", message ? message : "no reason given"));
}

Owned open_device(const Oidn& oidn) {
    Owned device(oidn.new_device(cpu_device), oidn.release_device);
    check(oidn, device.get());
    oidn.set_device_int(device.get(), "numThreads", thread_count());
    // Otherwise it pins threads to cores, and they are our threads too.
    oidn.set_device_int(device.get(), "setAffinity", 0);
    oidn.commit_device(device.get());
    check(oidn, device.get());
    return device;
}

// The network expects a picture that is exposed about right, and its own metering skips whatever is darker
// than a fixed level. This takes the median, which a visible sun does not move, to middle grey.
float input_scale(const LinearImage& light) {
    std::vector<float> levels;
    for (const Vec4f& pixel : light.pixels) {
        if (const float level = brightness_of(pixel); level > 0) levels.push_back(level);
    }
    if (levels.empty()) return 1;
    const auto median = levels.begin() + std::ssize(levels) / 2;
    std::ranges::nth_element(levels, median);
    return 0.18f / *median;
}

}  // namespace

bool has_oidn() { return search().found.has_value(); }

LinearImage denoise_oidn(const NoisyPicture& picture) {
    if (!has_oidn()) {
        throw Error(
            fmt::format("Open Image Denoise 2 cannot be loaded ({}). Install conda-forge's openimagedenoise, "
                        "and activate its environment or set HALATION_OIDN to its libOpenImageDenoise.so.2",
                        search().failures));
    }
    const Oidn& oidn = *search().found;
    LinearImage result = picture.light;
    const Owned device = open_device(oidn);
    const Owned filter(oidn.new_filter(device.get(), "RT"), oidn.release_filter);
    check(oidn, device.get());
    // Three floats of every four, so alpha stays. Only the output is written.
    const auto share = [&](const char* name, const LinearImage& image) {
        oidn.set_filter_image(filter.get(), name, const_cast<Vec4f*>(image.pixels.data()), float3_format,
                              image.width, image.height, 0, sizeof(Vec4f), 0);
    };
    share("color", picture.light);
    share("albedo", picture.guide_albedo);
    share("normal", picture.guide_normal);
    share("output", result);
    oidn.set_filter_int(filter.get(), "hdr", 1);
    oidn.set_filter_int(filter.get(), "cleanAux",
                        1);  // First hits have little noise, and textures stay sharper.
    oidn.set_filter_float(filter.get(), "inputScale", input_scale(picture.light));
    oidn.commit_filter(filter.get());
    oidn.execute_filter(filter.get());
    check(oidn, device.get());
    // The network leaves a faint glow where there is nothing.
    for (size_t i = 0; i < result.pixels.size(); ++i) {
        if (result.pixels[i].a == 0) result.pixels[i] = picture.light.pixels[i];
    }
    return result;
}

}  // namespace halation
