#include "formats/sensor_list.h"

#include <gtest/gtest.h>

namespace halation {
namespace {

TEST(SensorList, MayBeASpreadsheetsUnicodeText) {
    std::string wide = "\xFF\xFE";
    for (const char letter : std::string_view("1\t2\t3\t0\t0\t1\r\n")) wide += {letter, '\0'};
    EXPECT_EQ(read_sensors("s.txt", std::as_bytes(std::span(wide))).at(0).position, Vec3d(1, 2, 3));
}

}  // namespace
}  // namespace halation
