#include "boundary.h"

#include <chrono>
#include <thread>

namespace tensorwire::py {
namespace {

DeclaredTensor DeclaredFrom(nb::handle one) {
  return {.name = nb::cast<std::string>(one["name"]),
          .dtype = *DTypeNamed(nb::cast<std::string>(one["dtype"])),
          .shape = nb::cast<Shape>(one["shape"]),
          .encoding = DeclaredTensor::Encoding::kRaw,
          .parts = TextsFrom(one["parts"])};
}

}  // namespace

unsigned forks = 0;

std::string TextFrom(nb::handle text) {
  const nb::object bytes = Owned(PyUnicode_AsEncodedString(text.ptr(), "utf-8", "surrogateescape"));
  return std::string(AsText(BytesOf(bytes)));
}

nb::object ToText(std::string_view text) {
  return Owned(
      PyUnicode_DecodeUTF8(text.data(), static_cast<Py_ssize_t>(text.size()), "surrogateescape"));
}

std::vector<std::string> TextsFrom(nb::handle texts) {
  std::vector<std::string> all;
  for (const nb::handle text : texts) all.push_back(TextFrom(text));
  return all;
}

nb::list ToTexts(std::span<const std::string> texts) {
  nb::list all;
  for (const std::string& text : texts) all.append(ToText(text));
  return all;
}

Bytes BytesOf(nb::handle bytes) {
  char* data = nullptr;
  Py_ssize_t size = 0;
  if (PyBytes_AsStringAndSize(bytes.ptr(), &data, &size) != 0) throw nb::python_error();
  return {reinterpret_cast<const uint8_t*>(data), static_cast<size_t>(size)};
}

Kind KindFrom(nb::handle name) {
  for (const Kind kind : kKinds) {
    if (KindName(kind) == TextFrom(name)) return kind;
  }
  throw FileError("", InvalidArgument("there is no kind ", Quoted(TextFrom(name))).error());
}

Limits LimitsFrom(const nb::dict& options) {
  Limits limits;
  for (const auto& [name, limit] : {std::pair("max_record_bytes", &limits.max_record_bytes),
                                    {"max_implied_elements", &limits.max_implied_elements},
                                    {"max_feature_names", &limits.max_feature_names},
                                    {"max_depth", &limits.max_depth}})
    *limit = OptionAt<uint64_t>(options, name).value_or(*limit);
  return limits;
}

Allow AllowFrom(const nb::dict& options) {
  const auto has = [all = OptionAt<std::vector<std::string>>(options, "allow")](const char* name) {
    return all && std::ranges::count(*all, name) > 0;
  };
  return {has("missing-shards"), has("doubled-files"), has("unknown-features")};
}

std::optional<Compression> CompressionFrom(const nb::dict& options) {
  const std::optional<int> number = OptionAt<int>(options, "compression");
  return number ? std::optional(static_cast<Compression>(*number)) : std::nullopt;
}

FileOptions FileOptionsFrom(const nb::dict& options) {
  const auto count = [&](const char* name, uint64_t otherwise) {
    return OptionAt<uint64_t>(options, name).value_or(otherwise);
  };
  FileOptions own = {.where = OptionAt<std::string>(options, "where").value_or(""),
                     .features = OptionAt<std::vector<std::string>>(options, "features"),
                     .skip = count("skip", 0),
                     .limit = count("limit", UINT64_MAX),
                     .compression = CompressionFrom(options),
                     .limits = LimitsFrom(options),
                     .on_warning = ListenerAt(options, "on_warning"),
                     .allow = AllowFrom(options),
                     .shard = {count("shard_index", 0), count("shard_count", 1),
                               OptionAt<bool>(options, "shard_by_file").value_or(false)},
                     .threads = count("threads", 1),
                     .split_bytes = count("split_bytes", FileOptions().split_bytes),
                     .poll = SignalPoll()};
  if (const auto seed = OptionAt<uint64_t>(options, "seed"))
    own.shuffle = {*seed, OptionAt<uint64_t>(options, "buffer")};
  for (const nb::handle one : OptionAt<nb::list>(options, "declared").value_or(nb::list()))
    own.declared.push_back(DeclaredFrom(one));
  if (const auto listener = OptionAt<nb::object>(options, "on_damage")) {
    own.on_damage = [listener = Shared(*listener)](const std::string& path, const Damage& damage) {
      const nb::gil_scoped_acquire gil;
      listener.get()(
          ToException({path, {damage.code, damage.reason, damage.begin, damage.record}}));
    };
  }
  return own;
}

Shared::Shared(nb::handle object)
    : object_(object.inc_ref().ptr(), [](PyObject* last) {
        if (!nb::is_alive()) return;
        const nb::gil_scoped_acquire gil;
        Py_DECREF(last);
      }) {}

std::function<void(const std::string&)> ListenerAt(const nb::dict& options, const char* name) {
  const std::optional<nb::object> listener = OptionAt<nb::object>(options, name);
  if (!listener) return nullptr;
  return [listener = Shared(*listener)](const std::string& message) {
    const nb::gil_scoped_acquire gil;
    listener.get()(ToText(message));
  };
}

std::function<void()> SignalPoll() {
  using Clock = std::chrono::steady_clock;
  // Taking the GIL may mean a wait of 5 ms for another thread, so it is not done much more often.
  static constexpr std::chrono::milliseconds kInterval(100);
  return [thread = std::this_thread::get_id(), next = Clock::now() + kInterval]() mutable {
    if (Clock::now() < next || std::this_thread::get_id() != thread) return;
    const nb::gil_scoped_acquire gil;
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
    next = Clock::now() + kInterval;
  };
}

nb::object ToException(const FileError& error) {
  constexpr const char* kCodes[] = {"INVALID_ARGUMENT", "NOT_TFRECORD", "CORRUPT", "TRUNCATED",
                                    "MALFORMED",        "MISMATCH",     "LIMIT"};
  const Error& cause = error.error();
  return nb::module_::import_("tensorwire._errors")
      .attr("from_core")(error.code() ? kCodes[static_cast<int>(*error.code())] : "IO",
                         ToText(cause.message), ToText(error.path()), cause.record, cause.offset,
                         ToText(cause.feature.value_or("")));
}

}  // namespace tensorwire::py
