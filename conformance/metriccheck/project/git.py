"""What git says of a project. Nothing here changes the repository or its working tree."""

import os
import re
import subprocess
from pathlib import Path

from ..errors import UsageError


def _git(folder: Path, *arguments: str, **variables: str) -> str:
    try:
        command = ["git", "--no-optional-locks", "--literal-pathspecs", "-C", str(folder), *arguments]
        done = subprocess.run(command, capture_output=True, env=os.environ | variables)
    except OSError as error:
        raise UsageError(f"Could not start git: {error.strerror}. Install it.") from error
    if done.returncode:
        raise UsageError(f"git failed in {folder}: {os.fsdecode(done.stderr).strip()}")
    return os.fsdecode(done.stdout)


class Revision:
    def __init__(self, folder: Path, name: str) -> None:
        """`folder` is anywhere in the repository."""
        self.top = Path(_git(folder, "rev-parse", "--show-toplevel").removesuffix("\n"))
        try:
            self._commit = _git(folder, "rev-parse", "--verify", "--end-of-options", f"{name}^{{commit}}").strip()
        except UsageError as error:
            raise UsageError(
                f"git has no branch, tag or commit called {name!r} here. Check the name, or fetch it: "
                "a shallow clone lacks other branches."
            ) from error

    def copy_to(self, folder: Path) -> Path:
        """Through an index of its own. Large files stay pointers, since fetching them would need the network."""
        copy, variables = folder / self.top.name, {"GIT_INDEX_FILE": str(folder / ".index"), "GIT_LFS_SKIP_SMUDGE": "1"}
        (copy / ".git").mkdir(parents=True)  # Marks where the project ends.
        _git(self.top, "-c", "core.splitIndex=false", "read-tree", "--no-sparse-checkout", self._commit, **variables)
        _git(self.top, "checkout-index", "--all", f"--prefix={copy}{os.sep}", **variables)
        # Both sides need what git does not keep: data, compiled modules, generated files and submodules.
        ignored = _git(self.top, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
        staged = _git(self.top, "ls-files", "-z", "--stage", **variables)
        submodules = [line.partition("\t")[2] for line in staged.split("\0") if line.startswith("160000 ")]
        for name in submodules:
            (copy / name).rmdir()
        for name in filter(None, [*ignored.split("\0"), *submodules]):
            is_in_copy = (copy / name).parent.is_dir() and (copy / name).parent.resolve().is_relative_to(copy)
            if is_in_copy and not os.path.lexists(copy / name):
                (copy / name).symlink_to(self.top / name)
        return copy

    def changed_lines(self, file: Path) -> list[int]:
        """In the file as it is now. A deletion counts for the line above it."""
        options = ("--unified=0", "--no-color", "--no-ext-diff", "--no-textconv", "--inter-hunk-context=0")
        patch = _git(self.top, "diff-index", "--patch", *options, self._commit, "--", str(file))
        hunks = re.findall(r"(?m)^@@ \S+ \+(\d+)(?:,(\d+))? @@", patch)
        return [int(start) + offset for start, count in hunks for offset in range(max(int(count or 1), 1))]
