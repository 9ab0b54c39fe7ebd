#include "tensorwire/stats/record_faults.h"

#include <algorithm>
#include <cmath>

#include "tensorwire/detect/image_header.h"
#include "tensorwire/query/values.h"
#include "tensorwire/sparse/ops.h"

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

NameTable BoxNames() {
  NameTable names;
  for (const std::string_view edge : kEdges)
    static_cast<void>(names.Intern(StrCat(kBoxes, "/", edge)));
  for (const std::string_view label : kLabels) static_cast<void>(names.Intern(label));
  static_cast<void>(names.Intern(kTfdsBoxes));
  return names;
}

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

void AddBoxFaults(std::span<const Found> parts, std::vector<RecordFault>& faults) {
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

// The one integer of a feature such as `image/width`, beside an image named such as
// `image/encoded`. A bare `width` counts only for the record's one usual image, since it may be
// another's.
std::optional<int64_t> SizeBeside(std::string_view image, std::string_view word,
                                  const ExampleView& view, const NameTable& names) {
  std::string_view stem = image;
  for (const std::string_view ending : {"encoded", "raw", "bytes", "data"}) {
    if (image.ends_with(StrCat("/", ending)) || image.ends_with(StrCat("_", ending)))
      stem.remove_suffix(ending.size() + 1);
  }
  for (const std::string& name :
       {StrCat(image, "/", word), StrCat(image, "_", word), StrCat(stem, "/", word),
        StrCat(stem, "_", word), StrCat(stem == "image" || stem == "img" ? "" : "\xFF", word)}) {
    const std::optional<NameId> id = names.Find(name);
    for (const FeatureView& feature : id ? view.features : view.features.first(0)) {
      if (feature.name == *id && feature.kind == Kind::kInt64 && feature.count == 1)
        return ValueCursor({&feature, 1}).Next().integer;
    }
  }
  return std::nullopt;
}

RecordFault CutImage(const ImageHeader& image, std::string_view feature, size_t size) {
  return {Check::kImage, std::string(feature), "Fetch the image again, or leave the record out.",
          StrCat("The ", kImageFormatNames[static_cast<int>(image.format)], " image",
                 feature.empty() ? "" : " in ", feature, " is cut short, after ", size, " bytes.")};
}

void AddImageFaults(const FeatureView& feature, bool is_step, const ExampleView& view,
                    const NameTable& names, std::vector<RecordFault>& faults) {
  const std::string& name = names[feature.name];
  const auto add = [&](const char* rule, std::string detail) {
    faults.push_back({Check::kImage, name, rule, std::move(detail)});
  };
  ForEachString(feature, [&](Bytes value) {
    const std::optional<ImageHeader> image = ReadImageHeader(value);
    if (value.empty() && IsImageName(name))
      add("Store the image, or leave the record out.",
          StrCat("The image in ", name, " has no bytes."));
    if (!image) return;
    if (image->is_cut) faults.push_back(CutImage(*image, name, value.size()));
    if (is_step || feature.count > 1 || image->width == 0) return;
    const std::optional<int64_t> width = SizeBeside(name, "width", view, names);
    const std::optional<int64_t> height = width ? SizeBeside(name, "height", view, names) : width;
    if (!height || (*width == image->width && *height == image->height)) return;
    const bool swapped = *width == image->height && *height == image->width;
    add(swapped ? "Swap them, or check whether EXIF rotation was applied to the size alone."
                : "Store the size of the image as it is encoded.",
        StrCat("The stored width and height are ", swapped ? "swapped" : "wrong", ": ", *width,
               " × ", *height, ", for an image of ", image->width, " × ", image->height, "."));
  });
}

// Whether its first value begins as a TensorProto does: with a dtype, and then the shape.
[[gnu::always_inline]] inline bool MayHoldTensor(const FeatureView& feature) {
  constexpr size_t kShortest = 6;
  if (feature.kind != Kind::kBytes || feature.data.size() < kShortest) return false;
  const uint8_t* first = feature.data.data() + 1;
  while (*first++ >= 0x80) {
  }
  return first[0] == 0x08 && first[2] == 0x12;
}

void AddTensorFaults(const StoredTensor& stored, std::string_view feature,
                     std::vector<RecordFault>& faults) {
  const std::string subject = stored.name.empty() ? "The tensor" : stored.name;
  if (stored.misfit != Misfit::kNone) {
    constexpr const char* kRemedies[] = {"Write one index for each value.",
                                         "Give each index a number for each dimension.",
                                         "Store the real size of each dimension.",
                                         "Give all the rows of a batch one dtype and one rank.",
                                         "Store all three parts of each row.",
                                         "Store one pointer more than there are rows.",
                                         "Store the shape that the values have.",
                                         "Correct the declaration, or leave the record out."};
    const bool is_sparse = !stored.sparse.empty();
    faults.push_back({is_sparse ? Check::kSparse : Check::kLength, std::string(feature),
                      kRemedies[static_cast<int>(stored.misfit) - 1],
                      StrCat(subject,
                             stored.misfit == Misfit::kDeclared ? " "
                             : is_sparse                        ? " is an invalid sparse tensor: "
                                                                : " is an invalid tensor: ",
                             stored.invalid, ".")});
    return;
  }
  uint64_t counts[4] = {};
  for (const SparseTensor& sparse : stored.sparse) {
    const Result<std::vector<EntryFault>> found = FindFaults(sparse);
    for (const EntryFault fault : *found) ++counts[static_cast<int>(fault)];
  }
  constexpr std::pair<const char*, const char*> kRules[] = {
      {"out of range", "Correct the indices, or the shape."},
      {"out of order", "Sort the entries, as tf.sparse.reorder does."},
      {"repeated", "Add up the entries that have one index."}};
  for (int i = 1; i < 4; ++i) {
    if (counts[i] == 0) continue;
    // Indices that are features of their own are often a bag of IDs, in any order and with repeats.
    const bool is_minor = i > 1 && (stored.form == StoredForm::kSparseSiblings ||
                                    stored.form == StoredForm::kSparseCsr);
    faults.push_back({Check::kSparse, std::string(feature), kRules[i - 1].second,
                      StrCat(subject, " has ", counts[i], counts[i] == 1 ? " index " : " indices ",
                             kRules[i - 1].first, "."),
                      -1, is_minor});
  }
}

}  // namespace

