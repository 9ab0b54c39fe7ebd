// Uses its own protobuf, of another version than the library's, and the library's, in one program.

#include <google/protobuf/wrappers.pb.h>

#include <iostream>

#include "tensorwire/file/read.h"
#include "tensorwire/file/write.h"

int main() {
  GOOGLE_PROTOBUF_VERIFY_VERSION;
  google::protobuf::StringValue message;
  message.set_value("ours");
  tensorwire::FileWriter writer("own.tfrecord");
  // Two Examples in a row are one, which the library has its own protobuf merge.
  writer.Write(
      tensorwire::ExampleBuilder().Int64s("a", {7}).Serialize() +
      tensorwire::ExampleBuilder().Strings("b", {message.SerializeAsString()}).Serialize());
  writer.Close();
  for (const auto& example : tensorwire::ReadExamples("own.tfrecord")) {
    google::protobuf::StringValue back;
    back.ParseFromString(std::string(example.Strings("b")[0]));
    std::cout << "protobuf " << GOOGLE_PROTOBUF_VERSION / 1000 << " " << back.value() << " "
              << example.Int64s("a")[0] << "\n";
  }
}
