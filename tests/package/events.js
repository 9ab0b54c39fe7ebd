// Events, built from the field numbers of event.proto and summary.proto.

import { bytes, field, varint } from "./support.js";

export const double = (number, value) =>
  bytes(varint(number * 8 + 1), Float64Array.of(value).buffer);
export const float = (number, value) =>
  bytes(varint(number * 8 + 5), Float32Array.of(value).buffer);
export const integer = (number, value) => bytes(varint(number * 8), varint(value));

export const simple = (tag, value) => field(1, field(1, tag), float(2, value));
export const event = (time, step, ...values) =>
  bytes(double(1, time), integer(2, step), field(5, ...values));
export const FIRST_EVENT = bytes(double(1, 1.7e9), field(3, "brain.Event:2"));
