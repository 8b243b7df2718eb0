"""The SQLite file. Pictures are the memory; descriptions are a cache beside them."""

from __future__ import annotations

import contextlib
import os
import sqlite3
import zlib
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from active_vision.geometry import Box
from active_vision.memory.view import Description, View

APPLICATION_ID = 0x41564953  # "AVIS"
FORMAT_VERSION = 2
MASK_COLUMN = "mask BLOB NOT NULL DEFAULT x''"  # which format 1 lacks
SCHEMA = (
    f"""CREATE TABLE views (
        id INTEGER PRIMARY KEY AUTOINCREMENT, label TEXT NOT NULL,
        x INTEGER NOT NULL, y INTEGER NOT NULL, width INTEGER NOT NULL, height INTEGER NOT NULL,
        crc INTEGER NOT NULL, picture BLOB NOT NULL, {MASK_COLUMN})""",
    "CREATE INDEX views_by_label ON views (label)",
    """CREATE TABLE descriptions (
        view INTEGER NOT NULL REFERENCES views ON DELETE CASCADE, fingerprint TEXT NOT NULL,
        name TEXT NOT NULL, dtype TEXT NOT NULL, columns INTEGER NOT NULL,
        crc INTEGER NOT NULL, data BLOB NOT NULL, PRIMARY KEY (view, fingerprint, name))""",
    f"PRAGMA application_id = {APPLICATION_ID}",
    f"PRAGMA user_version = {FORMAT_VERSION}",
)
Key = tuple[int, ...]  # a view's number, checksum and box; in another file the number is another's


