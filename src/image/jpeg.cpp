#include <halation/error.h>
#include <halation/image_bytes.h>

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdio>

#include "image/file_types.h"

// clang-format off: jpeglib.h needs <cstdio> before it, and jerror.h needs jpeglib.h.
#include <jpeglib.h>
#include <jerror.h>
// clang-format on

namespace halation {
namespace {

// libjpeg asks that this never return. It keeps all its memory in pools, so unwinding through it is safe.
[[noreturn]] void throw_error(j_common_ptr codec) {
    std::array<char, JMSG_LENGTH_MAX> message{};
    codec->err->format_message(codec, message.data());
    throw Error(fmt::format("the JPEG is unusable: {}", message.data()));
}

// What libjpeg has had to make up for.
struct Damage {
    bool cut = false;
    int first_invented_row = -1;
    bool stray_bytes = false;
};

// After most warnings libjpeg would go on with invented pixels. Some are about harmless slips in the header,
// and some about the file's last bytes, which are judged afterwards.
void note_warning(j_common_ptr codec, int level) {
    if (level >= 0) return;
    if (codec->is_decompressor == 0) throw_error(codec);
    const auto& jpeg = *reinterpret_cast<j_decompress_ptr>(codec);
    auto& damage = *static_cast<Damage*>(codec->client_data);
    const int code = codec->err->msg_code;
    const bool in_header = jpeg.input_scan_number == 0;
    if (code == JWRN_JFIF_MAJOR || code == JWRN_NOT_SEQUENTIAL || (code == JWRN_EXTRANEOUS_DATA && in_header))
        return;
    if (code == JWRN_EXTRANEOUS_DATA && codec->err->msg_parm.i[1] == JPEG_EOI) {
        damage.stray_bytes = true;
    } else if (code == JWRN_JPEG_EOF && !in_header && jpeg.arith_code == 0) {
        damage.cut = true;
    } else if (!damage.cut) {
        throw_error(codec);
    } else if (damage.first_invented_row < 0) {
        damage.first_invented_row = int(jpeg.input_iMCU_row) * DCTSIZE * jpeg.max_v_samp_factor;
    }
}

// Whether a scan has at least begun to bring every bit of every coefficient.
bool has_every_scan(const jpeg_decompress_struct& jpeg) {
    for (int c = 0; c < jpeg.num_components; ++c) {
        if (jpeg.comp_info[c].quant_table == nullptr) return false;
        if (jpeg.coef_bits != nullptr && std::ranges::count(jpeg.coef_bits[c], 0) < DCTSIZE2) return false;
    }
    return true;
}

// Returns what was wrong, or nothing if only the end marker is missing.
std::string mend(const Damage& damage, bool progressive, ColorImage& image) {
    const int rows = damage.first_invented_row;
    if (rows < 0 || rows >= image.height)
        return damage.stray_bytes ? "the JPEG has stray bytes after its pixels, and may be corrupt" : "";
    if (progressive) return "the JPEG is cut short, and lacks its finest detail";
    if (rows < image.height * 9 / 10 || rows == 0)
        throw Error(fmt::format("the JPEG is cut short, after {} of its {} rows", rows, image.height));
    for (int y = rows; y < image.height; ++y)
        std::copy_n(&image.at(0, rows - 1), image.width, &image.at(0, y));
    return fmt::format("the JPEG is cut short, and lacks its last {} rows", image.height - rows);
}

// Each scan of a progressive file may take a few bytes and yet revisit every pixel. Encoders write about ten.
void limit_scans(j_common_ptr codec) {
    constexpr int most = 100;
    if (reinterpret_cast<j_decompress_ptr>(codec)->input_scan_number > most) {
        throw Error(fmt::format("the JPEG has more than {} scans", most));
    }
}

// A libjpeg compressor or decompressor that throws instead of printing and exiting.
template <class State>
struct Codec : State {
    jpeg_error_mgr errors{};

