// The messages of Arrow IPC, through the parts of Arrow's own reader.
//
// That reader believes any count in a file's metadata, so that one changed bit makes a billion fields,
// and it takes its codecs from a registry that the whole program shares. These subclasses bound the
// counts and use the core's codecs.

import { FrameDecoder } from "#internal";
import * as arrow from "apache-arrow";
import { DictionaryBatch as StoredDictionary } from "apache-arrow/fb/dictionary-batch";
import { Footer } from "apache-arrow/fb/footer";
import { Message as StoredMessage } from "apache-arrow/fb/message";
import { RecordBatch as StoredBatch } from "apache-arrow/fb/record-batch";
import { Schema as StoredSchema } from "apache-arrow/fb/schema";
import {
  type BufferRegion,
  DictionaryBatch,
  RecordBatch as BatchHeader,
} from "apache-arrow/ipc/metadata/message";
import { VectorLoader } from "apache-arrow/visitor/vectorloader";
import { ByteBuffer } from "flatbuffers";

class BoundedBuffer extends ByteBuffer {
  /** Vectors may be shared, so a small buffer could otherwise stand for a huge tree. */
  private itemsLeft = 4 * this.capacity();

  override __vector_len(offset: number): number {
    const length = super.__vector_len(offset);
    if (length < 0 || (this.itemsLeft -= length) < 0) throw new RangeError();
    return length;
  }
}

function headerOf(message: StoredMessage): unknown {
  const [type, version] = [message.headerType(), message.version()];
  const header = <T>(empty: T): T => message.header(empty) as T;
  if (type === arrow.MessageHeader.Schema)
    return arrow.Schema.decode(header(new StoredSchema()), new Map(), version);
  if (type === arrow.MessageHeader.RecordBatch)
    return BatchHeader.decode(header(new StoredBatch()), version);
  if (type === arrow.MessageHeader.DictionaryBatch)
    return DictionaryBatch.decode(header(new StoredDictionary()), version);
  throw new RangeError();
}

export class MessageReader extends arrow.AsyncMessageReader {
  /** Goes past the first bytes of the file format, after which it is a stream. Returns whether it is that. */
  async skipMagic(): Promise<boolean> {
    const isFile = Buffer.from((await this.source.peek(6)) ?? []).toString() === "ARROW1";
    if (isFile) await this.source.read(8);
    return isFile;
  }

  protected override async readMetadata(size: number): Promise<IteratorResult<arrow.Message>> {
    const bytes = size > 0 ? await this.source.read(size) : null;
    if (bytes?.length !== size) throw new RangeError();
    const stored = StoredMessage.getRootAsMessage(new BoundedBuffer(bytes));
    const [length, version] = [stored.bodyLength(), stored.version()];
    return { value: new arrow.Message(length, version, stored.headerType(), headerOf(stored)) };
  }
}

/** Where a message is in a file. */
export interface Block {
  begin: number;
  body: number;
  end: number;
}

export function readFooter(bytes: Uint8Array): {
  schema: arrow.Schema;
  dictionaries: Block[];
  batches: Block[];
} {
  const footer = Footer.getRootAsFooter(new BoundedBuffer(bytes));
  const blocks = (length: number, at: (i: number) => ReturnType<Footer["dictionaries"]>): Block[] =>
    Array.from({ length }, (_, i) => {
      const block = at(i)!;
      const begin = Number(block.offset());
      const body = begin + block.metaDataLength();
      const end = body + Number(block.bodyLength());
      if (!(begin >= 0 && body > begin && end >= body)) throw new RangeError();
      return { begin, body, end };
    });
  return {
    schema: arrow.Schema.decode(footer.schema()!, new Map(), footer.version()),
    dictionaries: blocks(footer.dictionariesLength(), (i) => footer.dictionaries(i)),
    batches: blocks(footer.recordBatchesLength(), (i) => footer.recordBatches(i)),
  };
}

/** A compressed buffer begins with its plain size, or with -1 if it is stored as it is. */
function decompressed(stored: Uint8Array, decoder: FrameDecoder): Uint8Array {
  const size = Number(
    new DataView(stored.buffer, stored.byteOffset, stored.length).getBigInt64(0, true),
  );
  if (size === -1) return stored.subarray(8);
  const pieces: Uint8Array[] = [];
  let found = 0;
  for (const piece of decoder.decode(stored.subarray(8), true)) {
    if ((found += piece.length) > size) break;
    pieces.push(piece);
  }
  if (found !== size) throw new RangeError();
  // Arrow views the result as wider numbers, so it must begin its own memory.
  const plain = new Uint8Array(size);
  pieces.reduce((at, piece) => (plain.set(piece, at), at + piece.length), 0);
  return plain;
}

class Loader extends VectorLoader {
  private buffersLeft;
  private readonly decoder;

  constructor(
    header: BatchHeader,
    body: Uint8Array,
    dictionaries: Map<number, arrow.Vector>,
    version: arrow.MetadataVersion,
  ) {
    super(body, header.nodes, header.buffers, dictionaries, version, header.variadicBufferCounts);
    this.buffersLeft = header.buffers.length;
    const codec = header.compression?.type === arrow.CompressionType.ZSTD ? "zstd" : "lz4";
    this.decoder = header.compression ? new FrameDecoder(codec) : undefined;
  }

  load(types: (arrow.Field | arrow.DataType)[]): arrow.Data[] {
    try {
      return this.visitMany(types) as arrow.Data[];
    } finally {
      this.decoder?.delete();
    }
  }

  protected override nextBufferRange(): BufferRegion {
    if (this.buffersLeft-- === 0) throw new RangeError();
    return super.nextBufferRange();
  }

  protected override readData(type: arrow.DataType, region = this.nextBufferRange()): Uint8Array {
    const stored = super.readData(type, region);
    if (region.offset < 0 || stored.length !== region.length) throw new RangeError();
    return this.decoder && stored.length > 0 ? decompressed(stored, this.decoder) : stored;
  }
}

/** Decodes the messages that follow one schema. */
export class BatchDecoder {
  private readonly dictionaries = new Map<number, arrow.Vector>();

  constructor(private readonly schema: arrow.Schema) {}

  /** A struct of the columns, or nothing if the message is a dictionary. */
  async read(message: arrow.Message, reader: MessageReader): Promise<arrow.Data | undefined> {
    const { schema, dictionaries } = this;
    const body = await reader.readMessageBody(message.bodyLength);
    const load = (header: BatchHeader, types: (arrow.Field | arrow.DataType)[]): arrow.Data[] =>
      new Loader(header, body, dictionaries, schema.metadataVersion).load(types);
    if (message.isRecordBatch()) {
      const header = message.header();
      const children = load(header, schema.fields);
      if (children.some(({ length }) => length !== header.length)) throw new RangeError();
      const type = new arrow.Struct(schema.fields);
      return arrow.makeData({ type, length: header.length, children });
    }
    if (!message.isDictionaryBatch()) throw new RangeError();
    const { id, isDelta, data } = message.header();
    const earlier = (isDelta && dictionaries.get(id)?.data) || [];
    const pieces = [...earlier, ...load(data, [schema.dictionaries.get(id)!])];
    dictionaries.set(id, new arrow.Vector(pieces));
    return undefined;
  }
}
