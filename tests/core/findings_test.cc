// Each fault is planted in known records.

#include <functional>

#include "profile_support.h"

namespace tensorwire::testing {
namespace {

// The record's features, of which later ones replace earlier ones.
Strings Records(int count, const std::function<Entries(int)>& make) {
  Strings records;
  for (int i = 0; i < count; ++i) records.push_back(Example(make(i)));
  return records;
}

// A line for each finding: its first record, its count and its first sentence.
Strings Found(const Strings& records, const CheckOptions& options = {}) {
  const Profile profile = ProfileOf(records, {.checks = options}, 25);
  Strings lines;
  for (const Finding& one :
       FindingsOf(profile, options.reference.value_or(std::vector<FeatureReference>()), 0.1)) {
    const std::string first = one.records.first.empty() ? "-" : StrCat(one.records.first[0].record);
    lines.push_back(
        StrCat(first, " ", one.records.count, " ", one.message.substr(0, one.message.find(". "))));
  }
  return lines;
}

TEST(Findings, OneFeatureMayListAllItsRecords) {
  const Strings records = Records(3000, [](int i) {
    const std::string odd = i % 30 == 0 ? IntsFeature({1}) : IntsFeature({1, 2});
    return Entries{{"a", odd}, {"b", odd}};
  });
  const Profile profile = ProfileOf(records, {.checks = CheckOptions{.listing = {"b", 100}}}, 700);
  const std::vector<Finding> found = FindingsOf(profile, {}, 0.1);
  ASSERT_EQ(found.size(), 2U);
  EXPECT_EQ(found[0].records.first.size(), 20U);
  ASSERT_EQ(found[1].records.first.size(), 100U);
  EXPECT_EQ(found[1].records.first.back().record, 2970U);
}

TEST(Findings, KindsNumbersLengthsAndConditions) {
  const Strings records = Records(60, [](int i) {
    return Entries{{"ids", IntsFeature(Int64s(i == 37 ? 15 : 16))},
                   {"varies", IntsFeature(Int64s(i % 3))},
                   {"k", i == 5 ? BytesFeature({"1"}) : IntsFeature({1})},
                   {"n", IntsFeature({i})},
                   {"w", FloatsFeature({i % 4 == 3 ? NAN : 1})}};
  });
  EXPECT_EQ(Found(records, {.required = {{"n < 58", Must(ParseExpression("n < 58"))}}}),
            (Strings{"5 1 \"k\" is bytes, but int64 in other records", "3 15 \"w\" has NaN",
                     "37 1 \"ids\" has a length of 15, where 59 records have 16",
                     "58 2 The record does not meet a required condition"}));
}

TEST(Findings, BoxesAndImages) {
  const std::string box = "image/object/bbox/";
  const Entries planted = {{box + "xmin", FloatsFeature({0.75})},
                           {box + "xmax", FloatsFeature({0.25})},
                           {box + "xmax", IntsFeature({7})},
                           {box + "ymax", FloatsFeature({1.5})},
                           {box + "ymax", FloatsFeature({})},
                           {"image/object/class/label", IntsFeature({1, 2})},
                           {"image/encoded", BytesFeature({kPng.substr(0, 30)})},
                           {"image/encoded", BytesFeature({"<html>"})},
                           {"image/encoded", BytesFeature({""})},
                           {"image/width", IntsFeature({9})}};
  Strings found = Found(Records(30, [&](int i) {
    Entries features = {
        {"image/encoded", BytesFeature({kPng})}, {"image/width", IntsFeature({8})},
        {"image/height", IntsFeature({6})},      {box + "xmin", FloatsFeature({0.25})},
        {box + "ymin", FloatsFeature({0})},      {box + "xmax", FloatsFeature({0.5})},
        {box + "ymax", FloatsFeature({1})}};
    if (i >= 20) features.push_back(planted[i - 20]);
    return features;
  }));
  std::sort(found.begin(), found.end());
  EXPECT_EQ(found,
            (Strings{"20 1 Box 0 has xmin > xmax (0.75 > 0.5)", "21 1 Box 0 has no area",
                     "22 1 \"image/object/bbox/xmax\" is int64, but float in other records",
                     "22 1 Box 0 is in pixels, not in fractions from 0 to 1",
                     "23 1 Box 0 is outside the image",
                     "24 1 The boxes have unequal counts: 1 xmin, 1 ymin, 1 xmax, 0 ymax",
                     "25 1 The boxes and their labels have unequal counts",
                     "26 1 The png image in image/encoded is cut short, after 30 bytes",
                     "27 1 \"image/encoded\" is not an image, though it is one in 28 records",
                     "28 1 The image in image/encoded has no bytes",
                     "29 1 The stored width and height are wrong: 9 × 6, for an image of 8 × 6"}));
}

TEST(Findings, SparseTensors) {
  const Strings found = Found(Records(30, [](int i) {
    return Entries{{"x_indices", IntsFeature({3, i == 4 ? 9 : 1})},
                   {"x_shape", IntsFeature({5})},
                   {"x_values", IntsFeature(Int64s(i == 27 ? 3 : 2, 1))}};
  }));
  EXPECT_EQ(found, (Strings{"27 1 \"x_values\" has a length of 3, where 29 records have 2",
                            "4 1 x has 1 index out of range",
                            "27 1 x is an invalid sparse tensor: its counts of indices and values "
                            "differ (2 and 3)"}));
  const auto wrapped = [](const char* values, const char* shape) {
    return FromHex("0807 1204 12020803") +
           Field(8, FromHex("0809 1208 12020801 12020801 5201 01")) + Field(8, FromHex(values)) +
           Field(8, FromHex(shape));
  };
  const char* const one = "0806 1204 12020801 2201 fd";
  const char* const four = "0809 1204 12020801 5201 04";
  EXPECT_EQ(
      Found({wrapped(one, four), wrapped("0806 1204 12020802 2202 fdfd", four),
             wrapped(one, "0809 1204 12020802 5202 0404"),
             wrapped(one, "0809 1204 12020801 520a ffffffffffffffffff01")}),
      (Strings{"1 1 The tensor is an invalid sparse tensor: its counts of indices and values "
               "differ (1 and 2)",
               "2 1 The tensor is an invalid sparse tensor: its indices have rank 1, and its shape "
               "has rank 2",
               "3 1 The tensor is an invalid sparse tensor: its shape [-1] has a negative size"}));
}

// NOLINTBEGIN(bugprone-suspicious-missing-comma): the formatter divides long messages.
TEST(Findings, AgainstAReference) {
  const auto rows = [](int shift) {
    return [=](int i) {
      return Entries{{"colour", BytesFeature({shift > 0 && i == 7 ? "Red"
                                              : i % 4 < 2 - shift ? "red"
                                                                  : "blue"})},
                     {"size", FloatsFeature({static_cast<float>(i + 200 * shift)})},
                     {shift > 0 && i == 3 ? "Label" : "label", IntsFeature({i % 2})}};
    };
  };
  const Profile train = ProfileOf(Records(400, rows(0)));
  CheckOptions options = {.reference = std::vector<FeatureReference>()};
  for (const FeatureProfile& one : train.groups[0].features)
    options.reference->push_back({one.name, false, one.kind(), one.present, 400, one.present,
                                  one.of(one.kind())->values, StatisticsOf(one, kMostCategories)});
  EXPECT_EQ(Found(Records(400, rows(0)), options), Strings());
  // Half of each side's sizes are beyond the other's, which is a divergence of half a bit.
  EXPECT_EQ(Found(Records(400, rows(1)), options),
            (Strings{"3 1 \"label\" is missing, though every record of the reference has it",
                     "3 1 No record of the reference has \"Label\"",
                     "7 1 \"colour\" has \"Red\", which is not among the reference's 2 categories",
                     "- 400 \"colour\" has drifted by an L-infinity distance of 0.25: the share of "
                     "\"red\" is 0.25, and was 0.5",
                     "- 400 \"size\" has drifted by a Jensen-Shannon divergence of 0.5: its median "
                     "is 399.0, and was 199.0"}));
  // Chance explains any shares in two records.
  EXPECT_EQ(Found(Records(2, rows(0)), options), Strings());
}

TEST(Findings, NewValuesAreLikelyOnlyInALongTail) {
  FeatureReference reference = {.values = 1000};
  reference.statistics.frequencies.assign(20, {{}, 1});
  EXPECT_FALSE(AreNewValuesLikely(1, 1000, reference));
  reference.statistics.frequencies.push_back({{}, 980});
  EXPECT_TRUE(AreNewValuesLikely(25, 1000, reference));
  EXPECT_FALSE(AreNewValuesLikely(80, 1000, reference));
}
// NOLINTEND(bugprone-suspicious-missing-comma)

}  // namespace
}  // namespace tensorwire::testing