class Store:
    """Views by number. Use it inside `transaction`, from one thread at a time."""

    def __init__(self, path: str | os.PathLike[str] | None, *, salvaging: bool = False) -> None:
        """With `salvaging`, a file whose structure is damaged is opened too."""
        self.name = ":memory:" if path is None else str(Path(path).expanduser().absolute())
        self._path, self._salvaging = None if path is None else Path(self.name), salvaging
        if self._path and not self._path.exists():
            self._path.parent.mkdir(parents=True, exist_ok=True)
            self._path.touch(0o600)
        self._openings, self._closed = 0, False
        self._open()

    def _open(self) -> None:
        """Connect to the file that has the name now, and check it."""
        stamp = self._stamp()
        with self._named_errors(), contextlib.ExitStack() as on_failure:
            self._db = sqlite3.connect(
                self.name, timeout=10, isolation_level=None, check_same_thread=False
            )
            on_failure.callback(self._db.close)
            if self._salvaging:
                self._db.execute("PRAGMA writable_schema = ON")  # tolerates a file cut short
            for pragma in ("foreign_keys = ON", "synchronous = EXTRA", "secure_delete = ON"):
                self._db.execute(f"PRAGMA {pragma}")
            if not self._openings:  # later, an empty file is one that is being copied over
                self._create()
            self._check()
            on_failure.pop_all()
        self._seen: tuple[int, ...] = stamp
        self._openings += 1

    def _create(self) -> None:
        if self._pragma("page_count") or (self._path and self._path.stat().st_size):
            return
        if self._path:
            self._path.chmod(0o600)  # it may be an empty file that someone else made
        with self._db:
            self._db.execute("BEGIN IMMEDIATE")
            if self._pragma("schema_version") == 0:  # or another process came first
                for statement in SCHEMA:
                    self._db.execute(statement)

    def _check(self) -> None:
        if self._pragma("application_id") != APPLICATION_ID:
            raise OSError(f"{self.name} is not an active_vision memory; name another file")
        if (version := self._pragma("user_version")) > FORMAT_VERSION:
            raise OSError(
                f"{self.name} is in the newer format {version}, and this release reads "
                f"up to {FORMAT_VERSION}; upgrade active_vision"
            )
        if not self._salvaging and self._db.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
            raise sqlite3.DatabaseError("database disk image is malformed")

    def _stamp(self) -> tuple[int, ...]:
        """What changes when the file is written or replaced."""
        if not self._path:
            return ()
        try:
            status = self._path.stat()
        except FileNotFoundError:
            raise OSError(
                f"the memory {self.name} was moved or deleted: put it back, or restart to begin "
                "an empty one"
            ) from None
        return status.st_ino, status.st_size, status.st_ctime_ns

    def close(self) -> None:
        self._db.close()
        self._closed = True

    @contextlib.contextmanager
    def transaction(self, *, write: bool = False) -> Iterator[None]:
        """All of it or none of it, and on disk at the end. Raises OSError with the file's name."""
        if not self._closed and self._stamp() != self._seen:
            # SQLite would keep to a replaced file, or mix its cached pages into a copied one.
            self._db.close()
            self._seen = ()
            self._open()
        with self._named_errors(), self._db:
            self._db.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            yield
            if self._salvaging:
                self._db.rollback()  # the lock was all that was wanted
        if write:
            self._seen = self._stamp()

    @contextlib.contextmanager
    def _named_errors(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            remedy = "; `active-vision repair` keeps what is sound" * ("malformed" in str(error))
            raise OSError(f"cannot use the memory {self.name}: {error}{remedy}") from error

    def _pragma(self, name: str) -> int:
        return int(self._db.execute(f"PRAGMA {name}").fetchone()[0])

    def revision(self) -> tuple[int, int]:
        """It changes when anyone else changes the file."""
        return self._openings, self._pragma("data_version")

    def labels(self) -> list[str]:
        return [label for (label,) in self._db.execute("SELECT DISTINCT label FROM views")]

    def keys(self, label: str) -> tuple[Key, ...]:
        """The views of a class, oldest first."""
        query = "SELECT id, crc, x, y, width, height FROM views WHERE label = ? ORDER BY id"
        return tuple(self._db.execute(query, (label,)))

    def views(self, label: str) -> dict[int, View]:
        """The sound views of a class by number, oldest first."""
        return {key[0]: view for key in self.keys(label) if (view := self.view(key[0]))}

    def view(self, number: int) -> View | None:
        """None if it is damaged: SQLite checks its structures, not what they hold."""
        query = "SELECT * FROM views WHERE id = ?"
        row = self._db.execute(query, (number,)).fetchone() if 0 < number < 2**63 else None
        if row is None:
            raise ValueError(f"there is no view number {number}")
        _, label, *box, crc, picture = row[:8]
        mask = row[8] if len(row) > 8 else b""  # a row of format 1 has none
        return View(label, picture, Box(*box), mask) if _intact(crc, picture, mask) else None

    def add(self, view: View, number: int | None = None) -> int:
        """Store a view, under a number that it had before or else one that was never used."""
        self._migrate()
        crc = zlib.crc32(view.picture + view.mask)
        row = number, view.label, *view.box, crc, view.picture, view.mask
        return self._db.execute("INSERT INTO views VALUES (?,?,?,?,?,?,?,?,?)", row).lastrowid or 0

    def _migrate(self) -> None:
        """Format 1 is read as it is, and becomes format 2 in the transaction that adds a view."""
        if self._pragma("user_version") < FORMAT_VERSION:
            self._db.execute(f"ALTER TABLE views ADD COLUMN {MASK_COLUMN}")
            self._db.execute(f"PRAGMA user_version = {FORMAT_VERSION}")

    def relabel(self, number: int, label: str) -> None:
        self._db.execute("UPDATE views SET label = ? WHERE id = ?", (label, number))

    def remove(self, number: int) -> None:
        self._db.execute("DELETE FROM views WHERE id = ?", (number,))

    def undescribed(self, fingerprint: str) -> set[str]:
        """The classes with a view that has no description under these settings."""
        query = (
            "SELECT label FROM views WHERE NOT EXISTS "
            "(SELECT 1 FROM descriptions WHERE view = id AND fingerprint = ?)"
        )
        return {label for (label,) in self._db.execute(query, (fingerprint,))}

    def description(self, number: int, fingerprint: str) -> Description:
        """What was cached for a view under these settings; empty if nothing, or if damaged."""
        rows = self._db.execute(
            "SELECT name, dtype, columns, crc, data FROM descriptions "
            "WHERE view = ? AND fingerprint = ?",
            (number, fingerprint),
        ).fetchall()
        try:
            tables = {
                name: np.frombuffer(data, dtype).reshape(-1, columns)
                for name, dtype, columns, crc, data in rows
                if _intact(crc, data)
            }
        except (TypeError, ValueError):
            return {}
        return tables if len(tables) == len(rows) else {}

    def cache(self, number: int, fingerprint: str, description: Description) -> None:
        """Keep a description of a view, if the view is still there.

        It replaces those whose fingerprints differ only after the last hyphen: older revisions.
        """
        family = fingerprint[: fingerprint.rindex("-") + 1]
        self._db.execute(
            "DELETE FROM descriptions "
            "WHERE view = ? AND rtrim(fingerprint, '0123456789abcdef') = ?",
            (number, family),
        )
        self._db.executemany(
            "INSERT OR REPLACE INTO descriptions SELECT id, ?,?,?,?,?,? FROM views WHERE id = ?",
            (
                (fingerprint, name, table.dtype.str, table.shape[1], zlib.crc32(data), data, number)
                for name, table in description.items()
                for data in [table.tobytes()]
            ),
        )

    def copy_to(self, target: Store) -> tuple[int, list[int]]:
        """Copy the sound views. Returns their count, and the numbers of the damaged ones."""
        numbers: set[int] = set()
        for way in ("INDEXED BY views_by_label", "NOT INDEXED", "NOT INDEXED ORDER BY id DESC"):
            with contextlib.suppress(sqlite3.DatabaseError):  # each goes as far as any damage
                numbers.update(n for (n,) in self._db.execute(f"SELECT id FROM views {way}"))
        lost, last = [], max(numbers, default=0)
        for number in sorted(numbers):
            view = None
            with contextlib.suppress(sqlite3.DatabaseError, ValueError):
                view = self.view(number)
            if view:
                target.add(view, number)
            else:
                lost.append(number)
        with contextlib.suppress(sqlite3.DatabaseError):
            last = max([last, *(n for (n,) in self._db.execute("SELECT seq FROM sqlite_sequence"))])
        target._db.execute(
            "REPLACE INTO sqlite_sequence (rowid, name, seq) VALUES (1, 'views', ?)", (last,)
        )
        return len(numbers) - len(lost), lost


def _intact(crc: int, *blobs: bytes) -> bool:
    return all(isinstance(each, bytes) for each in blobs) and zlib.crc32(b"".join(blobs)) == crc
