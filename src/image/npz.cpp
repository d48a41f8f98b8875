// An .npz file is a ZIP archive of .npy files. The records are those of PKWARE's APPNOTE.TXT, section 4.3.
// Sizes and offsets always take their ZIP64 form, so that one path serves arrays of any size.
#include <halation/error.h>

#include <isa-l/crc.h>

#include "image/deflate.h"
#include "image/npy.h"

namespace halation {
namespace {

constexpr uint16_t zip64_version = 45;
constexpr uint32_t see_zip64 = 0xffffffff;

// Each number takes as many bytes as its type.
template <class... Numbers>
std::string packed(Numbers... numbers) {
    std::string bytes;
    (bytes.append(reinterpret_cast<const char*>(&numbers), sizeof numbers), ...);
    return bytes;
}

struct Member {
    std::string name;
    std::vector<std::string> deflated;
    uint64_t size = 0, deflated_size = 0;
    uint32_t checksum = 0;
};

Member deflated_member(const std::string& name, const NpyArray& array) {
    const std::array<ImageBytes, 2> parts{as_image_bytes(std::span(array.header)), array.values};
    Member member{name + ".npy",
                  {deflate(parts[0], DeflateStream::part), deflate(parts[1], DeflateStream::final_part)}};
    for (size_t i = 0; i < parts.size(); ++i) {
        member.size += parts[i].size();
        member.deflated_size += member.deflated[i].size();
        member.checksum = crc32_gzip_refl(member.checksum, parts[i].data(), parts[i].size());
    }
    return member;
}

template <class... Numbers>
std::string zip64_field(Numbers... numbers) {
    return packed(uint16_t{1}, uint16_t{8 * sizeof...(numbers)}, uint64_t{numbers}...);
}

// What a member's two headers have in common. The date is fixed, so that equal frames give equal files.
std::string description(const Member& member, std::string_view extra_field) {
    constexpr uint16_t names_in_utf8 = 1 << 11, deflated = 8, midnight = 0, january_1980 = 0x21;
    return packed(zip64_version, names_in_utf8, deflated, midnight, january_1980, member.checksum, see_zip64,
                  see_zip64, uint16_t(member.name.size()), uint16_t(extra_field.size()));
}

class Archive {
public:
    void add(const Member& member) {
        const std::string sizes = zip64_field(member.size, member.deflated_size);
        const std::string place = zip64_field(member.size, member.deflated_size, file_.size());
        const std::string no_comment_or_attributes(10, 0);
        directory_ += "PK\1\2" + packed(zip64_version) + description(member, place) +
                      no_comment_or_attributes + packed(see_zip64) + member.name + place;
        file_ += "PK\3\4" + description(member, sizes) + member.name + sizes;
        for (const std::string& part : member.deflated) file_ += part;
        ++count_;
    }

    std::string finish() && {
        const uint64_t start = file_.size(), size = directory_.size(), rest_of_record = 44;
        const uint32_t disk = 0, disks = 1;
        const uint16_t comment_size = 0;
        file_ += directory_;
        file_ += "PK\6\6" + packed(rest_of_record, zip64_version, zip64_version, disk, disk, count_, count_,
                                   size, start);
        file_ += "PK\6\7" + packed(disk, start + size, disks);
        file_ += "PK\5\6" + packed(disk, see_zip64, see_zip64, see_zip64, comment_size);
        return std::move(file_);
    }

private:
    std::string file_, directory_;
    uint64_t count_ = 0;
};

}  // namespace

std::string encode_npz(std::span<const std::pair<std::string, NpyArray>> arrays) {
    Archive archive;
    for (const auto& [name, array] : arrays) archive.add(deflated_member(name, array));
    return std::move(archive).finish();
}

std::string encode_npz(const LinearImage& image, std::span<const Layer> layers) {
    std::vector<std::pair<std::string, NpyArray>> arrays{{"linear", NpyArray(image)}};
    for (const Layer& layer : layers) {
        if (layer.name == "linear") throw Error("a layer cannot be called linear here, as the picture is");
        arrays.emplace_back(layer.name, NpyArray(layer));
    }
    return encode_npz(arrays);
}

}  // namespace halation
