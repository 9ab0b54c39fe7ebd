#include "tensorwire/file/file_pump.h"

#include <cerrno>
#include <iostream>

namespace tensorwire {

Expression ExpressionOf(const std::string& text, const Limits& limits) {
  Result<Expression> expression = ParseExpression(text, limits);
  if (!expression.ok()) throw FileError("", expression.error());
  return std::move(*expression);
}

FilePump::FilePump(Paths paths, FileOptions options, std::unique_ptr<Sink> sink)
    : paths_(std::move(paths)),
      options_(std::move(options)),
      where_(options_.where.empty() ? std::nullopt
                                    : std::optional(ExpressionOf(options_.where, options_.limits))),
      pipeline_({.features = options_.features, .where = where_, .limits = options_.limits},
                std::move(sink)),
      pump_({options_.compression, options_.on_damage != nullptr, options_.limits},
            {options_.skip, options_.limit}, pipeline_) {}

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
  std::vector<std::string> wanted = options_.features.value_or(std::vector<std::string>());
  for (NameId name = 0; where_ && name < where_->names.size(); ++name)
    wanted.push_back(where_->names[name]);
  for (const std::string& name : wanted) {
    if (const std::optional<NameId> known = parser.names().Find(name);
        known && parser.HasSeen(*known))
      continue;
    const std::string message = StrCat("no record that was read has ", Quoted(name));
    options_.on_warning ? options_.on_warning(message)
                        : void(std::cerr << "warning: " << message << "\n");
  }
  if (!where_) return;
  if (const Status status = CheckKindsSeen(*where_, pipeline_.filter()->kinds_seen()); !status.ok())
    throw FileError("", status.error());
}

}  // namespace tensorwire
