// Passes over a data set, and jumps into it. Python must not use one object on two threads at once.

#include "tensorwire/file/reading.h"

#include "decoders.h"
#include "tensorwire/file/file_index.h"
#include "tensorwire/file/known_kinds.h"
#include "tensorwire/pipeline/payload_sinks.h"

namespace tensorwire::py {
namespace {

// Few enough that their objects are still in the CPU's cache when they are used.
constexpr BatchSize kSomeRecords = {32, 256 << 10};

Decoding DecodingOf(const Paths& paths, FileOptions& options, const nb::dict& given) {
  Decoding decoding = {.shapes = {.limits = options.limits}, .specs = SpecsAt(given)};
  if (decoding.specs) options.features.reset();
  if (decoding.specs) return decoding;
  decoding.shapes.declared = DeclaredFor(paths, options);
  decoding.shapes.finds_tensors = OptionAt<bool>(given, "tensors").value_or(false);
  decoding.features = options.features;
  return decoding;
}

// A Reading, and what its sinks refer to.
struct Pass {
  Pass(const Paths& paths, const nb::dict& given)
      : options(FileOptionsFrom(given)), decoding(DecodingOf(paths, options, given)) {}

  std::optional<ReadOutput> Next() {
    return WithoutGil([&] { return reading->Next(); });
  }

  FileOptions options;
  Decoding decoding;
  size_t rows = 0;
  std::optional<Reading> reading;
};

template <typename S>
std::shared_ptr<void> TakeOutput(Sink& sink) {
  return std::make_shared<decltype(std::declval<S>().Finish())>(static_cast<S&>(sink).Finish());
}

class Records {
 public:
  // Without `decodes` they are the payloads.
  Records(const Paths& paths, const nb::dict& given, bool decodes)
      : pass_(std::make_unique<Pass>(paths, given)), decodes_(decodes) {
    const auto make_sink = [&decoding = pass_->decoding, decodes]() -> std::unique_ptr<Sink> {
      if (decodes) return std::make_unique<RecordDecoder>(decoding, kSomeRecords);
      return std::make_unique<PayloadCollector>(BatchSize{1024, kSomeRecords.bytes});
    };
    pass_->options.threads = 1;
    if (!decodes) pass_->options.features.reset();
    pass_->reading.emplace(
        paths, pass_->options,
        ReadJob{make_sink, decodes ? TakeOutput<RecordDecoder> : TakeOutput<PayloadCollector>});
  }

  // Empty after the last.
  nb::object Next() {
    const std::optional<ReadOutput> output = pass_->Next();
    if (output && !decodes_) return ToBytesList(output->as<Array>(), 0, output->as<Array>().length);
    nb::list records;
    if (output) converter_.Append(std::move(output->as<DecodedRecords>()), records);
    return records;
  }

 private:
  OfThisProcess<Pass> pass_;
  bool decodes_;
  RecordConverter converter_;
};

// glibc gives the top of its heap back to the system as soon as that is free, and then each batch
// of images pays for new pages. It stops that for twice the size of any large block that has been
// freed, as happens anyway in a program that works with large arrays.
void KeepHeapPages() {
  void* volatile block = std::malloc(16 << 20);
  std::free(block);
}

class Batches {
 public:
  Batches(const Paths& paths, const nb::dict& given, size_t rows)
      : pass_(std::make_unique<Pass>(paths, given)) {
    KeepHeapPages();
    pass_->rows = rows;
    const auto make_sink = [&decoding = pass_->decoding, &rows = pass_->rows] {
      return std::make_unique<BatchDecoder>(decoding, rows);
    };
    pass_->reading.emplace(paths, pass_->options,
                           ReadJob{make_sink, TakeOutput<BatchDecoder>, nullptr, rows});
  }

  // None after the last. Only on one thread may a batch have other `rows` than the first.
  nb::object Next(size_t rows) {
    if (fault_) std::rethrow_exception(fault_);
    if (pass_->options.threads == 1) pass_->rows = rows;
    const std::optional<ReadOutput> output = pass_->Next();
    if (!output) return nb::none();
    auto& batch = output->as<DecodedBatch>();
    if (pass_->options.threads > 1) kinds_.Check(batch.columns, pass_->reading->path(*output, 0));
    if (batch.parsed && !batch.parsed->fault.ok()) {
      // It is thrown once the rows before it have been given.
      const Error& error = batch.parsed->fault.error();
      fault_ = std::make_exception_ptr(
          FileError(pass_->reading->path(*output, error.file.value_or(0)), error));
      if (batch.parsed->rows == 0) return Next(rows);
    }
    return ToObjects(std::move(batch));
  }