    Codec() : State{} {
        this->err = jpeg_std_error(&errors);
        errors.error_exit = throw_error;
        errors.emit_message = note_warning;
    }
    Codec(const Codec&) = delete;
    Codec& operator=(const Codec&) = delete;
    ~Codec() { jpeg_destroy(reinterpret_cast<j_common_ptr>(this)); }
};

// CMYK files follow Photoshop, which stores the light that each ink lets through.
Rgba8 from_cmyk(Rgba8 inks) {
    const auto under_black = [&](uint8_t light) { return uint8_t((light * inks.a + 127) / 255); };
    return {under_black(inks.r), under_black(inks.g), under_black(inks.b), 255};
}

// Collects libjpeg's output in a string that doubles when it is full.
struct Destination : jpeg_destination_mgr {
    std::string bytes;

    Destination() : jpeg_destination_mgr{} {
        init_destination = [](j_compress_ptr jpeg) { grow(jpeg); };
        empty_output_buffer = grow;
        term_destination = [](j_compress_ptr) {};
    }

    static boolean grow(j_compress_ptr jpeg) {
        auto& self = *static_cast<Destination*>(jpeg->dest);
        const size_t used = self.bytes.size();
        self.bytes.resize(2 * used + 4096);
        self.next_output_byte = reinterpret_cast<JOCTET*>(&self.bytes[used]);
        self.free_in_buffer = self.bytes.size() - used;
        return TRUE;
    }
};

std::string compress(const ColorImage& image, int quality, int luma_for_each_chroma) {
    Codec<jpeg_compress_struct> jpeg;
    jpeg_create_compress(&jpeg);
    Destination destination;
    jpeg.dest = &destination;
    jpeg.image_width = image.width;
    jpeg.image_height = image.height;
    jpeg.input_components = sizeof(Rgba8);
    jpeg.in_color_space = JCS_EXT_RGBX;
    jpeg_set_defaults(&jpeg);
    jpeg_set_quality(&jpeg, quality, TRUE);
    jpeg.comp_info[0].h_samp_factor = jpeg.comp_info[0].v_samp_factor = luma_for_each_chroma;
    jpeg_start_compress(&jpeg, TRUE);
    for (int y = 0; y < image.height; ++y) {
        auto* row = reinterpret_cast<JSAMPROW>(const_cast<Rgba8*>(&image.at(0, y)));
        jpeg_write_scanlines(&jpeg, &row, 1);
    }
    jpeg_finish_compress(&jpeg);
    destination.bytes.resize(destination.bytes.size() - destination.free_in_buffer);
    return std::move(destination.bytes);
}

}  // namespace

DecodedImage decode_jpeg(ImageFile bytes, std::string* repair) {
    Codec<jpeg_decompress_struct> jpeg;
    jpeg_create_decompress(&jpeg);
    Damage damage;
    jpeg.client_data = &damage;
    jpeg_progress_mgr progress{};
    progress.progress_monitor = limit_scans;
    jpeg.progress = &progress;
    jpeg_mem_src(&jpeg, bytes.data(), bytes.size());
    jpeg_read_header(&jpeg, TRUE);
    constexpr size_t most_pixels_per_byte = 512;  // Each block of 8 x 8 takes at least one bit.
    ColorImage image =
        new_image<Rgba8>(jpeg.image_width, jpeg.image_height, bytes, most_pixels_per_byte * bytes.size());

    const bool cmyk = jpeg.out_color_space == JCS_CMYK;
    if (!cmyk) jpeg.out_color_space = JCS_EXT_RGBA;
    jpeg_start_decompress(&jpeg);
    if (damage.cut && !has_every_scan(jpeg)) throw Error("the JPEG is cut short, before its last scan");
    for (int y = 0; y < image.height; ++y) {
        auto* row = reinterpret_cast<JSAMPROW>(&image.at(0, y));
        jpeg_read_scanlines(&jpeg, &row, 1);
    }
    jpeg_finish_decompress(&jpeg);
    if (cmyk) std::ranges::transform(image.pixels, image.pixels.begin(), from_cmyk);
    if (const std::string fault = mend(damage, jpeg.progressive_mode != 0, image); !fault.empty()) {
        if (repair == nullptr) throw Error(fault);
        *repair = fault;
    }
    return {.image = std::move(image)};
}

// Colour keeps the resolution of brightness: halving it would fringe a render's sharp edges.
std::string encode_jpeg(const ColorImage& image) { return compress(image, 95, 1); }

std::string encode_draft(const ColorImage& image) { return compress(image, 85, 2); }

}  // namespace halation