bool IsImageName(std::string_view name) {
  return name == "image" || name == "image/encoded" || name == "image_encoded" ||
         name == "image/raw" || name == "image_raw";
}

std::vector<RecordFault> FaultsOfOtherRecord(Bytes record) {
  std::vector<RecordFault> faults;
  if (const std::optional<ImageHeader> image = ReadImageHeader(record); image && image->is_cut)
    faults.push_back(CutImage(*image, "", record.size()));
  if (const auto stored = FindTensorsInValues({&record, 1}, kSearchLimits); stored.ok() && *stored)
    AddTensorFaults(**stored, "", faults);
  return faults;
}

RecordInspector::RecordInspector() : box_parts_(BoxNames()) {}

std::vector<StoredTensor> RecordInspector::TensorsOf(const ExampleParser& parser,
                                                     std::span<const DeclaredTensor> declared) {
  const ExampleView& view = parser.view();
  while (suggests_tensor_.size() < parser.names().size())
    suggests_tensor_.push_back(NameSuggestsTensor(parser.names()[suggests_tensor_.size()]) ? 1 : 0);
  const auto is_promising = [&](const FeatureView& one) {
    return suggests_tensor_[one.name] != 0 || MayHoldTensor(one);
  };
  bool is_worth_searching = !declared.empty();
  for (const FeatureView& feature : view.features) is_worth_searching |= is_promising(feature);
  for (const FeatureView& step : view.steps) is_worth_searching |= is_promising(step);
  if (!is_worth_searching) return {};
  Result<std::vector<StoredTensor>> found =
      tensorwire::TensorsOf(parser, declared, declared.empty() ? kSearchLimits : Limits());
  return found.ok() ? std::move(*found) : std::vector<StoredTensor>();
}

std::vector<RecordFault> RecordInspector::FaultsOf(const ExampleView& view, const NameTable& names,
                                                   std::span<const StoredTensor> tensors) {
  std::vector<RecordFault> faults;
  for (const bool are_steps : {false, true}) {
    for (const FeatureView& feature : are_steps ? view.steps : view.features) {
      if (feature.kind == Kind::kBytes) AddImageFaults(feature, are_steps, view, names, faults);
    }
  }
  const std::span<const Found> boxes = box_parts_.Find(view, names);
  AddBoxFaults(boxes, faults);
  AddTfdsBoxFaults(boxes.back(), faults);
  for (const StoredTensor& stored : tensors)
    AddTensorFaults(stored, names[stored.features[0]], faults);
  return faults;
}

}  // namespace tensorwire
