"""Runs the tensorwire command, which does all that has to do with the format."""

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import IO

import pyarrow as pa
from pyspark.sql.types import StructType

ADVICE = (
    "The driver and every executor need Node 20 or later and the tensorwire npm package, with its "
    'command on PATH, or named in the option "command" or in TENSORWIRE_COMMAND.'
)
NOT_FOUND = 127


@dataclass
class Run:
    stdin: IO[bytes]
    stdout: IO[bytes]
    warnings: list[str] = field(default_factory=list)
    """Known once the run has ended."""


@dataclass(frozen=True)
class Command:
    name: str | None

    def output(self, arguments: list[str]) -> str:
        with self.run(arguments) as run:
            return run.stdout.read().decode()

    @contextmanager
    def run(self, arguments: list[str], schema: StructType | None = None) -> Iterator[Run]:
        """Raises with the command's own message if it fails, and stops it if the caller does."""
        name = self.name or os.environ.get("TENSORWIRE_COMMAND") or "tensorwire"
        program = shutil.which(name)
        if program is None:
            raise RuntimeError(f"tensorwire: {name!r} was not found on this machine. {ADVICE}")
        # Files, since a schema can be too long for an argument, and a full pipe would block.
        with tempfile.NamedTemporaryFile() as saved, tempfile.TemporaryFile() as errors:
            if schema is not None:
                saved.write(schema.json().encode())
                saved.flush()
                arguments = [arguments[0], "--schema", saved.name, *arguments[1:]]
            pipe = subprocess.PIPE
            process = subprocess.Popen(
                [program, *arguments], stdin=pipe, stdout=pipe, stderr=errors
            )
            assert process.stdin and process.stdout
            run = Run(process.stdin, process.stdout)
            broken: Exception | None = None
            try:
                yield run
            except (OSError, pa.ArrowInvalid) as error:
                broken = error  # As a rule because the command has stopped, and says why.
            except BaseException:
                process.terminate()
                raise
            finally:
                for stream in (run.stdin, run.stdout):
                    with suppress(BrokenPipeError):
                        stream.close()
                process.wait()
            errors.seek(0)
            lines = errors.read().decode(errors="replace").splitlines()
        run.warnings = [line for line in lines if line.startswith("warning: ")]
        for line in run.warnings:
            print(f"tensorwire: {line}", file=sys.stderr)
        if process.returncode != 0:
            causes = [line for line in lines if not line.startswith("warning: ")]
            cause = "\n".join(causes) or f"the command ended with status {process.returncode}"
            advice = f" {ADVICE}" if process.returncode == NOT_FOUND else ""
            raise RuntimeError(f"tensorwire: {cause}{advice}")
        if broken is not None:
            raise broken
