# Written by `git claimset python`, which replaces it when run again.
"""Log results to git claimset, read its runs, and record cells of a notebook.

    import git_claimset as claimset

    claimset.log(accuracy=0.93)                    # a result
    claimset.log(loss=loss, step=epoch)            # a point of a curve
    pandas.DataFrame(claimset.runs())              # the table of runs
    with claimset.run("wider net", width=512):     # a cell of a notebook
        claimset.log(accuracy=train(512))

It needs only Python 3.8. Outside a run, log does nothing.
"""

from __future__ import annotations

import contextlib
import json
import linecache
import os
import signal
import subprocess
import sys
import tempfile
import threading
import time
import traceback
import warnings
from pathlib import Path
from typing import Any, ContextManager, Iterator, Mapping, Sequence, SupportsFloat, TextIO

__all__ = ["log", "run", "runs"]

_RUN_DIR = "CLAIMSET_RUN_DIR"
_RESULTS = "CLAIMSET_RESULTS"
_REPLY = "CLAIMSET_NOTEBOOK_REPLY"


def log(
    values: Mapping[str, SupportsFloat] | None = None,
    /,
    *,
    step: SupportsFloat | None = None,
    conditions: Mapping[str, object] | None = None,
    **named: SupportsFloat,
) -> None:
    """Record numbers as results of the current run.

    Give them as keywords, or as a mapping if their names are not identifiers.
    They may be numpy or torch scalars. With a step, each is also added to its
    curve. The last value of a name under the same conditions is its result.

    A value that cannot be recorded gives a warning, and does not stop the script.
    """
    if _RUN_DIR not in os.environ or _RESULTS not in os.environ:
        return
    numbers = {}
    for name, value in {**(values or {}), **named}.items():
        number = _plain(value)
        if isinstance(number, (int, float)):
            numbers[str(name)] = number + 0  # True is 1
        else:
            warnings.warn(f"{name} is not logged: it is not one number", stacklevel=2)
    step = numbers.pop("step", step)
    where = {str(key): _plain(value) for key, value in (conditions or {}).items()}
    try:
        with _lock:
            if step is not None and numbers:
                _add_points(_plain(step), numbers, where)
            _results.update(Path(os.environ[_RESULTS]), numbers, where)
    except (OSError, ValueError) as error:
        warnings.warn(f"not logged: {error}", stacklevel=2)


def runs(
    *, where: str | Sequence[str] = (), sort: str | None = None, last: int | None = None, study: str | None = None
) -> list[dict[str, Any]]:
    """Return a flat row for each run or cell, as pandas.DataFrame takes them.

    The arguments are the options of `git claimset runs`. If that command fails,
    this raises RuntimeError with its message.
    """
    command = ["git", "claimset", "runs", "--json"]
    command += [f"--where={one}" for one in ([where] if isinstance(where, str) else where)]
    command += [f"--{flag}={value}" for flag, value in [("sort", sort), ("last", last), ("study", study)] if value is not None]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
    if done.returncode != 0:
        raise RuntimeError(done.stderr.strip() or done.stdout.strip())
    sys.stderr.write(done.stderr)
    return [
        {
            "run": row["run"] + (f"/{row['cell']}" if "cell" in row else ""),
            **{fact: row.get(fact) for fact in ("name", "status", "started", "duration", "commit")},
            **row["parameters"],
            **row["results"],
        }
        for row in json.loads(done.stdout)
    ]


def run(name: str | None = None, /, **parameters: object) -> ContextManager[None]:
    """Record a `with` block as an exploratory run, with the code of its cell.

    What the block prints and logs is kept, and an exception makes the run fail.
    If no run can be started, the block still runs, after a warning. Inside
    `git claimset run`, the block is part of that run.
    """
    if _RUN_DIR in os.environ:
        return contextlib.nullcontext()
    caller = sys._getframe(1)  # IPython keeps each cell's source in linecache
    options = [f"--name={name}"] if name else []
    options += [f"--param={key}={json.dumps(_plain(value), default=str)}" for key, value in parameters.items()]
    return _record(options, "".join(linecache.getlines(caller.f_code.co_filename, caller.f_globals)))


def _plain(value: Any) -> Any:
    """Return a numpy or torch scalar, a Decimal or a Fraction as Python's own type."""
    with contextlib.suppress(TypeError, ValueError, RuntimeError):  # raised by arrays of several values
        if hasattr(value, "item"):
            value = value.item()
        if hasattr(value, "__float__") and not isinstance(value, (int, float)):
            return float(value)
    return value


def _add_points(step: object, numbers: Mapping[str, float], conditions: Mapping[str, object]) -> None:
    path = Path(os.environ[_RUN_DIR], "series", "step", "log.jsonl")
    path.parent.mkdir(parents=True, exist_ok=True)
    suffix = "[" + ",".join(f"{key}={value}" for key, value in conditions.items()) + "]" if conditions else ""
    row = {"step": step, **{name + suffix: value for name, value in numbers.items()}}
    with path.open("a", encoding="utf-8") as file:
        file.write(json.dumps(row, separators=(",", ":"), default=str) + "\n")


