#include "tensorwire/file/name_check.h"

#include "tensorwire/base/nearest.h"
#include "tensorwire/file/file_pump.h"

namespace tensorwire {

SeenNames::SeenNames(Pipeline& pipeline) {
  const ExampleParser& parser = pipeline.parser();
  for (NameId name = 0; name < parser.names().size(); ++name) {
    if (parser.HasSeen(name)) names_.insert(parser.names()[name]);
  }
  if (pipeline.filter())
    kinds_.assign(pipeline.filter()->kinds_seen().begin(), pipeline.filter()->kinds_seen().end());
}

void SeenNames::Add(const SeenNames& other) {
  names_.insert(other.names_.begin(), other.names_.end());
  kinds_.resize(std::max(kinds_.size(), other.kinds_.size()));
  for (size_t i = 0; i < other.kinds_.size(); ++i) kinds_[i] |= other.kinds_[i];
}

void SeenNames::Check(const FileOptions& options, std::span<const Expression> required,
                      std::span<const std::string> keys) const {
  const auto check = [&](const std::string& name, bool is_allowed, bool is_key = false) {
    if (names_.empty() || names_.contains(name)) return;
    const std::optional<std::string> meant =
        NearestName(name, std::vector(names_.begin(), names_.end()));
    const std::string fault = StrCat("no record that was read has ", Quoted(name),
                                     meant ? StrCat("; did you mean ", Quoted(*meant), "?") : "");
    if (!is_allowed)
      throw FileError("", Fail(Code::kMismatch, fault,
                               is_key ? "" : " (if that is meant, set allow.unknown_features)")
                              .WithFeature(name)
                              .error());
    if (options.on_warning) options.on_warning(fault);
  };
  for (const Expression& expression : required) {
    for (NameId name = 0; name < expression.names.size(); ++name)
      check(expression.names[name],
            options.allow.unknown_features || AllowsAbsence(expression.root, name));
  }
  for (const std::string& name : keys) check(name, false, true);
  for (const std::string& name : options.features.value_or(std::vector<std::string>()))
    check(name, true);
  if (!options.where.empty() && !kinds_.empty()) Require(CheckKindsSeen(required.back(), kinds_));
}

void CheckNamesAhead(const Paths& paths, const FileOptions& options) {
  std::vector<std::string> wanted = options.features.value_or(std::vector<std::string>());
  std::vector<Expression> filters;
  if (!options.where.empty() && !options.allow.unknown_features) {
    const Expression& filter = filters.emplace_back(ExpressionOf(options.where, options.limits));
    for (NameId name = 0; name < filter.names.size(); ++name) {
      if (!AllowsAbsence(filter.root, name)) wanted.push_back(filter.names[name]);
    }
  }
  if (wanted.empty()) return;
  // The read itself will report any damage.
  FilePump pump(paths.parts(),
                {.compression = options.compression,
                 .limits = options.limits,
                 .on_damage = [](const std::string&, const Damage&) {},
                 .poll = options.poll},
                std::make_unique<OneRecord>(Parsing::kExamples), [](const Warning&) {});
  const NameTable& names = pump.pipeline().parser().names();
  for (const std::string& name : wanted) {
    while (!names.Find(name)) {
      if (pump.Fill()) continue;
      return SeenNames(pump.pipeline())
          .Check({.features = options.features, .on_warning = options.on_warning}, filters, {});
    }
  }
}

}  // namespace tensorwire