 private:
  OfThisProcess<Pass> pass_;
  KnownKinds kinds_;
  std::exception_ptr fault_;
};

class Cursor {
 public:
  Cursor(const Paths& paths, const nb::dict& given, std::shared_ptr<const FileIndex> index)
      : pass_(paths, given),
        size_(static_cast<int64_t>(index->size())),
        cursor_(std::move(index)),
        decoder_({.features = pass_.options.features, .limits = pass_.options.limits},
                 pass_.decoding, kSomeRecords) {}

  nb::list Decoded(const std::vector<uint64_t>& numbers) {
    nb::list records;
    for (size_t next = 0; next < numbers.size();) {
      std::exception_ptr failure;
      DecodedRecords decoded = WithoutGil([&] {
        try {
          do Add(numbers[next++]);
          while (next < numbers.size() && !decoder_.Full());
        } catch (...) {
          failure = std::current_exception();  // The converter must still learn of new names.
        }
        return decoder_->Finish();
      });
      converter_.Append(std::move(decoded), records);
      if (failure) std::rethrow_exception(failure);
    }
    return records;
  }

  nb::object RecordAt(int64_t key) { return Decoded({NumberOf(key)})[0]; }

  nb::object PayloadAt(int64_t key) {
    return ToBytes(WithoutGil([&] { return cursor_.Read(NumberOf(key)); }).payload);
  }

  bool IsOfThisProcess() const { return forks_ == forks; }

  // From the end, if it is negative.
  uint64_t NumberOf(int64_t key) const {
    if (key < -size_ || key >= size_)
      throw nb::index_error(StrCat("there is no record ", key, " among ", size_).c_str());
    return key < 0 ? key + size_ : key;
  }

 private:
  void Add(uint64_t number) {
    pass_.options.poll();
    const Record record = cursor_.Read(number);
    if (Status status = decoder_.Add(record); !status.ok())
      Require(std::move(status).WithPlace(record.place), cursor_.path(record.place));
  }

  Pass pass_;
  unsigned forks_ = forks;
  int64_t size_;
  RecordCursor cursor_;
  PipelineTo<RecordDecoder> decoder_;
  RecordConverter converter_;
};

std::shared_ptr<FileIndex> MakeIndex(const Paths& paths, const nb::dict& given, nb::handle saved) {
  const FileOptions options = FileOptionsFrom(given);
  if (!saved.is_none()) return std::make_shared<FileIndex>(paths, options, BytesOf(saved));
  return WithoutGil([&] { return std::make_shared<FileIndex>(paths, options); });
}

}  // namespace

void BindReading(nb::module_& module) {
  nb::class_<Records>(module, "Records")
      .def(nb::init<const Paths&, const nb::dict&, bool>())
      .def("next", &Records::Next);
  nb::class_<Batches>(module, "Batches")
      .def(nb::init<const Paths&, const nb::dict&, size_t>())
      .def("next", &Batches::Next);
  nb::class_<FileIndex>(module, "Index")
      .def_static("make", &MakeIndex, nb::arg(), nb::arg(), nb::arg().none())
      .def_prop_ro("size", &FileIndex::size)
      .def("save", [](const FileIndex& index) { return ToBytes(index.Save().bytes()); })
      .def("share_sizes", &FileIndex::ShareSizes, nb::call_guard<nb::gil_scoped_release>());
  nb::class_<Cursor>(module, "Cursor")
      .def(nb::init<const Paths&, const nb::dict&, std::shared_ptr<FileIndex>>())
      .def("decoded", &Cursor::Decoded)
      .def("record", &Cursor::RecordAt)
      .def("number", &Cursor::NumberOf)
      .def("is_of_this_process", &Cursor::IsOfThisProcess)
      .def("payload", &Cursor::PayloadAt);
  module.def("check_specs", [](const nb::dict& options) { SpecsAt(options); });
}

}  // namespace tensorwire::py