def _entry(name: str, value: float, conditions: Mapping[str, object]) -> str:
    entry = {"variable": name, "value": value, **({"conditions": conditions} if conditions else {})}
    return json.dumps(entry, separators=(",", ":"), default=str)


class _Results:
    """The run's results file. It is complete after every call, in case the script is killed."""

    def __init__(self) -> None:
        self._entries: dict[str, str] = {}
        self._written: object = None

    def update(self, path: Path, numbers: Mapping[str, float], conditions: Mapping[str, object]) -> None:
        if self._state(path) != self._written:  # another run, or something else wrote the file
            found = json.loads(path.read_text(encoding="utf-8-sig")) if path.exists() else []
            self._entries = {
                self._key(entry.get("variable"), entry.get("conditions"), entry.get("statistic")): json.dumps(entry)
                for entry in (found if isinstance(found, list) else [found])
                if isinstance(entry, dict)
            }
        for name, value in numbers.items():
            self._entries[self._key(name, conditions)] = _entry(name, value, conditions)
        draft = path.with_name(f".{path.name}.{os.getpid()}")
        draft.write_text("[" + ",\n ".join(self._entries.values()) + "]\n", encoding="utf-8")
        draft.replace(path)
        self._written = self._state(path)

    @staticmethod
    def _key(name: object, conditions: object, statistic: object = None) -> str:
        return json.dumps([name, conditions or {}, statistic], sort_keys=True, default=str)

    @staticmethod
    def _state(path: Path) -> object:
        status = path.stat() if path.exists() else None
        return path, status and (status.st_ino, status.st_size, status.st_mtime_ns)


_lock = threading.RLock()
_results = _Results()


class _Tee:
    """A stream that also adds to a file of the run."""

    def __init__(self, stream: TextIO, file: TextIO) -> None:
        self._stream, self._file = stream, file

    def write(self, text: str) -> int:
        if not self._file.closed:  # a logging handler may keep this stream after the block
            self._file.write(text)
        return self._stream.write(text)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)


@contextlib.contextmanager
def _record(options: list[str], code: str) -> Iterator[None]:
    """Keep a run open while the block runs. Its command is this file; see _stand_in."""
    with tempfile.TemporaryDirectory() as scratch, open(Path(scratch, "messages"), "w+", encoding="utf-8") as messages:
        reply = Path(scratch, "reply")
        command = ["git", "claimset", "run", "--no-defaults", *options, "--", sys.executable, __file__, "notebook-cell"]
        tool = None
        try:
            # In a session of its own, so that interrupting the kernel does not reach it.
            tool = subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=messages, stderr=messages, start_new_session=True,
                env={**os.environ, _REPLY: str(reply)},
            )
        except OSError as error:
            print(error, file=messages, flush=True)
        ending = "interrupted"
        try:
            while tool and tool.poll() is None and not reply.exists():
                time.sleep(0.01)
            if reply.exists():
                with _inside(json.loads(reply.read_text(encoding="utf-8")), code):
                    yield
            else:
                messages.seek(0)
                warnings.warn(f"this block is not recorded: {messages.read().strip()}", stacklevel=3)
                yield
            ending = "success"
        except (Exception, SystemExit):
            ending = "failed"
            raise
        finally:
            if tool:
                tool.communicate(ending.encode() + b"\n")
            if reply.exists():
                messages.seek(0)
                sys.stderr.write(messages.read())


@contextlib.contextmanager
def _inside(environment: dict[str, str], code: str) -> Iterator[None]:
    """Give this process the run's folder, and copy its output there."""
    folder = Path(environment[_RUN_DIR])
    (folder / "notebook-cell.py").write_text(code, encoding="utf-8")
    out, err = [(folder / name).open("a", buffering=1, encoding="utf-8", errors="replace") for name in ("stdout.txt", "stderr.txt")]
    tees: list[Any] = [_Tee(sys.stdout, out), _Tee(sys.stderr, err)]
    with out, err, contextlib.redirect_stdout(tees[0]), contextlib.redirect_stderr(tees[1]):
        os.environ.update(environment)
        try:
            yield
        except Exception:
            traceback.print_exc(file=err)
            raise
        finally:
            for name in environment:
                os.environ.pop(name, None)


def _stand_in() -> None:
    """Be the command of a block's run: say where its folder is, and end as the block does."""
    draft = Path(os.environ[_REPLY] + ".draft")
    draft.write_text(json.dumps({name: os.environ[name] for name in (_RUN_DIR, _RESULTS)}), encoding="utf-8")
    draft.replace(os.environ[_REPLY])
    ending = sys.stdin.readline().strip()  # empty if the kernel died
    if ending == "interrupted":
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        signal.raise_signal(signal.SIGINT)
    sys.exit({"success": 0, "failed": 1}.get(ending, "the notebook's kernel ended before the block did"))


if __name__ == "__main__":
    if _REPLY not in os.environ:
        sys.exit("this file is for importing")
    _stand_in()
