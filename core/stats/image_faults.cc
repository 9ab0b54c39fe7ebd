// The part of record_faults.h that is about images.

#include "tensorwire/detect/image_header.h"
#include "tensorwire/query/values.h"
#include "tensorwire/stats/record_faults.h"

namespace tensorwire {
namespace {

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

}  // namespace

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

}  // namespace tensorwire
