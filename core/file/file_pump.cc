#include "tensorwire/file/file_pump.h"

#include <cerrno>

#include "tensorwire/base/nearest.h"

namespace tensorwire {

Expression ExpressionOf(const std::string& text, const Limits& limits) {
  Result<Expression> expression = ParseExpression(text, limits);
  if (!expression.ok()) throw FileError("", expression.error());
  return std::move(*expression);
}

FilePump::FilePump(Paths paths, FileOptions options, std::unique_ptr<Sink> sink,
                   std::vector<Expression> required)
    : paths_(std::move(paths)),
      options_(std::move(options)),
      where_(options_.where.empty() ? std::nullopt
                                    : std::optional(ExpressionOf(options_.where, options_.limits))),
      required_(std::move(required)),
      pipeline_({.features = options_.features, .where = where_, .limits = options_.limits},
                std::move(sink)),
      pump_({options_.compression, options_.on_damage != nullptr, options_.limits},
            {options_.skip, options_.limit}, pipeline_) {
  if (where_) required_.push_back(*where_);
  if (!paths_.missing().empty())
    Report(StrCat(paths_.missing()[0], " is missing"), options_.allow.missing_shards,
           "missing_shards");
}

void FilePump::Report(const std::string& fault, bool is_allowed, const char* option) const {
  if (!is_allowed) {
    throw FileError(
        "", Fail(Code::kMismatch, fault, " (if that is meant, set allow.", option, ")").error());
  }
  if (options_.on_warning) options_.on_warning(fault);
}

bool FilePump::Fill() {
  const uint64_t before = pump_.delivered();
  try {
    if (!is_done_ && !failure_) Run();
  } catch (const FileError&) {
    failure_ = std::current_exception();
  }
  if (pump_.delivered() > before) return true;
  if (failure_) std::rethrow_exception(failure_);
  return false;
}

void FilePump::Run() {
  while (file_ || opened_ < paths_.files().size()) {
    if (!file_) {
      file_.reset(std::fopen(path(opened_).c_str(), "rb"));
      if (!file_) throw FileError(path(opened_), errno);
      ++opened_;
      pump_.BeginFile();
    }
    const Result<PumpEvent> event = pump_.Run();
    if (!event.ok()) throw FileError(path(opened_ - 1), event.error());
    if (*event == PumpEvent::kFull) return;
    if (*event == PumpEvent::kLimitReached) break;
    if (*event == PumpEvent::kNeedInput) Feed();
    if (*event == PumpEvent::kDamage) options_.on_damage(path(opened_ - 1), pump_.damage());
    if (*event == PumpEvent::kEndOfFile) file_.reset();
  }
  is_done_ = true;
  CheckNames();
}

void FilePump::Feed() {
  constexpr size_t kChunkSize = 256 << 10;
  const size_t size = std::fread(pump_.reader().Reserve(kChunkSize), 1, kChunkSize, file_.get());
  if (std::ferror(file_.get()) != 0) throw FileError(path(opened_ - 1), errno);
  size > 0 ? pump_.reader().Commit(size) : pump_.reader().Close();
}

void FilePump::CheckNames() {
  const ExampleParser& parser = pipeline_.parser();
  std::vector<std::string> seen;
  for (NameId name = 0; name < parser.names().size(); ++name) {
    if (parser.HasSeen(name)) seen.push_back(parser.names()[name]);
  }
  const auto check = [&](const std::string& name, bool is_allowed) {
    if (seen.empty() || std::find(seen.begin(), seen.end(), name) != seen.end()) return;
    const std::optional<std::string> meant = NearestName(name, seen);
    Report(StrCat("no record that was read has ", Quoted(name),
                  meant ? StrCat("; did you mean ", Quoted(*meant), "?") : ""),
           is_allowed, "unknown_features");
  };
  for (const Expression& expression : required_) {
    for (NameId name = 0; name < expression.names.size(); ++name)
      check(expression.names[name],
            options_.allow.unknown_features || AllowsAbsence(expression.root, name));
  }
  for (const std::string& name : options_.features.value_or(std::vector<std::string>()))
    check(name, true);
  if (!where_) return;
  if (const Status status = CheckKindsSeen(*where_, pipeline_.filter()->kinds_seen()); !status.ok())
    throw FileError("", status.error());
}

}  // namespace tensorwire
