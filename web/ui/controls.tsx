// Small controls that several views use.

import type { ComponentChildren, JSX } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { count } from "../shared/format.js";
import { clamp } from "./hooks.js";

export function Tabs<T extends string>(props: {
  label: string;
  choices: readonly T[];
  value: T;
  onChange: (value: T) => void;
}): JSX.Element {
  return (
    <div class="tabs" role="group" aria-label={props.label}>
      {props.choices.map((choice) => (
        <button
          key={choice}
          aria-pressed={choice === props.value}
          onClick={() => props.onChange(choice)}
        >
          {choice}
        </button>
      ))}
    </div>
  );
}

/** Chooses a number from 0 up to, and without, `total`, of the same type as that. */
export function Stepper<T extends number | bigint>(props: {
  label: string;
  value: T;
  total: T;
  /** What 0 is shown as. */
  first?: number;
  hasSlider?: boolean;
  onChange: (value: T) => void;
}): JSX.Element {
  const { label } = props;
  const [value, last, first] = [
    BigInt(props.value),
    BigInt(props.total) - 1n,
    BigInt(props.first ?? 0),
  ];
  const set = (next: bigint): void => {
    const within = clamp(next, 0n, last);
    props.onChange((typeof props.total === "number" ? Number(within) : within) as T);
  };
  return (
    <span class={props.hasSlider ? "stepper sliding" : "stepper"}>
      <span class="muted">{label}</span>
      <button
        aria-label={`Previous ${label}`}
        disabled={value <= 0}
        onClick={() => set(value - 1n)}
      >
        ‹
      </button>
      <input
        inputMode="numeric"
        aria-label={label}
        value={String(value + first)}
        style={{ width: `${String(value + first).length + 3}ch` }}
        onInput={({ currentTarget }) => {
          const digits = currentTarget.value.replace(/[\s,_]/g, "");
          if (/^\d+$/.test(digits)) set(BigInt(digits) - first);
        }}
      />
      <button aria-label={`Next ${label}`} disabled={value >= last} onClick={() => set(value + 1n)}>
        ›
      </button>
      <span class="muted">of {count(props.total)}</span>
      {props.hasSlider && (
        <input
          type="range"
          aria-label={`Slide through each ${label}`}
          max={Number(last)}
          value={Number(value)}
          onInput={({ currentTarget }) => set(BigInt(currentTarget.value))}
        />
      )}
    </span>
  );
}

export function Choice<T extends string>(props: {
  label: string;
  choices: [value: T, text: string][];
  value: T;
  onChange: (value: T) => void;
}): JSX.Element {
  return (
    <label>
      {props.label}
      <select
        aria-label={props.label}
        value={props.value}
        onChange={(event) => props.onChange(event.currentTarget.value as T)}
      >
        {props.choices.map(([value, text]) => (
          <option key={value} value={value}>
            {text}
          </option>
        ))}
      </select>
    </label>
  );
}

export function Toggle(props: {
  label: string;
  value: boolean;
  onChange: (value: boolean) => void;
}): JSX.Element {
  return (
    <label>
      <input type="checkbox" checked={props.value} onChange={() => props.onChange(!props.value)} />
      <bdi>{props.label}</bdi>
    </label>
  );
}

export const Search = ({
  label,
  onSearch,
}: {
  label: string;
  onSearch: (text: string) => void;
}): JSX.Element => (
  <input
    type="search"
    aria-label={label}
    placeholder={label}
    onInput={(event) => onSearch(event.currentTarget.value)}
  />
);

export function Flag({ problems }: { problems: string[] }): JSX.Element | null {
  if (problems.length === 0) return null;
  return (
    <span class="flag" role="img" aria-label={problems.join(" ")} title={problems.join("\n")}>
      !
    </span>
  );
}

export function Notice(props: {
  tone: "error" | "warning" | "plain";
  onClose?: () => void;
  children: ComponentChildren;
}): JSX.Element {
  return (
    <div class={`notice ${props.tone}`} role={props.tone === "error" ? "alert" : "status"}>
      {props.children}
      {props.onClose && (
        <button class="dismiss" aria-label="Dismiss" title="Dismiss" onClick={props.onClose} />
      )}
    </div>
  );
}

export const Failure = ({ error }: { error: string | undefined }): JSX.Element | null =>
  error === undefined ? null : <Notice tone="error">{error}</Notice>;

export function Progress(props: {
  label: string;
  share: number | undefined;
  onCancel: () => void;
}): JSX.Element {
  return (
    <span class="progress">
      {props.label}
      <progress
        aria-label={props.label}
        {...(props.share !== undefined && { value: props.share })}
      />
      <button onClick={props.onCancel}>Cancel</button>
    </span>
  );
}

export function Facts({ facts }: { facts: Record<string, string> }): JSX.Element {
  return (
    <dl class="facts">
      {Object.entries(facts).map(([name, value]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

export function Pixels(props: {
  image: ImageBitmap | ImageData;
  class: string;
  label?: string;
}): JSX.Element {
  const { image, label } = props;
  const canvas = useRef<HTMLCanvasElement>(null);
  useLayoutEffect(() => {
    const context = canvas.current!.getContext("2d")!;
    context.clearRect(0, 0, image.width, image.height);
    if (image instanceof ImageData) context.putImageData(image, 0, 0);
    else context.drawImage(image, 0, 0);
  }, [image]);
  const meaning = label ? ({ role: "img", "aria-label": label } as const) : { "aria-hidden": true };
  return (
    <canvas
      ref={canvas}
      class={props.class}
      width={image.width}
      height={image.height}
      {...meaning}
    />
  );
}

export function Sound({ audio, label }: { audio: Blob; label: string }): JSX.Element {
  const [address, setAddress] = useState<string>();
  useEffect(() => {
    const made = URL.createObjectURL(audio);
    setAddress(made);
    return () => URL.revokeObjectURL(made);
  }, [audio]);
  return <audio controls src={address} aria-label={label} />;
}

/** The first of many items, and a button for more. */
export function Some<T>(props: {
  items: ArrayLike<T>;
  step: number;
  children: (item: T, index: number) => ComponentChildren;
}): JSX.Element {
  const [shown, setShown] = useState(props.step);
  const { items } = props;
  return (
    <>
      {Array.from({ length: Math.min(shown, items.length) }, (_, i) =>
        props.children(items[i]!, i),
      )}
      {shown < items.length && (
        <button class="link" onClick={() => setShown(shown * 4)}>
          {count(items.length - shown)} more…
        </button>
      )}
    </>
  );
}

export function Form(props: {
  label: string;
  class?: string;
  onSubmit: (field: (name: string) => string) => void;
  children: ComponentChildren;
}): JSX.Element {
  return (
    <form
      aria-label={props.label}
      class={props.class}
      onSubmit={(event) => {
        event.preventDefault();
        const data = new FormData(event.currentTarget);
        props.onSubmit((name) => (data.get(name) as string | null) ?? "");
      }}
    >
      {props.children}
    </form>
  );
}
