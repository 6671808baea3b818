"""The results folder, where nothing that a teacher has changed is lost."""

import json
import os
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from rps.errors import Refusal
from rps.host.scratch import JOURNAL, is_clutter
from rps.ledger import unused_name

DIGESTS = ".written.json"  # of each file as it was written, to notice edits


class ResultsFolder:
    """Claims `path`, which must be new, empty, or a tournament's."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = folder = Path(os.path.expanduser(path))
        self.written: list[Path] = []
        self.notices: list[str] = []
        try:
            folder.mkdir(parents=True, exist_ok=True)
            names = {file.name for file in folder.iterdir()
                     if not is_clutter(file.name)}
        except FileExistsError:
            raise Refusal(f"{folder} is a file, not a folder") from None
        except OSError as error:
            raise Refusal(f"cannot use {folder}: {error.strerror}") from None
        if names and JOURNAL not in names:
            raise Refusal(f"{folder} holds {min(names)}, which no tournament "
                          "wrote. Move it, or choose another folder.")

    def write(self, files: dict[str, bytes]) -> None:
        """Put `files` in place of the last run's; note any trouble."""
        digests: dict[str, str] = {}
        with suppress(OSError, ValueError, TypeError):  # so none is trusted
            digests.update(json.loads((self.path / DIGESTS).read_bytes()))
        for name, path in self._listing().items():
            if name in digests and name not in files:
                self._withdraw(path, digests[name])
        for name, content in files.items():
            path = self.path / name
            try:
                self._keep_if_edited(path, {digests.get(name),
                                            _digest(content)})
                _replace(path, content)
            except OSError as error:
                self._write_beside(path, content, error)
            else:
                digests[name] = _digest(content)
                self.written.append(path)
        with suppress(OSError):
            _replace(self.path / DIGESTS, json.dumps(digests).encode())

    def _listing(self) -> dict[str, Path]:
        """Find what is really there: a stored name is never a path."""
        paths = [*self.path.glob("*"), *self.path.glob("*/*")]
        return {path.relative_to(self.path).as_posix(): path for path in paths}

    def _withdraw(self, path: Path, as_written: str) -> None:
        """Remove what would now mislead, as feedback for one who has gone."""
        try:
            self._keep_if_edited(path, {as_written})
            path.unlink(missing_ok=True)
        except OSError as error:
            self.notices.append(f"{path} is OUT OF DATE: it cannot be removed "
                                f"({error.strerror}).")

    def _keep_if_edited(self, path: Path, ours: set[str | None]) -> None:
        if path.exists() and _digest(path.read_bytes()) not in ours:
            kept = path.rename(unused_name(path, "kept"))
            self.notices.append(f"{path} may have been edited, so that copy "
                                f"is now {kept.name}.")

    def _write_beside(self, path: Path, content: bytes, why: OSError) -> None:
        trouble = (f"{path} is OUT OF DATE: it cannot be written "
                   f"({why.strerror}). Is it open in another program?")
        with suppress(OSError):
            _replace(spare := unused_name(path, "new"), content)
            trouble += f" The new one is {spare.name}."
            self.written.append(spare)
        self.notices.append(trouble)


def _digest(content: bytes) -> str:
    return sha256(content).hexdigest()[:16]


def _replace(path: Path, content: bytes) -> None:
    """Write a file whole, or leave the old one."""
    path.parent.mkdir(exist_ok=True)
    draft = path.with_name(f".{path.name}.part")
    try:
        draft.write_bytes(content)
        os.replace(draft, path)
    finally:
        draft.unlink(missing_ok=True)
