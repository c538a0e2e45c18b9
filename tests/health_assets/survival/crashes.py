"""What a kill -9 would leave, at every step of a command.

A killed process leaves its files as they are at that instant. So one run, with the home copied
after each call that can change it, gives every step's remains at the cost of a single command.
"""

import os
import shutil
import threading
from contextlib import contextmanager

import duckdb
import pytest
import sqlalchemy

_CALLS = {
    os: ("fsync", "replace", "rename", "unlink", "mkdir", "rmdir"),
    duckdb: ("connect",),
    duckdb.DuckDBPyConnection: ("execute", "commit", "close", "__exit__"),
}
_APPENDED = ("journal.jsonl", ".duckdb.wal")


class Remains:
    def __init__(self, root, folder):
        self.root, self.folder, self.copies = root, folder, []
        self._seen, self._busy = self._listing(), threading.Lock()

    def step(self, *_):
        if self._busy.acquire(blocking=False):  # copying makes the same calls
            try:
                self._note()
            finally:
                self._busy.release()

    def each(self):
        """Puts each copy where the home was. Yields the names that its step had changed."""
        for copy, changed in self.copies:
            shutil.rmtree(self.root, ignore_errors=True)
            shutil.copytree(copy, self.root)
            print(f"Killed at step {copy.name}, after a change to {changed}")
            yield changed
        shutil.rmtree(self.folder)

    def _listing(self):
        return {
            str(path.relative_to(self.root)): path.is_file()
            and ((status := path.stat()).st_size, status.st_mtime_ns)
            for path in self.root.rglob("*")
            if not path.name.endswith("-shm")  # SQLite's index of its log, which it rebuilds
        }

    def _note(self):
        before, self._seen = self._seen, self._listing()
        changed = sorted({name for name, _ in before.items() ^ self._seen.items()})
        for name in changed:
            if name.endswith(_APPENDED) and self._seen.get(name) and len(changed) == 1:
                # The kill may also come in the middle of the write.
                old_size, new_size = before.get(name, (0,))[0], self._seen[name][0]
                os.truncate(self._copy(changed, name) / name, (old_size + new_size) // 2)
        if changed:
            self._copy(changed, *changed)

    def _copy(self, changed, *anew):
        copy = self.folder / str(len(self.copies))
        copy.mkdir(parents=True)
        for name, is_file in sorted(self._seen.items()):
            if not is_file:
                (copy / name).mkdir()
            elif self.copies and name not in anew:
                os.link(self.copies[-1][0] / name, copy / name)
            else:
                shutil.copy2(self.root / name, copy / name)
        self.copies.append((copy, changed))
        return copy


@contextmanager
def recording(home, folder):
    remains = Remains(home.root, folder)

    def watched(call):
        def wrapper(*arguments, **options):
            remains.step()
            result = call(*arguments, **options)
            remains.step()
            return result

        return wrapper

    with pytest.MonkeyPatch.context() as patch:
        for owner, names in _CALLS.items():
            for name in names:
                patch.setattr(owner, name, watched(getattr(owner, name)))
        sqlalchemy.event.listen(sqlalchemy.Engine, "before_cursor_execute", remains.step)
        try:
            yield remains
        finally:
            sqlalchemy.event.remove(sqlalchemy.Engine, "before_cursor_execute", remains.step)
