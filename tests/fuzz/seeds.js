// Writes each fuzzer's first inputs, from the samples and TensorFlow's recorded answers.
// Usage: node seeds.js FOLDER

import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { deflateSync, gzipSync } from "node:zlib";
import { decodeExample, readRecords, sparseSlices, sparseTensor } from "tensorwire";
import { npy } from "../package/arrays.js";
import { double, event, FIRST_EVENT, integer, simple } from "../package/events.js";
import { hadoopSnappy, tensorflowSnappy } from "../package/snappy.js";
import {
  ABC,
  bytes,
  collect,
  example,
  field,
  flip,
  floats,
  frames,
  ints,
  sample,
  strings,
} from "../package/support.js";
import { fromBase64, readVectors } from "../package/vectors.js";

const joined = (...pieces) => bytes(...pieces.flatMap((piece) => ["~~~~", piece]).slice(1));
const firstOf = (name) => collect(readRecords(sample(name), { limit: 2 }));

/** Each input of a file of vectors, as the strings in it that are base64. */
const inputsOf = (name, key) =>
  readVectors(name).map(({ input }) =>
    [input[key].values ?? input[key]]
      .flat(9)
      .filter((value) => typeof value === "string")
      .map(fromBase64),
  );

const [weather, walks, sparse, shapes] = await Promise.all(
  ["weather", "walks", "sparse", "shapes"].map(firstOf),
);
const files = [ABC, flip(ABC, 20), flip(ABC, 32), frames([ABC, "", ABC]), frames(weather)];
const examples = [weather, walks, ...inputsOf("example_decode", "bytes")].map((r) => joined(...r));
const tensors = inputsOf("parse_tensor", "bytes").flat();
const triples = inputsOf("deserialize_many_sparse", "serialized");

/** One byte, as a part of a Riegeli chunk. */
const zstdOf = (byte) => bytes([1, 0x28, 0xb5, 0x2f, 0xfd, 0x20, 1, 9, 0, 0, byte]);

