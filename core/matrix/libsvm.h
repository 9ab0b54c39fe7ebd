// Reads the libsvm format, a line at a time: LABEL [qid:N] INDEX:VALUE ... [# comment]. A first
// pass over all the files finds what their records must share.

#pragma once

#include "tensorwire/matrix/line_reader.h"
#include "tensorwire/matrix/matrix_rows.h"

namespace tensorwire {

struct LibsvmLayout {
  int64_t width = 0;            // The largest index plus one,
  bool is_width_given = false;  // unless the user has said otherwise.
  bool has_float_labels = false;
  bool has_qid = false;
};

class LibsvmReader {
 public:
  // With `only_surveys` it widens the layout and makes no records.
  LibsvmReader(const LibsvmLayout& layout, bool only_surveys, const MatrixOptions& options);

  // The frames of the lines that this piece completes.
  Result<Array> Read(std::string_view piece, bool is_last);
  const LibsvmLayout& layout() const { return layout_; }
  const std::string& note() { return encoder_.rounder().note(); }

 private:
  Status ReadLine(std::string_view line);
  Status ReadLabels(std::string_view word);
  Status ReadEntry(Words& words);

  LibsvmLayout layout_;
  bool only_surveys_;
  LineReader lines_;
  MatrixRowEncoder encoder_;
  SparseRow row_;
  ListBuilder label_lists_;
  ValuesBuilder labels_;
  ListBuilder qid_lists_;
  ValuesBuilder qids_;
};

}  // namespace tensorwire
