// Images or tensors as a dense grid, with their labels and boxes.

import type { JSX } from "preact";
import { useEffect, useId, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { count, nameOf } from "../shared/format.js";
import type { Columns, Status, Tile, TileChoice } from "../shared/model.js";
import { Choice, Failure, Flag, Pixels, Tabs } from "./controls.js";
import { DetailPane } from "./detail-pane.js";
import { clamp, useReader, useSize } from "./hooks.js";
import { BoxOutline } from "./image-view.js";
import { useKept } from "./kept.js";
import { PagedStore } from "./paged-store.js";
import type { Shown } from "./shown.js";
import { GoTo } from "./toolbar.js";
import { only } from "./virtual-grid.js";
import { useVirtualRows } from "./virtual-rows.js";

const SIDES = { Small: 84, Medium: 140, Large: 240 };
const [GAP, CAPTION] = [6, 20];
/** For the pictures that are kept, out of view too. */
const MOST_PIXELS = 2 ** 22;
const USUAL_CAPTIONS = [/class\/text$/, /^label$/, /label/i, /class|caption|instruction/i, /name/i];

function TileView({ tile, side }: { tile: Tile; side: number }): JSX.Element {
  const { picture, boxes, caption } = tile;
  const scale = picture ? side / Math.max(picture.width, picture.height) : 0;
  return (
    <>
      <div class="frame" style={{ height: `${side}px` }}>
        {picture && (
          <div
            class={scale >= 2 ? "image enlarged" : "image"}
            style={{ width: `${picture.width * scale}px` }}
          >
            <Pixels class="stored" image={picture} />
            {boxes.map((box, i) => (
              <BoxOutline key={i} box={box} />
            ))}
          </div>
        )}
      </div>
      <div class="caption" title={caption}>
        <Flag problems={tile.problems} />
        <bdi>{caption}</bdi> <span class="muted">#{count(tile.number)}</span>
      </div>
    </>
  );
}

function Tiles({
  shown,
  choice,
  side,
  onOpen,
}: {
  shown: Shown;
  choice: TileChoice;
  side: number;
  onOpen: () => void;
}): JSX.Element {
  const reader = useReader();
  const id = useId();
  const { total, selection } = shown;
  const scroller = useRef<HTMLDivElement>(null);
  const { width, height } = useSize(scroller);
  const across = Math.max(Math.floor((width - GAP) / (side + GAP)), 1);
  const rowHeight = side + CAPTION + GAP;
  const rows = useVirtualRows(
    scroller,
    Math.ceil(total / across),
    rowHeight,
    Math.max(height - GAP, 1),
  );
  const [begin, end] = [rows.begin * across, Math.min(rows.end * across, total)];

  const [, redraw] = useState({});
  const store = useMemo(() => {
    const pixels = side * Math.min(devicePixelRatio, 2);
    return new PagedStore(
      (from, to) => reader.tiles(from, to, choice, pixels),
      { page: 8, kept: MOST_PIXELS / pixels ** 2 },
      () => redraw({}),
    );
  }, [shown.version, choice.picture, choice.caption, side]);
  useEffect(() => {
    store.show(begin, end);
    return () => store.show(0, 0);
  }, [store, begin, end]);
  useLayoutEffect(
    () => rows.reveal(Math.floor(selection.cursor / across)),
    [selection, across, height > 0],
  );

  const page = across * Math.max(Math.floor(height / rowHeight), 1);
  const moves: Record<string, number> = {
    ArrowLeft: -1,
    ArrowRight: 1,
    ArrowUp: -across,
    ArrowDown: across,
    PageUp: -page,
    PageDown: page,
    Home: -total,
    End: total,
  };
  const tiles = Array.from({ length: end - begin }, (_, i) => {
    const [position, tile] = [begin + i, store.items.get(begin + i)];
    const onClick = (): void => {
      shown.select(only(position));
      onOpen();
    };
    return (
      <div
        key={position}
        id={`${id}-${position}`}
        class="tile"
        role="option"
        aria-selected={position === selection.cursor}
        onClick={onClick}
      >
        {tile ? <TileView tile={tile} side={side} /> : <span class="muted">…</span>}
      </div>
    );
  });
  return (
    <>
      <Failure error={store.error} />
      <div
        ref={scroller}
        class="grid gallery"
        role="listbox"
        aria-label="Gallery"
        aria-activedescendant={
          selection.cursor >= begin && selection.cursor < end
            ? `${id}-${selection.cursor}`
            : undefined
        }
        tabIndex={0}
        {...rows.handlers}
        onKeyDown={(event) => {
          if (event.key === "Enter") onOpen();
          if (!(event.key in moves)) return;
          event.preventDefault();
          shown.select(only(clamp(selection.cursor + moves[event.key]!, 0, total - 1)));
        }}
      >
        <div class="window" role="presentation" style={{ height: `${height}px` }}>
          <div
            class="tiles"
            role="presentation"
            style={{
              grid: `auto-flow ${side + CAPTION}px / repeat(${across}, ${side}px)`,
              translate: `0 ${-rows.hidden}px`,
            }}
          >
            {tiles}
          </div>
        </div>
        <div role="presentation" style={{ height: `${rows.spacer}px` }} />
      </div>
    </>
  );
}

export function GalleryView({
  status,
  shown,
  columns,
}: {
  status: Status;
  shown: Shown;
  columns: Columns;
}): JSX.Element {
  const { pictures } = columns;
  const others = columns.keys.filter((key) => !pictures.includes(key));
  const usual = USUAL_CAPTIONS.flatMap((pattern) =>
    others.filter((key) => pattern.test(nameOf(key))),
  );
  const [
    picture = pictures.find((key) => nameOf(key) === "image/encoded") ?? pictures[0],
    setPicture,
  ] = useKept<string>("picture");
  const [caption = usual[0] ?? "", setCaption] = useKept<string>("caption");
  const [size = "Medium", setSize] = useKept<keyof typeof SIDES>("tile size");
  const [isOpen, setOpen] = useKept<boolean>("tile is open");
  const named = (keys: string[]): [string, string][] => keys.map((key) => [key, nameOf(key)]);
  if (picture === undefined)
    return <p class="empty">No image or tensor has been seen in these records.</p>;
  return (
    <div class="records">
      <div class="split">
        <div class="table">
          <div class="toolbar">
            <GoTo status={status} />
            {pictures.length > 1 && (
              <Choice
                label="Show"
                choices={named(pictures)}
                value={picture}
                onChange={setPicture}
              />
            )}
            <Choice
              label="Caption"
              choices={[["", "none"], ...named(others)]}
              value={caption}
              onChange={setCaption}
            />
            <Tabs
              label="Size"
              choices={["Small", "Medium", "Large"]}
              value={size}
              onChange={setSize}
            />
          </div>
          <Tiles
            shown={shown}
            choice={{ picture, caption: caption || undefined }}
            side={SIDES[size]}
            onOpen={() => setOpen(true)}
          />
        </div>
        {isOpen && (
          <DetailPane
            loaded={shown.detail}
            actions={<button onClick={() => setOpen(false)}>Hide</button>}
          />
        )}
      </div>
    </div>
  );
}