const SEEDS = {
  frames: files,
  array_record: [
    joined("s\0\0", bytes("r", [2, 3, 0, 2, 1, 2], "abc"), "p\0\0\0\0"),
    bytes("r", [1, 1], "s", [4, 1, 1, 0, 1, 1, 1, 0], "a"),
    bytes("r", [1, 1], "z", [11], zstdOf(1), zstdOf(97)),
    bytes("r", [2, 14, 0, 2, 8, 6], field(1, [8, 1, 16, 1, 24, 1]), [8, 64, 16, 1, 24, 1]),
  ],
  inflate: files.flatMap((file) => [
    gzipSync(file),
    deflateSync(file),
    bytes(gzipSync(file), gzipSync(ABC)),
  ]),
  snappy: files.flatMap((file) => [tensorflowSnappy(file, 30), hadoopSnappy(file, 30)]),
  example: examples,
  message: [
    joined(
      FIRST_EVENT,
      event(
        1.7e9,
        1,
        simple("a", 1),
        field(1, field(1, "b"), field(8, tensors[0]), field(9, field(1, field(1, "scalars")))),
      ),
    ),
    bytes(
      double(1, 1),
      integer(14, 1),
      field(11, integer(3, 1)),
      field(22, field(1, "k"), field(2)),
      field(23, field(1)),
      field(24, tensors[0]),
    ),
    bytes(...weather.map((one) => field(1, one)), field(2, weather[0])),
    example({
      a: ints(0, 1),
      b: floats(1, 2),
      c: strings([0, 1]),
      d: strings(deflateSync("abcd")),
      x: strings([0, 0, 0, 255]),
      x_shape: ints(2),
    }),
  ],
  payload: [...examples, ...tensors, sparse[0], "plain text"],
  tensor: [...tensors, decodeExample(sparse[0]).counts[0]],
  sparse: triples.map((row) => joined(...row)),
  checkpoint: [
    sparseSlices(sparseTensor([[0]], [1], [2]))
      .iterator()
      .save(),
  ],
  key: [
    ':, "temperature", ::-1',
    "-1, position, 1:, 0",
    "..., None",
    "0:9:2, 'move', :, :1",
  ].flatMap((key) => [joined(key, ...weather), joined(key, ...walks)]),
  profile: [
    ...examples,
    joined(...shapes),
    sparse[0],
    ...triples.slice(0, 30).map((row) => example({ t: strings(...row) })),
  ],
  query: [
    "day > 3 and not (sky = 'fog' or `rain_mm` is null)",
    "all(temperature between -1.5e1 and 20) | len(move) in (2, 3, 'a')",
    'contains(sky, "\\x63l") && size(station) <> number(day) && position[-1][0] <= temperature[1]',
    "case sky when 'fog' then -day // 2 else (day + 1) % 7 * 0.5 end > len(sky) / 3",
    "case when position > 0 and any(move = 'west') then position - 1 end",
    "any(isnan(temperature)) or 0 < day <= 9007199254740993 and move is not null",
  ].flatMap((where) => examples.slice(0, 20).map((records) => joined(where, records))),
  csv: [
    '1,"a ""b""\r\nc"\r\n\r\n-2.5e3,\'=x\n',
    '"[[1],null]","[{""base64"":""/w==""}]"\nNA,$5',
    '"1.000,5",TRUE\n',
    "-1234567890.0123456",
  ].flatMap((rows) =>
    [0x40, 0x81, 0x82, 0xc0, 0xd2].flatMap((type) =>
      [0, 9].map((dialect) => bytes([dialect, type, type], rows)),
    ),
  ),
  json: [
    '{"a":[1,2.5,NaN],"b":"\\ud83d\\ude00"}\n{"b":{"base64":"/w=="},"a":null}',
    '[{"o":[{"a":1,"o":[{"a":2},null]},{}]}, {"context":{"a":1},"featureLists":{"b":[[1],2]}}]',
    '{"features":{"feature":{"a":{"int64List":{"value":["1"]}},"b":{"bytes_list":{"value":["YQ=="]}}}}} "YQ"',
    '{"context":null,"featureLists":{"featureList":{"a":{"feature":[{"floatList":{"value":[1]}}]}}}}',
    '{"v":1,"x":[2,{}],"m":[{"a":true}]}',
  ].flatMap((text) =>
    [0, 3, 4].flatMap((options) => [0, 0x11].map((type) => bytes([options, type, 0x12], text))),
  ),
  // Options, and then a shape and a type for each node; each node has three buffers.
  arrow: [
    ...Array.from({ length: 21 }, (_, i) =>
      joined(
        [0, 2, 6 + i],
        [1],
        new Uint8Array(32).map((_, at) => (at % 4 === 0 ? at / 4 : 0)),
        "abcdefgh",
      ),
    ),
    ...[0, 2, 3].map((list) =>
      joined(
        [8, 1, list, 2, 4, 2, 8, 2, 8],
        "",
        [0, 0, 0, 0, 2, 0, 0, 0],
        "",
        "",
        "",
        "",
        "",
        "ab",
        "",
        [1],
        "cd",
      ),
    ),
    joined([0, 0xc2, 8, 2, 15], "", [1, 0], "", "", [0, 0, 0, 0, 1, 0, 0, 0, 2, 0, 0, 0], "ab"),
  ],
  matrix: [
    ...[
      "coordinate real general\n2 3 2\n2 1 .5\n1 3 -1e3\n",
      "coordinate complex hermitian\n% c\n2 2 1\n2 1 1 2\n",
      "array integer skew-symmetric\n2 2\n7\n",
      "coordinate pattern symmetric\n2 2 2\n2 1\n2 1\n",
    ].map((text) => bytes([0], `%%MatrixMarket matrix ${text}`)),
    bytes([1], "1,2 qid:3 4:0.5 1:2 4:1 # c\r\n-1.5\n"),
    ...["csr", "csc", "coo"].map((format) =>
      bytes(
        [2],
        joined(
          npy("|S3", [], format),
          npy("|i1", [2], [2, 2]),
          npy("<f2", [3], "abcdef"),
          npy("|i1", [3], [0, 1, 1]),
          npy("|u1", [3], [0, 1, format === "coo" ? 1 : 3]),
        ),
      ),
    ),
    ...["|b1", ">i2", "<f8", "<c8", "|S2"].map((type) =>
      bytes([3], npy(type, [2, 1, 2], "abcdefgh".repeat(4).slice(0, 4 * type[2]), true)),
    ),
    bytes([3], npy("<U1", [1], [0xe9, 0, 0, 0])),
  ],
  schema: [
    joined(
      "day BIGINT NOT NULL, `sky` STRING, temperature VECTOR, rain_mm DECIMAL(9,2)",
      ...weather,
    ),
    joined("struct<walk:int,move:array<array<binary>>,position:array<array<double>>>", ...walks),
  ],
};

for (const [name, seeds] of Object.entries(SEEDS)) {
  const folder = join(process.argv[2], name);
  mkdirSync(folder, { recursive: true });
  seeds.forEach((seed, i) => writeFileSync(join(folder, `seed-${i}`), seed));
}
