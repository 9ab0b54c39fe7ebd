"""The options of a read or a write, checked. Spark gives their names in any letter case."""

import difflib
import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import tensorwire as tw
from tensorwire._source import Source

from .paths import is_url, resolved

RECORD_TYPES = {"Example": "Example", "SequenceExample": "SequenceExample", "ByteArray": "bytes"}
HADOOP = "org.apache.hadoop.io.compress."
CODECS = {
    **dict.fromkeys(["none", "uncompressed"], "none"),
    **dict.fromkeys(["gzip", HADOOP + "GzipCodec"], "gzip"),
    **dict.fromkeys(["zlib", "deflate", HADOOP + "DefaultCodec", HADOOP + "DeflateCodec"], "zlib"),
}
LIMITS = {"maxRecordBytes": "max_record_bytes", "maxFeatureNames": "max_feature_names"}
KNOWN = (
    "allow basePath codec compression damageReport ifExists inferRecords maxFeatureNames "
    "maxRecordBytes onDamage path paths recordType recursiveFileLookup splitBytes storageOptions "
    "where"
).split()
FILE_FILTERS = ["pathGlobFilter", "modifiedBefore", "modifiedAfter"]


def check_names(options: Mapping[str, str]) -> None:
    """Platforms add options of their own, so only those meant for us are refused."""
    known = {name.lower(): name for name in KNOWN}
    for name in FILE_FILTERS:
        if name.lower() in options:
            raise ValueError(f"tensorwire: {name} is not supported; name the files with a glob")
    for name in options.keys() - known.keys():
        for meant in difflib.get_close_matches(name, known, 1, 0.8):
            raise ValueError(f"tensorwire: there is no option {name}; did you mean {known[meant]}?")


def json_object(text: str) -> dict[str, Any]:
    """The text is not shown, since it may hold credentials."""
    try:
        return dict(json.loads(text))
    except (ValueError, TypeError):
        raise ValueError("tensorwire: storageOptions must be a JSON object") from None


@dataclass(frozen=True)
class Options:
    paths: list[str]
    payload: str
    compression: str
    skips_damage: bool
    allow: list[str]
    limits: dict[str, Any]
    storage_options: dict[str, Any]
    split_bytes: int
    infer_records: int
    damage_report: str | None
    if_exists: str
    base_path: str | None
    discovers_partitions: bool
    where: str | None

    @staticmethod
    def parse(given: Mapping[str, str]) -> "Options":
        options = {name.lower(): value for name, value in given.items()}

        check_names(options)

        def choice(name: str, choices: dict[str, str]) -> str:
            """The first is the default."""
            value = options.get(name.lower(), next(iter(choices)))
            for known, meaning in choices.items():
                if known.lower() == value.lower():
                    return meaning
            raise ValueError(
                f"tensorwire: {name} must be one of {', '.join(choices)}, not {value!r}"
            )

        def number(name: str, default: int = 0) -> int:
            value = options.get(name.lower())
            if value is not None and not (value.isdecimal() and int(value) > 0):
                raise ValueError(f"tensorwire: {name} must be a number above 0, not {value!r}")
            return default if value is None else int(value)

        paths = [options["path"]] if "path" in options else json.loads(options.get("paths", "[]"))
        if not paths:
            raise ValueError("tensorwire: give a path to load or save")
        report = options.get("damagereport")
        if report and is_url(report):
            raise ValueError("tensorwire: damageReport must be a folder, not a bucket or a URL")
        base = options.get("basepath")
        return Options(
            paths=[resolved(path) for path in paths],
            payload=choice("recordType", RECORD_TYPES),
            compression=choice("codec" if "codec" in options else "compression", CODECS),
            skips_damage=bool(choice("onDamage", {"fail": "", "skip": "skip"})),
            allow=[options["allow"]] if options.get("allow") else [],
            limits={own: number(name) for name, own in LIMITS.items() if number(name)},
            storage_options=json_object(options.get("storageoptions", "{}")),
            split_bytes=number("splitBytes", 2**29),
            infer_records=number("inferRecords"),
            damage_report=report and resolved(report),
            if_exists=choice("ifExists", {mode: mode for mode in ("append", "error", "ignore")}),
            base_path=None if base is None else resolved(base),
            discovers_partitions=not choice("recursiveFileLookup", {"false": "", "true": "true"}),
            where=options.get("where"),
        )

    def source(
        self,
        names: Sequence[Any],
        on_damage: Callable[[tw.TensorwireError], object] = lambda error: None,
        **more: Any,
    ) -> Source:
        """Unless a task asks for it, damage that is skipped is not reported."""
        return tw.open(
            names,
            format="tfrecord",
            on_damage=on_damage if self.skips_damage else "raise",
            storage_options=self.storage_options,
            **{"allow": self.allow, **self.limits, **more},
        )._source
