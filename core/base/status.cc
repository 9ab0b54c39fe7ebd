#include "tensorwire/base/status.h"

namespace tensorwire {

Status::Status(Error error) : error_(new Error(std::move(error))) {}

void Status::Release::operator()(Error* error) const { delete error; }

Status Status::WithFeature(std::string_view name) && {
  error_->feature = name;
  return std::move(*this);
}

Status Status::WithRecord(uint64_t record) && {
  error_->record = record;
  return std::move(*this);
}

Status Status::WithOffset(uint64_t offset) && {
  error_->offset = offset;
  return std::move(*this);
}

Status Status::WithPlace(const Place& place) && {
  error_->record = place.record;
  if (place.offset != Place::kNoOffset) error_->offset = place.offset;
  error_->file = place.file;
  return std::move(*this);
}

Status FailWith(Code code, std::initializer_list<TextPiece> message) {
  return Status(Error{code, Join(message)});
}

}  // namespace tensorwire
