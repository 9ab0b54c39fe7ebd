// The part of record_faults.h that is about bounding boxes.

#include <algorithm>
#include <cmath>

#include "tensorwire/query/values.h"
#include "tensorwire/stats/record_faults.h"

namespace tensorwire {
namespace {

// The Object Detection API's names: the four edges, and then the two kinds of label.
constexpr std::string_view kBoxes = "image/object/bbox";
constexpr std::string_view kEdges[] = {"xmin", "ymin", "xmax", "ymax"};
constexpr std::string_view kLabels[] = {"image/object/class/text", "image/object/class/label"};
// TFDS has the edges of each box in a row, as ymin, xmin, ymax and xmax.
constexpr std::string_view kTfdsBoxes = "objects/bbox";
// Rounding puts many a sound box just past the edge.
constexpr float kSlack = 0.001F;
constexpr size_t kMostDescribed = 1000;

std::string TextOf(float value) {
  ByteBuffer text;
  AppendFloat(value, text, Style::kJavaScript);
  return std::string(AsText(text.bytes()));
}

float NumberOf(const Value& value) {
  return value.kind == Kind::kFloat   ? value.real
         : value.kind == Kind::kInt64 ? static_cast<float>(value.integer)
                                      : NAN;
}

// What is wrong with a box, and what to do about it. Empty if it is sound.
std::pair<std::string, const char*> FaultOfBox(const float (&edges)[4]) {
  const auto any = [&](auto test) { return std::any_of(std::begin(edges), std::end(edges), test); };
  if (any([](float edge) { return std::isnan(edge); }))
    return {"has an edge that is not a number",
            "Look for a division by a size of 0, or leave the box out."};
  for (int axis = 0; axis < 2; ++axis) {
    if (edges[axis] <= edges[axis + 2]) continue;
    return {StrCat("has ", kEdges[axis], " > ", kEdges[axis + 2], " (", TextOf(edges[axis]), " > ",
                   TextOf(edges[axis + 2]), ")"),
            "Swap the reversed edges, or check that a width was not stored as an edge."};
  }
  if (any([](float edge) { return edge >= 2; }))
    return {"is in pixels, not in fractions from 0 to 1",
            "Divide the edges by the image's width and height."};
  if (any([](float edge) { return edge < -kSlack || edge > 1 + kSlack; }))
    return {"is outside the image", "Clip the edges to the range from 0 to 1."};
  if (edges[0] == edges[2] || edges[1] == edges[3])
    return {"has no area", "Leave the box out, since it can make a loss NaN."};
  return {};
}

void AddEdgeListFaults(std::span<const Found> parts, std::vector<RecordFault>& faults) {
  ValueCursor edges[4];
  size_t fewest = SIZE_MAX;
  size_t most = 0;
  for (int i = 0; i < 4; ++i) {
    edges[i] = ValueCursor(parts[i].features);
    fewest = std::min(fewest, edges[i].left());
    most = std::max(most, edges[i].left());
  }
  if (most == 0) return;
  const auto add = [&](const char* rule, std::string detail, int box = -1) {
    faults.push_back({Check::kBox, std::string(kBoxes), rule, std::move(detail), box});
  };
  const auto is_unlike = [&](const Found& labels) {
    const size_t count = ValueCursor(labels.features).left();
    return count > 0 && count != most;
  };
  if (most > fewest) {
    std::string each;
    for (int i = 0; i < 4; ++i) each += StrCat(i > 0 ? ", " : "", edges[i].left(), " ", kEdges[i]);
    add("Write all four edges of each box.", StrCat("The boxes have unequal counts: ", each, "."));
  } else if (is_unlike(parts[4]) || is_unlike(parts[5])) {
    add("Write one label for each box.", "The boxes and their labels have unequal counts.");
  }
  ValueCursor labels(parts[5].features);
  for (int box = 0; labels.left() > 0; ++box) {
    if (const Value label = labels.Next(); label.kind != Kind::kInt64 || label.integer != 0)
      continue;
    add("Number the classes from 1, since the Object Detection API takes 0 for the background.",
        StrCat("Box ", box, " has the class 0."), box);
    break;
  }
  for (size_t box = 0; box < fewest && faults.size() < kMostDescribed; ++box) {
    float values[4];
    for (int i = 0; i < 4; ++i) values[i] = NumberOf(edges[i].Next());
    if (const auto [fault, rule] = FaultOfBox(values); !fault.empty())
      add(rule, StrCat("Box ", box, " ", fault, "."), static_cast<int>(box));
  }
}

void AddTfdsBoxFaults(const Found& boxes, std::vector<RecordFault>& faults) {
  ValueCursor edges(boxes.features);
  const auto add = [&](const char* rule, std::string detail, int box = -1) {
    faults.push_back({Check::kBox, std::string(kTfdsBoxes), rule, std::move(detail), box});
  };
  if (edges.left() == 0 || boxes.features[0].kind != Kind::kFloat) return;
  if (edges.left() % 4 != 0)
    return add("Write all four edges of each box.",
               StrCat("The boxes have ", edges.left(), " edges."));
  for (int box = 0; edges.left() > 0 && faults.size() < kMostDescribed; ++box) {
    float values[4];
    for (const int i : {1, 0, 3, 2}) values[i] = NumberOf(edges.Next());
    if (const auto [fault, rule] = FaultOfBox(values); !fault.empty())
      add(rule, StrCat("Box ", box, " ", fault, "."), box);
  }
}

}  // namespace

NameTable BoxNames() {
  NameTable names;
  for (const std::string_view edge : kEdges)
    static_cast<void>(names.Intern(StrCat(kBoxes, "/", edge)));
  for (const std::string_view label : kLabels) static_cast<void>(names.Intern(label));
  static_cast<void>(names.Intern(kTfdsBoxes));
  return names;
}

void AddBoxFaults(std::span<const Found> parts, std::vector<RecordFault>& faults) {
  AddEdgeListFaults(parts, faults);
  AddTfdsBoxFaults(parts.back(), faults);
}

}  // namespace tensorwire
