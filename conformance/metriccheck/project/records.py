"""Shares one baseline's records among a project's files, and follows a function that has moved to another."""

import os
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from ..baseline.entries import Baseline, Entry
from ..comparison.snapshot import Snapshot
from ..worker.loading import SOURCE_SUFFIXES, split_target
from .members import Finder, Member, top_name

#: In place of a member's name: the records that this run does not reach, and those whose file is gone.
ELSEWHERE, GONE = "", "\0"


class Records:
    def __init__(self, finder: Finder, members: Sequence[Member], folders: Sequence[Path]) -> None:
        """The run covers the whole of these folders."""
        self._finder, self._folders = finder, folders
        self._members = {member.name: member for member in members}
        self._names = {member.source.path: member.name for member in members if member.source}

    def shared(self, baseline: Baseline) -> Mapping[str, Baseline]:
        """By member. Each record then has its member's name as its target."""
        records: list[Entry | Snapshot] = [*baseline.entries, *baseline.snapshots]
        held = {(self._home(record), top_name(record.subject)) for record in records}
        shares: dict[str, Baseline] = defaultdict(Baseline)
        for entry in baseline.entries:
            shares[owner := self._owner(entry, held)].entries.append(_of(owner, entry))
        for snapshot in baseline.snapshots:
            shares[owner := self._owner(snapshot, held)].snapshots.append(_of(owner, snapshot))
        return shares

    def joined(self, shares: Mapping[str, Baseline]) -> Baseline:
        """Files are named from the project's root, wherever the command was run. What is gone is dropped."""
        whole = Baseline()
        for name, share in shares.items():
            if name != GONE:
                whole.entries += [_of(self._stored_name(name), entry) for entry in share.entries]
                whole.snapshots += [_of(self._stored_name(name), snapshot) for snapshot in share.snapshots]
        return whole

    def _stored_name(self, name: str) -> str:
        member = self._members.get(name)
        if not (member and member.source and member.is_file):
            return name
        return Path(os.path.relpath(member.source.path, self._finder.project.root)).as_posix()

    def _home(self, record: Entry | Snapshot) -> str | Path:
        """The member that its target names, or else that file."""
        place, root = split_target(record.target)[0], self._finder.project.root
        if place in self._members and not self._members[place].is_file:
            return place
        files = [(root / place).resolve(), self._finder.own_path(f"{place}:{top_name(record.subject)}")]
        file = next((file for file in files if file and file.is_file()), (root / place).resolve())
        return self._names.get(file, file)

    def _owner(self, record: Entry | Snapshot, held: set[tuple[str | Path, str]]) -> str:
        home, function = self._home(record), top_name(record.subject)
        is_deleted = isinstance(home, Path) and home.name.endswith(SOURCE_SUFFIXES) and not home.exists()
        has_left = is_deleted or self._lacks(home, function)
        heirs = [one.name for one in self._members.values() if function in one.own_names]
        heirs = [name for name in heirs if (name, function) not in held]
        if has_left and len(heirs) == 1:
            return heirs[0] if self._members[heirs[0]].wants(function) else ELSEWHERE
        if isinstance(home, str):
            return home if self._members[home].wants(function) else ELSEWHERE
        return GONE if is_deleted and any(map(home.is_relative_to, self._folders)) else ELSEWHERE

    def _lacks(self, home: str | Path, function: str) -> bool:
        member = self._members[home] if isinstance(home, str) else self._finder.member(home)
        return member.source is not None and not member.source.unreadable and function not in member.own_names


def _of[Record: (Entry, Snapshot)](owner: str, record: Record) -> Record:
    return record if owner in (ELSEWHERE, GONE) else replace(record, target=owner)
