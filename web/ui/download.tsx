import { proxy } from "comlink";
import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";
import { messageOf } from "../shared/format.js";
import type { ExportFormat } from "../worker/export.js";
import { Failure, Progress } from "./controls.js";
import { useReader } from "./hooks.js";

const KEEP_MILLISECONDS = 60_000;

/** A button that saves records. Without a range of the table, it saves every intact one. */
export function Download(props: {
  range?: [begin: number, end: number] | undefined;
  format: ExportFormat;
  /** The file's name, without an ending. */
  name: string;
  disabled?: boolean;
  children: ComponentChildren;
}): JSX.Element {
  const reader = useReader();
  const [state, setState] = useState<{
    share?: number | undefined;
    busy?: boolean;
    error?: string;
  }>({});
  const save = async (): Promise<void> => {
    setState({ busy: true });
    try {
      const onProgress = proxy((share: number | undefined) =>
        setState((now) => ({ ...now, share })),
      );
      const href = URL.createObjectURL(await reader.export(props.range, props.format, onProgress));
      Object.assign(document.createElement("a"), {
        href,
        download: `${props.name}.${props.format}`,
      }).click();
      setTimeout(() => URL.revokeObjectURL(href), KEEP_MILLISECONDS);
      setState({});
    } catch (error) {
      setState((error as Error).name === "AbortError" ? {} : { error: messageOf(error) });
    }
  };
  if (state.busy)
    return (
      <Progress label="Saving" share={state.share} onCancel={() => void reader.cancel("export")} />
    );
  return (
    <>
      <button disabled={props.disabled} onClick={() => void save()}>
        {props.children}
      </button>
      <Failure error={state.error} />
    </>
  );
}

export const stemOf = (names: string[]): string =>
  names[0]!.replace(/(\.(tfrecords?|tfr|gz|zz|zlib))+$/i, "");
