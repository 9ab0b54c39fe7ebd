// A page that uses the library, and reports "400,199".

export const PAGE = '<!doctype html><script type="module" src="/main.js"></script>';

export const script = (library, file, report) => `
  import { countRecords, init, readBatches } from "${library}";
  async function main() {
    await init();
    const blob = await (await fetch("${file}")).blob();
    const gzipped = blob.stream().pipeThrough(new CompressionStream("gzip"));
    for await (const { columns } of readBatches(blob))
      return (await countRecords([blob, gzipped])) + "," + columns.day.values[199];
  }
  main().catch(String).then(${report});`;
