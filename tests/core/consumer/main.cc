// Reads a file into columns through the installed library.

#include <fstream>
#include <iostream>
#include <iterator>

#include "tensorwire/example/column_decoder.h"
#include "tensorwire/record/record_reader.h"

int main(int /*argc*/, char** argv) {
  std::ifstream file(argv[1], std::ios::binary);
  const std::string bytes(std::istreambuf_iterator<char>(file), {});

  tensorwire::RecordReader reader;
  reader.Push(tensorwire::AsBytes(bytes));
  reader.Close();
  tensorwire::ColumnDecoder decoder;
  while (reader.Next() == tensorwire::ReadEvent::kRecord) {
    if (!decoder.Add(reader.record()).ok()) return 1;
  }
  const tensorwire::Array columns = decoder.Finish().features;
  std::cout << columns.length << " rows of " << columns.names.size() << " features\n";
}
